#pragma once

#include <cstdint>

#include "formats/byte_source.hpp"
#include "report/drawing/drawing.hpp"

namespace ezmap {

/// An RGB picture. Positions are in pixels, and pixel (0, 0) spans 0 to 1.
class Canvas {
public:
    Canvas(int width, int height, Rgba ground);

    [[nodiscard]] int width() const { return width_; }
    [[nodiscard]] int height() const { return height_; }

    /// Does nothing outside the picture.
    void blend(int x, int y, Rgba colour, double opacity = 1) {
        if (x < 0 || y < 0 || x >= width_ || y >= height_) return;
        const int weight = static_cast<int>(opacity * colour.alpha);
        std::uint8_t* pixel = &rgb_[3 * (static_cast<std::size_t>(y) * width_ + x)];
        pixel[0] += (colour.red - pixel[0]) * weight / 255;
        pixel[1] += (colour.green - pixel[1]) * weight / 255;
        pixel[2] += (colour.blue - pixel[2]) * weight / 255;
    }
    void draw_line(Point from, Point to, Rgba colour, double thickness);

    [[nodiscard]] Bytes png() const;
    /// At a unit a pixel.
    [[nodiscard]] Picture picture() const;

private:
    int width_;
    int height_;
    Bytes rgb_;
};

Bytes jpeg_of(const Picture& picture);

}  // namespace ezmap
