#include "report/drawing/drawing_svg.hpp"

#include <fmt/format.h>

#include <array>
#include <iterator>
#include <utility>

#include "formats/codecs/picture.hpp"
#include "report/drawing/canvas.hpp"
#include "report/drawing/markup.hpp"

namespace ezmap {
namespace {

std::string colour_attributes(std::string_view name, Rgba colour) {
    if (colour.alpha == 0) return fmt::format(R"({}="none")", name);
    std::string text = fmt::format(R"({}="{}")", name, css_colour(colour));
    if (colour.alpha < 255)
        text += fmt::format(R"( {}-opacity="{:.2f}")", name, colour.alpha / 255.);
    return text;
}

std::string attributes_of(const Paint& paint) {
    std::string text = colour_attributes("fill", paint.fill);
    if (paint.stroke.alpha == 0) return text;
    text += fmt::format(R"( {} stroke-width="{:.2f}")", colour_attributes("stroke", paint.stroke),
                        paint.width);
    if (const auto [dash, gap] = paint.dash_and_gap; dash > 0)
        text += fmt::format(R"( stroke-dasharray="{} {}")", dash, gap);
    if (paint.round) text += R"( stroke-linecap="round" stroke-linejoin="round")";
    return text;
}

class SvgWriter {
public:
    std::string body;

    void write(const Drawing& drawing) {
        if (drawing.ground.alpha > 0) {
            add("<rect width=\"100%\" height=\"100%\" fill=\"{}\"/>\n", css_colour(drawing.ground));
        }
        for (const Drawing::Shape& shape : drawing.shapes) std::visit(*this, shape);
    }

    void operator()(const Strokes& strokes) {
        add(R"(<path {} d=")", attributes_of(strokes.paint));
        for (const std::vector<Point>& line : strokes.lines) {
            char command = 'M';
            for (const Point at : line)
                add("{}{:.1f} {:.1f}", std::exchange(command, 'L'), at.x, at.y);
            if (strokes.closed) add("z");
        }
        add("\"/>\n");
    }

    void operator()(const Markers& markers) {
        add("<g {}>", attributes_of(markers.paint));
        for (const Point at : markers.centres) {
            if (markers.corners.empty()) {
                add(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{:.1f}"/>)", at.x, at.y, markers.radius);
                continue;
            }
            add("<polygon points=\"");
            for (const Point corner : markers.corners) {
                const Point place = at + corner * markers.radius;
                add("{:.1f},{:.1f} ", place.x, place.y);
            }
            add("\"/>");
        }
        add("</g>\n");
    }

    void operator()(const Label& label) {
        constexpr std::array anchors{"", R"( text-anchor="middle")", R"( text-anchor="end")"};
        add(R"(<text x="{:.1f}" y="{:.1f}" font-size="{:.1f}" fill="{}"{})", label.at.x, label.at.y,
            label.size, css_colour(label.colour),
            anchors.at(static_cast<std::size_t>(label.anchor)));
        if (label.bold) add(R"( font-weight="bold")");
        if (label.upwards) add(" transform=\"rotate(-90 {:.1f} {:.1f})\"", label.at.x, label.at.y);
        if (label.halo)
            add(R"( stroke="#fff" stroke-width="3" stroke-linejoin="round" paint-order="stroke")");
        add(">{}</text>\n", escaped(label.text));
    }

    void operator()(const Picture& picture) {
        const auto& [at, size, width, height, channels, pixels] = picture;
        add(R"(<image x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" preserveAspectRatio="none" xlink:href="{}"/>)",
            at.x, at.y, size.x, size.y,
            channels == 4 ? data_url("image/png", encode_png(pixels, width, height, channels))
                          : data_url("image/jpeg", jpeg_of(picture)));
    }

    // A nested picture clips without an id, which several drawings on one page would share.
    void operator()(const Inset& inset) {
        const Point size = inset.drawing->size;
        add(R"(<svg x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" viewBox="0 0 {:.1f} {:.1f}">)",
            inset.at.x, inset.at.y, size.x * inset.scale, size.y * inset.scale, size.x, size.y);
        write(*inset.drawing);
        add("</svg>\n");
    }

private:
    template <typename... Values>
    void add(fmt::format_string<Values...> format, Values&&... values) {
        fmt::format_to(std::back_inserter(body), format, std::forward<Values>(values)...);
    }
};

}  // namespace

std::string svg_of(const Drawing& drawing) {
    SvgWriter writer;
    writer.write(drawing);
    return fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{0:.0f}" height="{1:.0f}" viewBox="0 0 {0:.0f} {1:.0f}" )"
        R"(role="img" font-family="Roboto, Arial, Helvetica, sans-serif">)"
        "\n<title>{2}</title>\n{3}</svg>\n",
        drawing.size.x, drawing.size.y, escaped(drawing.title), writer.body);
}

}  // namespace ezmap
