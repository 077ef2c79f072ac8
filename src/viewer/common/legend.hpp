#pragma once

#include <imgui.h>

#include <span>

#include "report/map_layers.hpp"
#include "viewer/ui/pane.hpp"

namespace ezmap {

inline ImU32 screen_colour(Rgba colour) {
    return IM_COL32(colour.red, colour.green, colour.blue, colour.alpha);
}

/// A rectangle filled as that region is on the map.
void draw_swatch(ImVec2 min, ImVec2 max, const RegionStyle& style);

/// Both stand in the pane's bottom-right corner.
void draw_legend(const ui::Pane& pane, std::span<const RegionStyle> styles);
void draw_colour_bar(const ui::Pane& pane, const ColourBar& bar);

}  // namespace ezmap
