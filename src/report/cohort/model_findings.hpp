#pragma once

#include <span>
#include <string>
#include <vector>

#include "report/drawing/findings.hpp"
#include "study/follow_up/cohort_model.hpp"

namespace ezmap {

/// Without plots.
Findings model_findings(const CohortModel& model);

/// The eyes' lines under the cohort's, and two plots of the residuals. A point's item is a place
/// among the cohort's eyes.
std::vector<Plot> model_plots(const CohortModel& model);

/// The whole report on a cohort's rates, with its model if it has one.
Findings progress_report(const Cohort& cohort, const CohortModel* model, bool with_plots);

/// As in "−0.64 (−0.87 to −0.40) mm² a year".
std::string slope_text(const CohortModel& model, const Effect& slope);

/// A row for each scan that counts, which is what the R lines read. Cohorts are numbered from 1 in
/// `measure`.
std::string values_csv(std::span<const Cohort> cohorts);

}  // namespace ezmap
