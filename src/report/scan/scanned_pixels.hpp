#pragma once

#include <span>
#include <vector>

#include "scan/geometry.hpp"

namespace ezmap {

struct ScannedPixel {
    int x = 0;
    Point at;  ///< Column and B-scan, whole at an A-scan's centre.
};

/// Where a picture's pixels lie in a scan, as by `ScanGeometry::scan_point` but a row at a time,
/// which needs no search. A scan without a map covers none.
class ScannedPixels {
public:
    ScannedPixels(const ScanGeometry& geometry, const Affine& map_from_pixel, int width);

    /// Those within the scan. Valid until the next call.
    std::span<const ScannedPixel> row(int y);

private:
    int columns_;
    /// To the column, and the share of the way from the first B-scan to the last.
    Affine raster_from_pixel_;
    std::vector<double> bscan_shares_;
    std::vector<ScannedPixel> row_;
};

}  // namespace ezmap
