#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb_truetype.h>

#include <boost/nowide/utf/convert.hpp>
#include <cmath>

#include "report/drawing/canvas.hpp"

namespace ezmap {
namespace {

// NOLINTNEXTLINE(modernize-avoid-c-arrays): only the compiler knows its size.
constexpr unsigned char roboto[] = {
#embed "Roboto-Regular.ttf"
};

}  // namespace

void draw_label(Canvas& canvas, const Label& label) {
    stbtt_fontinfo font;
    stbtt_InitFont(&font, roboto, 0);
    const float scale = stbtt_ScaleForMappingEmToPixels(&font, label_px);
    const auto letters = boost::nowide::utf::convert_string<char32_t>(label.text);
    const auto advance = [&](char32_t letter) {
        int units = 0;
        stbtt_GetCodepointHMetrics(&font, static_cast<int>(letter), &units, nullptr);
        return scale * static_cast<float>(units);
    };
    double x = label.at.x;
    for (const char32_t letter : letters)
        x -= advance(letter) * static_cast<int>(label.anchor) / 2.0;

    for (const char32_t letter : letters) {
        int width = 0;
        int height = 0;
        int left = 0;
        int top = 0;
        const double pen = std::floor(x);
        unsigned char* cover = stbtt_GetCodepointBitmapSubpixel(
            &font, scale, scale, static_cast<float>(x - pen), 0, static_cast<int>(letter), &width,
            &height, &left, &top);
        for (int i = 0; cover && i < width * height; ++i) {
            canvas.blend(static_cast<int>(pen) + left + i % width,
                         static_cast<int>(label.at.y) + top + i / width, label.colour,
                         cover[i] / 255.);
        }
        stbtt_FreeBitmap(cover, nullptr);
        x += advance(letter);
    }
}

}  // namespace ezmap
