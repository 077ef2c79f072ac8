#pragma once

#include <optional>
#include <string>
#include <vector>

#include "stats/trial_size.hpp"
#include "study/follow_up/cohort_model.hpp"

namespace ezmap {

struct TrialPlan {
    double slowing_percent = 50;  ///< Of the rate, on the model's scale.
    double power_percent = 80;
    double years = 2;
    double every_months = 6;
    std::vector<double> visit_months;  ///< If given, they replace the last two.
    double drop_out_percent = 0;       ///< A year.

    /// Throws InputError for a plan that makes no sense.
    [[nodiscard]] TrialSchedule schedule() const;

    friend bool operator==(const TrialPlan&, const TrialPlan&) = default;
};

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

/// Each cohort under each model is a measure. Throws InputError.
PlannedTrial plan_trial(std::vector<Cohort> cohorts, std::span<const ModelPlan> models,
                        const TrialPlan& plan);

}  // namespace ezmap
