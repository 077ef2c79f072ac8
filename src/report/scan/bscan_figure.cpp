#include "report/scan/bscan_figure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "formats/table/cell_text.hpp"
#include "report/drawing/drawing_svg.hpp"
#include "report/drawing/fonts.hpp"

namespace ezmap {
namespace {

constexpr double bar_height = 9;
constexpr double legend_height = 42;
constexpr double font = 14;

struct Rows {
    int first = 0;
    int end = 0;
};

Rows rows_of_retina(const GradedBScan& graded, int image_height) {
    const auto all = static_cast<float>(image_height);
    float top = all;
    float bottom = 0;
    for (const auto& line : graded.lines) {
        for (const float row : line) {
            if (!(row >= 0 && row <= all)) continue;
            top = std::min(top, row);
            bottom = std::max(bottom, row);
        }
    }
    // Lines of the outer retina alone, as drawn from blank, say nothing of where the retina is.
    const auto is_traced = [&](Line line) {
        return 2 * std::ranges::count_if(graded.line(line), [](float row) { return row >= 0; }) >
               std::ssize(graded.ez);
    };
    if (top >= bottom || !is_traced(Line::ilm) || !(is_traced(Line::prpe) || is_traced(Line::bm))) {
        return {0, image_height};
    }
    const float margin = 0.3F * (bottom - top) + 8;
    return {static_cast<int>(std::max(0.F, top - margin * 0.6F)),
            static_cast<int>(std::min(all, bottom + margin))};
}

Label words(Point at, std::string_view text, Label::Anchor anchor = Label::Anchor::start) {
    return {at, std::string(text), paper_white, anchor, font};
}

Drawing::Shape picture(const Image& image, Rows rows, Point size) {
    if (image.height < rows.end) return words({12, 44}, "The image is not available.");
    return Picture{.size = size,
                   .width = image.width,
                   .height = rows.end - rows.first,
                   .pixels = {image.row(rows.first), image.row(rows.end)}};
}

Strokes line_path(const GradedBScan& graded, std::span<const EzState> states, Line line, Rows rows,
                  Point size) {
    const double across = size.x / static_cast<double>(states.size());
    const double down = size.y / (rows.end - rows.first);
    Strokes path{.paint = {.stroke = colour_of(line), .width = 1.1, .round = true}};
    bool drawing = false;
    for (std::size_t column = 0; column < states.size(); ++column) {
        const float row = graded.line(line)[column];
        const bool shown = row >= rows.first && row <= rows.end &&
                           (line != Line::ez || states[column] != EzState::absent);
        if (shown && !drawing) path.lines.emplace_back();
        if (shown)
            path.lines.back().push_back({(column + 0.5) * across, (row - rows.first) * down});
        drawing = shown;
    }
    return path;
}

/// EZ is a full bar, and the other states are broken ones, so that they differ without colour.
Paint paint_of(EzState state) {
    const RegionStyle style = style_of(state);
    Paint paint{style.colour, bar_height};
    if (style.fill == Fill::hatched) paint.dash_and_gap = {2, 2};
    if (style.fill == Fill::dotted) paint.dash_and_gap = {6, 3};
    return paint;
}

void add_state_bar(Drawing& figure, std::span<const EzState> states, Point size) {
    const double across = size.x / static_cast<double>(states.size());
    const double y = size.y + 2 + bar_height / 2;
    for (std::size_t first = 0, end = 0; first < states.size(); first = end) {
        while (end < states.size() && states[end] == states[first]) ++end;
        if (states[first] == EzState::absent) continue;
        figure.add_line({first * across, y}, {end * across, y}, paint_of(states[first]));
    }
}

/// It makes the figure higher if it needs a second row.
void add_legend(Drawing& figure, std::span<const EzState> states) {
    double left = 12;
    const auto key = [&](const Paint& paint, std::string_view name) {
        const double width = 27 + font * width_in_ems(name);
        if (left + width > figure.size.x) {
            left = 12;
            figure.size.y += 20;
        }
        const double middle = figure.size.y - 15;
        figure.add_line({left, middle}, {left + 21, middle}, paint);
        figure.add(words({left + 27, middle + 5}, name));
        left += width + 20;
    };
    for (const Line line : all_lines) key({colour_of(line), 2}, name_of(line));
    for (const EzState state : {EzState::present, EzState::ungradable, EzState::excluded}) {
        if (std::ranges::find(states, state) == states.end()) continue;
        key(paint_of(state), state == EzState::present ? "EZ present" : style_of(state).label);
    }
}

void add_scale_bars(Drawing& figure, const ScanInfo& info, Rows rows, Point size) {
    constexpr double bar_um = 200;
    if (!info.um_across || !info.um_deep) return;
    const double across = bar_um / *info.um_across * size.x / info.width;
    const double down = bar_um / *info.um_deep * size.y / (rows.end - rows.first);
    const Point corner{12, size.y - 10};
    figure.add(
        Strokes{{{corner - Point{0, down}, corner, corner + Point{across, 0}}}, {paper_white, 2}});
    figure.add(words(corner + Point{7, -7}, fmt::format("{} µm", bar_um)));
}

}  // namespace

Drawing bscan_drawing(const ScanInfo& info, const Image& image, const GradedBScan& graded,
                      std::span<const EzState> states, const std::string& caption, Point size) {
    const Rows rows = rows_of_retina(graded, info.height);
    Drawing figure{size + Point{0, legend_height}, "B-scan with its lines", rgb(0x16191d)};
    figure.add(picture(image, rows, size));
    for (const Line line : all_lines) figure.add(line_path(graded, states, line, rows, size));
    if (!caption.empty()) figure.add(words({12, 22}, shortened(caption, 60)));
    if (info.simulated) figure.add(words({size.x - 12, 22}, "Simulated eye", Label::Anchor::end));
    add_state_bar(figure, states, size);
    add_legend(figure, states);
    add_scale_bars(figure, info, rows, size);
    return figure;
}

std::string bscan_svg(const ScanInfo& info, const Image& image, const GradedBScan& graded,
                      std::span<const EzState> states, const std::string& grading) {
    return svg_of(bscan_drawing(info, image, graded, states, grading, {1000, 270}));
}

}  // namespace ezmap
