#include "viewer/ui/findings_view.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "viewer/ui/context.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap::ui {
namespace {

float card_gap() { return em(1.25F); }

std::vector<float> column_widths(const TextTable& table) {
    std::vector<float> widths(table.header.size());
    const auto widen = [&](const std::vector<std::string>& row) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            const float width = ImGui::CalcTextSize(row[column].c_str()).x + em(0.25F);
            widths[column] = std::max(widths[column], width);
        }
    };
    widen(table.header);
    std::ranges::for_each(table.rows, widen);
    return widths;
}

}  // namespace

void begin_choices() {
    const ImVec2 room = context().room_with_choices = ImGui::GetContentRegionAvail();
    const float least = std::min(em(16), 0.4F * room.x);
    begin_panel("choices", {std::max(least, std::floor(room.x * context().choices_fraction)), 0});
}

void end_choices() {
    end_panel();
    const ImVec2 room = context().room_with_choices;
    splitter("choices", ImGuiDir_Right, context().choices_fraction, room.x, room.y);
}

bool named_combo(const char* name, int& chosen, std::span<const std::string> options) {
    ImGui::TextColored(ImGui::ColorConvertU32ToFloat4(palette().muted), "%s", name);
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() - em(0.2F));
    const float width = ImGui::GetContentRegionAvail().x;
    const bool changed = combo(name, chosen, options, width);
    if (chosen < std::ssize(options) &&
        ImGui::CalcTextSize(options[chosen].c_str()).x > width - em(2.5F))
        tooltip(options[chosen]);
    return changed;
}

bool lower_bounds_checkbox(bool& include) {
    const bool changed = ImGui::Checkbox("Include values marked ≥", &include);
    tooltip(
        "Where the EZ runs past the scan's edge, the true value is larger by an unknown amount.");
    return changed;
}

void draw_notes(const Findings& findings) {
    for (const std::string& note : findings.notes) warning(note);
}

void draw_footnotes(const Findings& findings) { std::ranges::for_each(findings.footnotes, muted); }

ImVec2 plot_card_size(float most_height) {
    const float room = ImGui::GetContentRegionAvail().x + card_gap();
    const float columns = std::clamp(std::floor(room / em(27)), 1.F, 3.F);
    const float width = std::floor(room / columns - card_gap());
    return {width, std::max(em(20), std::min(most_height, std::floor(0.95F * width)))};
}

void flow(float width) {
    ImGui::SameLine(0, card_gap());
    if (ImGui::GetContentRegionAvail().x >= width) return;
    ImGui::NewLine();
    ImGui::Dummy({0, em(0.25F)});
}

void draw_text_table(const TextTable& table) {
    const std::vector<float> widths = column_widths(table);
    const float padding = 2 * ImGui::GetStyle().CellPadding.x * static_cast<float>(widths.size());
    const float natural = std::accumulate(widths.begin(), widths.end(), padding);
    flow(natural);
    const float width = std::min(std::max(natural, em(16)), ImGui::GetContentRegionAvail().x);
    ImGui::BeginGroup();
    ImGui::PushTextWrapPos(ImGui::GetCursorPosX() + width);
    heading(table.title);
    ImGui::PopTextWrapPos();
    // Too wide a table wraps its cells.
    if (ImGui::BeginTable(table.title.c_str(), static_cast<int>(widths.size()),
                          ImGuiTableFlags_RowBg | ImGuiTableFlags_PadOuterX, {width, 0})) {
        for (const float column : widths)
            ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthStretch, column);
        for (const std::string& name : table.header) {
            ImGui::TableNextColumn();
            muted(name);
        }
        for (const auto& row : table.rows) {
            for (const std::string& cell : row) {
                ImGui::TableNextColumn();
                text(cell);
            }
        }
        ImGui::EndTable();
    }
    ImGui::EndGroup();
}

}  // namespace ezmap::ui
