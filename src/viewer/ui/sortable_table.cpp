#include "viewer/ui/sortable_table.hpp"

#include <imgui_internal.h>

#include "viewer/ui/controls.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap::ui {

void draw_sorting_header() {
    ImGui::TableSetupScrollFreeze(0, 1);
    ImGui::TableNextRow(ImGuiTableRowFlags_Headers, touchable(0));
    for (int column = 0; column < ImGui::TableGetColumnCount(); ++column) {
        if (!ImGui::TableSetColumnIndex(column)) continue;
        const char* name = ImGui::TableGetColumnName(column);
        ImGui::TableHeader(name);
        announce_button(ImGui::GetItemID(), ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                        std::string("Sort by ") + name);
    }
}

bool draw_table_row(std::span<const std::string> cells, bool selected) {
    ImGui::TableNextColumn();
    const float height = touchable(em() + em(0.375F)) - em(0.375F);
    const bool clicked = ImGui::Selectable(safe_label(cells.front()).c_str(), selected,
                                           ImGuiSelectableFlags_SpanAllColumns, {0, height});
    std::string spoken;
    for (const std::string& cell : cells) spoken += (spoken.empty() ? "" : ", ") + cell;
    announce_name(spoken);
    for (const std::string& cell : cells.subspan(1)) {
        ImGui::TableNextColumn();
        ImGui::TextUnformatted(cell.c_str());
    }
    return clicked;
}

}  // namespace ezmap::ui
