#pragma once

#include <optional>
#include <string>
#include <vector>

#include "stats/trial_size.hpp"
#include "study/follow_up/cohort_model.hpp"

namespace ezmap {

/// From "0, 3, 12". Throws InputError.
std::vector<double> parse_visit_months(std::string_view text);

/// For JSON and CSV, as in "fellow_eye".
std::string_view name_of(TrialDesign design);

struct PlannedDesign {
    TrialDesign design{};
    std::optional<int> patients;  ///< Empty if they would be more than `most_trial_patients`.
    std::vector<std::pair<int, int>> patients_by_slowing;  ///< For each percentage in reach.
};

struct PlannedMeasure {
    std::size_t cohort = 0;  ///< Its place in `PlannedTrial::cohorts`.
    CohortModel model;
    std::vector<PlannedDesign> designs;  ///< Those that the cohort has the variances for.
    std::vector<std::string> notes;

    /// The rate that is to be slowed.
    [[nodiscard]] const Effect& untreated() const { return model.fit.group_slopes.front(); }
};

struct PlannedTrial {
    TrialPlan plan;
    std::vector<Cohort> cohorts;  ///< One for each quantity.
    std::vector<PlannedMeasure> measures;
};

/// The plan's model, and with `every_scale` the same on the others.
std::vector<ModelPlan> models_of(const CohortPlan& plan);

/// Each cohort under each model is a measure. Throws InputError.
PlannedTrial plan_trial(std::vector<Cohort> cohorts, std::span<const ModelPlan> models,
                        const TrialPlan& plan);

}  // namespace ezmap
