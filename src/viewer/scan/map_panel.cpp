#include <fmt/format.h>

#include <array>

#include "measure/retina/maps.hpp"
#include "measure/retina/sectors.hpp"
#include "study/edits.hpp"
#include "viewer/grading/comparison.hpp"
#include "viewer/grading/strokes.hpp"
#include "viewer/scan/caliper.hpp"
#include "viewer/scan/legend.hpp"
#include "viewer/scan/map_pane.hpp"
#include "viewer/scan/map_view.hpp"
#include "viewer/scan/scan_screen.hpp"
#include "viewer/scan/surface_pane.hpp"
#include "viewer/ui/keys.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

enum Layer : std::uint8_t {
    ez,
    certainty,
    outer_segments,
    retina,
    reflectance,
    surface,
    fundus_only
};
const std::array<std::string, 7> layer_names{"EZ map",
                                             "Certainty",
                                             "Outer-segment thickness",
                                             "Retinal thickness",
                                             "EZ reflectance",
                                             "Outer segments in 3D",
                                             "No overlay"};
constexpr std::array drawn_states{EzState::present, EzState::ungradable, EzState::excluded};
/// Of the layers from `certainty` on.
constexpr std::array bars{probability_bar, os_thickness_bar, retinal_thickness_bar,
                          reflectance_bar};

MapView view;
int layer = Layer::ez;
bool shows_grid = false;
std::array<RegionLayer, drawn_states.size()> regions;
RegionLayer outline;
gl::Texture value_texture;
Caliper caliper;
std::optional<std::pair<ImVec2, ImVec2>> surface_box;

/// A method's B-scans so far, before any clean-up.
EzMap unfinished_map(const Workspace& workspace, const Grading& grading) {
    EzMap map = states_of(grading);
    for (int bscan = 0; bscan < map.bscans; ++bscan) {
        if (!workspace.queue.is_graded(workspace.selected, bscan)) {
            std::ranges::fill(map.row(bscan), EzState::absent);
        }
    }
    return map;
}

void draw_regions(const Workspace& workspace, const ui::Pane& pane, const ScanGeometry& geometry,
                  const NamedGrading& shown) {
    const Measurements* measured = workspace.measurements(*workspace.scan());
    std::optional<EzMap> unfinished;
    std::vector<RegionStyle> legend;
    for (std::size_t index = 0; index < drawn_states.size(); ++index) {
        const EzState state = drawn_states[index];
        const bool any = regions[index].draw(pane, geometry, style_of(state), shown.revision, [&] {
            if (!measured && !unfinished) unfinished = unfinished_map(workspace, shown.grading);
            return region_field(measured ? measured->map : *unfinished, state, geometry);
        });
        if (any || state == EzState::present) legend.push_back(style_of(state));
    }
    draw_legend(pane, legend);
}

ValueMap values_of(Workspace& workspace, const Grading& grading, const EzMap& map) {
    const StudyScan& scan = *workspace.scan();
    if (layer == Layer::certainty) return ez_probability_map(grading);
    if (layer == Layer::outer_segments) return os_thickness_map(scan.info, grading, map);
    if (layer == Layer::retina) return retinal_thickness_map(scan.info, grading);
    return ez_reflectance_map(scan.info, grading, workspace.queue.pixels(scan.id).bscans);
}

void draw_values(Workspace& workspace, const ui::Pane& pane, const ScanGeometry& geometry,
                 const NamedGrading& shown, const EzMap& map) {
    const ColourBar& bar = bars.at(layer - Layer::certainty);
    static bool any_value = false;
    const auto key =
        gl::key_of(shown.revision, layer, workspace.queue.has_pixels(workspace.selected));
    if (!value_texture.holds(key)) {
        const auto colours = colour_values(values_of(workspace, shown.grading, map), bar);
        any_value = std::ranges::any_of(colours.values, &Rgba::alpha);
        value_texture.upload(key, gl::Texture::Format::rgba, colours.width, colours.bscans,
                             colours.values.data(), true);
    }
    draw_on_ascans(pane, geometry, value_texture, IM_COL32(255, 255, 255, bar.grey ? 255 : 215));
    outline.draw(pane, geometry, {.colour = {255, 255, 255}, .fill = Fill::none}, shown.revision,
                 [&] { return region_field(map, EzState::present, geometry); });
    draw_colour_bar(pane, bar);
    if (!any_value)
        ui::caption((pane.min + pane.max) / 2, {0.5F, 0.5F}, "This grading has no such values");
}

/// A line, radial or circle scan has no map, so its EZ is drawn along each B-scan.
void draw_paths(const ui::Pane& pane, const ScanGeometry& geometry, const EzMap& map) {
    for (int bscan = 0; bscan < map.bscans; ++bscan) {
        draw_path(pane, geometry, bscan, 0, map.width, IM_COL32(255, 255, 255, 90), 1);
        for (const Columns run : stretches_of(map.row(bscan), EzState::present)) {
            draw_path(pane, geometry, bscan, run.first, run.end,
                      screen_colour(style_of(EzState::present).colour), ui::em(0.375F));
        }
    }
    draw_legend(pane, std::array{style_of(EzState::present)});
}

void draw_fovea(const ui::Pane& pane, Point fovea_mm, bool with_grid) {
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const ImVec2 centre = pane.on_screen(fovea_mm);
    const float thickness = ui::em() / 14;
    for (const ImVec2 arm : {ImVec2(ui::em(0.3F), 0), ImVec2(0, ui::em(0.3F))}) {
        draw.AddLine(centre - arm, centre + arm, ui::image_text, 1.5F * thickness);
    }
    if (!with_grid) return;
    const ImU32 colour = IM_COL32(255, 255, 255, 190);
    for (const double radius_mm : etdrs_radii_mm) {
        draw.AddCircle(centre, static_cast<float>(radius_mm * pane.scale().x), colour, 72,
                       thickness);
    }
    for (const Point diagonal : {Point{1, 1}, Point{1, -1}, Point{-1, 1}, Point{-1, -1}}) {
        const Point way = diagonal * (1 / length(diagonal));
        draw.AddLine(pane.on_screen(fovea_mm + way * etdrs_radii_mm.front()),
                     pane.on_screen(fovea_mm + way * etdrs_radii_mm.back()), colour, thickness);
    }
}

void draw_grading(Workspace& workspace, const ui::Pane& pane, const ScanGeometry& geometry) {
    const NamedGrading* shown = workspace.scan()->shown_grading();
    const Measurements* measured = workspace.measurements(*workspace.scan());
    if (!shown || layer == Layer::fundus_only) return;
    if (!geometry.has_map()) {
        if (measured) draw_paths(pane, geometry, measured->map);
    } else if (layer == Layer::ez || !measured) {
        if (!draw_difference_map(workspace, pane, geometry))
            draw_regions(workspace, pane, geometry, *shown);
    } else {
        draw_values(workspace, pane, geometry, *shown, measured->map);
    }
    if (measured && measured->fovea) {
        draw_fovea(pane, geometry.position_mm(*measured->fovea), shows_grid && geometry.has_area());
    }
}

void draw_cursor(const Workspace& workspace, const ui::Pane& pane, const ScanGeometry& geometry) {
    draw_path(pane, geometry, workspace.bscan(), 0, geometry.width(), ui::image_cursor,
              ui::em() / 14);
    ImGui::GetWindowDrawList()->AddCircle(pane.on_screen(geometry.position_mm(workspace.cursor)),
                                          ui::em(0.25F), ui::image_cursor, 12, ui::em() / 12);
}

void draw_toolbar(const ScanGeometry& geometry) {
    ImGui::SetCursorPos({ui::em(0.25F), ui::em(0.25F)});
    ImGui::BeginDisabled(!geometry.has_map());
    ui::combo("Map layer", layer, layer_names, ui::em(13));
    if (ui::shortcut(ImGuiKey_M, "Next map layer")) layer = (layer + 1) % std::ssize(layer_names);
    ImGui::EndDisabled();
    if (layer == Layer::surface && geometry.has_map()) return;

    ui::same_line_if_room(ui::button_width("ETDRS grid"));
    ImGui::BeginDisabled(!geometry.has_area());
    if (ui::toggle_button("ETDRS grid", shows_grid)) shows_grid = !shows_grid;
    ImGui::EndDisabled();
    ui::same_line_if_room(ui::button_width("Caliper"));
    caliper.draw_button("Caliper##map",
                        geometry.has_area() || (geometry.has_length() && !geometry.has_map()));
    ui::same_line_if_room(ui::button_width("Fit"));
    if (ui::toggle_button("Fit##map", false)) view.pan_zoom = {};
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() - ui::em(0.125F));
}

}  // namespace

void show_ez_layer() { layer = Layer::ez; }

ShownMap shown_map(Workspace& workspace) {
    const StudyScan& scan = *workspace.scan();
    ShownMap shown{.etdrs_grid = shows_grid};
    if (layer < Layer::certainty || layer > Layer::reflectance ||
        !ScanGeometry(scan.info).has_map())
        return shown;
    shown.values =
        values_of(workspace, scan.shown_grading()->grading, workspace.measurements(scan)->map);
    shown.bar = bars.at(layer - Layer::certainty);
    shown.title = layer_names.at(layer);
    return shown;
}

std::optional<std::pair<ImVec2, ImVec2>> shown_surface_box() { return surface_box; }

void draw_map_panel(Workspace& workspace) {
    const StudyScan& scan = *workspace.scan();
    const ScanGeometry geometry(scan.info);
    draw_toolbar(geometry);
    surface_box.reset();
    if (layer == Layer::surface && geometry.has_map()) {
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        surface_box = {corner, corner + ImGui::GetContentRegionAvail()};
        draw_surface_pane(workspace, geometry);
        return;
    }

    const ui::Pane pane =
        begin_map_pane(workspace, scan, geometry, view, "En face map",
                       ImGui::GetContentRegionAvail(), !caliper.active() && !is_stroking());
    follow_pointer(workspace, pane, Surface::map, caliper);
    if (pane.clicked && !caliper.active()) workspace.move_cursor(geometry.scan_point(pane.pointer));
    if (pane.wheel_steps != 0) step_bscan_upwards(workspace, geometry, pane.wheel_steps);

    draw_grading(workspace, pane, geometry);
    draw_cursor(workspace, pane, geometry);
    draw_tool_marks(workspace, pane, Surface::map);
    caliper.draw(pane, gl::key_of(scan.id), {1000, 1000});
    draw_map_frame(pane, scan.info, geometry);
    if (scan.info.simulated) {
        ui::caption(pane.min + ImVec2(ui::em(0.375F), ui::em(0.375F)), {0, 0}, "Simulated eye",
                    ui::image_cursor);
    }
    ui::end_pane();
}

}  // namespace ezmap
