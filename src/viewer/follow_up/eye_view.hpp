#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <set>

#include "report/drawing/findings.hpp"
#include "study/follow_up/follow_up.hpp"
#include "viewer/scan/bscan_pane.hpp"
#include "viewer/shell/screen_text.hpp"
#include "viewer/ui/plot_view.hpp"
#include "viewer/workspace.hpp"

namespace ezmap {

/// One eye over time. Every scan that `follow_up` names is open while it is drawn.
struct EyeView {
    enum class Map : std::uint8_t { outlines, loss, alignment };

    FollowUp follow_up;
    Findings findings;
    ui::PlotView time_plot;

    Map map = Map::outlines;
    ui::PlotView map_plot;
    std::uint64_t map_key = 0;

    /// Those of the map of loss and the B-scans; the first and the last until the user chooses.
    std::array<std::optional<ScanId>, 2> chosen_pair;
    bool shows_bscans = false;
    /// Where the B-scans cut, on the baseline; the fovea until the user chooses.
    std::optional<Point> cursor_mm;
    std::array<BScanView, 2> bscan_views;

    ScanId aligning{};  ///< The visit whose alignment is being checked.

    void show(FollowUp of_eye);
    /// Null unless it is one of the eye's, with a place on the baseline.
    [[nodiscard]] const Visit* placed(ScanId scan) const;
    /// The earlier first. Null if no visit is placed.
    [[nodiscard]] std::array<const Visit*, 2> pair() const;
    [[nodiscard]] ScreenText text() const;
};

void draw_eye(Workspace& workspace, EyeView& view, std::set<ScanId>& unticked);
void draw_verdict(const EyeView& view);
void draw_eye_save_buttons(Workspace& workspace, const EyeView& view, bool enabled);

// Its parts, each in the file of that name.
void draw_visit_table(Workspace& workspace, EyeView& view, std::set<ScanId>& unticked);
void draw_add_visit_menu(Workspace& workspace, EyeId eye);
void draw_bscan_pair(Workspace& workspace, EyeView& view);
/// Where the two B-scans run, for the maps.
std::vector<Series> bscan_marks(const Study& study, const EyeView& view);
void draw_alignment_check(Workspace& workspace, EyeView& view);

/// Shows the scan on the Scan screen.
void open_visit(Workspace& workspace, ScanId scan);

}  // namespace ezmap
