#include "viewer/ui/findings_view.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "formats/common/text.hpp"
#include "viewer/ui/context.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap::ui {
namespace {

float card_gap() { return em(1.25F); }

/// With `by_word`, as narrow as wrapping can make them.
std::vector<float> column_widths(const TextTable& table, bool by_word) {
    std::vector<float> widths(table.header.size());
    const auto widen = [&](const std::vector<std::string>& row) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            for (const std::string_view part : split(row[column], by_word ? " \n" : "\n")) {
                const float width = ImGui::CalcTextSize(&part.front(), &part.back() + 1).x;
                widths[column] = std::max(widths[column], width + em(0.25F));
            }
        }
    };
    widen(table.header);
    std::ranges::for_each(table.rows, widen);
    return widths;
}

float table_width(const std::vector<float>& widths) {
    const float padding = 2 * ImGui::GetStyle().CellPadding.x * static_cast<float>(widths.size());
    return std::accumulate(widths.begin(), widths.end(), padding);
}

bool stacks_choices() { return context().room_with_choices.x < em(36); }

}  // namespace

void begin_choices() {
    Context& own = context();
    const ImVec2 room = own.room_with_choices = ImGui::GetContentRegionAvail();
    if (stacks_choices()) {
        begin_panel("choices", {0, std::floor(room.y * own.stacked_choices_fraction)});
        return;
    }
    const float least = std::min(em(16), 0.4F * room.x);
    begin_panel("choices", {std::max(least, std::floor(room.x * own.choices_fraction)), 0});
}

void end_choices() {
    end_panel();
    Context& own = context();
    const ImVec2 room = own.room_with_choices;
    if (stacks_choices()) {
        splitter("choices", ImGuiDir_Down, own.stacked_choices_fraction, room.y, room.x);
    } else {
        splitter("choices", ImGuiDir_Right, own.choices_fraction, room.x, room.y);
    }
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
    const bool changed = checkbox("Include values marked ≥", include);
    tooltip(
        "Where the EZ runs past the scan's edge, the true value is larger by an unknown amount.");
    return changed;
}

void draw_notes(const Findings& findings) {
    if (!findings.reading.empty()) text(findings.reading);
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
    std::vector<float> widths = column_widths(table, false);
    const float natural = table_width(widths);
    flow(natural);
    const float width = std::min(std::max(natural, em(16)), ImGui::GetContentRegionAvail().x);
    ImGui::BeginGroup();
    ImGui::PushTextWrapPos(ImGui::GetCursorPosX() + width);
    heading(table.title);
    ImGui::PopTextWrapPos();
    // Too wide a table wraps its cells, but never within a word or a number.
    const std::vector<float> least_widths = natural > width ? column_widths(table, true) : widths;
    const float least = table_width(least_widths);
    for (std::size_t column = 0; natural > least && column < widths.size(); ++column) {
        const float share = std::max(0.F, (width - least) / (natural - least));
        widths[column] = std::lerp(least_widths[column], widths[column], share);
    }
    const bool overflows = least > width;
    if (overflows) begin_wide(table.title.c_str(), width, least);
    if (ImGui::BeginTable(table.title.c_str(), static_cast<int>(widths.size()),
                          ImGuiTableFlags_RowBg | ImGuiTableFlags_PadOuterX,
                          {std::max(width, least), 0})) {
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
    if (overflows) end_wide();
    ImGui::EndGroup();
}

}  // namespace ezmap::ui
