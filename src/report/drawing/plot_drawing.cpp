#include "report/drawing/plot_drawing.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include "report/drawing/fonts.hpp"

namespace ezmap {
namespace {

using Kind = Series::Kind;
using Anchor = Label::Anchor;

constexpr double edge = 10;
constexpr double font = 13;
constexpr double small_font = 12;
constexpr double line_height = 17;

// SVG may be shown in a wider font than ours.
double text_width(std::string_view text, double size = font) {
    return 1.05 * size * width_in_ems(text);
}

double widest_tick(const Axis& axis) {
    double widest = 0;
    for (const Tick& tick : axis.ticks) widest = std::max(widest, text_width(tick.text));
    return widest;
}

void draw_series(Drawing& on, const Series& series, std::vector<Point> points) {
    if (points.empty()) return;
    const std::uint32_t ink = series.ink.on_paper;
    if (series.kind == Kind::points) {
        static const std::array<std::vector<Point>, 4> corners{
            {{},
             {{-0.9, -0.9}, {0.9, -0.9}, {0.9, 0.9}, {-0.9, 0.9}},
             {{0, -1.3}, {1.15, 0.7}, {-1.15, 0.7}},
             {{0, -1.25}, {1.25, 0}, {0, 1.25}, {-1.25, 0}}}};
        on.add(Markers{std::move(points),
                       corners.at(series.marker % corners.size()),
                       3 * series.weight,
                       {rgb(ink), 0.7, rgb(ink, 140)}});
    } else if (series.kind == Kind::band || series.kind == Kind::key) {
        on.add_box(points[0], points[1], {.fill = rgb(ink, series.kind == Kind::band ? 38 : 255)});
    } else {
        Strokes strokes{.paint = {.stroke = rgb(ink),
                                  .width = 1.4 * series.weight,
                                  .round = series.kind != Kind::dashes}};
        if (series.kind == Kind::dashes) strokes.paint.dash_and_gap = {6, 4};
        for (std::size_t i = 0; i < points.size(); ++i) {
            if (i == 0 || (series.kind == Kind::segments && i % 2 == 0))
                strokes.lines.emplace_back();
            strokes.lines.back().push_back(points[i]);
        }
        on.add(std::move(strokes));
    }
}

class PlotPainter {
public:
    PlotPainter(const Plot& plot, const PlotLayout& layout) : plot_(plot), layout_(layout) {}

    Drawing paint() {
        paragraph({.text = plot_.title, .size = 15, .bold = true});
        if (plot_.message.empty()) {
            legend();
            frame();
        } else {
            paragraph({.text = plot_.message, .size = font});
        }
        for (const std::string& caption : plot_.captions)
            paragraph({.text = caption, .colour = paper_grey, .size = small_font});
        page_.size = {layout_.width, next_y_ + edge};
        return std::move(page_);
    }

private:
    void paragraph(Label words) {
        words.at = {edge, next_y_};
        words.room = layout_.width - 2 * edge;
        next_y_ += page_.add_paragraph(words);
    }

    void legend() {
        constexpr double swatch = 18;
        double x = layout_.width;
        for (const Series& series : plot_.series) {
            if (series.legend.empty()) continue;
            const double width = swatch + 5 + text_width(series.legend, small_font);
            if (x + width > layout_.width - edge) {
                x = edge;
                next_y_ += line_height;
            }
            const double y = next_y_ - 5;
            std::vector<Point> sample{{x, y}, {x + swatch, y}};
            if (series.kind == Kind::points) sample = {{x + swatch / 2, y}};
            if (series.kind == Kind::band || series.kind == Kind::key)
                sample = {{x, y - 5}, {x + swatch, y + 5}};
            const double weight = series.weight * (series.kind == Kind::segments ? 2.5 : 1);
            draw_series(page_, {series.kind, series.ink, {}, "", weight, series.marker}, sample);
            page_.add(Label{.at = {x + swatch + 5, y + 4},
                            .text = series.legend,
                            .size = small_font,
                            .room = layout_.width - x - swatch - edge});
            x += width + 12;
        }
    }

    [[nodiscard]] Point in_frame(Point value) const {
        return {plot_.x.fraction(value.x) * size_.x, (1 - plot_.y.fraction(value.y)) * size_.y};
    }

    // An axis's label shrinks to fit, since column names may be long.
    void axis_label(Point at, const Axis& axis, double room, bool upwards) {
        constexpr double least = 0.55;
        const bool fits = axis.short_label.empty() || least * text_width(axis.label) < room;
        const std::string& text = fits ? axis.label : axis.short_label;
        page_.add(Label{.at = at,
                        .text = text,
                        .anchor = Anchor::middle,
                        .size = font * std::clamp(room / (text_width(text) + 1), least, 1.0),
                        .upwards = upwards});
    }

    void axes(Point corner) {
        constexpr Paint grid{rgb(0xeceef1)};
        const double bottom = corner.y + size_.y;
        const bool crowded =
            (widest_tick(plot_.x) + 4) * static_cast<double>(plot_.x.ticks.size()) > size_.x;
        bool named = false;
        for (const Tick& tick : plot_.x.ticks) {
            const double x = corner.x + plot_.x.fraction(tick.value) * size_.x;
            page_.add_line({x, corner.y}, {x, bottom}, grid);
            page_.add_line({x, bottom}, {x, bottom + 4}, {paper_black});
            named = !named || !crowded;
            if (named)
                page_.add(Label{{x, bottom + 18}, tick.text, paper_black, Anchor::middle, font});
        }
        for (const Tick& tick : plot_.y.ticks) {
            const double y = bottom - plot_.y.fraction(tick.value) * size_.y;
            page_.add_line({corner.x, y}, {corner.x + size_.x, y}, grid);
            page_.add_line({corner.x - 4, y}, {corner.x, y}, {paper_black});
            page_.add(Label{{corner.x - 7, y + 4.5}, tick.text, paper_black, Anchor::end, font});
        }
        axis_label({corner.x + size_.x / 2, bottom + 38}, plot_.x, size_.x + 18, false);
        axis_label({18, corner.y + size_.y / 2}, plot_.y, size_.y + 20, true);
    }

    [[nodiscard]] Drawing contents() const {
        Drawing area{size_};
        if (const auto& [width, height, rgba] = plot_.backdrop; !rgba.empty())
            area.add(Picture{{}, size_, width, height, 4, rgba});
        for (const Series& series : plot_.series) {
            std::vector<Point> points(series.points.size());
            std::ranges::transform(series.points, points.begin(),
                                   std::bind_front(&PlotPainter::in_frame, this));
            draw_series(area, series, std::move(points));
        }
        for (const PlotLabel& label : plot_.labels) {
            area.add(Label{.at = in_frame(label.at) + Point{-4, -4},
                           .text = label.text,
                           .colour = rgb(label.ink.on_paper),
                           .anchor = Anchor::end,
                           .size = small_font,
                           .halo = true});
        }
        return area;
    }

    void frame() {
        // Plots of the usual width keep their frames in line with each other.
        const double least_left = layout_.width < PlotLayout{}.width ? 0 : 72;
        const double left = layout_.axes ? std::max(least_left, 32 + widest_tick(plot_.y)) : edge;
        const double width = layout_.width - left - (layout_.axes ? 18 : edge);
        size_ = {width, plot_.square ? width : layout_.frame_height};
        const Point corner{left, next_y_ + edge};
        if (layout_.axes) axes(corner);
        page_.add_inset(contents(), corner, width);
        page_.add_box(corner, corner + size_, {paper_black});
        next_y_ = corner.y + size_.y + (layout_.axes ? 48 : 4);
    }

    const Plot& plot_;
    const PlotLayout& layout_;
    Drawing page_{.title = plot_.title, .ground = paper_white};
    double next_y_ = edge / 2;
    Point size_;
};

}  // namespace

Drawing plot_drawing(const Plot& plot, const PlotLayout& layout) {
    return PlotPainter(plot, layout).paint();
}

}  // namespace ezmap
