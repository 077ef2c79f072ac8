#include "viewer/agreement/agreement_screen.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "report/agreement/agreement_findings.hpp"
#include "report/agreement/agreement_plots.hpp"
#include "report/tables/statistics_json.hpp"
#include "viewer/agreement/agreement_choices.hpp"
#include "viewer/frame_budget.hpp"
#include "viewer/grading/desk.hpp"
#include "viewer/table/table_choices.hpp"
#include "viewer/ui/findings_view.hpp"
#include "viewer/ui/plot_view.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

using Inputs = std::tuple<bool, std::uint64_t, int, int>;

struct Result {
    std::optional<Inputs> made_from;
    std::optional<TableProblem> problem;
    std::optional<Agreement> agreement;
    GradingsToCompare gradings;
    const Table* table = nullptr;
    bool log = true;
    Findings findings;
    std::vector<ui::PlotView> plots;
    std::string json;
};

AgreementChoices choices;
Result result;

Inputs inputs_of(const Workspace& workspace) {
    const bool from_table = open_table().in_use(workspace);
    return {from_table, from_table ? 0 : workspace.study.revision(), open_table().revision,
            choices.revision};
}

/// Returns whether all are measured.
bool measure_some_gradings(const Study& study) {
    const FrameBudget budget;
    std::vector<std::string> names = choices.gradings.methods;
    names.push_back(choices.gradings.reference);
    for (const StudyScan& scan : study.scans()) {
        for (const std::string& name : names) {
            const NamedGrading* grading = scan.find(name);
            if (!grading || grading->partial) continue;
            if (budget.is_spent()) return false;
            std::ignore = study.measurements(scan.id, grading->id);
        }
    }
    return true;
}

void analyse(Comparison comparison) {
    if (choices.ensemble) combine_into_ensemble(comparison);
    result.log = choices.log.value_or(comparison.is_area());
    const Agreement& agreement = result.agreement.emplace(
        analyse_agreement(std::move(comparison),
                          choices.percent ? DifferenceScale::percent : DifferenceScale::units));
    result.findings = agreement_findings(agreement);
    for (Plot& plot : agreement_plots(agreement, result.log))
        result.plots.emplace_back(std::move(plot));
    result.json = agreement_json(agreement, Detail::summary);
}

void update(Workspace& workspace) {
    const OpenTable& table = open_table();
    const Study& study = workspace.study;
    if (result.made_from == inputs_of(workspace)) return;
    choices.follow(workspace);
    if (table.in_use(workspace)) {
        result = {.made_from = inputs_of(workspace),
                  .table = choices.reference ? choices.reference->table : nullptr};
        result.problem = try_analysis(
            [&] { analyse(compare_columns(table.tables, choices.columns(), table.options)); });
        return;
    }
    for (const StudyScan& scan : study.scans()) workspace.queue.want_stored_lines(scan.id);
    if (!measure_some_gradings(study)) return;
    result = {.made_from = inputs_of(workspace), .gradings = choices.gradings};
    if (grading_sets(study).size() < 2) return;
    result.problem = try_analysis([&] {
        if (choices.gradings.reference.empty()) throw InputError("Choose a reference.");
        if (choices.gradings.methods.empty())
            throw InputError("Tick a grading to compare with the reference.");
        analyse(compare_gradings(study, choices.gradings));
    });
}

const ComparedItem& item_at(ui::PlotItem point) {
    return result.agreement->comparison.methods[point.source].items[point.item];
}

/// Null for a table's row, and for a scan that has been closed.
const StudyScan* scan_at(const Workspace& workspace, ui::PlotItem point) {
    return result.table ? nullptr : workspace.study.find(static_cast<ScanId>(item_at(point).key));
}

std::string describe(const Workspace& workspace, ui::PlotItem point) {
    const Comparison& comparison = result.agreement->comparison;
    const ComparedItem& item = item_at(point);
    const StudyScan* scan = scan_at(workspace, point);
    std::string text = item.name;
    if (scan) {
        text = workspace.patient_title(scan->patient) + " · " + workspace.scan_title(*scan);
    } else if (workspace.hide_identities && result.table) {
        text = row_name(*result.table, item.key);
    }
    const int decimals = decimals_for(item.values.mean() / 10);
    for (const auto& [name, value] :
         {std::pair(comparison.methods[point.source].name, item.values.a),
          std::pair(comparison.reference, item.values.b)}) {
        text += fmt::format("\n{}: {}", name,
                            before_unit(decimal_text(value, decimals), comparison.unit));
    }
    if (item.dice) text += "\nDice: " + decimal_text(*item.dice, 3);
    return scan ? text + "\nClick to see where they differ" : text;
}

void open_scan_at(Workspace& workspace, ui::PlotItem point) {
    const StudyScan* scan = scan_at(workspace, point);
    if (!scan) return;
    const NamedGrading* method = scan->find(result.gradings.methods[point.source]);
    const NamedGrading* reference = scan->find(result.gradings.reference);
    if (!method || !reference) return;
    // The shown grading stands for the scan everywhere, so it changes only if it is neither.
    if (scan->shown != method->id && scan->shown != reference->id) {
        workspace.study.show_grading(scan->id, reference->id);
        workspace.notify(fmt::format("\"{}\" is now the grading that stands for this scan.",
                                     reference->record.name));
    }
    desk().compared = scan->shown == method->id ? reference->id : method->id;
    workspace.select(scan->id);
    workspace.screen = Screen::scan;
}

void draw_findings(Workspace& workspace) {
    const Findings& findings = result.findings;
    if (!result.table && workspace.queue.analysing())
        ui::warning("Scans are still being analysed, so these results will change.");
    ui::heading(findings.lead);
    ui::draw_notes(findings);

    const ui::PlotOptions options{
        .describe = [&](ui::PlotItem point) { return describe(workspace, point); },
        .points_open = !result.table};
    const ImVec2 size = ui::plot_card_size(0.72F * ImGui::GetWindowHeight());
    for (ui::PlotView& plot : result.plots) {
        if (&plot != result.plots.data()) ui::flow(size.x);
        if (const auto point = plot.draw(size, options).item) open_scan_at(workspace, *point);
    }
    std::ranges::for_each(findings.tables, ui::draw_text_table);
    ui::draw_footnotes(findings);
}

Findings report() {
    Findings findings = result.findings;
    for (const ui::PlotView& plot : result.plots) findings.plots.push_back(plot.plot());
    return findings;
}

constexpr const char* needs_two_gradings =
    "Agreement needs two gradings of the same scans: correct a scan on the Scan screen, open files "
    "that hold a grader's lines, or open each reader's study file.";

}  // namespace

void draw_agreement_screen(Workspace& workspace) {
    update(workspace);
    const bool has_data = workspace.scan() || open_table().in_use(workspace);
    const bool is_current = result.made_from == inputs_of(workspace);
    if (has_data) {
        ui::begin_choices();
        draw_source_choice(workspace);
        choices.draw(workspace, result.log);
        ImGui::Separator();
        ui::draw_save_buttons("agreement", result.agreement && is_current, report,
                              [] { return pairs_csv(*result.agreement); });
        ui::end_choices();
    }
    ui::begin_panel("agreement");
    if (!is_current && !(workspace.queue.analysing() && result.agreement)) {
        ui::muted("Measuring…");
    } else if (result.problem) {
        draw_problem(*result.problem);
    } else if (result.agreement) {
        draw_findings(workspace);
    } else {
        draw_invitation("Do two graders agree?", needs_two_gradings);
    }
    ui::end_panel();
    if (result.made_from != inputs_of(workspace)) browser::request_frame();
}

ScreenText agreement_text(const Workspace& workspace) {
    if (result.made_from != inputs_of(workspace) || (!result.table && workspace.queue.busy()))
        return {.working = true};
    if (!result.agreement)
        return {.sentences = {result.problem ? result.problem->text : needs_two_gradings}};
    ScreenText text{.sentences = result.findings.notes, .json = result.json};
    text.sentences.insert(text.sentences.begin(), result.findings.lead);
    return text;
}

}  // namespace ezmap
