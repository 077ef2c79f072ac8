#pragma once

#include "viewer/scan/scan_screen.hpp"

// The parts of the Scan screen, under the names of their files.
namespace ezmap {

/// Draws the whole screen if the room is too small for its three panels, and returns whether it is.
bool draw_compact_layout(Page& page, const ScanView& scan, ScanScreen& screen);
void draw_side_panel(Page& page, const ScanView& scan, ScanScreen& screen);
void draw_map_panel(Page& page, const ScanView& scan, MapPanel& panel);
/// It continues the toolbar's line, and fills the rest of the panel.
void draw_surface_pane(const ScanView& scan, const ScanGeometry& geometry, SurfacePane& state);
void draw_bscan_panel(Page& page, const ScanView& scan, BScanPanel& panel, const Tour& tour);
void draw_tool_strip(Page& page, const ScanView& scan);
/// Carries on the B-scan's toolbar with what corrects a whole B-scan, and with reviewing them all.
void draw_bscan_actions(Page& page);

// The side panel's tabs. Each needs `scan.whole`.
void draw_results(Page& page, const ScanView& scan, ScanScreen& screen);
void draw_gradings(Page& page, const ScanView& scan, ScanScreen& screen);
void draw_sector_table(Page& page, const ScanView& scan, ScanScreen& screen);
void draw_function(Page& page, const ScanView& scan, ScanScreen& screen);
void draw_scan_details(Page& page, const ScanView& scan, ScanScreen& screen);
/// The eye's, if it has one.
void draw_trend(Page& page, const ScanView& scan, ScanScreen& screen);
/// The fields for the scale alone.
void draw_scale_entry(Page& page, const StudyScan& scan, DetailsForm& form);
/// Unless the shown grading is the one of record: says so, and offers to make it that.
void draw_record_choice(Page& page, const ScanView& scan);

// Each takes the side panel's place while it is in use, and returns whether it does.
bool draw_worklist(Page& page);
bool draw_adjudication(Page& page, const ScanView& scan);
bool draw_practice(Page& page, PracticePanel& panel);
bool draw_tour(Page& page, const ScanView& scan, Tour& tour);
/// Ends it once another eye is shown, of which its words would be untrue.
void end_tour_elsewhere(const Session& session, const ScanView& scan, Tour& tour);
/// Points at what the tour's present step names.
void draw_tour_marks(const Tour& tour, const ui::Pane& pane, const GradedBScan& graded);

// comparison.cpp: a second grading laid over the shown one. Each needs `scan.compared`.
/// As in "Dice 0.931".
std::string dice_text(const ScanView& scan);
void draw_difference_map(const ScanView& scan, const ui::Pane& pane, const ScanGeometry& geometry,
                         MapPanel& panel);
/// Its lines, dashed, and its EZ bar above the shown one's.
void draw_compared_bscan(const ScanView& scan, int bscan, const ui::Pane& pane, bool with_lines);

}  // namespace ezmap
