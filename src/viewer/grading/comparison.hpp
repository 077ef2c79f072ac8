#pragma once

#include <optional>
#include <string>

#include "measure/ez/overlap.hpp"
#include "scan/geometry.hpp"
#include "viewer/ui/pane.hpp"
#include "viewer/workspace.hpp"

// A second grading laid over the shown one.
namespace ezmap {

/// Null unless the selected scan's shown grading is being compared with another.
const NamedGrading* compared_grading(const Workspace& workspace);

/// Of the shown grading against the compared one.
std::optional<AScanMap<Difference>> compared_difference(const Workspace& workspace);

/// As in "Dice 0.931"; it needs a compared grading.
std::string dice_text(const Workspace& workspace);

/// Returns whether there is a comparison, which then takes the EZ map's place.
bool draw_difference_map(const Workspace& workspace, const ui::Pane& pane,
                         const ScanGeometry& geometry);

/// The compared grading's lines, dashed, and its EZ bar above the shown one's.
void draw_compared_bscan(const Workspace& workspace, const ui::Pane& pane, bool with_lines);

}  // namespace ezmap
