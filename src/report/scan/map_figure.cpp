#include "report/scan/map_figure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <span>

#include "formats/table/cell_text.hpp"
#include "measure/alignment/alignment.hpp"
#include "measure/quantities.hpp"
#include "measure/retina/sectors.hpp"
#include "report/drawing/canvas.hpp"
#include "report/drawing/drawing_svg.hpp"
#include "report/drawing/fonts.hpp"
#include "report/scan/scanned_pixels.hpp"

namespace ezmap {
namespace {

constexpr double label_px = 23;
constexpr int legend_height = 72;
constexpr int margin = 16;
constexpr int letter_width = 12;
constexpr Rgba ground{22, 25, 29};
constexpr Rgba white{255, 255, 255};
constexpr Rgba faint{255, 255, 255, 120};

/// A grid of bytes between whole positions, which are clamped to it.
inline double interpolate(Point at, const std::uint8_t* values, int width, int height) {
    const int left = std::clamp(static_cast<int>(at.x), 0, width - 1);
    const int top = std::clamp(static_cast<int>(at.y), 0, height - 1);
    const int right = at.x > left && left + 1 < width ? 1 : 0;
    const std::uint8_t* upper = values + static_cast<std::size_t>(top) * width + left;
    const std::uint8_t* lower = at.y > top && top + 1 < height ? upper + width : upper;
    if (upper[0] == upper[right] && upper[0] == lower[0] && upper[0] == lower[right]) return *upper;
    const auto along = [&](const std::uint8_t* row) {
        return row[0] + (at.x - left) * (row[right] - row[0]);
    };
    return along(upper) + (at.y - top) * (along(lower) - along(upper));
}

void paint_fundus_row(Canvas& canvas, int y, const Image& fundus, const Affine& fundus_from_pixel) {
    const Point start = fundus_from_pixel({0.5, y + 0.5});
    for (int x = 0; x < canvas.width(); ++x) {
        const Point at = start + fundus_from_pixel.x_axis * x;
        if (!(at.x >= 0 && at.y >= 0 && at.x < fundus.width && at.y < fundus.height)) continue;
        const auto grey = static_cast<std::uint8_t>(std::rint(
            interpolate(at - Point{0.5, 0.5}, fundus.pixels.data(), fundus.width, fundus.height)));
        canvas.blend(x, y, {grey, grey, grey});
    }
}

enum class Place : std::uint8_t { unscanned, outside, inside };

void place_row(Place* places, std::span<const ScannedPixel> row,
               const AScanMap<std::uint8_t>& field) {
    for (const auto& [x, at] : row) {
        const double level = interpolate(at, field.values.data(), field.width, field.bscans);
        places[x] = level > 127.5 ? Place::inside : Place::outside;
    }
}

double fill_opacity(Fill fill, int x, int y) {
    constexpr int period = 10;
    if (fill == Fill::hatched) return (x + y) % period < 3 ? 0.8 : 0;
    if (fill == Fill::dotted) return x % period < 4 && y % period < 4 ? 1 : 0.15;
    return fill == Fill::solid ? 0.4 : 0;
}

/// The square that holds the scan and the infrared image.
Affine pixel_from_map(const ScanGeometry& geometry, std::optional<Point> fundus_mm, double side) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    Point low{infinity, infinity};
    Point high = low * -1;
    const auto include = [&](Point point) {
        low = {std::min(low.x, point.x), std::min(low.y, point.y)};
        high = {std::max(high.x, point.x), std::max(high.y, point.y)};
    };
    for (int edge = 0; edge <= geometry.bscans(); ++edge) {
        for (int quarter = 0; quarter <= 4; ++quarter) {
            include(geometry.position_mm({edge - 0.5, geometry.width() * quarter / 4.0}));
        }
    }
    if (fundus_mm) {
        include(geometry.map_from_fundus()({}));
        include(geometry.map_from_fundus()(*fundus_mm));
    }
    const double scale = side / std::max(high.x - low.x, high.y - low.y);
    return {{scale, 0}, {0, scale}, Point{side, side} * 0.5 - (low + high) * (scale / 2)};
}

/// The picture, and apart from it the words, which SVG keeps as text.
class MapPainter {
public:
    explicit MapPainter(const MapFigure& figure)
        : canvas(figure.side_px, figure.side_px + legend_height, ground),
          figure_(figure),
          side_(figure.side_px),
          geometry_(figure.info),
          shows_fundus_(!figure.fundus.empty() && figure.info.fundus_size_mm &&
                        geometry_.has_orientation()),
          pixel_from_map_(pixel_from_map(
              geometry_, shows_fundus_ ? figure.info.fundus_size_mm : std::nullopt, side_)),
          scanned_(geometry_, pixel_from_map_.inverse(), side_) {
        if (shows_fundus_) paint_fundus();
        if (figure.values) paint_values();
        if (figure.difference) {
            using enum Difference;
            paint_regions(*figure.difference, {ungradable, missed, extra, agreed});
        } else if (figure.overlay) {
            using enum EzState;
            paint_regions(figure.measurements.map, {ungradable, excluded, present});
        }
        paint_marks();
        paint_tags();
        paint_legend();
        for (Label& label : labels) label.size = label_px;
    }

    Canvas canvas;
    std::vector<Label> labels;

private:
    [[nodiscard]] Point pixel_of(ScanPoint point) const {
        return pixel_from_map_(geometry_.position_mm(point));
    }

    void paint_fundus() {
        const Image& fundus = figure_.fundus;
        const Affine fundus_from_pixel =
            compose(pixel_from_map_, *map_from_fundus_pixel(figure_.info, fundus)).inverse();
        for (int y = 0; y < side_; ++y) paint_fundus_row(canvas, y, fundus, fundus_from_pixel);
    }

    /// Without a map, B-scans are drawn as the lines that they are.
    void paint_paths(auto colour_at) {
        for (int bscan = 0; bscan < geometry_.bscans(); ++bscan) {
            for (int column = 0; column < geometry_.width(); ++column) {
                const Rgba colour = colour_at(bscan, column);
                if (colour.alpha == 0) continue;
                const Point at = pixel_of({static_cast<double>(bscan), column + 0.5});
                canvas.draw_line(at, at, colour, 5);
            }
        }
    }

    void paint_values() {
        const AScanMap<Rgba> colours = colour_values(*figure_.values, figure_.bar);
        if (!geometry_.has_map())
            paint_paths([&](int bscan, int column) { return colours.row(bscan)[column]; });
        for (int y = 0; y < side_; ++y) {
            for (const auto& [x, at] : scanned_.row(y)) {
                const Rgba colour = colours.row(
                    static_cast<int>(std::lround(at.y)))[std::max(0L, std::lround(at.x))];
                canvas.blend(x, y, colour, 0.9);
            }
        }
    }

    template <typename State>
    void paint_regions(const AScanMap<State>& map, std::initializer_list<State> states) {
        for (const State state : states) {
            RegionStyle style = style_of(state);
            if (figure_.values && style.fill == Fill::solid)
                style = {style.label, white, Fill::none};
            const AScanMap<std::uint8_t> field = region_field(map, state, geometry_);
            if (field.values.empty()) continue;
            keys_.insert(keys_.begin(), style);
            if (geometry_.has_map()) {
                paint_region(field, style);
            } else if (style.fill != Fill::none) {
                paint_paths([&](int bscan, int column) {
                    return map.row(bscan)[column] == state ? style.colour : Rgba{.alpha = 0};
                });
            }
        }
    }

    void paint_region(const AScanMap<std::uint8_t>& field, const RegionStyle& style) {
        constexpr int outline = 2;
        const int stride = side_ + 2 * outline;
        using enum Place;
        std::vector<Place> places(static_cast<std::size_t>(stride) * stride, unscanned);
        const auto place = [&](int x, int y) -> Place& {
            return places[(y + outline) * stride + x + outline];
        };
        for (int y = 0; y < side_; ++y) place_row(&place(0, y), scanned_.row(y), field);
        for (int y = 0; y < side_; ++y) {
            for (int x = 0; x < side_; ++x) {
                if (place(x, y) != inside) continue;
                const bool edge =
                    place(x - outline, y) == outside || place(x + outline, y) == outside ||
                    place(x, y - outline) == outside || place(x, y + outline) == outside;
                canvas.blend(x, y, style.colour, edge ? 1 : fill_opacity(style.fill, x, y));
            }
        }
    }

    void paint_path(double bscan, Rgba colour, double thickness) {
        constexpr int pieces = 96;
        const auto at = [&](int piece) {
            return pixel_of({bscan, 1.0 * geometry_.width() * piece / pieces});
        };
        for (int piece = 0; piece < pieces; ++piece)
            canvas.draw_line(at(piece), at(piece + 1), colour, thickness);
    }

    void paint_grid(Point centre) {
        constexpr int pieces = 120;
        const auto at = [&](double radius_mm, double turns) {
            const double angle = 2 * std::numbers::pi * turns;
            return centre +
                   Point{std::cos(angle), std::sin(angle)} * (radius_mm * pixel_from_map_.x_axis.x);
        };
        for (const double radius_mm : etdrs_radii_mm) {
            for (int piece = 0; piece < pieces; ++piece) {
                canvas.draw_line(at(radius_mm, 1.0 * piece / pieces),
                                 at(radius_mm, (piece + 1.0) / pieces), faint, 1);
            }
        }
        for (const double turns : {0.125, 0.375, 0.625, 0.875}) {
            canvas.draw_line(at(etdrs_radii_mm.front(), turns), at(etdrs_radii_mm.back(), turns),
                             faint, 1);
        }
    }

    void paint_marks() {
        if (geometry_.has_map()) {
            const double last = geometry_.bscans() - 0.5;
            for (const double bscan : {-0.5, last}) paint_path(bscan, faint, 1);
            for (const double column : {0, geometry_.width()}) {
                canvas.draw_line(pixel_of({-0.5, column}), pixel_of({last, column}), faint, 1);
            }
        } else {
            for (int bscan = 0; bscan < geometry_.bscans(); ++bscan) paint_path(bscan, faint, 1);
        }
        if (figure_.marked_bscan) paint_path(*figure_.marked_bscan, colour_of(Line::prpe), 1.5);

        const Measurements& measurements = figure_.measurements;
        if (!figure_.overlay || !measurements.fovea || measurements.has(Flag::fovea_not_found))
            return;
        const Point fovea = pixel_of(*measurements.fovea);
        if (figure_.etdrs_grid && geometry_.has_area()) paint_grid(fovea);
        paint_cross(fovea);
        shows_fovea_ = true;
    }

    void paint_cross(Point centre) {
        for (const Point arm : {Point{9, 0}, Point{0, 9}}) {
            canvas.draw_line(centre - arm, centre + arm, white, 2);
        }
    }

    /// On a dark plate, since the image may be of any grey. A negative `left` counts from the
    /// right.
    void add_tag(int left, int top, std::string_view text) {
        const int width = 16 + letter_width * static_cast<int>(text.size());
        if (left < 0) left += side_ - width;
        paint_box(left, top, width, 32, [&](int x, int y) { canvas.blend(x, y, ground, 0.7); });
        labels.push_back(
            {{left + width / 2., top + 24.}, std::string(text), white, Label::Anchor::middle});
    }

    void paint_tags() {
        const ScanInfo& info = figure_.info;
        if (info.simulated) add_tag(8, 8, "Simulated eye");
        if (figure_.difference && !figure_.compared.empty()) {
            add_tag(-8, 8, "Extra: only " + shortened(figure_.grading, 28));
            add_tag(-8, 44, "Missed: only " + shortened(figure_.compared, 28));
        } else if (figure_.overlay && !figure_.grading.empty()) {
            add_tag(-8, 8, shortened(figure_.grading, 40));
        }
        if (info.eye == Eye::unknown || !geometry_.has_orientation()) return;
        const int nasal_left = info.eye == Eye::left ? 8 : -8;
        add_tag(nasal_left, side_ - 40, "Nasal");
        add_tag(-nasal_left, side_ - 40, "Temporal");
    }

    void paint_box(int left, int top, int width, int height, auto paint) {
        for (int y = top; y < top + height; ++y) {
            for (int x = left; x < left + width; ++x) paint(x, y);
        }
    }

    /// Two rows: the regions, then the colour bar or what else must be said, and the scale bar.
    void paint_legend() {
        constexpr int swatch = 20;
        const int upper = side_ + 29;
        const int lower = side_ + 60;
        paint_box(0, side_, side_, legend_height,
                  [&](int x, int y) { canvas.blend(x, y, ground); });
        int left = margin;
        for (const RegionStyle& key : keys_) {
            const int top = upper - 18;
            paint_box(left, top, swatch, swatch, [&](int x, int y) {
                const bool edge =
                    std::min({x - left, left + swatch - 1 - x, y - top, top + swatch - 1 - y}) < 2;
                canvas.blend(x, y, key.colour, edge ? 1 : fill_opacity(key.fill, x, y));
            });
            labels.push_back({{left + swatch + 8., 1. * upper}, std::string(key.label), white});
            left += swatch + 34 + letter_width * static_cast<int>(key.label.size());
        }
        if (keys_.empty() && figure_.overlay) {
            labels.push_back({{margin, 1. * upper}, "No EZ", white});
        } else if (shows_fovea_ && left < side_ - 180) {
            paint_cross({left + swatch / 2., upper - 8.});
            labels.push_back({{left + swatch + 8., 1. * upper}, "Fovea", white});
        }

        if (figure_.values) {
            const int bar_left =
                margin + 10 +
                letter_width * std::max(3, static_cast<int>(figure_.bar.tick_text(0).size()));
            constexpr int bar_width = 150;
            const ColourBar& bar = figure_.bar;
            paint_box(bar_left, lower - 18, bar_width, swatch, [&](int x, int y) {
                canvas.blend(x, y, bar.colour_at((x - bar_left) / (bar_width - 1.)));
            });
            labels.push_back(
                {{bar_left - 6., 1. * lower}, bar.tick_text(0), white, Label::Anchor::end});
            labels.push_back({{bar_left + bar_width + 6., 1. * lower},
                              fmt::format("{} {}   {}", bar.tick_text(2), bar.unit, figure_.title),
                              white});
        } else {
            labels.push_back({{margin, 1. * lower}, caption(), white});
        }
        if (geometry_.has_length()) paint_scale_bar(lower);
    }

    [[nodiscard]] std::string caption() const {
        const Measurements& measurements = figure_.measurements;
        if (!figure_.overlay) return "";
        if (figure_.dice) return fmt::format("Dice {:.3f}", *figure_.dice);
        if (measurements.has(Flag::device_lines)) return "Device lines: no measure of EZ area";
        const Quantity& shown = main_quantity(measurements);
        if (figure_.difference || !shown.of(measurements)) return "";
        const bool doubtful =
            measurements.has(Flag::scale_preset) || measurements.has(Flag::scale_implausible);
        return fmt::format("{} {}{}", shown.label, value_text(shown, measurements),
                           doubtful ? " (check the scale)" : "");
    }

    void paint_scale_bar(double baseline) {
        const double right = side_ - margin;
        const double left = right - std::min<double>(pixel_from_map_.x_axis.x, side_);
        canvas.draw_line({left + 1, baseline - 7}, {right - 1, baseline - 7}, white, 3);
        labels.push_back({{right, baseline - 18}, "1 mm", white, Label::Anchor::end});
    }

    const MapFigure& figure_;
    int side_;
    ScanGeometry geometry_;
    bool shows_fundus_;
    bool shows_fovea_ = false;
    Affine pixel_from_map_;
    ScannedPixels scanned_;
    std::vector<RegionStyle> keys_;
};

}  // namespace

Bytes map_png(const MapFigure& figure) {
    MapPainter painter(figure);
    for (const Label& label : painter.labels) draw_label(painter.canvas, label);
    return painter.canvas.png();
}

Drawing map_drawing(const MapFigure& figure) {
    const MapPainter painter(figure);
    Picture picture = painter.canvas.picture();
    Drawing drawing{picture.size, "En face map"};
    drawing.add(std::move(picture));
    for (const Label& label : painter.labels) drawing.add(label);
    return drawing;
}

std::string map_svg(const MapFigure& figure) { return svg_of(map_drawing(figure)); }

}  // namespace ezmap
