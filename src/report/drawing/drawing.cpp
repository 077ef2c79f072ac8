#include "report/drawing/drawing.hpp"

#include <fmt/format.h>

#include <utility>

#include "formats/common/text.hpp"
#include "report/drawing/fonts.hpp"

namespace ezmap {

void Drawing::add(Shape shape) { shapes.push_back(std::move(shape)); }

void Drawing::add_line(Point from, Point to, const Paint& paint) {
    add(Strokes{{{from, to}}, paint});
}

void Drawing::add_box(Point corner, Point opposite, const Paint& paint) {
    add(Strokes{{{corner, {opposite.x, corner.y}, opposite, {corner.x, opposite.y}}}, paint, true});
}

double Drawing::add_inset(Drawing inset, Point at, double width) {
    const double scale = width / inset.size.x;
    const double height = scale * inset.size.y;
    add(Inset{at, scale, std::make_shared<const Drawing>(std::move(inset))});
    return height;
}

double Drawing::add_paragraph(const Label& paragraph) {
    constexpr double leading = 1.3;
    // SVG is shown in the reader's own fonts, which may be a little wider.
    constexpr double margin = 1.04;
    const auto width_of = [&](std::string_view text) {
        return margin * paragraph.size * width_in_ems(text, paragraph.bold);
    };
    Label line = paragraph;
    line.text.clear();
    double height = 0;
    const auto end_line = [&] {
        line.at.y = paragraph.at.y + height + paragraph.size;
        height += leading * paragraph.size;
        add(line);
        line.text.clear();
    };
    for (const std::string_view word : split(paragraph.text, " \n")) {
        if (!line.text.empty() && width_of(line.text + " ") + width_of(word) > paragraph.room)
            end_line();
        line.text.append(line.text.empty() ? "" : " ").append(word);
    }
    if (!line.text.empty()) end_line();
    return height;
}

std::string css_colour(Rgba colour) {
    return fmt::format("#{:02x}{:02x}{:02x}", colour.red, colour.green, colour.blue);
}

}  // namespace ezmap
