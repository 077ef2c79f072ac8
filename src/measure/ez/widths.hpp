#pragma once

#include <optional>

#include "measure/ez/edges.hpp"
#include "measure/ez/runs.hpp"

// Every width runs from EZ to EZ and bridges ungradable gaps. All need `geometry.has_length()`.
namespace ezmap {

struct Width {
    double mm = 0;
    bool cut_by_edge = false;
    bool ends_unseen = false;    ///< At a long ungradable stretch.
    bool across_bscans = false;  ///< Then it is known only to their spacing.
};

/// The longest run in any one B-scan. A circle scan's runs may pass through its start. The edge
/// cuts it if it cuts any run, or if EZ is at its widest where it leaves through an outer B-scan.
Width max_width(const Runs& runs, const ScanGeometry& geometry, const EdgesReached& edges,
                bool circle);

/// The run through the fovea in a direction of map space. 0 if the fovea has no EZ; empty if that
/// cannot be told, or if the scan does not cover this line.
std::optional<Width> width_through(const EzMap& map, const ScanGeometry& geometry, ScanPoint fovea,
                                   Point direction);

/// The state of the nearest A-scan.
EzState state_at(const EzMap& map, ScanPoint point);

}  // namespace ezmap
