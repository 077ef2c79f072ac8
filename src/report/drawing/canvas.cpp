#include "report/drawing/canvas.hpp"

#include <algorithm>
#include <cmath>

#include "formats/codecs/picture.hpp"

namespace ezmap {
namespace {

// Above 90 the encoder keeps colour at full resolution, which thin outlines need.
constexpr int jpeg_quality = 91;

}  // namespace

Canvas::Canvas(int width, int height, Rgba ground)
    : width_(width), height_(height), rgb_(std::size_t{3} * width * height) {
    for (int x = 0; x < width; ++x) blend(x, 0, ground);
    const std::ptrdiff_t row_bytes = std::ptrdiff_t{3} * width;
    for (int y = 1; y < height; ++y)
        std::copy_n(rgb_.begin(), row_bytes, rgb_.begin() + y * row_bytes);
}

void Canvas::draw_line(Point from, Point to, Rgba colour, double thickness) {
    const Point along = to - from;
    const double reach = thickness / 2 + 0.5;
    const auto pixel = [](double at, int size) {
        return static_cast<int>(std::clamp<double>(at, 0, size - 1));
    };
    const int right = pixel(std::max(from.x, to.x) + reach, width_);
    const int bottom = pixel(std::max(from.y, to.y) + reach, height_);
    for (int y = pixel(std::min(from.y, to.y) - reach, height_); y <= bottom; ++y) {
        for (int x = pixel(std::min(from.x, to.x) - reach, width_); x <= right; ++x) {
            const Point offset = Point{x + 0.5, y + 0.5} - from;
            const double part = std::clamp(dot(offset, along) / (dot(along, along) + 1e-9), 0., 1.);
            const double cover = reach - length(offset - along * part);
            if (cover > 0) blend(x, y, colour, std::min(cover, 1.));
        }
    }
}

Bytes Canvas::png() const { return encode_png(rgb_, width_, height_, 3); }

Picture Canvas::picture() const {
    return {{}, {1. * width_, 1. * height_}, width_, height_, 3, rgb_};
}

Bytes jpeg_of(const Picture& picture) {
    return encode_jpeg(picture.pixels, picture.width, picture.height, picture.channels,
                       jpeg_quality);
}

}  // namespace ezmap
