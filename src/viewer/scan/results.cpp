#include <fmt/format.h>

#include "measure/quantities.hpp"
#include "viewer/scan/scan_screen.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

void draw_without_result(Workspace& workspace) {
    using State = AnalysisQueue::State;
    const auto status = workspace.queue.status(workspace.selected);
    if (status.state == State::waiting || status.state == State::running) {
        ui::muted("EZ area");
        ui::text(fmt::format("Analysing… {:.0f} %", 100 * status.fraction), ui::palette().muted,
                 ui::fonts().large);
        return;
    }
    if (status.state == State::failed) {
        ui::warning(status.error, ui::palette().error);
    } else {
        ui::text("This scan has not been analysed.");
    }
    if (workspace.queue.files_of(workspace.selected) && ui::primary_button("Analyse")) {
        workspace.queue.analyse(workspace.selected);
    }
}

void draw_area(const Measurements& measured) {
    ui::muted("EZ area");
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() - ui::em(0.25F));
    const Quantity& area = *find_quantity("ez_area_mm2");
    ui::text(value_text(area, measured), 0, ui::fonts().large);
    const std::string interval = interval_text(area, measured);
    if (interval.empty()) return;
    ImGui::SameLine(0, ui::em(0.75F));
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() + ui::em(0.8F));
    ui::muted("interval " + interval);
}

void draw_other_numbers(const Measurements& measured) {
    ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {ui::em(0.5F), ui::em(0.125F)});
    if (ImGui::BeginTable("numbers", 2, ImGuiTableFlags_SizingFixedFit)) {
        for (const ResultLine& line : result_lines(measured)) {
            if (line.key == "ez_area_mm2") continue;
            ImGui::TableNextColumn();
            ImGui::PushTextWrapPos(ui::em(100));
            ui::muted(line.label);
            ImGui::TableNextColumn();
            ui::heading(line.text);
            ImGui::PopTextWrapPos();
        }
        ImGui::EndTable();
    }
    ImGui::PopStyleVar();
}

}  // namespace

void draw_results(Workspace& workspace) {
    const StudyScan& scan = *workspace.scan();
    const Measurements* measured = workspace.measurements(scan);
    if (!measured) {
        draw_without_result(workspace);
        return;
    }
    if (measured->has(Flag::scale_unknown) || measured->has(Flag::spacing_unknown)) {
        ui::heading("What is the scale of these images?");
        draw_scale_entry(workspace);
        // Entering it starts the analysis again.
        measured = workspace.measurements(scan);
        if (!measured) return;
    }
    if (measured->ez_area_mm2) draw_area(*measured);
    // Flags come before the lesser numbers, so that they are never scrolled out of sight.
    for (const Flag flag : measured->flags) ui::warning(sentence_of(flag));
    for (const std::string& warning : scan.info.warnings) ui::warning(warning);
    draw_other_numbers(*measured);

    const GradingOrigin& origin = scan.shown_grading()->grading.origin;
    ui::muted("Grading: " + origin_text(origin) +
              (origin.backend.empty() ? "" : ", on " + origin.backend));
    ui::muted("Scale: " + scale_text(scan.info));
}

}  // namespace ezmap
