#include "cli/files/cohort_input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "cli/analysis/parallel.hpp"
#include "formats/common/text.hpp"
#include "study/follow_up/follow_up.hpp"
#include "study/follow_up/table_cohort.hpp"

namespace ezmap {
namespace {

void apply_band(SeriesKind& kind, const PlanOptions& options) {
    if (!options.band) return;
    if (kind.has_area_band())
        throw UsageError("An area's band is on its square root: give it with --noise.");
    kind.own_band = options.band;
}

}  // namespace

std::vector<Option> CohortInput::cohort_options(const std::vector<Option>& own) {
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
    return options(all);
}

std::vector<Cohort> CohortInput::read_cohorts(const std::vector<std::string>& values,
                                              const PlanOptions& options) {
    if (!control_.empty() && group_.empty()) throw UsageError("--control needs --group.");
    auto content = read_study();
    if (!content) {
        const bool by_key = values.empty() && !options.measure.empty();
        std::vector<Cohort> cohorts =
            follow_table(by_key ? std::vector{options.measure} : values,
                         {options.noise_mm.value_or(NoiseBand::default_mm)});
        for (Cohort& cohort : cohorts) apply_band(cohort.kind, options);
        return cohorts;
    }
    if (!ids_.empty() || (!values.empty() && !options.measure.empty()) ||
        !(time_ + dates_ + time_unit_).empty())
        throw UsageError("A study file knows its eyes, dates and measures: name no columns.");
    if (has_groups() && !equal_ignoring_case(group_, "arm"))
        throw UsageError("A study file's groups are its manifest's arms: give --group arm.");
    saved_plan_ = content->study.cohort_plan();
    if (values.empty()) return {follow_study(*content, options)};
    std::vector<Cohort> cohorts;
    cohorts.reserve(values.size());
    PlanOptions of_one = options;
    for (const std::string& key : values) {
        of_one.measure = key;
        cohorts.push_back(follow_study(*content, of_one));
    }
    return cohorts;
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

Cohort CohortInput::follow_study(StudyWithImages& content, const PlanOptions& options) const {
    Study& study = content.study;
    RatePlan plan = study.rate_plan();
    try {
        if (!options.measure.empty()) plan.measure = require_followed(options.measure).key;
    } catch (const InputError& error) {
        throw UsageError(error.what());
    }
    if (options.noise_mm) plan.noise = {*options.noise_mm};
    plan.include_lower_bounds |= table_options().include_lower_bounds;
    plan.include_unconfirmed |= options.include_unconfirmed;
    const std::vector<EyeId> ids = eyes_of(study);
    const auto fundus_of = [&](ScanId scan) {
        return content.readers.contains(scan) ? content.readers.at(scan)->read_fundus() : Image();
    };
    fit_all_vessels(study, ids, fundus_of, parallel_for);
    std::vector<FollowedEye> eyes(ids.size());
    const auto follow = [&] {
        for (std::size_t i = 0; i < ids.size(); ++i)
            eyes[i] = follow_for_cohort(study, ids[i], plan);
    };
    follow();
    if (const std::string stand_in = stand_in_for(eyes, plan); !stand_in.empty()) {
        plan.measure = stand_in;
        follow();
    }
    Cohort cohort = cohort_of_eyes(eyes, plan);
    apply_band(cohort.kind, options);
    std::set<std::string> offered;
    for (const FollowedEye& eye : eyes) {
        if (eye.stand_in.empty() || !offered.insert(eye.stand_in).second) continue;
        cohort.notes.push_back(
            fmt::format("Some visits that are left out count with --measure {}.", eye.stand_in));
    }
    if (std::ranges::count(cohort.left_out.items, unconfirmed_reason, &LeftOut::Item::reason) > 0)
        cohort.notes.emplace_back(
            "Confirm a visit in the page, or all with --include-unconfirmed.");
    return cohort;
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
