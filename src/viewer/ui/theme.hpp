#pragma once

#include <imgui.h>

#include <cstdint>

namespace ezmap::ui {

enum class Theme : std::uint8_t { dark, light, contrast };

struct Palette {
    ImU32 window;  ///< Behind the panels.
    ImU32 panel;
    ImU32 control;
    ImU32 hovered;
    ImU32 selected;
    ImU32 border;
    ImU32 text;
    ImU32 muted;
    ImU32 accent;
    ImU32 on_accent;
    ImU32 warning;
    ImU32 error;
    ImU32 good;
};

const Palette& palette();

/// Images lie on black in every theme, so what is drawn on them has fixed colours.
inline constexpr ImU32 image_text = IM_COL32(240, 242, 245, 255);
inline constexpr ImU32 image_cursor = IM_COL32(240, 228, 66, 255);

struct Fonts {
    ImFont* body = nullptr;
    ImFont* strong = nullptr;
    ImFont* large = nullptr;
};

const Fonts& fonts();

/// Everything is laid out in device pixels, so every size is a multiple of the text's height.
float em(float count = 1);

/// That length, or on a touch screen at least what a finger needs.
float touchable(float length);

/// Between frames. `scale` is the pixel ratio times the user's text size, and `least_target_px` is
/// 0 without a touch screen. Returns whether the fonts were baked again, in which case their
/// texture must be too.
bool apply_theme(Theme theme, float scale, float least_target_px);

}  // namespace ezmap::ui
