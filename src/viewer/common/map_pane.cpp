#include "viewer/common/map_pane.hpp"

#include <algorithm>

#include "measure/retina/sectors.hpp"
#include "study/edits.hpp"
#include "viewer/common/legend.hpp"
#include "viewer/gl/program.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

constexpr int steps_per_path = 48;
constexpr float solid_opacity = 0.38F;

/// From the fundus image's own mm. One that the scan has no known place on lies at its left.
Affine fundus_in_map(const ScanInfo& info, const ScanGeometry& geometry) {
    if (geometry.has_orientation()) return geometry.map_from_fundus();
    const double width_mm = info.width * geometry.column_mm();
    const double scale = width_mm / info.fundus_size_mm->x;
    const Point middle = geometry.position_mm({.bscan = (info.bscans - 1) / 2.});
    return {{scale, 0},
            {0, scale},
            middle - Point{1.05 * width_mm, scale * info.fundus_size_mm->y / 2}};
}

ui::Content content_of(const ScanInfo& info, const ScanGeometry& geometry) {
    const Point start = geometry.position_mm({});
    ui::Content content{.min = start, .max = start};
    const auto include = [&](Point point) {
        content.min = {std::min(content.min.x, point.x), std::min(content.min.y, point.y)};
        content.max = {std::max(content.max.x, point.x), std::max(content.max.y, point.y)};
    };
    for (int edge = 0; edge <= info.bscans; ++edge) {
        for (int quarter = 0; quarter <= 4; ++quarter) {
            include(
                geometry.position_mm({.bscan = edge - 0.5, .column = info.width * quarter / 4.}));
        }
    }
    // A line or a circle is too little to find one's way by.
    if (info.fundus_size_mm && (!geometry.has_map() || !geometry.has_orientation())) {
        include(fundus_in_map(info, geometry)({}));
        include(fundus_in_map(info, geometry)(*info.fundus_size_mm));
    }
    const Point margin = Point{1, 1} * (0.015 * length(content.max - content.min));
    return {.min = content.min - margin, .max = content.max + margin};
}

/// Of all B-scans' spacings, whether they are the same.
bool is_evenly_spaced(const ScanGeometry& geometry) {
    for (int bscan = 1; bscan < geometry.bscans(); ++bscan) {
        if (std::abs(geometry.strip_mm(bscan) - geometry.strip_mm(0)) > 1e-6) return false;
    }
    return true;
}

}  // namespace

ui::Pane begin_map_pane(const Session& session, const ScanView& scan, const ScanGeometry& geometry,
                        MapView& view, const char* name, ImVec2 size, bool left_drag_pans) {
    if (std::exchange(view.framed_scan, scan.id) != scan.id) view.pan_zoom = {};
    const ui::Pane pane =
        ui::begin_pane(name, size, content_of(scan.info, geometry), view.pan_zoom, left_drag_pans);
    const Image* laid_under = session.overlays.ground();
    const Image& fundus = laid_under ? *laid_under : session.fundus(scan.id);
    if (fundus.empty() || !scan.info.fundus_size_mm) return pane;

    if (const auto key = gl::key_of(scan.id, laid_under ? session.overlays.image_serial() : 0);
        !view.fundus.holds(key)) {
        view.fundus.upload(key, gl::Texture::Format::grey, fundus.width, fundus.height,
                           fundus.pixels.data(), true);
    }
    const Point size_mm = *scan.info.fundus_size_mm;
    const auto corner = [&](double x, double y) {
        return pane.on_screen(fundus_in_map(scan.info, geometry)({x * size_mm.x, y * size_mm.y}));
    };
    // Dimmed, so that the map's colours stand out.
    ImGui::GetWindowDrawList()->AddImageQuad(view.fundus.id(), corner(0, 0), corner(1, 0),
                                             corner(1, 1), corner(0, 1), {0, 0}, {1, 0}, {1, 1},
                                             {0, 1}, IM_COL32(190, 190, 190, 255));
    return pane;
}

void draw_on_ascans(const ui::Pane& pane, const ScanGeometry& geometry, const gl::Texture& texture,
                    ImU32 tint) {
    const double width = geometry.width();
    const auto draw_band = [&](double from, double to) {
        const auto at = [&](double bscan, double column) {
            return pane.on_screen(geometry.position_mm({.bscan = bscan, .column = column}));
        };
        const auto top = static_cast<float>((from + 0.5) / geometry.bscans());
        const auto bottom = static_cast<float>((to + 0.5) / geometry.bscans());
        ImGui::GetWindowDrawList()->AddImageQuad(texture.id(), at(from, 0), at(from, width),
                                                 at(to, width), at(to, 0), {0, top}, {1, top},
                                                 {1, bottom}, {0, bottom}, tint);
    };
    const double last = geometry.bscans() - 0.5;
    if (is_evenly_spaced(geometry)) {
        draw_band(-0.5, last);
        return;
    }
    for (int bscan = 0; bscan <= geometry.bscans(); ++bscan) {
        draw_band(std::max(-0.5, bscan - 1.), std::min(last, 1. * bscan));
    }
}

bool RegionLayer::draw(const ui::Pane& pane, const ScanGeometry& geometry, const RegionStyle& style,
                       std::uint64_t key,
                       const std::function<AScanMap<std::uint8_t>()>& make_field) {
    if (!field_.holds(key)) {
        const AScanMap<std::uint8_t> field = make_field();
        empty_ = field.values.empty();
        field_.upload(key, gl::Texture::Format::grey, field.width, field.bscans,
                      field.values.data(), true);
    }
    if (empty_) return false;
    gl::begin_shading(gl::Shader::map_region,
                      {static_cast<float>(style.fill), solid_opacity, ui::em() / 10, ui::em(0.4F)});
    draw_on_ascans(pane, geometry, field_, screen_colour(style.colour));
    gl::end_shading();
    return true;
}

void draw_path(const ui::Pane& pane, const ScanGeometry& geometry, int bscan, double first,
               double end, ImU32 colour, float thickness) {
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const int steps = geometry.has_map() ? 1 : steps_per_path;
    for (int step = 0; step <= steps; ++step) {
        const double column = std::lerp(first, end, 1. * step / steps);
        draw.PathLineTo(
            pane.on_screen(geometry.position_mm({.bscan = 1. * bscan, .column = column})));
    }
    draw.PathStroke(colour, 0, thickness);
}

void draw_ez_regions(const ui::Pane& pane, const ScanGeometry& geometry,
                     std::array<RegionLayer, 3>& layers, std::uint64_t key,
                     const std::function<const EzMap&()>& map) {
    constexpr std::array states{EzState::present, EzState::ungradable, EzState::excluded};
    std::vector<RegionStyle> legend;
    for (std::size_t index = 0; index < states.size(); ++index) {
        const EzState state = states[index];
        const bool any = layers[index].draw(pane, geometry, style_of(state), key,
                                            [&] { return region_field(map(), state, geometry); });
        if (any || state == EzState::present) legend.push_back(style_of(state));
    }
    draw_legend(pane, legend);
}

void draw_ez_paths(const ui::Pane& pane, const ScanGeometry& geometry, const EzMap& map) {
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

void draw_map_frame(const ui::Pane& pane, const ScanInfo& info, const ScanGeometry& geometry) {
    // Without an area, a stack of images is drawn with a made-up spacing.
    if (geometry.has_length()) ui::scale_bars(pane, {pane.scale().x / 1000, 0});
    const bool has_room = pane.max.x - pane.min.x > ui::em(16);
    if (info.eye == Eye::unknown || !geometry.has_orientation() || !has_room) return;
    const bool nasal_on_right = info.eye == Eye::right;
    const float middle = (pane.min.y + pane.max.y) / 2 - ui::em(1.5F);
    ui::caption({pane.min.x + ui::em(0.375F), middle}, {0, 0.5F},
                nasal_on_right ? "Temporal" : "Nasal");
    ui::caption({pane.max.x - ui::em(0.375F), middle}, {1, 0.5F},
                nasal_on_right ? "Nasal" : "Temporal");
}

}  // namespace ezmap
