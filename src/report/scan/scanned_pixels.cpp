#include "report/scan/scanned_pixels.hpp"

#include "measure/alignment/alignment.hpp"

namespace ezmap {

ScannedPixels::ScannedPixels(const ScanGeometry& geometry, const Affine& map_from_pixel, int width)
    : columns_(geometry.width()) {
    if (!geometry.has_map()) return;
    const Point origin = geometry.position_mm({0, 0});
    const Affine raster_from_map =
        Affine{geometry.position_mm({0, 1}) - origin,
               geometry.position_mm({geometry.bscans() - 1.0, 0}) - origin, origin}
            .inverse();
    raster_from_pixel_ = compose(raster_from_map, map_from_pixel);
    for (int bscan = 0; bscan < geometry.bscans(); ++bscan) {
        bscan_shares_.push_back(raster_from_map(geometry.position_mm({1.0 * bscan, 0})).y);
    }
    row_.resize(width);
}

std::span<const ScannedPixel> ScannedPixels::row(int y) {
    const int bscans = static_cast<int>(bscan_shares_.size());
    const Point start = raster_from_pixel_({0.5, y + 0.5});
    std::size_t count = 0;
    int below = 0;
    for (int x = 0; x < std::ssize(row_); ++x) {
        const auto [column, share] = start + raster_from_pixel_.x_axis * x;
        if (!(column >= 0 && column < columns_)) continue;
        while (below + 2 < bscans && share >= bscan_shares_[below + 1]) ++below;
        while (below > 0 && share < bscan_shares_[below]) --below;
        const double bscan = below + (share - bscan_shares_[below]) /
                                         (bscan_shares_[below + 1] - bscan_shares_[below]);
        if (bscan > -0.5 && bscan < bscans - 0.5) row_[count++] = {x, {column - 0.5, bscan}};
    }
    return std::span(row_).first(count);
}

}  // namespace ezmap
