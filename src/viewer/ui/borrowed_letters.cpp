#include "viewer/ui/borrowed_letters.hpp"

#include <algorithm>
#include <boost/nowide/utf/convert.hpp>
#include <cmath>
#include <vector>

#include "report/drawing/fonts.hpp"
#include "viewer/browser/browser.hpp"
#include "viewer/ui/theme.hpp"

namespace ezmap::ui {
namespace {

bool is_ascii(std::string_view text) {
    return std::ranges::all_of(text, [](char c) { return (c & 0x80) == 0; });
}

std::u32string letters_of(std::string_view text) {
    return boost::nowide::utf::convert_string<char32_t>(std::string(text));
}

std::string text_of(char32_t letter) {
    return boost::nowide::utf::convert_string<char>(&letter, &letter + 1);
}

std::vector<std::uint8_t> drawn(const std::string& text, float size_share, int height_px) {
    return browser::draw_text(text, size_share * static_cast<float>(height_px), height_px);
}

/// Empty if it is blank, or looks like a letter that does not exist.
std::vector<std::uint8_t> drawn_letter(char32_t letter, int height_px) {
    // Roboto's line is 1.17 times its size.
    constexpr float size_share = 0.85F;
    constexpr char32_t never_assigned = 0xFDD0;
    auto cover = drawn(text_of(letter), size_share, height_px);
    const bool is_blank = std::ranges::count(cover, 0) == std::ssize(cover);
    if (is_blank || cover == drawn(text_of(never_assigned), size_share, height_px)) cover.clear();
    return cover;
}

}  // namespace

void BorrowedLetters::note(std::string_view text) {
    // The atlas must fit a texture.
    constexpr std::size_t most = 1000;
    if (is_ascii(text)) return;
    for (const char32_t letter : letters_of(text)) {
        const bool is_ours =
            letter < ' ' || (!baked_.contains(letter) && fonts().body->FindGlyphNoFallback(letter));
        if (!is_ours && seen_.size() < most) seen_.insert(letter);
    }
}

bool BorrowedLetters::end_frame() {
    constexpr std::size_t most_kept = 500;
    std::set<char32_t> seen = std::exchange(seen_, {});
    if (std::ranges::includes(baked_, seen)) return false;
    if (baked_.size() > most_kept) baked_.clear();
    baked_.merge(seen);
    return true;
}

void BorrowedLetters::bake(std::span<ImFont* const> fonts) const {
    if (baked_.empty()) return;
    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
    const int height_px = static_cast<int>(std::round(em()));
    std::vector<std::pair<int, std::vector<std::uint8_t>>> places;
    for (const char32_t letter : baked_) {
        auto cover = drawn_letter(letter, height_px);
        if (cover.empty()) cover = drawn(code_of(letter), 0.65F, height_px);
        const int width_px = static_cast<int>(cover.size()) / height_px;
        for (ImFont* font : fonts) {
            places.emplace_back(atlas.AddCustomRectFontGlyph(font, letter, width_px, height_px,
                                                             static_cast<float>(width_px)),
                                cover);
        }
    }
    unsigned char* pixels = nullptr;
    int atlas_width = 0;
    atlas.GetTexDataAsAlpha8(&pixels, &atlas_width, nullptr);
    for (const auto& [index, cover] : places) {
        const ImFontAtlasCustomRect& place = *atlas.GetCustomRectByIndex(index);
        for (int row = 0; row < place.Height; ++row)
            std::copy_n(cover.begin() + row * place.Width, place.Width,
                        pixels + (place.Y + row) * atlas_width + place.X);
    }
}

std::string with_drawable_letters(std::string_view text) {
    constexpr char32_t first_beyond_latin = 0x250;
    constexpr int height_px = 32;
    std::string drawable;
    for (const char32_t letter : letters_of(text))
        drawable += letter < first_beyond_latin || !drawn_letter(letter, height_px).empty()
                        ? text_of(letter)
                        : code_of(letter);
    return drawable;
}

Image borrowed_lettering(const std::string& text, double size_px, int height_px) {
    // Marks of direction and joiners are blank in any font.
    const auto is_missing = [](char32_t letter) {
        const bool is_blank = (letter >= 0x2000 && letter < 0x2070) || letter == 0x3000;
        return !font_has(letter) && !is_blank && drawn_letter(letter, 32).empty();
    };
    Image cover;
    if (std::ranges::any_of(letters_of(text), is_missing)) return cover;
    cover.pixels = browser::draw_text(text, static_cast<float>(size_px), height_px);
    cover.height = height_px;
    cover.width = static_cast<int>(cover.pixels.size()) / height_px;
    return cover;
}

}  // namespace ezmap::ui
