#pragma once

#include <string>

#include "report/drawing/findings.hpp"
#include "study/agreement/analysis.hpp"
#include "study/follow_up/trial_plan.hpp"

// Each report's paragraph for a paper, and the R that gives its numbers from the saved CSV.
namespace ezmap {

MethodsText agreement_methods(const Agreement& agreement);

/// Of one eye's rate, from "follow-up.csv".
MethodsText follow_up_methods(const SeriesKind& kind, const EyeSeries& eye);

/// From "progress.values.csv". The model may be null.
MethodsText progress_methods(const Cohort& cohort, const CohortModel* model);

/// From "plan.values.csv".
MethodsText trial_methods(const PlannedTrial& trial);

/// As lme4 writes it.
std::string model_formula(const CohortModel& model);

/// As in "the square root of EZ area".
std::string measure_phrase(const CohortModel& model);

}  // namespace ezmap
