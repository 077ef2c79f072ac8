#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "viewer/common/bscan_pane.hpp"
#include "viewer/common/page.hpp"
#include "viewer/ui/plot_view.hpp"

namespace ezmap {

using VisitPair = std::array<const Visit*, 2>;

/// How one eye over time is looked at.
struct EyeView {
    enum class Map : std::uint8_t { outlines, loss, thickness, alignment };

    ui::PlotView time_plot;
    Map map = Map::outlines;
    ui::PlotView map_plot;
    std::uint64_t map_key = 0;
    /// Those of the map of loss and the B-scans; the first and the last until the user chooses.
    std::array<ScanId, 2> chosen_pair{};
    bool shows_bscans = false;
    std::optional<ScanId> baseline;
    /// Where the B-scans cut, on the baseline; the fovea until the user chooses.
    std::optional<Point> cursor_mm;
    std::array<BScanView, 2> bscan_views;
    ScanId aligning{};  ///< The visit whose alignment is being checked.
    int coarse_steps = 0;
    float top_fraction = 0.6F;
    float plot_fraction = 0.47F;

    void show(const Following::OneEye& eye);
    /// The earlier first. Null if no visit is placed.
    [[nodiscard]] VisitPair pair(const FollowUp& follow_up) const;
};

void draw_eye(Page& page, const Following::OneEye& eye, EyeView& view);
void draw_verdict(Page& page, const Following::OneEye& eye);

// Its parts, each in the file of that name.
void draw_visit_table(Page& page, const Following::OneEye& eye, EyeView& view);
void draw_add_visit_menu(Page& page, EyeId eye);
void draw_bscan_pair(const Session& session, const FollowUp& follow_up, EyeView& view);
/// Where the two B-scans run, for the maps.
std::vector<Series> bscan_marks(const Study& study, const FollowUp& follow_up, const EyeView& view);
void draw_alignment_check(Page& page, const FollowUp& follow_up, EyeView& view);

}  // namespace ezmap
