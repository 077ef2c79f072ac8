#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "measure/retina/maps.hpp"
#include "report/map_as_drawn.hpp"
#include "viewer/common/legend.hpp"
#include "viewer/scan/parts.hpp"
#include "viewer/scan/strokes.hpp"
#include "viewer/ui/keys.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

int surface_layer() { return 1 + static_cast<int>(map_layers().size()); }
int no_layer() { return surface_layer() + 1; }

/// A method's B-scans so far, before any clean-up.
EzMap unfinished_map(const Session& session, const ScanView& scan) {
    EzMap map = states_of(*scan.shown->content);
    for (int bscan = 0; bscan < map.bscans; ++bscan) {
        if (!session.is_graded(scan.id, bscan)) std::ranges::fill(map.row(bscan), EzState::absent);
    }
    return map;
}

void draw_regions(const Session& session, const ScanView& scan, const ui::Pane& pane,
                  const ScanGeometry& geometry, MapPanel& panel) {
    const Measurements* measured = scan.measured();
    std::optional<EzMap> map;
    draw_ez_regions(pane, geometry, panel.regions, scan.shown->revision, [&]() -> const EzMap& {
        if (!map) {
            map = measured ? with_map_as_drawn(*scan.shown->content, *measured).map
                           : unfinished_map(session, scan);
        }
        return *map;
    });
}

void draw_values(const Session& session, const ScanView& scan, const ui::Pane& pane,
                 const ScanGeometry& geometry, MapPanel& panel) {
    const MapLayer& layer = *panel.value_layer();
    const EzMap& map = scan.measured()->map;
    const auto key = gl::key_of(scan.shown->revision, panel.layer,
                                layer.needs_pixels && session.has_pixels(scan.id));
    if (!panel.values.holds(key)) {
        const auto colours = colour_values(
            layer.values({scan.info, *scan.shown->content, map, session.pixels(scan.id).bscans}),
            layer.bar);
        panel.has_values = std::ranges::any_of(colours.values, &Rgba::alpha);
        panel.values.upload(key, gl::Texture::Format::rgba, colours.width, colours.bscans,
                            colours.values.data(), true);
    }
    draw_on_ascans(pane, geometry, panel.values,
                   IM_COL32(255, 255, 255, layer.bar.grey ? 255 : 215));
    panel.outline.draw(pane, geometry, {.colour = {255, 255, 255}, .fill = Fill::none},
                       scan.shown->revision,
                       [&] { return region_field(map, EzState::present, geometry); });
    draw_colour_bar(pane, layer.bar);
    if (!panel.has_values) {
        ui::caption((pane.min + pane.max) / 2, {0.5F, 0.5F}, "This grading has no such values");
    }
}

void draw_grading(const Session& session, const ScanView& scan, const ui::Pane& pane,
                  const ScanGeometry& geometry, MapPanel& panel) {
    const Measurements* measured = scan.measured();
    if (!scan.shown || panel.layer == no_layer()) return;
    if (!geometry.has_map()) {
        if (measured) draw_ez_paths(pane, geometry, measured->map);
    } else if (measured && panel.value_layer()) {
        draw_values(session, scan, pane, geometry, panel);
    } else if (scan.compared) {
        draw_difference_map(scan, pane, geometry, panel);
    } else {
        draw_regions(session, scan, pane, geometry, panel);
    }
    if (measured && measured->fovea) {
        draw_fovea(pane, geometry.position_mm(*measured->fovea),
                   panel.shows_grid && geometry.has_area());
    }
}

void draw_cursor(const Session& session, const ui::Pane& pane, const ScanGeometry& geometry) {
    draw_path(pane, geometry, session.bscan(), 0, geometry.width(), ui::image_cursor,
              ui::em() / 14);
    ImGui::GetWindowDrawList()->AddCircle(pane.on_screen(geometry.position_mm(session.cursor())),
                                          ui::em(0.25F), ui::image_cursor, 12, ui::em() / 12);
}

void draw_toolbar(const ScanGeometry& geometry, MapPanel& panel) {
    const std::vector<std::string> layer_names = map_layer_names();
    int& layer = panel.layer;
    ImGui::SetCursorPos({ui::em(0.25F), ui::em(0.25F)});
    ImGui::BeginDisabled(!geometry.has_map());
    // The buttons stay on its line for as long as they can.
    const float width = ImGui::GetContentRegionAvail().x - ui::em(14);
    ui::combo("Map layer", layer, layer_names, std::clamp(width, ui::em(8.5F), ui::em(13)));
    if (ui::shortcut(ImGuiKey_M, "Next map layer")) layer = (layer + 1) % std::ssize(layer_names);
    ImGui::EndDisabled();
    if (layer == surface_layer() && geometry.has_map()) return;

    ui::same_line_if_room(ui::button_width("ETDRS grid"));
    ImGui::BeginDisabled(!geometry.has_area());
    if (ui::toggle_button("ETDRS grid", panel.shows_grid)) panel.shows_grid = !panel.shows_grid;
    ImGui::EndDisabled();
    ui::same_line_if_room(ui::button_width("Caliper"));
    panel.caliper.draw_button(
        "Caliper##map", geometry.has_area() || (geometry.has_length() && !geometry.has_map()));
    ui::same_line_if_room(ui::button_width("Fit"));
    if (ui::toggle_button("Fit##map", false)) panel.view.pan_zoom = {};
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() - ui::em(0.125F));
}

}  // namespace

std::vector<std::string> map_layer_names() {
    std::vector<std::string> names{"EZ map"};
    for (const MapLayer& each : map_layers()) names.emplace_back(each.name);
    names.insert(names.end(), {"Outer segments in 3D", "No overlay"});
    return names;
}

bool MapPanel::shows_overlay() const { return layer != no_layer(); }

const MapLayer* MapPanel::value_layer() const {
    return layer > 0 && layer < surface_layer() ? &map_layers()[layer - 1] : nullptr;
}

void draw_map_panel(Page& page, const ScanView& scan, MapPanel& panel) {
    const Session& session = page.session;
    const ScanGeometry geometry(scan.info);
    Caliper& caliper = panel.caliper;
    draw_toolbar(geometry, panel);
    panel.surface_box.reset();
    if (panel.layer == surface_layer() && geometry.has_map()) {
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        panel.surface_box = {corner, corner + ImGui::GetContentRegionAvail()};
        draw_surface_pane(scan, geometry, panel.surface);
        return;
    }

    const ui::Pane pane =
        begin_map_pane(session, scan, geometry, panel.view, "En face map",
                       ImGui::GetContentRegionAvail(), !caliper.active() && !session.desk.stroke());
    draw_grading(session, scan, pane, geometry, panel);
    draw_points_on_map(session, pane);
    draw_cursor(session, pane, geometry);
    use_tool(page, scan, pane, Surface::map, caliper);
    if (pane.clicked && !caliper.active()) {
        page.send(
            [point = geometry.scan_point(pane.pointer)](Session& s) { s.move_cursor(point); });
        if (const auto index = point_under_pointer(session, pane))
            page.send([index](Session& s) { s.overlays.go_to_point(*index); });
    }
    if (pane.wheel_steps != 0)
        page.send([steps = pane.wheel_steps](Session& s) { s.step_up(steps); });
    caliper.draw(pane, gl::key_of(scan.id), {1000, 1000});
    draw_map_frame(pane, scan.info, geometry);
    if (scan.info.simulated) {
        ui::caption(pane.min + ImVec2(ui::em(0.375F), ui::em(0.375F)), {0, 0}, "Simulated eye",
                    ui::image_cursor);
    }
    ui::end_pane();
}

}  // namespace ezmap
