#include "report/drawing/fonts.hpp"

#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#include <fmt/format.h>
#include <stb_truetype.h>

#include <array>
#include <boost/nowide/utf/convert.hpp>
#include <cmath>

#include "report/drawing/canvas.hpp"

namespace ezmap {
namespace {

// NOLINTBEGIN(modernize-avoid-c-arrays): only the compiler knows their sizes.
constexpr unsigned char roboto[] = {
#embed "Roboto-Regular.ttf"
};
constexpr unsigned char roboto_bold[] = {
#embed "Roboto-Bold.ttf"
};
// NOLINTEND(modernize-avoid-c-arrays)

const stbtt_fontinfo* font_of(bool bold) {
    static const auto fonts = [] {
        std::array<stbtt_fontinfo, 2> both{};
        stbtt_InitFont(&both.front(), roboto, 0);
        stbtt_InitFont(&both.back(), roboto_bold, 0);
        return both;
    }();
    return bold ? &fonts.back() : &fonts.front();
}

std::u32string letters_of(std::string_view text) {
    return boost::nowide::utf::convert_string<char32_t>(text.data(), text.data() + text.size());
}

double advance_in_ems(char32_t letter, bool bold) {
    if (!font_has(letter)) return 1;
    int units = 0;
    stbtt_GetCodepointHMetrics(font_of(bold), static_cast<int>(letter), &units, nullptr);
    return static_cast<double>(stbtt_ScaleForMappingEmToPixels(font_of(bold), 1)) * units;
}

}  // namespace

std::span<const std::uint8_t> font_file(bool bold) {
    if (bold) return roboto_bold;
    return roboto;
}

bool font_has(char32_t letter) {
    return stbtt_FindGlyphIndex(font_of(false), static_cast<int>(letter)) != 0;
}

double width_in_ems(std::string_view text, bool bold) {
    double width = 0;
    for (const char32_t letter : letters_of(text)) width += advance_in_ems(letter, bold);
    return width;
}

void draw_label(Canvas& canvas, const Label& label) {
    const stbtt_fontinfo* font = font_of(label.bold);
    const float scale = stbtt_ScaleForMappingEmToPixels(font, static_cast<float>(label.size));
    double x = label.at.x - label.size * width_in_ems(label.text, label.bold) *
                                static_cast<int>(label.anchor) / 2.0;
    for (const char32_t letter : letters_of(label.text)) {
        int width = 0;
        int height = 0;
        int left = 0;
        int top = 0;
        const double pen = std::floor(x);
        unsigned char* cover = stbtt_GetCodepointBitmapSubpixel(
            font, scale, scale, static_cast<float>(x - pen), 0, static_cast<int>(letter), &width,
            &height, &left, &top);
        for (int i = 0; cover && i < width * height; ++i) {
            canvas.blend(static_cast<int>(pen) + left + i % width,
                         static_cast<int>(label.at.y) + top + i / width, label.colour,
                         cover[i] / 255.);
        }
        stbtt_FreeBitmap(cover, nullptr);
        x += label.size * advance_in_ems(letter, label.bold);
    }
}

std::string code_of(char32_t letter) {
    return fmt::format("[{:04X}]", static_cast<unsigned>(letter));
}

}  // namespace ezmap
