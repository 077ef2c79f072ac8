#pragma once

#include <imgui_internal.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "session/download.hpp"
#include "viewer/ui/borrowed_letters.hpp"
#include "viewer/ui/keys.hpp"
#include "viewer/ui/theme.hpp"

namespace ezmap::ui {

/// A widget as its HTML twin needs it.
struct Control {
    ImGuiID id = 0;
    std::string_view role;
    std::string name;
    std::string value;
    ImRect box;
    ImGuiWindow* window = nullptr;
    bool on = false;
    bool disabled = false;

    friend bool operator==(const Control& a, const Control& b) {
        return a.id == b.id && a.name == b.name && a.value == b.value && a.on == b.on &&
               a.disabled == b.disabled && a.box.Min == b.box.Min && a.box.Max == b.box.Max;
    }
};

struct Pinch {
    ImVec2 centre;
    ImVec2 moved;
    float factor = 1;
};

/// What our widgets add to ImGui's own context. The window owns it, and ImGui holds the pointer.
struct Context {
    std::optional<Theme> theme;
    float scale = 0;
    Fonts fonts;
    BorrowedLetters letters;
    bool lacks_letters = false;
    std::vector<std::uint8_t> regular_font_file;
    std::vector<std::uint8_t> medium_font_file;

    std::vector<Control> drawn_controls;
    std::vector<Control> published_controls;
    ImGuiID published_editing = 0;

    std::vector<KeyHelp> offered_keys;
    std::vector<KeyHelp> keys_of_last_frame;
    bool keys_are_free = false;

    std::optional<Pinch> pinch;
    float unused_wheel = 0;

    float choices_fraction = 0.215F;
    ImVec2 room_with_choices;

    /// Figures that the user has asked for. The window saves them after the frame.
    std::vector<Download> downloads;
};

inline Context& context() { return *static_cast<Context*>(ImGui::GetIO().UserData); }

}  // namespace ezmap::ui
