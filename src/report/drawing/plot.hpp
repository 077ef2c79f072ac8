#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "scan/point.hpp"

// A plot as data. plot_svg.hpp draws it for paper, and the viewer on screen.
namespace ezmap {

/// 0xRRGGBB on white, and on the viewer's dark ground.
struct Ink {
    std::uint32_t on_paper = 0x14181d;
    std::uint32_t on_screen = 0xe4e7eb;
};

inline constexpr Ink muted_ink{0x6b7480, 0x98a1ad};

/// Safe for colour-blind readers. After six they repeat.
Ink series_ink(std::size_t index);

struct Tick {
    double value = 0;
    std::string text;
};

struct Axis {
    std::string label;
    double min = 0;
    double max = 1;
    bool log = false;
    std::vector<Tick> ticks;
    std::string short_label;  ///< For a small plot, if `label` may be long.

    /// 0 at `min` and 1 at `max`.
    [[nodiscard]] double fraction(double value) const;
};

/// The span of some values.
struct Extent {
    std::optional<double> low;
    std::optional<double> high;

    void add(double value);
};

/// Each covers the extent with a margin, and has round ticks.
Axis linear_axis(std::string label, Extent extent);
Axis log_axis(std::string label, Extent positive_extent);
Axis date_axis(Extent years_since_1970);

/// As in "EZ area (mm²)".
std::string with_unit(const std::string& label, const std::string& unit);

struct Series {
    enum class Kind : std::uint8_t {
        points,
        line,
        dashes,
        segments,  ///< Each pair of points is a line of its own.
        band,      ///< The rectangle between two corners.
        key        ///< Only a swatch in the legend.
    };

    Kind kind = Kind::points;
    Ink ink;
    std::vector<Point> points;
    std::string legend;  ///< Empty for none.
    double weight = 1;   ///< Of the usual line or marker.
    int marker = 0;      ///< Circle, square, triangle, diamond; then again.
    /// What each point stands for, to whoever made the plot. Empty if points cannot be picked.
    std::vector<int> items;
    int source = 0;
};

/// Written just above its point, and ending there.
struct PlotLabel {
    Point at;
    std::string text;
    Ink ink;
};

/// Fills the plot's whole area.
struct Backdrop {
    int width = 0;
    int height = 0;
    std::vector<std::uint8_t> rgba;  ///< Row after row from the top.
};

struct Plot {
    std::string file_stem;  ///< Ours, and never the user's text.
    std::string title;
    /// If set, it is shown instead: why there is nothing to draw.
    std::string message;
    std::vector<std::string> captions;
    Axis x;
    Axis y;
    bool square = false;
    Backdrop backdrop;
    std::vector<Series> series;  ///< From back to front.
    std::vector<PlotLabel> labels;
};

/// Of a very large series, drops the points that others would hide. Call it once the axes are set.
void drop_hidden_points(Plot& plot);

}  // namespace ezmap
