#include "cli/files/cohort_input.hpp"

#include <algorithm>

#include "formats/common/text.hpp"
#include "study/follow_up/follow_up.hpp"
#include "study/follow_up/table_cohort.hpp"

namespace ezmap {

std::vector<Option> CohortInput::options(const std::vector<Option>& own) {
    std::vector<Option> all{
        {"--id", "COLUMN[,COLUMN]", "What names an eye, such as patient,eye", &ids_},
        {"--time", "COLUMN", "Dates, visits such as \"Month 6\", or numbers", &time_},
        {"--dates",
         "ORDER",
         "How to read 03/04/2024, where no date shows it",
         &dates_,
         false,
         {"day-first", "month-first"}},
        {"--time-unit",
         "UNIT",
         "Of a time that is a number, unless its column names one",
         &time_unit_,
         false,
         {time_unit_names.begin(), time_unit_names.end()}},
        {"--group", "COLUMN", "Each eye's arm, for a rate of each; in a study file, arm", &group_},
        {"--control", "NAME", "The arm that the others are compared with", &control_},
    };
    all.insert(all.begin() + 2, own.begin(), own.end());
    return TableInput::options(all);
}

std::vector<Cohort> CohortInput::read_cohorts(const std::vector<std::string>& values,
                                              std::optional<double> noise_mm) {
    if (!control_.empty() && group_.empty()) throw UsageError("--control needs --group.");
    auto content = read_study();
    if (!content) return follow_table(values, {noise_mm.value_or(NoiseBand::default_mm)});
    if (!ids_.empty() || !values.empty() || !(time_ + dates_ + time_unit_).empty())
        throw UsageError("A study file knows its eyes, dates and EZ areas: name no columns.");
    if (has_groups() && !equal_ignoring_case(group_, "arm"))
        throw UsageError("A study file's groups are its manifest's arms: give --group arm.");
    saved_plan_ = content->study.cohort_plan();
    return {follow_study(*content, noise_mm)};
}

ModelPlan CohortInput::model_plan(const Cohort& cohort, const std::string& transform) const {
    ModelPlan plan = suited_to(groups_of(cohort), saved_plan_.model);
    if (!transform.empty()) {
        plan.transform = static_cast<Transform>(std::ranges::find(transform_names, transform) -
                                                transform_names.begin());
    }
    plan.by_group |= has_groups();
    if (!control_.empty()) plan.control = control_;
    return plan;
}

Cohort CohortInput::follow_study(StudyWithImages& content, std::optional<double> noise_mm) const {
    RatePlan plan = content.study.rate_plan();
    if (noise_mm) plan.noise = {*noise_mm};
    plan.include_lower_bounds |= table_options().include_lower_bounds;
    std::vector<FollowedEye> eyes;
    for (const EyeId eye : eyes_of(content.study)) {
        fit_all_vessels(content.study, eye, [&](ScanId scan) {
            return content.readers.contains(scan) ? content.readers.at(scan)->read_fundus()
                                                  : Image();
        });
        eyes.push_back(without_maps(follow_eye(content.study, eye, plan)));
    }
    return cohort_of_eyes(eyes, plan.noise);
}

std::vector<Cohort> CohortInput::follow_table(const std::vector<std::string>& values,
                                              NoiseBand noise) const {
    if (ids_.empty() || time_.empty() || values.empty())
        throw UsageError("A table needs --id, --time and --value.");
    TableOptions options = table_options();
    if (!dates_.empty())
        options.answers.date_order =
            dates_ == "day-first" ? DateOrder::day_first : DateOrder::month_first;
    if (!time_unit_.empty()) {
        options.answers.time_unit = static_cast<TimeUnit>(
            std::ranges::find(time_unit_names, time_unit_) - time_unit_names.begin());
    }
    const Tables tables = read();
    const auto columns = find_column_lists(
        tables,
        {values, {time_}, split_column_names(tables, ids_), std::vector(has_groups(), group_)});
    ColumnsOverTime over_time{columns[2], columns[1].front()};
    if (has_groups()) over_time.group = columns[3].front();
    std::vector<Cohort> cohorts;
    for (const ColumnRef value : columns[0]) {
        over_time.value = value;
        cohorts.push_back(cohort_of_table(tables, over_time, options, noise));
    }
    return cohorts;
}

}  // namespace ezmap
