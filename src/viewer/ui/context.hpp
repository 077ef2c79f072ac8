#pragma once

#include <imgui_internal.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "session/download.hpp"
#include "viewer/ui/borrowed_letters.hpp"
#include "viewer/ui/control.hpp"
#include "viewer/ui/focus.hpp"
#include "viewer/ui/keys.hpp"
#include "viewer/ui/scrolling.hpp"
#include "viewer/ui/theme.hpp"

namespace ezmap::ui {

struct Pinch {
    ImVec2 centre;
    ImVec2 moved;
    float factor = 1;
};

/// What the user has done in a field's or a slider's twin since the last frame.
struct Edit {
    std::string value;
    bool entered = false;
};

/// What our widgets add to ImGui's own context. The window owns it, and ImGui holds the pointer.
struct Context {
    std::optional<Theme> theme;
    float scale = 0;
    float least_target_px = 0;
    Fonts fonts;
    BorrowedLetters letters;
    bool lacks_letters = false;
    std::vector<std::uint8_t> regular_font_file;
    std::vector<std::uint8_t> medium_font_file;

    std::vector<Control> drawn_controls;
    std::vector<Control> published_controls;
    std::string published_state;
    std::map<ImGuiID, Edit> edits;
    ImGuiID entered_field = 0;  ///< It has the focus still, but its typing is done.
    Focus focus;

    std::vector<KeyHelp> offered_keys;
    std::vector<KeyHelp> keys_of_last_frame;
    std::vector<ImGuiKeyChord> offered_chords;
    std::vector<ImGuiKey> claimed_keys;
    bool keys_are_free = false;
    bool panel_has_focus = false;

    std::optional<Pinch> pinch;
    float unused_wheel = 0;
    Swipe swipe;

    float choices_fraction = 0.215F;
    float stacked_choices_fraction = 0.38F;
    ImVec2 room_with_choices;

    /// Figures that the user has asked for. The window saves them after the frame.
    std::vector<Download> downloads;
};

inline Context& context() { return *static_cast<Context*>(ImGui::GetIO().UserData); }

}  // namespace ezmap::ui
