#include <algorithm>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/files/table_input.hpp"
#include "formats/common/text.hpp"
#include "report/agreement/agreement_findings.hpp"
#include "report/agreement/agreement_plots.hpp"
#include "report/tables/statistics_json.hpp"
#include "study/agreement/column_guess.hpp"
#include "study/agreement/grader_comparison.hpp"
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
             "ezmap agree long.csv --grader grader --value area --a A --b B --id patient",
             R"(ezmap agree readers.ezmap --a "Reader A" --b "Reader B")"}};
    }

    std::vector<Option> options() override {
        return input_.options({
            {"--a", "COLUMN", "The method: a − b, and a regressed on b. Repeat it for several",
             &methods_},
            {"--b", "COLUMN", "The reference. A study file without both gives its saved comparison",
             &reference_},
            {"--id", "COLUMN", "The patient, so that intervals allow for repeated patients", &ids_},
            {"--grader", "COLUMN",
             "In a table with a row for each grader, the column that holds --a and --b", &grader_},
            {"--value", "COLUMN", "In such a table, what they measured", &value_},
            {"--scan", "COLUMN[,COLUMN]",
             "In such a table, what names a scan; else its patient, eye, time and scan", &scan_},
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
        if (!ids_.empty() || !sds_.empty() || !dice_.empty() || names_long_columns())
            throw UsageError("--id, --sd, --dice, --grader, --value and --scan are for a table.");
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
        if (const ColumnGuess guess = guess_columns(tables); names_long_columns() || is_long(guess))
            return compare_rows(tables, guess);
        auto columns = find_column_lists(
            tables, {methods_, {reference_}, split_column_names(tables, ids_), sds_, dice_});
        return compare_columns(tables,
                               {columns[0], columns[1].front(), columns[2], columns[3], columns[4]},
                               input_.table_options());
    }

    [[nodiscard]] bool names_long_columns() const {
        return !grader_.empty() || !value_.empty() || !scan_.empty();
    }

    /// Whether --a or --b is one of the graders that a column lists, and neither is a column.
    [[nodiscard]] bool is_long(const ColumnGuess& guess) const {
        if (!guess.grader) return false;
        const auto is_named = [&](const std::string& name) {
            return equal_ignoring_case(name, reference_) ||
                   equal_ignoring_case(name, methods_.front());
        };
        return std::ranges::any_of(group_rows({&*guess.grader, 1}).names, is_named) &&
               std::ranges::none_of(guess.grader->table->columns, is_named, &Column::title);
    }

    [[nodiscard]] Comparison compare_rows(const Tables& tables, const ColumnGuess& guess) const {
        if (!sds_.empty() || !dice_.empty())
            throw UsageError("--sd and --dice need a column for each grader.");
        const auto named = find_column_lists(
            tables, {std::vector(!value_.empty(), value_), std::vector(!grader_.empty(), grader_),
                     split_column_names(tables, scan_), split_column_names(tables, ids_)});
        const auto value = value_.empty() ? guess.value : named[0].front();
        const auto grader = grader_.empty() ? guess.grader : named[1].front();
        if (!value || !grader)
            throw UsageError("A table with a row for each grader needs --grader and --value.");
        GradersToCompare columns{*value, *grader, methods_, reference_, named[2], named[3]};
        const ColumnGuess on_sheet = guess_columns(*value->table);
        if (ids_.empty() && on_sheet.patient) columns.patient = {*on_sheet.patient};
        if (scan_.empty()) {
            columns.scan = columns.patient;
            for (const ColumnRef column : on_sheet.scan_columns()) {
                if (column != grader && std::ranges::count(columns.scan, column) == 0)
                    columns.scan.push_back(column);
            }
        }
        return compare_graders(tables, columns, input_.table_options());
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
    std::string grader_;
    std::string value_;
    std::vector<std::string> scan_;
    std::string measure_;
    std::string axis_;
    bool percent_ = false;
    bool ensemble_ = false;
    bool planned_lower_bounds_ = false;
};

}  // namespace

std::unique_ptr<Command> make_agree_command() { return std::make_unique<AgreeCommand>(); }

}  // namespace ezmap
