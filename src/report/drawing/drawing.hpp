#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "report/map_layers.hpp"
#include "scan/point.hpp"

// A figure or a page as shapes, y downwards. drawing_svg.hpp and drawing_pdf.hpp write it.
namespace ezmap {

constexpr Rgba rgb(std::uint32_t hex, std::uint8_t alpha = 255) {
    return {static_cast<std::uint8_t>(hex >> 16U), static_cast<std::uint8_t>(hex >> 8U),
            static_cast<std::uint8_t>(hex), alpha};
}

inline constexpr Rgba no_colour{.alpha = 0};
inline constexpr Rgba paper_white = rgb(0xffffff);
inline constexpr Rgba paper_black = rgb(0x14181d);
inline constexpr Rgba paper_grey = rgb(0x4a535e);

struct Paint {
    Rgba stroke = no_colour;
    double width = 1;
    Rgba fill = no_colour;
    std::array<std::uint16_t, 2> dash_and_gap{};
    bool round = false;  ///< Its ends and corners.
};

struct Strokes {
    std::vector<std::vector<Point>> lines;
    Paint paint;
    bool closed = false;
};

struct Markers {
    std::vector<Point> centres;
    std::vector<Point> corners;  ///< In radii from the centre; none for a circle.
    double radius = 1;
    Paint paint;
};

/// One line of text. `at` is the left end of its baseline, or the middle or right end.
struct Label {
    enum class Anchor : std::uint8_t { start, middle, end };

    Point at;
    std::string text;
    Rgba colour = paper_black;
    Anchor anchor = Anchor::start;
    double size = 0;
    bool bold = false;
    bool upwards = false;
    bool halo = false;  ///< White, to set it off from lines.
    double room = 0;    ///< If set, a PDF shrinks it to that width.
};

struct Picture {
    Point at;
    Point size;
    int width = 0;
    int height = 0;
    int channels = 1;  ///< Grey, RGB or RGBA.
    std::vector<std::uint8_t> pixels;
};

struct Drawing;

/// Another drawing, cut off at its edges.
struct Inset {
    Point at;
    double scale = 1;
    std::shared_ptr<const Drawing> drawing;
};

struct Drawing {
    using Shape = std::variant<Strokes, Markers, Label, Picture, Inset>;

    Point size;
    std::string title;  ///< For those who cannot see it.
    Rgba ground = no_colour;
    std::vector<Shape> shapes;  ///< From back to front.

    void add(Shape shape);
    void add_line(Point from, Point to, const Paint& paint);
    void add_box(Point corner, Point opposite, const Paint& paint);
    /// Scaled to that width. Returns its height here.
    double add_inset(Drawing inset, Point at, double width);
    /// Breaks it at spaces into lines as wide as its `room`, of which `at` is the top left corner.
    /// Returns their height.
    double add_paragraph(const Label& paragraph);
};

/// As in "#56b4e9".
std::string css_colour(Rgba colour);

}  // namespace ezmap
