#pragma once

#include <string>
#include <vector>

#include "formats/byte_source.hpp"
#include "report/map_layers.hpp"

namespace ezmap {

/// Text on a figure. `at` is the left end of its baseline, or the middle or right end.
struct Label {
    enum class Anchor : std::uint8_t { start, middle, end };

    Point at;
    std::string text;
    Rgba colour;
    Anchor anchor = Anchor::start;
};

inline constexpr double label_px = 23;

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
    [[nodiscard]] Bytes jpeg() const;

private:
    int width_;
    int height_;
    Bytes rgb_;
};

/// In a file of its own, so that only a program that calls it carries the font.
void draw_label(Canvas& canvas, const Label& label);

/// As in "#56b4e9".
std::string css_colour(Rgba colour);

}  // namespace ezmap
