#pragma once

#include <imgui.h>

#include <string>
#include <vector>

namespace ezmap::ui {

struct KeyHelp {
    std::string keys;
    std::string action;
};

/// Whether the keys were pressed, unless the user is typing or a menu is open. Cmd counts as Ctrl.
/// Calls with the same `action` share one line of the list that `?` shows.
bool shortcut(ImGuiKeyChord chord, const char* action, bool repeats = false);

/// Enter or Space, which presses a focused button, is for this frame a shortcut wherever the focus
/// is: for as long as the screen tells the user to press it.
void claim_key(ImGuiKey key);

/// Lists a gesture, or a key that is read in another way.
void describe_input(const char* input, const char* action);

/// Whether the character was typed, whichever keys this keyboard needs for it.
bool typed(char character);

/// All that was offered during the last frame.
const std::vector<KeyHelp>& key_help();
void begin_key_frame();

}  // namespace ezmap::ui
