#include <algorithm>
#include <cmath>

#include "measure/quantities.hpp"
#include "measure/retina/maps.hpp"
#include "viewer/common/legend.hpp"
#include "viewer/scan/parts.hpp"
#include "viewer/ui/controls.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

constexpr int most_nodes = 96;
constexpr double full_bar_height = 0.55;

/// The mean over a node's A-scans, where no EZ is no thickness.
float node_thickness_um(const ValueMap& thickness, int bscan, int first, int end) {
    float sum = 0;
    for (const float value : thickness.row(bscan).subspan(first, end - first)) {
        if (!std::isnan(value)) sum += value;
    }
    return sum / static_cast<float>(end - first);
}

gl::Surface::Grid grid_of(const ValueMap& thickness, const ScanGeometry& geometry) {
    gl::Surface::Grid grid{.columns = std::min(most_nodes, thickness.width),
                           .rows = std::min(most_nodes, thickness.bscans)};
    const Point first_mm = geometry.position_mm({});
    const Point last_mm = geometry.position_mm({thickness.bscans - 1., 1. * thickness.width});
    const double scale = 2.6 / length(last_mm - first_mm);
    for (int row = 0; row < grid.rows; ++row) {
        const int bscan = row * (thickness.bscans - 1) / (grid.rows - 1);
        for (int column = 0; column < grid.columns; ++column) {
            const int first = column * thickness.width / grid.columns;
            const int end = (column + 1) * thickness.width / grid.columns;
            const double height =
                node_thickness_um(thickness, bscan, first, end) / outer_segment_layer().bar.high;
            const Point at_mm = geometry.position_mm({1. * bscan, (first + end) / 2.});
            const Point at = (at_mm - (first_mm + last_mm) * 0.5) * scale;
            grid.nodes.push_back(
                {.position = {static_cast<float>(at.x), static_cast<float>(-at.y),
                              static_cast<float>((height - 0.3) * full_bar_height)},
                 .colour = screen_colour(outer_segment_layer().bar.colour_at(height))});
        }
    }
    return grid;
}

}  // namespace

void draw_surface_pane(const ScanView& scan, const ScanGeometry& geometry, SurfacePane& state) {
    auto& [surface, view, pan_zoom, cleaned, is_being_saved] = state;
    ui::same_line_if_room(ui::em(8));
    ImGui::Checkbox("After clean-up", &cleaned);
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() - ui::em(0.125F));

    const ui::Pane pane = ui::begin_pane("Outer-segment surface", ImGui::GetContentRegionAvail(),
                                         {.max = {1, 1}}, pan_zoom, false);
    if (pane.held) {
        const ImVec2 moved = ImGui::GetIO().MouseDelta / ui::em(10);
        view.turn_rad += moved.x;
        view.tilt_rad = std::clamp(view.tilt_rad - moved.y, 0.F, 1.57F);
    }
    view.zoom = static_cast<float>(pan_zoom.zoom);

    const Measurements* measured = scan.measured();
    if (measured &&
        (value_of("os_thickness_um", *measured) || value_of("os_volume_mm3", *measured))) {
        const GradingView& shown = *scan.shown;
        surface.draw(pane.min, pane.max, view, gl::key_of(shown.revision, cleaned), [&] {
            const EzMap map = state.cleaned ? measured->map : states_of(*shown.content);
            return grid_of(outer_segment_layer().values({scan.info, *shown.content, map}),
                           geometry);
        });
        draw_colour_bar(pane, outer_segment_layer().bar);
        std::string words = is_being_saved ? shown.name : "Drag to turn";
        if (scan.info.simulated) words = "Simulated eye · " + words;
        ui::caption({pane.min.x + ui::em(0.375F), pane.max.y - ui::em(0.375F)}, {0, 1}, words);
    } else {
        const char* why = measured && scan.info.um_deep ? "This grading has no such values"
                                                        : "This needs a grading and a depth scale";
        ui::caption((pane.min + pane.max) / 2, {0.5F, 0.5F}, why);
        ui::announce_as_text(why);
    }
    ui::end_pane();
}

}  // namespace ezmap
