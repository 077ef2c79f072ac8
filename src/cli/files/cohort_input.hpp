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
    std::vector<Option> options(const std::vector<Option>& own);

    /// One for each column of values, or else the study's.
    [[nodiscard]] std::vector<Cohort> read_cohorts(const std::vector<std::string>& values,
                                                   const PlanOptions& options) const;

    [[nodiscard]] bool has_groups() const { return !group_.empty(); }
    /// With one of `transform_names`, or with an empty name for none.
    [[nodiscard]] ModelPlan model_plan(const std::string& transform) const;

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
};

}  // namespace ezmap
