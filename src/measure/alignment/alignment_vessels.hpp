#pragma once

#include <vector>

#include "scan/image.hpp"
#include "scan/point.hpp"

namespace ezmap {

struct PlacedImage {
    Image image;
    Affine mm_from_pixel;  ///< Along the axes. Pixel i spans i to i + 1.

    [[nodiscard]] Point size_mm() const {
        return {image.width * mm_from_pixel.x_axis.x, image.height * mm_from_pixel.y_axis.y};
    }
};

/// An infrared image's fine detail, chiefly its vessels, freed of lighting and contrast.
struct VesselImage {
    int width = 0;
    int height = 0;
    std::vector<float> values;  ///< About 0 on average, and at most `largest` either way.
    Point first_centre_mm;
    double pixel_mm = 0;

    static constexpr float largest = 2.5;

    [[nodiscard]] float at(int x, int y) const {
        return values[static_cast<std::size_t>(y) * width + x];
    }
    [[nodiscard]] Point position_mm(double x, double y) const {
        return first_centre_mm + Point{x, y} * pixel_mm;
    }
    /// Between pixels. NaN outside the image.
    [[nodiscard]] float at(Point position_mm) const;
};

/// From coarse to fine, each with half the pixel size of the last, down to `finest_pixel_mm`.
std::vector<VesselImage> vessel_levels(const PlacedImage& fundus, double finest_pixel_mm,
                                       int levels);

}  // namespace ezmap
