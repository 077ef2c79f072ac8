#pragma once

#include <array>
#include <optional>

#include "viewer/common/page.hpp"
#include "viewer/gl/texture.hpp"
#include "viewer/ui/pane.hpp"
#include "viewer/ui/plot_view.hpp"

// Microperimetry and other fundus pictures on the Scan screen.
namespace ezmap {

struct MatchView {
    struct Picture {
        ui::PanZoom pan_zoom;
        gl::Texture texture;
    };

    Picture infrared;
    Picture other;
    Picture chequerboard;
    std::optional<Point> half_pair_mm;  ///< Marked on the infrared image, and not yet on the other.
    std::optional<Point> aim;           ///< The keyboard's cross, on the image whose turn it is.
};

struct FunctionView {
    int arrivals_seen = 0;
    int plot_index = 0;
    std::pair<int, int> plotted{-1, 0};
    ui::PlotView plot;
    MatchView match;
};

// function_marks.cpp

void draw_points_on_map(const Session& session, const ui::Pane& pane);
/// The place in `StructureFunction::points` of the one under the pointer.
std::optional<std::size_t> point_under_pointer(const Session& session, const ui::Pane& pane);
/// The stimuli that fell on the shown B-scan.
void draw_footprints(const Session& session, const ScanInfo& info, const ui::Pane& pane);

/// It takes the whole screen while a match is being checked, and returns whether it does.
bool draw_match_check(Page& page, const ScanView& scan, MatchView& view);

}  // namespace ezmap
