#include "session/results/comparing.hpp"

#include <fmt/format.h>

#include "report/agreement/agreement_findings.hpp"
#include "report/agreement/agreement_plots.hpp"
#include "report/tables/statistics_json.hpp"
#include "scan/error.hpp"
#include "session/workspace.hpp"
#include "study/agreement/grader_comparison.hpp"
#include "study/agreement/scan_comparison.hpp"

namespace ezmap {

AgreementPlan Comparing::plan() const {
    if (table_.in_use()) return table_plan_;
    AgreementPlan plan = workspace_.visible().agreement_plan();
    plan.gradings = planned_gradings(workspace_.visible());
    return plan;
}

void Comparing::set_plan(AgreementPlan plan) {
    if (table_.in_use()) {
        table_plan_ = std::move(plan);
        return;
    }
    Study& study = workspace_.study;
    // Until the user chooses among the gradings, the choice follows them as they arrive.
    const GradingsToCompare shown = planned_gradings(study);
    if (plan.gradings.reference == shown.reference && plan.gradings.methods == shown.methods) {
        plan.gradings.reference = study.agreement_plan().gradings.reference;
        plan.gradings.methods = study.agreement_plan().gradings.methods;
    }
    study.set_agreement_plan(plan);
}

void Comparing::set_columns(Columns columns) {
    const bool has_other_graders = columns.grader != columns_.grader;
    columns_ = std::move(columns);
    if (!has_other_graders) return;
    graders_ =
        columns_.grader ? few_values(*columns_.grader, most_graders) : std::vector<std::string>();
    table_plan_.gradings =
        graders_.size() < 2 ? GradingsToCompare() : GradingsToCompare{{graders_[0]}, graders_[1]};
}

Comparison Comparing::compare_rows() const {
    const GradingsToCompare& named = table_plan_.gradings;
    if (graders_.size() < 2)
        throw InputError(
            fmt::format("The column of graders must hold from 2 to {} names.", most_graders));
    if (!columns_.value) throw InputError("Choose the column of values.");
    if (named.methods.empty()) throw InputError("Tick a grader to compare with the reference.");
    GradersToCompare chosen{*columns_.value, *columns_.grader, named.methods, named.reference,
                            columns_.scan};
    if (columns_.patient) chosen.patient = {*columns_.patient};
    // Follow-up may have asked for one grader's rows.
    TableOptions options = table_.options();
    const std::string label = full_label(table_.tables(), chosen.grader);
    std::erase_if(options.answers.rows,
                  [&](const RowChoice& rows) { return rows.column == label; });
    return compare_graders(table_.tables(), chosen, options);
}

Comparing::Inputs Comparing::inputs() const {
    if (table_.in_use()) return {0, table_.revision(), table_plan_, columns_};
    return {workspace_.visible().revision(), -1, {}, {}};
}

const Comparing::Result* Comparing::result() const {
    if (!result_) return nullptr;
    const bool still_holds =
        !result_->table && !table_.in_use() && !workspace_.masked() && workspace_.queue.analysing();
    return is_final() || still_holds ? &*result_ : nullptr;
}

const TableProblem* Comparing::problem() const {
    return problem_ && is_final() ? &*problem_ : nullptr;
}

const Comparing::Result& Comparing::final_result() const {
    if (!result_ || !is_final()) throw InputError("The agreement is still being worked out.");
    return *result_;
}

ScreenText Comparing::text() const {
    if (!is_final() || (!table_.in_use() && workspace_.queue.busy())) return {.working = true};
    if (!result_) return {.sentences = {problem_ ? problem_->text : agreement_invitation}};
    return screen_text_of(result_->findings, result_->json);
}

std::string Comparing::describe(int method, int item) const {
    const Comparison& comparison = result_->agreement.comparison;
    const ComparedItem& point = comparison.methods.at(method).items.at(item);
    std::string text = workspace_.hide_identities && result_->table
                           ? row_name(*result_->table, point.key)
                           : point.name;
    const int decimals = decimals_for(point.values.mean() / 10);
    for (const auto& [name, value] : {std::pair(comparison.methods[method].name, point.values.a),
                                      std::pair(comparison.reference, point.values.b)}) {
        text += fmt::format("\n{}: {}", name,
                            before_unit(decimal_text(value, decimals), comparison.unit));
    }
    if (point.dice) text += "\nDice: " + decimal_text(*point.dice, 3);
    return result_->table ? text : text + "\nClick to see where they differ";
}

Download Comparing::report() const {
    return {"agreement.report.html", "text/html", findings_html(final_result().findings)};
}

Download Comparing::csv() const {
    return csv_download("agreement", pairs_csv(final_result().agreement));
}

void Comparing::look_at(int method, int item) {
    if (!result() || result_->table) return;
    const std::size_t key = result_->agreement.comparison.methods.at(method).items.at(item).key;
    const StudyScan* scan = workspace_.visible().find(static_cast<ScanId>(key));
    const NamedGrading* compared =
        scan ? scan->find(result_->gradings.methods.at(method)) : nullptr;
    const NamedGrading* reference = scan ? scan->find(result_->gradings.reference) : nullptr;
    if (!compared || !reference) return;
    // The method is the one shown, so that "extra" is what lies above zero in the plot.
    workspace_.editor.show(scan->id, compared->id);
    workspace_.compared = reference->id;
    workspace_.select(scan->id);
    workspace_.screen = Screen::scan;
    if (const auto place = greatest_difference(workspace_.study, scan->id, compared->id,
                                               reference->id, result_->gradings.quantity_key))
        workspace_.move_cursor(*place);
}

ColumnsToCompare Comparing::chosen_columns() const {
    ColumnsToCompare chosen;
    for (const MethodColumns& method : columns_.methods) {
        if (!method.value) continue;
        chosen.methods.push_back(*method.value);
        if (method.sd) chosen.sds.push_back(*method.sd);
        if (method.dice) chosen.dice.push_back(*method.dice);
    }
    if (!columns_.reference || chosen.methods.empty()) {
        throw InputError("Choose the reference's column and a method's.");
    }
    chosen.reference = *columns_.reference;
    if (columns_.patient) chosen.patient = {*columns_.patient};
    return chosen;
}

bool Comparing::prepare(const GradingsToCompare& gradings, Budget& budget) {
    const Study& study = workspace_.visible();
    auto& [revision, ready] = prepared_;
    if (std::exchange(revision, study.revision()) != study.revision()) ready = 0;
    while (ready < study.scans().size()) {
        if (!prepare_comparison(study, study.scans()[ready].id, gradings)) return false;
        if (++ready < study.scans().size() && budget.is_spent()) return false;
    }
    return true;
}

void Comparing::analyse(Comparison comparison) {
    const AgreementPlan chosen = plan();
    if (chosen.ensemble) combine_into_ensemble(comparison);
    Result result{.gradings = chosen.gradings,
                  .table = table_.in_use()
                               ? (columns_.grader ? columns_.value : columns_.reference)->table
                               : nullptr,
                  .log_axis = chosen.log_axis.value_or(comparison.is_area())};
    result.agreement = analyse_agreement(
        std::move(comparison), chosen.percent ? DifferenceScale::percent : DifferenceScale::units);
    result.findings = agreement_findings(result.agreement);
    result.findings.plots = agreement_plots(result.agreement, result.log_axis);
    result.json = agreement_json(result.agreement, Detail::summary);
    result_ = std::move(result);
}

void Comparing::advance(Budget& budget) {
    if (std::exchange(table_serial_, table_.serial()) != table_.serial()) {
        const ColumnGuess& guess = table_.guess();
        columns_ = {};
        set_columns({{{guess.value}},
                     guess.like_value,
                     guess.patient,
                     guess.like_value ? std::nullopt : guess.grader,
                     guess.value,
                     guess.scan_columns()});
        table_plan_.log_axis.reset();
    }
    if (is_final()) return;
    const Study& study = workspace_.visible();
    bool done = true;
    problem_ = try_analysis([&] {
        if (table_.in_use()) {
            analyse(columns_.grader
                        ? compare_rows()
                        : compare_columns(table_.tables(), chosen_columns(), table_.options()));
            return;
        }
        for (const StudyScan& scan : study.scans()) workspace_.queue.want_stored_lines(scan.id);
        if (grading_sets(study).size() < 2) {
            result_.reset();
            return;
        }
        const GradingsToCompare gradings = planned_gradings(study);
        if (gradings.reference.empty()) throw InputError("Choose a reference.");
        if (gradings.methods.empty()) {
            throw InputError("Tick a grading to compare with the reference.");
        }
        done = prepare(gradings, budget);
        if (done) analyse(compare_gradings(study, gradings));
    });
    if (!done) return;
    if (problem_) result_.reset();
    made_from_ = inputs();
    ++serial_;
}

}  // namespace ezmap
