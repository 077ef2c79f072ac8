#pragma once

#include "measure/ez/runs.hpp"

namespace ezmap {

/// Where EZ leaves the scan.
struct EdgesReached {
    bool side = false;  ///< Either end of any B-scan.
    bool first_bscan = false;
    bool last_bscan = false;

    [[nodiscard]] bool any() const { return side || first_bscan || last_bscan; }
};

/// Exports often have a blank margin, and EZ that runs into it has left the scan all the same.
EdgesReached edges_reached(const EzMap& map, const Runs& runs, const ScanGeometry& geometry);

}  // namespace ezmap
