#pragma once

#include <array>
#include <functional>

#include "report/map_layers.hpp"
#include "scan/geometry.hpp"
#include "session/session.hpp"
#include "viewer/gl/texture.hpp"
#include "viewer/ui/pane.hpp"

// The en face view and what is drawn on it. The pane's content is map space, in mm.
namespace ezmap {

struct MapView {
    ui::PanZoom pan_zoom;
    gl::Texture fundus;
    ScanId framed_scan{};
};

/// Draws the fundus image, if there is one. Draw on it, then call ui::end_pane.
ui::Pane begin_map_pane(const Session& session, const ScanView& scan, const ScanGeometry& geometry,
                        MapView& view, const char* name, ImVec2 size, bool left_drag_pans);

/// One region of a map, kept as a texture while its key stays the same.
class RegionLayer {
public:
    /// `make_field` calls region_field. To draw another visit's region, pass a copy of the pane
    /// whose `screen_from_content` includes the alignment. Returns whether there is any.
    bool draw(const ui::Pane& pane, const ScanGeometry& geometry, const RegionStyle& style,
              std::uint64_t key, const std::function<AScanMap<std::uint8_t>()>& make_field);

private:
    gl::Texture field_;
    bool empty_ = true;
};

/// A texture with a texel per A-scan, laid where the A-scans are.
void draw_on_ascans(const ui::Pane& pane, const ScanGeometry& geometry, const gl::Texture& texture,
                    ImU32 tint);

/// The columns from `first` to `end` of a B-scan, as a line or an arc.
void draw_path(const ui::Pane& pane, const ScanGeometry& geometry, int bscan, double first,
               double end, ImU32 colour, float thickness);

/// With their legend. The map is asked for only when `key` has changed.
void draw_ez_regions(const ui::Pane& pane, const ScanGeometry& geometry,
                     std::array<RegionLayer, 3>& layers, std::uint64_t key,
                     const std::function<const EzMap&()>& map);

/// A line, radial or circle scan has no map, so its EZ is drawn along each B-scan.
void draw_ez_paths(const ui::Pane& pane, const ScanGeometry& geometry, const EzMap& map);

void draw_fovea(const ui::Pane& pane, Point fovea_mm, bool with_grid);

/// Nasal and temporal at the sides where they are known and fit, and a scale bar.
void draw_map_frame(const ui::Pane& pane, const ScanInfo& info, const ScanGeometry& geometry);

}  // namespace ezmap
