#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/files/table_input.hpp"
#include "study/follow_up/cohort_model.hpp"

namespace ezmap {

/// What the command line puts in place of a study's own plan.
struct PlanOptions {
    std::string measure;
    std::optional<double> noise_mm;
    std::optional<double> band;
    bool include_unconfirmed = false;
};

/// What `progress` and `plan` share: eyes over time, from a table or a study file.
class CohortInput : public TableInput {
public:
    std::vector<Option> cohort_options(const std::vector<Option>& own);

    /// One for each column of values or key of a study's measures, or else the study's own.
    [[nodiscard]] std::vector<Cohort> read_cohorts(const std::vector<std::string>& values,
                                                   const PlanOptions& options);
    /// That of the study that was read, or else the usual one.
    [[nodiscard]] const CohortPlan& saved_plan() const { return saved_plan_; }

    [[nodiscard]] bool has_groups() const { return !group_.empty(); }
    /// The saved one under the options. `transform` is one of `transform_names`, or empty.
    [[nodiscard]] ModelPlan model_plan(const Cohort& cohort, const std::string& transform) const;

private:
    [[nodiscard]] Cohort follow_study(StudyWithImages& content, const PlanOptions& options) const;
    [[nodiscard]] std::vector<Cohort> follow_table(const std::vector<std::string>& values,
                                                   NoiseBand noise) const;

    std::vector<std::string> ids_;
    std::string time_;
    std::string dates_;
    std::string time_unit_;
    std::string group_;
    std::string control_;
    CohortPlan saved_plan_;
};

}  // namespace ezmap
