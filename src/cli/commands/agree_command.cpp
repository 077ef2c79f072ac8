#include <algorithm>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/files/table_input.hpp"
#include "report/agreement/agreement_findings.hpp"
#include "report/agreement/agreement_plots.hpp"
#include "report/tables/statistics_json.hpp"
#include "study/agreement/scan_comparison.hpp"

namespace ezmap {
namespace {

std::string grading_named(const Study& study, const std::string& name) {
    const std::vector<GradingSet> sets = grading_sets(study);
    if (std::ranges::count(sets, name, &GradingSet::name) > 0) return name;
    std::string names;
    for (const GradingSet& set : sets) names += (names.empty() ? "\"" : ", \"") + set.name + '"';
    throw InputError("No grading is named \"" + name + "\". The gradings are " + names + ".");
}

class AgreeCommand final : public Command {
public:
    [[nodiscard]] CommandHelp help() const override {
        return {
            "agree",
            "Say how well two graders or methods agree",
            {"ezmap agree areas.csv --a model --b reader --id patient",
             R"(ezmap agree areas.xlsx --a "Grader 1 / EZ area" --b "Grader 2 / EZ area" --out figures)",
             R"(ezmap agree readers.ezmap --a "Reader A" --b "Reader B")"}};
    }

    std::vector<Option> options() override {
        return input_.options({
            {"--a", "COLUMN", "The method: a − b, and a regressed on b. Repeat it for several",
             &methods_},
            {"--b", "COLUMN", "The reference. A study file without both gives its saved comparison",
             &reference_},
            {"--id", "COLUMN", "The patient, so that intervals allow for repeated patients", &ids_},
            {"--measure", "KEY", "What to compare in a study file; the EZ area unless given",
             &measure_, false, measure_keys()},
            {"--percent", "", "Differences in percent of each pair's mean", &percent_},
            {"--ensemble", "", "Take the methods' mean, with their SD as error bars", &ensemble_},
            {"--sd", "COLUMN", "Error bars, one column for each --a", &sds_},
            {"--dice", "COLUMN", "Dice against the reference, one column for each --a", &dice_},
            {"--axis",
             "SCALE",
             "The plots' axis of size; log for an area unless given",
             &axis_,
             false,
             {"linear", "log"}},
        });
    }

    int run() override {
        if (methods_.empty() != reference_.empty()) throw UsageError("Give both --a and --b.");
        if (ensemble_ && methods_.size() == 1)
            throw UsageError("--ensemble needs --a at least twice.");
        return input_.run([this] {
            const auto content = input_.read_study();
            if (content && reference_.empty()) follow_plan(content->study);
            Comparison comparison = content ? compare_study(content->study) : compare_table();
            if (ensemble_) combine_into_ensemble(comparison);
            report(analyse_agreement(std::move(comparison),
                                     percent_ ? DifferenceScale::percent : DifferenceScale::units));
        });
    }

private:
    /// The study's own choices, where the options make none.
    void follow_plan(const Study& study) {
        const GradingsToCompare planned = planned_gradings(study);
        if (planned.reference.empty() || planned.methods.empty())
            throw InputError("The study has no two gradings to compare.");
        const AgreementPlan plan = study.agreement_plan();
        methods_ = planned.methods;
        reference_ = planned.reference;
        planned_lower_bounds_ = planned.include_lower_bounds;
        if (measure_.empty()) measure_ = planned.quantity_key;
        if (axis_.empty() && plan.log_axis) axis_ = *plan.log_axis ? "log" : "linear";
        percent_ |= plan.percent;
        ensemble_ = (ensemble_ || plan.ensemble) && methods_.size() > 1;
    }

    [[nodiscard]] Comparison compare_study(const Study& study) const {
        if (!ids_.empty() || !sds_.empty() || !dice_.empty())
            throw UsageError("--id, --sd and --dice are for a table.");
        GradingsToCompare choice{
            .reference = grading_named(study, reference_),
            .include_lower_bounds =
                planned_lower_bounds_ || input_.table_options().include_lower_bounds};
        if (!measure_.empty()) choice.quantity_key = measure_;
        for (const std::string& name : methods_)
            choice.methods.push_back(grading_named(study, name));
        if (std::ranges::count(choice.methods, choice.reference) > 0)
            throw InputError(choice.reference + " cannot be compared with itself.");
        return compare_gradings(study, choice);
    }

    [[nodiscard]] Comparison compare_table() const {
        if (reference_.empty()) throw UsageError("A table needs --a and --b.");
        if (!measure_.empty()) throw UsageError("--measure is for a study file.");
        const Tables tables = input_.read();
        auto columns = find_column_lists(
            tables, {methods_, {reference_}, split_column_names(tables, ids_), sds_, dice_});
        return compare_columns(tables,
                               {columns[0], columns[1].front(), columns[2], columns[3], columns[4]},
                               input_.table_options());
    }

    void report(const Agreement& agreement) const {
        Findings findings = agreement_findings(agreement);
        if (std::ranges::none_of(agreement.methods, [](const auto& method) {
                return method.differences.has_value();
            })) {
            throw InputError(findings_sentences(findings));
        }
        if (input_.writes_files()) {
            findings.plots = agreement_plots(
                agreement, axis_.empty() ? agreement.comparison.is_area() : axis_ == "log");
            input_.write_files("agreement", findings, pairs_csv(agreement));
        }
        print(input_.json() ? agreement_json(agreement) : findings_text(findings));
    }

    TableInput input_;
    std::vector<std::string> methods_;
    std::string reference_;
    std::vector<std::string> ids_;
    std::vector<std::string> sds_;
    std::vector<std::string> dice_;
    std::string measure_;
    std::string axis_;
    bool percent_ = false;
    bool ensemble_ = false;
    bool planned_lower_bounds_ = false;
};

}  // namespace

std::unique_ptr<Command> make_agree_command() { return std::make_unique<AgreeCommand>(); }

}  // namespace ezmap
