#include "cli/developers/validation/sheet.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/codecs/picture.hpp"
#include "report/drawing/markup.hpp"

namespace ezmap {
namespace {

using Rgb = std::array<std::uint8_t, 3>;

constexpr std::array<Rgb, 5> line_colours{
    {{230, 159, 0}, {86, 180, 233}, {255, 80, 200}, {0, 200, 140}, {240, 228, 66}}};
constexpr std::array<Rgb, 4> state_colours{
    {{70, 70, 70}, {0, 200, 140}, {213, 94, 0}, {86, 180, 233}}};
constexpr int bar_rows = 8;

Bytes case_png(const Case& one) {
    const Image& image = one.image;
    const int height = image.height + 2 * bar_rows;
    Bytes pixels(static_cast<std::size_t>(image.width) * height * 3);
    const auto paint = [&](int x, int y, Rgb colour) {
        std::ranges::copy(colour, &pixels[(static_cast<std::size_t>(y) * image.width + x) * 3]);
    };
    for (int x = 0; x < image.width; ++x) {
        for (int y = 0; y < image.height; ++y) {
            const std::uint8_t grey = image.row(y)[x];
            paint(x, y, {grey, grey, grey});
        }
        for (std::size_t line = 0; line < all_lines.size() && x % 8 < 4; ++line) {
            const float row = one.found.lines[line][x];
            if (row >= 0 && row < static_cast<float>(image.height)) {
                paint(x, static_cast<int>(row), line_colours[line]);
            }
        }
        for (int y = image.height + 1; y < image.height + bar_rows; ++y) {
            paint(x, y, state_colours[static_cast<int>(one.found.ez[x])]);
            if (!one.true_ez.empty())
                paint(x, y + bar_rows, state_colours[static_cast<int>(one.true_ez[x])]);
        }
    }
    return encode_png(pixels, image.width, height, 3);
}

}  // namespace

std::string sheet_html(const std::vector<std::vector<Case>>& sections) {
    std::string body =
        "<p class='note'>Dashed: the lines found. Upper bar: EZ found (green), absent (grey) or "
        "ungradable (orange). Lower bar: the truth, where it is known.</p>";
    for (const std::vector<Case>& cases : sections) {
        body += "<div class='cases'>";
        for (const Case& one : cases) {
            body += fmt::format("<figure><img alt='' src='{}'><figcaption>{}</figcaption></figure>",
                                data_url("image/png", case_png(one)), escaped(one.name));
        }
        body += "</div>";
    }
    return report_page(
        "The default method's worst cases", body,
        "body{max-width:none}.cases{display:grid;grid-template-columns:repeat(3,1fr);"
        "gap:8px}.cases img{width:100%}");
}

}  // namespace ezmap
