#include <algorithm>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/files/table_input.hpp"
#include "report/follow_up/follow_up_findings.hpp"
#include "report/follow_up/follow_up_plots.hpp"
#include "report/tables/statistics_json.hpp"

namespace ezmap {
namespace {

class ProgressCommand final : public Command {
public:
    [[nodiscard]] CommandHelp help() const override {
        return {"progress",
                "Give each eye's rate of change, and the cohort's mean",
                {"ezmap progress visits.csv --id patient,eye --time date --value ez_area_mm2",
                 "ezmap progress clinic.ezmap --out figures"}};
    }

    std::vector<Option> options() override {
        return input_.options({
            {"--id", "COLUMN[,COLUMN]", "What names an eye, such as patient,eye", &ids_},
            {"--time", "COLUMN", "Dates, or years", &time_},
            {"--value", "COLUMN", "What is followed", &value_},
            {"--dates",
             "ORDER",
             "How to read 03/04/2024, where no date shows it",
             &dates_,
             false,
             {"day-first", "month-first"}},
            {"--time-unit",
             "UNIT",
             "Of a time that is a number",
             &time_unit_,
             false,
             {time_unit_names.begin(), time_unit_names.end()}},
            {"--noise",
             "MM",
             "The site's own noise band, on the square root of area; else a study's own, or 0.2",
             &noise_mm_,
             false,
             {},
             Option::Range{NoiseBand::least_mm, NoiseBand::most_mm}},
        });
    }

    int run() override {
        return input_.run([this] {
            auto content = input_.read_study();
            report(content ? follow_study(*content) : follow_table());
        });
    }

private:
    [[nodiscard]] Cohort follow_study(StudyWithImages& content) const {
        if (!ids_.empty() || !(time_ + value_ + dates_ + time_unit_).empty()) {
            throw UsageError("A study file knows its eyes, dates and EZ areas: name no columns.");
        }
        RatePlan plan = content.study.rate_plan();
        if (noise_mm_) plan.noise = {*noise_mm_};
        plan.include_lower_bounds |= input_.table_options().include_lower_bounds;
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

    [[nodiscard]] Cohort follow_table() const {
        if (ids_.empty() || time_.empty() || value_.empty())
            throw UsageError("A table needs --id, --time and --value.");
        TableOptions options = input_.table_options();
        if (!dates_.empty())
            options.answers.date_order =
                dates_ == "day-first" ? DateOrder::day_first : DateOrder::month_first;
        if (!time_unit_.empty()) {
            options.answers.time_unit = static_cast<TimeUnit>(
                std::ranges::find(time_unit_names, time_unit_) - time_unit_names.begin());
        }
        const Tables tables = input_.read();
        auto columns =
            find_column_lists(tables, {{value_, time_}, split_column_names(tables, ids_)});
        return cohort_of_table(tables, {columns[1], columns[0][1], columns[0][0]}, options,
                               {noise_mm_.value_or(NoiseBand::default_mm)});
    }

    void report(const Cohort& cohort) const {
        if (cohort.eyes_with_slope == 0)
            throw InputError(findings_sentences(cohort_summary(cohort)));
        if (input_.writes_files()) {
            Findings findings = cohort_findings(cohort);
            findings.plots = cohort_plots(cohort);
            input_.write_files("progress", findings, rates_csv(cohort));
        }
        print(input_.json() ? cohort_json(cohort) : findings_text(cohort_findings(cohort)));
    }

    TableInput input_;
    std::vector<std::string> ids_;
    std::string time_;
    std::string value_;
    std::string dates_;
    std::string time_unit_;
    std::optional<double> noise_mm_;
};

}  // namespace

std::unique_ptr<Command> make_progress_command() { return std::make_unique<ProgressCommand>(); }

}  // namespace ezmap
