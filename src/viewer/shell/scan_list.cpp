#include <fmt/format.h>

#include <array>

#include "measure/quantities.hpp"
#include "viewer/shell/shell.hpp"
#include "viewer/ui/controls.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

/// Returns whether it was clicked.
bool draw_row(const Session& session, const ListedScan& row) {
    const bool selected = row.id == session.selected();
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float lines = row.numbers ? 3 : 2;
    ImGui::PushID(static_cast<int>(row.id));
    const bool clicked =
        ImGui::Selectable("##_row", selected, 0, {0, ui::touchable(ui::em(1.125F * lines))});
    ImGui::PopID();
    ui::announce_name(row.title + ", " + row.summary + (row.numbers ? ", " + row.grading : ""));
    if (selected) ui::announce_as_current();
    if (!ImGui::IsItemVisible()) return clicked;

    if (const StudyScan* scan = session.study().find(row.id)) {
        ui::tooltip(
            fmt::format("{}\n{}, {}", row.source, scan->info.format, pattern_text(scan->info)));
    }
    const ui::Palette& colours = ui::palette();
    const std::array tones{colours.muted, colours.warning, colours.error};
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.AddText(corner, colours.text, row.title.c_str());
    draw.AddText(corner + ImVec2(0, ui::em(1.125F)), tones.at(static_cast<std::size_t>(row.tone)),
                 row.summary.c_str());
    if (row.numbers)
        draw.AddText(corner + ImVec2(0, ui::em(2.25F)), colours.muted, row.grading.c_str());
    return clicked;
}

}  // namespace

void draw_scan_list(Page& page, ScanId& last_selected) {
    const auto rows = page.session.list.rows();
    const ScanId selected = page.session.selected();
    for (int index = 0; index < std::ssize(rows); ++index) {
        const ListedScan& row = rows[index];
        if (index == 0 || rows[index - 1].patient != row.patient) {
            if (index > 0) ImGui::Separator();
            if (ImGui::IsRectVisible({1, ui::em()})) {
                ui::heading(row.patient_title);
            } else {
                ImGui::NewLine();
            }
        }
        const bool is_in_view =
            ImGui::IsRectVisible({1, 1}) && ImGui::GetCursorScreenPos().y + ui::em(2) <
                                                ImGui::GetWindowPos().y + ImGui::GetWindowHeight();
        if (draw_row(page.session, row)) page.send([id = row.id](Session& s) { s.select(id); });
        if (row.id == selected && std::exchange(last_selected, selected) != selected && !is_in_view)
            ImGui::SetScrollHereY();
    }
}

}  // namespace ezmap
