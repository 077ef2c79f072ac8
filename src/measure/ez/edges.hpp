#pragma once

#include <optional>
#include <vector>

#include "measure/ez/runs.hpp"

namespace ezmap {

/// Where EZ leaves the scan.
struct EdgesReached {
    bool side = false;  ///< Either end of any B-scan.
    bool first_bscan = false;
    bool last_bscan = false;
    /// EZ may go on where B-scans are missing, or show nothing, for over `continuity_mm`.
    bool gap = false;
    std::vector<int> beside_gap;  ///< The B-scans whose EZ meets one.

    [[nodiscard]] bool any() const { return side || first_bscan || last_bscan || gap; }
};

/// Exports often have a blank margin, and EZ that runs into it has left the scan all the same.
EdgesReached edges_reached(const EzMap& map, const Runs& runs, const ScanGeometry& geometry,
                           std::optional<ScanPoint> fovea);

}  // namespace ezmap
