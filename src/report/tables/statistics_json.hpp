#pragma once

#include <cstdint>
#include <string>

#include "study/agreement/analysis.hpp"
#include "study/follow_up/trial_plan.hpp"

namespace ezmap {

/// A summary leaves out the lists that grow with the table.
enum class Detail : std::uint8_t { all, summary };

/// One line for each method.
std::string agreement_json(const Agreement& agreement, Detail detail = Detail::all);

std::string eye_json(const SeriesKind& kind, const EyeSeries& eye);

/// One line for each eye, and one for the cohort.
std::string cohort_json(const Cohort& cohort, Detail detail = Detail::all,
                        const CohortModel* model = nullptr);

/// One line for each measure.
std::string trial_json(const PlannedTrial& trial);

}  // namespace ezmap
