#include "report/drawing/plot_svg.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <iterator>

#include "formats/codecs/picture.hpp"
#include "formats/common/text.hpp"
#include "report/drawing/markup.hpp"

namespace ezmap {
namespace {

using Kind = Series::Kind;

constexpr double page_width = 520;
constexpr double left_margin = 72;
constexpr double right_margin = 18;
constexpr double edge = 10;
constexpr double font = 13;
constexpr double line_height = 17;

// No font is at hand to measure with, so this errs on the wide side.
double text_width(std::string_view text, double size = font) {
    return 0.52 * size * static_cast<double>(width_in_letters(text));
}

std::string paint(Ink ink) { return fmt::format("#{:06x}", ink.on_paper); }

class SvgWriter {
public:
    explicit SvgWriter(const Plot& plot) : plot_(plot) {}

    std::string write() {
        paragraph(plot_.title, 15, R"(font-weight="bold")");
        if (plot_.message.empty()) {
            legend();
            frame();
        } else {
            paragraph(plot_.message, font, "");
        }
        for (const std::string& caption : plot_.captions)
            paragraph(caption, 12, R"(fill="#4a535e")");
        return fmt::format(
            R"(<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{0}" height="{1:.0f}" viewBox="0 0 {0} {1:.0f}" )"
            R"(role="img" font-family="Arial, Helvetica, sans-serif" font-size="{2}" fill="#14181d">)"
            "\n<title>{3}</title>\n"
            R"(<rect width="100%" height="100%" fill="#fff"/>)"
            "\n{4}</svg>\n",
            page_width, next_y_ + edge, font, escaped(plot_.title), body_);
    }

private:
    template <typename... Values>
    void add(fmt::format_string<Values...> format, Values&&... values) {
        fmt::format_to(std::back_inserter(body_), format, std::forward<Values>(values)...);
    }

    void text(Point at, std::string_view words, std::string_view attributes) {
        add("<text x=\"{:.1f}\" y=\"{:.1f}\" {}>{}</text>\n", at.x, at.y, attributes,
            escaped(words));
    }

    void paragraph(std::string_view words, double size, std::string_view style) {
        std::string line;
        const auto end_line = [&] {
            next_y_ += size + 4;
            text({edge, next_y_ - 3}, line, fmt::format(R"(font-size="{}" {})", size, style));
            line.clear();
        };
        for (const std::string_view word : split(words, " ")) {
            if (!line.empty() &&
                text_width(line, size) + text_width(word, size) > page_width - 3 * edge)
                end_line();
            line.append(line.empty() ? "" : " ").append(word);
        }
        if (!line.empty()) end_line();
    }

    // An axis's label shrinks to fit, since column names may be long.
    void axis_label(Point at, const std::string& label, double room, std::string_view transform) {
        const double size = font * std::clamp(room / (text_width(label) + 1), 0.55, 1.0);
        text(at, label,
             fmt::format(R"(text-anchor="middle" font-size="{:.1f}" {})", size, transform));
    }

    void legend() {
        constexpr double swatch = 18;
        double x = page_width;
        for (const Series& series : plot_.series) {
            if (series.legend.empty()) continue;
            const double width = swatch + 5 + text_width(series.legend, 12);
            if (x + width > page_width - edge) {
                x = edge;
                next_y_ += line_height;
            }
            const double y = next_y_ - 5;
            std::vector<Point> sample{{x, y}, {x + swatch, y}};
            if (series.kind == Kind::points) sample = {{x + swatch / 2, y}};
            if (series.kind == Kind::band || series.kind == Kind::key)
                sample = {{x, y - 5}, {x + swatch, y + 5}};
            draw(Series{series.kind,
                        series.ink,
                        {},
                        "",
                        series.kind == Kind::segments ? 2.5 * series.weight : series.weight,
                        series.marker},
                 sample);
            text({x + swatch + 5, y + 4}, series.legend, R"(font-size="12")");
            x += width + 12;
        }
    }

    void draw(const Series& series, const std::vector<Point>& points) {
        if (points.empty()) return;
        const std::string colour = paint(series.ink);
        if (series.kind == Kind::points) {
            add(R"(<g fill="{0}" fill-opacity="0.55" stroke="{0}" stroke-width="0.7">)", colour);
            for (const Point point : points) marker(point, series.marker, 3 * series.weight);
            add("</g>\n");
        } else if (series.kind == Kind::band || series.kind == Kind::key) {
            add(R"(<path d="M{:.1f} {:.1f}H{:.1f}V{:.1f}H{:.1f}z" fill="{}" fill-opacity="{}"/>)",
                points[0].x, points[0].y, points[1].x, points[1].y, points[0].x, colour,
                series.kind == Kind::band ? 0.15 : 1);
        } else {
            add(R"(<path fill="none" stroke="{}" stroke-width="{:.2f}" {} d=")", colour,
                1.4 * series.weight,
                series.kind == Kind::dashes ? R"(stroke-dasharray="6 4")"
                                            : R"(stroke-linecap="round")");
            for (std::size_t i = 0; i < points.size(); ++i) {
                const bool starts = i == 0 || (series.kind == Kind::segments && i % 2 == 0);
                add("{}{:.1f} {:.1f}", starts ? 'M' : 'L', points[i].x, points[i].y);
            }
            add("\"/>\n");
        }
    }

    void marker(Point at, int shape, double radius) {
        if (shape % 4 == 0) {
            add(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{:.1f}"/>)", at.x, at.y, radius);
            return;
        }
        static const std::array<std::vector<Point>, 3> corners{
            {{{-0.9, -0.9}, {0.9, -0.9}, {0.9, 0.9}, {-0.9, 0.9}},
             {{0, -1.3}, {1.15, 0.7}, {-1.15, 0.7}},
             {{0, -1.25}, {1.25, 0}, {0, 1.25}, {-1.25, 0}}}};
        add("<polygon points=\"");
        for (const Point corner : corners[shape % 4 - 1])
            add("{:.1f},{:.1f} ", at.x + corner.x * radius, at.y + corner.y * radius);
        add("\"/>");
    }

    [[nodiscard]] Point in_frame(Point value) const {
        return {plot_.x.fraction(value.x) * size_.x, (1 - plot_.y.fraction(value.y)) * size_.y};
    }

    void axes() {
        const auto line = [&](Point from, Point to, std::string_view colour) {
            add(R"(<path d="M{:.1f} {:.1f}L{:.1f} {:.1f}" stroke="{}"/>)", from.x, from.y, to.x,
                to.y, colour);
        };
        for (const Tick& tick : plot_.x.ticks) {
            const double x = plot_.x.fraction(tick.value) * size_.x;
            line({x, 0}, {x, size_.y}, "#eceef1");
            line({x, size_.y}, {x, size_.y + 4}, "#14181d");
            text({x, size_.y + 18}, tick.text, R"(text-anchor="middle")");
        }
        for (const Tick& tick : plot_.y.ticks) {
            const double y = (1 - plot_.y.fraction(tick.value)) * size_.y;
            line({0, y}, {size_.x, y}, "#eceef1");
            line({-4, y}, {0, y}, "#14181d");
            text({-7, y + 4.5}, tick.text, R"(text-anchor="end")");
        }
        axis_label({size_.x / 2, size_.y + 38}, plot_.x.label, size_.x + right_margin, "");
        axis_label({-size_.y / 2, 18 - left_margin}, plot_.y.label, size_.y + 20,
                   "transform=\"rotate(-90)\"");
    }

    void frame() {
        const double width = page_width - left_margin - right_margin;
        size_ = {width, plot_.square ? width : 0.72 * width};
        next_y_ += edge;
        add("<g transform=\"translate({} {:.0f})\">\n", left_margin, next_y_);
        axes();
        // A nested picture clips without an id, which several plots on one page would share.
        add("<svg width=\"{:.1f}\" height=\"{:.1f}\">\n", size_.x, size_.y);
        if (const Backdrop& backdrop = plot_.backdrop; !backdrop.rgba.empty()) {
            add(R"(<image width="{:.1f}" height="{:.1f}" preserveAspectRatio="none" xlink:href="{}"/>)",
                size_.x, size_.y,
                data_url("image/png",
                         encode_png(backdrop.rgba, backdrop.width, backdrop.height, 4)));
        }
        for (const Series& series : plot_.series) {
            std::vector<Point> points(series.points.size());
            std::ranges::transform(series.points, points.begin(),
                                   std::bind_front(&SvgWriter::in_frame, this));
            draw(series, points);
        }
        for (const PlotLabel& label : plot_.labels) {
            text(in_frame(label.at) + Point{-4, -4}, label.text,
                 fmt::format(
                     R"(text-anchor="end" font-size="12" fill="{}" stroke="#fff" stroke-width="3" )"
                     R"(stroke-linejoin="round" paint-order="stroke")",
                     paint(label.ink)));
        }
        add("</svg>\n<rect width=\"{:.1f}\" height=\"{:.1f}\" fill=\"none\" "
            "stroke=\"#14181d\"/></g>\n",
            size_.x, size_.y);
        next_y_ += size_.y + 48;
    }

    const Plot& plot_;
    std::string body_;
    double next_y_ = edge / 2;
    Point size_;
};

}  // namespace

std::string plot_svg(const Plot& plot) { return SvgWriter(plot).write(); }

}  // namespace ezmap
