#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "measure/alignment/alignment_vessels.hpp"

namespace ezmap {

/// Vessels as whole numbers, whose sums the compiler may reorder into SIMD. 0 outside the image.
struct SampledVessels {
    int width = 0;
    int height = 0;
    int margin = 0;  ///< Of each side, around the grid that it was sampled on.
    std::vector<std::int16_t> values;

    /// By the grid's own columns and rows, so from `-margin`.
    [[nodiscard]] const std::int16_t* at(int x, int y) const {
        return &values[static_cast<std::size_t>(y + margin) * width + x + margin];
    }
};

/// `image` at the pixels of `grid`, and at `margin` more on every side.
template <typename Map>
SampledVessels sampled(const VesselImage& image, const VesselImage& grid,
                       const Map& image_from_grid, int margin = 0) {
    constexpr float steps_per_unit = 40;
    SampledVessels result{grid.width + 2 * margin, grid.height + 2 * margin, margin};
    result.values.reserve(static_cast<std::size_t>(result.width) * result.height);
    for (int y = -margin; y < grid.height + margin; ++y) {
        for (int x = -margin; x < grid.width + margin; ++x) {
            const float value = image.at(image_from_grid(grid.position_mm(x, y)));
            result.values.push_back(
                static_cast<std::int16_t>(std::isnan(value) ? 0 : value * steps_per_unit));
        }
    }
    return result;
}

/// A rectangle of a grid's pixels.
struct Patch {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;
};

/// The sum of products of a patch of `fixed` and of what lies that far from it in `moving`. It
/// holds up to 200,000 pixels.
inline std::int32_t product_sum(const SampledVessels& fixed, const Patch& patch,
                                const SampledVessels& moving, int dx, int dy) {
    std::int32_t sum = 0;
    for (int y = patch.y; y < patch.y + patch.height; ++y) {
        const std::int16_t* a = fixed.at(patch.x, y);
        const std::int16_t* b = moving.at(patch.x + dx, y + dy);
        for (int x = 0; x < patch.width; ++x) sum += a[x] * b[x];
    }
    return sum;
}

}  // namespace ezmap
