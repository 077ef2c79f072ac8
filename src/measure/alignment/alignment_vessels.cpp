#include "measure/alignment/alignment_vessels.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace ezmap {
namespace {

// The mean over a run of pixels along the rows, written out transposed.
std::vector<float> smooth_and_transpose(const std::vector<float>& values, int width, int radius) {
    const int height = static_cast<int>(values.size()) / width;
    std::vector<float> result(values.size());
    std::vector<double> sums(width + 1);
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) sums[x + 1] = sums[x] + values[y * width + x];
        for (int x = 0; x < width; ++x) {
            const int first = std::max(0, x - radius);
            const int end = std::min(width, x + radius + 1);
            result[x * height + y] = static_cast<float>((sums[end] - sums[first]) / (end - first));
        }
    }
    return result;
}

std::vector<float> smoothed(const std::vector<float>& values, int width, int radius) {
    const int height = static_cast<int>(values.size()) / width;
    return smooth_and_transpose(smooth_and_transpose(values, width, radius), height, radius);
}

// Along the rows, each new pixel the mean of the `step` old ones that it covers; transposed.
template <typename T>
std::vector<float> rescale_and_transpose(const std::vector<T>& values, int width, double step,
                                         int count) {
    const int height = static_cast<int>(values.size()) / width;
    std::vector<float> result(static_cast<std::size_t>(count) * height);
    std::vector<double> sums(width + 2);
    const auto sum_to = [&](double x) {
        const int whole = std::min(static_cast<int>(x), width);
        return std::lerp(sums[whole], sums[whole + 1], x - whole);
    };
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x <= width; ++x)
            sums[x + 1] = sums[x] + values[y * width + std::min(x, width - 1)];
        for (int x = 0; x < count; ++x) {
            result[x * height + y] =
                static_cast<float>((sum_to((x + 1) * step) - sum_to(x * step)) / step);
        }
    }
    return result;
}

template <typename T>
VesselImage rescaled(const std::vector<T>& values, int width, Point corner_mm, Point old_pixel_mm,
                     double pixel_mm) {
    const int height = static_cast<int>(values.size()) / width;
    const Point step{pixel_mm / old_pixel_mm.x, pixel_mm / old_pixel_mm.y};
    VesselImage image{.width = std::max(1, static_cast<int>(width / step.x + 1e-6)),
                      .height = std::max(1, static_cast<int>(height / step.y + 1e-6)),
                      .first_centre_mm = corner_mm + Point{pixel_mm, pixel_mm} * 0.5,
                      .pixel_mm = pixel_mm};
    image.values = rescale_and_transpose(rescale_and_transpose(values, width, step.x, image.width),
                                         height, step.y, image.height);
    return image;
}

// What is left between two blurs, over its local strength. A reflex or a printed logo then weighs
// no more than any other part.
VesselImage detail_of(VesselImage grey) {
    constexpr float grey_noise = 0.25;
    std::vector<float> detail = smoothed(grey.values, grey.width, 1);
    const std::vector<float> lighting = smoothed(smoothed(detail, grey.width, 3), grey.width, 3);
    std::vector<float> power(detail.size());
    for (std::size_t i = 0; i < detail.size(); ++i) {
        detail[i] -= lighting[i];
        power[i] = detail[i] * detail[i];
    }
    power = smoothed(power, grey.width, 12);
    for (std::size_t i = 0; i < detail.size(); ++i) {
        grey.values[i] = std::clamp(detail[i] / std::sqrt(power[i] + grey_noise),
                                    -VesselImage::largest, VesselImage::largest);
    }
    return grey;
}

}  // namespace

float VesselImage::at(Point position_mm) const {
    const Point pixel = (position_mm - first_centre_mm) * (1 / pixel_mm);
    if (!(pixel.x >= 0 && pixel.y >= 0 && pixel.x < width - 1 && pixel.y < height - 1)) {
        return std::numeric_limits<float>::quiet_NaN();
    }
    const int x = static_cast<int>(pixel.x);
    const int y = static_cast<int>(pixel.y);
    const auto across = static_cast<float>(pixel.x - x);
    const float upper = at(x, y) + across * (at(x + 1, y) - at(x, y));
    const float lower = at(x, y + 1) + across * (at(x + 1, y + 1) - at(x, y + 1));
    return upper + static_cast<float>(pixel.y - y) * (lower - upper);
}

std::vector<VesselImage> vessel_levels(const PlacedImage& fundus, double finest_pixel_mm,
                                       int levels) {
    const Affine& place = fundus.mm_from_pixel;
    VesselImage grey = rescaled(fundus.image.pixels, fundus.image.width, place.origin,
                                {place.x_axis.x, place.y_axis.y}, finest_pixel_mm);
    std::vector<VesselImage> result(levels);
    for (int level = levels - 1; level >= 0; --level) {
        result[level] = detail_of(grey);
        grey = rescaled(grey.values, grey.width, place.origin, {grey.pixel_mm, grey.pixel_mm},
                        2 * grey.pixel_mm);
    }
    return result;
}

}  // namespace ezmap
