#include "viewer/ui/theme.hpp"

#include <implot.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <initializer_list>
#include <optional>

#include "viewer/ui/context.hpp"

namespace ezmap::ui {
namespace {

constexpr ImU32 rgb(std::uint32_t hex) {
    return IM_COL32(hex >> 16, (hex >> 8) & 255, hex & 255, 255);
}

constexpr std::array palettes{
    Palette{rgb(0x131518), rgb(0x1e2126), rgb(0x2e333b), rgb(0x3c434d), rgb(0x1f4a66),
            rgb(0x3a4049), rgb(0xe6e8eb), rgb(0xa4adb8), rgb(0x56b4e9), rgb(0x08141c),
            rgb(0xf2b84b), rgb(0xff8a7a), rgb(0x4fd1a5)},
    Palette{rgb(0xdde1e6), rgb(0xf8f9fa), rgb(0xe3e7ec), rgb(0xd0d6de), rgb(0xb9dcf3),
            rgb(0xb4bcc6), rgb(0x15181c), rgb(0x505964), rgb(0x00619a), rgb(0xffffff),
            rgb(0x855400), rgb(0xb3261e), rgb(0x00694c)},
    Palette{rgb(0x000000), rgb(0x000000), rgb(0x000000), rgb(0x3a3a3a), rgb(0x003f8a),
            rgb(0xffffff), rgb(0xffffff), rgb(0xffffff), rgb(0xffff00), rgb(0x000000),
            rgb(0xffd23f), rgb(0xffa0a0), rgb(0x6bffc8)}};

constexpr float text_height_px = 16;

// Latin with its extensions, Greek, Cyrillic, Vietnamese, punctuation and mathematical signs.
constexpr std::array<ImWchar, 13> all_glyphs{0x20,   0x21f,  0x370,  0x4ff,  0x1ea0, 0x1ef9, 0x2010,
                                             0x203a, 0x2202, 0x2265, 0xfffd, 0xfffd, 0};
constexpr std::array<ImWchar, 7> latin_glyphs{0x20, 0xff, 0x2013, 0x2026, 0x2212, 0x2265, 0};

ImFont* bake(std::vector<std::uint8_t>& file, float height_px, const ImWchar* glyphs) {
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    config.OversampleH = 2;
    return ImGui::GetIO().Fonts->AddFontFromMemoryTTF(file.data(), static_cast<int>(file.size()),
                                                      std::round(height_px), &config, glyphs);
}

void set_colours(ImGuiStyle& style, const Palette& colours) {
    const auto set = [&](ImU32 colour, std::initializer_list<ImGuiCol> uses) {
        for (const ImGuiCol use : uses) style.Colors[use] = ImGui::ColorConvertU32ToFloat4(colour);
    };
    set(colours.window, {ImGuiCol_WindowBg});
    set(colours.panel, {ImGuiCol_PopupBg, ImGuiCol_MenuBarBg, ImGuiCol_TableHeaderBg});
    set(colours.control, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Tab, ImGuiCol_TitleBg,
                          ImGuiCol_TitleBgActive, ImGuiCol_TabUnfocused});
    set(colours.hovered, {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
                          ImGuiCol_HeaderHovered, ImGuiCol_TabHovered});
    set(colours.selected,
        {ImGuiCol_ButtonActive, ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_TabActive,
         ImGuiCol_TabUnfocusedActive, ImGuiCol_TextSelectedBg});
    set(colours.border, {ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_TableBorderLight,
                         ImGuiCol_TableBorderStrong, ImGuiCol_ScrollbarGrab});
    set(colours.text, {ImGuiCol_Text});
    set(colours.muted, {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabHovered});
    set(colours.accent,
        {ImGuiCol_CheckMark, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_PlotHistogram,
         ImGuiCol_ScrollbarGrabActive, ImGuiCol_SeparatorHovered, ImGuiCol_SeparatorActive});
    set(0, {ImGuiCol_ChildBg, ImGuiCol_ScrollbarBg, ImGuiCol_NavHighlight, ImGuiCol_TableRowBg});
    set(IM_COL32(128, 128, 128, 18), {ImGuiCol_TableRowBgAlt});
    set(IM_COL32(0, 0, 0, 140), {ImGuiCol_ModalWindowDimBg});
}

void set_sizes(ImGuiStyle& style, Theme theme, float scale) {
    style.WindowPadding = {12, 10};
    style.FramePadding = {10, 5};
    style.ItemSpacing = {6, 6};
    style.CellPadding = {6, 3};
    style.ScrollbarSize = 11;
    style.FrameRounding = style.GrabRounding = style.TabRounding = 4;
    style.PopupRounding = style.ChildRounding = style.WindowRounding = 6;
    style.ScaleAllSizes(scale);
    style.FrameBorderSize = theme == Theme::contrast ? std::round(scale) : 0;

    const float around_text = std::ceil((touchable(em()) - em()) / 2);
    style.FramePadding = ImMax(style.FramePadding, {around_text, around_text});
    style.WindowPadding.y = std::max(style.WindowPadding.y, around_text + 1);
    style.GrabMinSize = std::max(style.GrabMinSize, around_text);
}

}  // namespace

const Palette& palette() {
    return palettes.at(static_cast<std::size_t>(context().theme.value_or(Theme::dark)));
}

const Fonts& fonts() { return context().fonts; }

float em(float count) { return std::round(count * text_height_px * context().scale); }

float touchable(float length) { return std::max(length, context().least_target_px); }

bool apply_theme(Theme theme, float scale, float least_target_px) {
    const bool rebakes = std::exchange(context().lacks_letters, false) || scale != context().scale;
    if (!rebakes && theme == context().theme && least_target_px == context().least_target_px)
        return false;
    context().least_target_px = least_target_px;
    context().theme = theme;
    context().scale = scale;

    ImGuiStyle style;
    set_colours(style, palette());
    set_sizes(style, theme, scale);
    ImGui::GetStyle() = style;
    ImPlot::StyleColorsAuto();
    if (!rebakes) return false;

    ImGui::GetIO().Fonts->Clear();
    const float height_px = text_height_px * scale;
    context().fonts = {
        .body = bake(context().regular_font_file, height_px, all_glyphs.data()),
        .strong = bake(context().medium_font_file, height_px, all_glyphs.data()),
        .large = bake(context().regular_font_file, 2 * height_px, latin_glyphs.data())};
    context().letters.bake(std::array{fonts().body, fonts().strong});
    return true;
}

}  // namespace ezmap::ui
