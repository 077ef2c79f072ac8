#pragma once

#include <optional>
#include <span>

#include "session/session.hpp"
#include "viewer/gl/texture.hpp"
#include "viewer/ui/pane.hpp"

// A B-scan and what is drawn on it. The pane's content is in columns and rows.
namespace ezmap {

struct BScanView {
    ui::PanZoom pan_zoom;
    float level = 0.5F;
    float window = 1;
    gl::Texture texture;

    /// The rows that the retina occupies, fixed per scan so that the picture keeps still.
    ScanId framed_scan{};
    std::optional<Point> retina_rows;
};

/// Draws the image, or says why there is none. Draw on it, then call ui::end_pane.
/// With an image that is `held` elsewhere, the scan's pixels are not asked for.
ui::Pane begin_bscan_pane(const Session& session, const ScanView& scan, int bscan, BScanView& view,
                          const char* name, ImVec2 size, bool left_drag_pans,
                          const Image* held = nullptr);

void draw_line(const ui::Pane& pane, std::span<const float> rows, ImU32 colour, float thickness,
               bool dashed = false);

/// The EZ line is left out where `states` has no EZ.
void draw_lines(const ui::Pane& pane, const GradedBScan& graded, std::span<const EzState> states,
                bool dashed = false);

/// Along the pane's bottom edge; `tier` 1 stands above tier 0.
void draw_ez_bar(const ui::Pane& pane, std::span<const EzState> states, int tier = 0);

/// In the lines' own order, so that they need no colour to be told apart.
void draw_line_names(const ui::Pane& pane);

void draw_bscan_scale(const ui::Pane& pane, const ScanInfo& info);

}  // namespace ezmap
