#include "viewer/common/legend.hpp"

#include <algorithm>
#include <ranges>

#include "viewer/ui/widgets.hpp"

namespace ezmap {

void draw_swatch(ImVec2 min, ImVec2 max, const RegionStyle& style) {
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const ImU32 colour = screen_colour(style.colour);
    if (style.fill == Fill::none) return;
    if (style.fill == Fill::solid) {
        draw.AddRectFilled(min, max, colour);
        return;
    }
    const float height = max.y - min.y;
    const float pitch = ui::em(0.375F);
    draw.PushClipRect(min, max, true);
    for (int step = 0; step < static_cast<int>((max.x - min.x + height) / pitch) + 1; ++step) {
        const float x = min.x + static_cast<float>(step) * pitch;
        if (style.fill == Fill::hatched) {
            draw.AddLine({x - height, max.y}, {x, min.y}, colour, ui::em() / 12);
        } else {
            draw.AddCircleFilled({x + pitch / 2, min.y + height / 2}, pitch / 4, colour, 6);
        }
    }
    draw.PopClipRect();
    draw.AddRect(min, max, colour);
}

void draw_legend(const ui::Pane& pane, std::span<const RegionStyle> styles) {
    ImVec2 corner = pane.max - ImVec2(ui::em(0.5F), ui::em(0.375F));
    for (const RegionStyle& style : styles | std::views::reverse) {
        const ImVec2 swatch_min = corner - ImVec2(ui::em(), ui::em());
        const ImVec2 swatch_max = corner - ImVec2(0, ui::em(0.25F));
        ImDrawList& draw = *ImGui::GetWindowDrawList();
        draw.AddRectFilled(swatch_min, swatch_max, IM_COL32_BLACK);
        draw.AddRect(swatch_min, swatch_max, screen_colour(style.colour));
        draw_swatch(swatch_min, swatch_max, style);
        ui::caption(corner - ImVec2(ui::em(1.2F), 0), {1, 1}, style.label);
        corner.y -= ui::em(1.3F);
    }
}

void draw_colour_bar(const ui::Pane& pane, const ColourBar& bar) {
    constexpr int steps = 8;
    const ImVec2 foot = pane.max - ImVec2(ui::em(0.5F), ui::em(2.25F));
    const float step_height = std::min(ui::em(7), (pane.max.y - pane.min.y) / 2) / steps;
    const auto y_at = [&](int step) { return foot.y - step_height * static_cast<float>(step); };
    for (int step = 0; step < steps; ++step) {
        const ImU32 below = screen_colour(bar.colour_at(1. * step / steps));
        const ImU32 above = screen_colour(bar.colour_at((step + 1.) / steps));
        ImGui::GetWindowDrawList()->AddRectFilledMultiColor(
            {foot.x - ui::em(0.75F), y_at(step + 1)}, {foot.x, y_at(step)}, above, above, below,
            below);
    }
    for (const int step : {0, steps / 2, steps}) {
        ui::caption({foot.x - ui::em(), y_at(step)}, {1, 0.5F}, bar.tick_text(2 * step / steps));
    }
    ui::caption(pane.max - ImVec2(ui::em(0.375F), ui::em(0.25F)), {1, 1}, bar.unit);
}

}  // namespace ezmap
