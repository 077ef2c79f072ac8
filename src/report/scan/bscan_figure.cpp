#include "report/scan/bscan_figure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/codecs/picture.hpp"
#include "formats/table/cell_text.hpp"
#include "report/drawing/canvas.hpp"
#include "report/drawing/markup.hpp"

namespace ezmap {
namespace {

constexpr double width = 1000;
constexpr double picture_height = 270;
constexpr double bar_height = 9;
constexpr double height = picture_height + 42;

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

std::string picture(const Image& image, Rows rows) {
    if (image.height < rows.end) {
        return R"(<text x="12" y="22">The image is not available.</text>)";
    }
    Image cropped(image.width, rows.end - rows.first);
    std::copy_n(image.row(rows.first), cropped.pixels.size(), cropped.row(0));
    return fmt::format(
        R"(<image width="{}" height="{}" preserveAspectRatio="none" href="{}"/>)", width,
        picture_height,
        data_url("image/jpeg", encode_jpeg(cropped.pixels, cropped.width, cropped.height, 1)));
}

std::string line_path(const GradedBScan& graded, std::span<const EzState> states, Line line,
                      Rows rows) {
    const double across = width / static_cast<double>(states.size());
    const double down = picture_height / (rows.end - rows.first);
    std::string path;
    bool drawing = false;
    for (std::size_t column = 0; column < states.size(); ++column) {
        const float row = graded.line(line)[column];
        const bool shown = row >= rows.first && row <= rows.end &&
                           (line != Line::ez || states[column] != EzState::absent);
        if (shown) {
            path += fmt::format("{}{:.1f} {:.1f}", drawing ? 'L' : 'M', (column + 0.5) * across,
                                (row - rows.first) * down);
        }
        drawing = shown;
    }
    return fmt::format(R"(<path d="{}" fill="none" stroke="{}" stroke-width="1.1"/>)", path,
                       css_colour(colour_of(line)));
}

/// EZ is a full bar, and the other states are broken ones, so that they differ without colour.
std::string stroke(EzState state, double left, double right, double y) {
    const RegionStyle style = style_of(state);
    const char* dashes = style.fill == Fill::hatched  ? "2 2"
                         : style.fill == Fill::dotted ? "6 3"
                                                      : "none";
    return fmt::format(
        R"(<path d="M{:.1f} {}H{:.1f}" stroke="{}" stroke-width="{}" stroke-dasharray="{}"/>)",
        left, y, right, css_colour(style.colour), bar_height, dashes);
}

std::string state_bar(std::span<const EzState> states) {
    const double across = width / static_cast<double>(states.size());
    std::string svg;
    for (std::size_t first = 0, end = 0; first < states.size(); first = end) {
        while (end < states.size() && states[end] == states[first]) ++end;
        if (states[first] == EzState::absent) continue;
        svg += stroke(states[first], first * across, end * across,
                      picture_height + 2 + bar_height / 2);
    }
    return svg;
}

std::string legend(std::span<const EzState> states) {
    constexpr double middle = height - 15;
    std::string svg;
    double left = 12;
    const auto name = [&](std::string_view text) {
        svg += fmt::format(R"(<text x="{}" y="{}">{}</text>)", left + 27, middle + 5, text);
        left += 46 + 8 * static_cast<double>(text.size());
    };
    for (const Line line : all_lines) {
        svg += fmt::format(R"(<path d="M{} {}h21" stroke="{}" stroke-width="2"/>)", left, middle,
                           css_colour(colour_of(line)));
        name(name_of(line));
    }
    left += 30;
    for (const EzState state : {EzState::present, EzState::ungradable, EzState::excluded}) {
        if (std::ranges::find(states, state) == states.end()) continue;
        svg += stroke(state, left, left + 21, middle);
        name(state == EzState::present ? "EZ present" : style_of(state).label);
    }
    return svg;
}

std::string scale_bars(const ScanInfo& info, Rows rows) {
    constexpr double bar_um = 200;
    if (!info.um_across || !info.um_deep) return "";
    const double across = bar_um / *info.um_across * width / info.width;
    const double down = bar_um / *info.um_deep * picture_height / (rows.end - rows.first);
    return fmt::format(
        R"(<path d="M12 {:.1f}v{:.1f}h{:.1f}" fill="none" stroke="#fff" stroke-width="2"/><text x="19" y="{}">{} µm</text>)",
        picture_height - 10 - down, down, across, picture_height - 17, bar_um);
}

}  // namespace

std::string bscan_svg(const ScanInfo& info, const Image& image, const GradedBScan& graded,
                      std::span<const EzState> states, const std::string& grading) {
    const Rows rows = rows_of_retina(graded, info.height);
    std::string svg = fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {1}" width="{0}" height="{1}" role="img" )"
        R"(aria-label="B-scan with its lines" font-family="Roboto, Arial, sans-serif" font-size="14" fill="#fff">)"
        R"(<rect width="{0}" height="{1}" fill="#16191d"/>)",
        width, height);
    svg += picture(image, rows);
    for (const Line line : all_lines) svg += line_path(graded, states, line, rows);
    if (!grading.empty())
        svg += fmt::format(R"(<text x="12" y="22">{}</text>)", escaped(shortened(grading, 60)));
    if (info.simulated)
        svg += fmt::format(R"(<text x="{}" y="22" text-anchor="end">Simulated eye</text>)",
                           width - 12);
    return svg + state_bar(states) + legend(states) + scale_bars(info, rows) + "</svg>\n";
}

}  // namespace ezmap
