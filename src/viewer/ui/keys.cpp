#include "viewer/ui/keys.hpp"

#include <imgui_internal.h>

#include <algorithm>

#include "viewer/ui/context.hpp"

namespace ezmap::ui {
namespace {

std::string name_of(ImGuiKeyChord chord) {
    std::string name = ImGui::GetKeyName(static_cast<ImGuiKey>(chord & ~ImGuiMod_Mask_));
    if (name.ends_with("Arrow")) name.resize(name.size() - 5);
    if (chord & ImGuiMod_Shift) name.insert(0, "Shift+");
    if (chord & ImGuiMod_Alt) name.insert(0, "Alt+");
    if (chord & ImGuiMod_Ctrl) name.insert(0, "Ctrl+");
    return name;
}

}  // namespace

void begin_key_frame() {
    context().keys_of_last_frame = std::exchange(context().offered_keys, {});
    context().offered_chords.clear();
    context().claimed_keys.clear();
    // Decided once, so that the key that closes a menu does nothing else.
    context().keys_are_free = !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
}

void claim_key(ImGuiKey key) {
    if (context().keys_are_free) context().claimed_keys.push_back(key);
}

const std::vector<KeyHelp>& key_help() { return context().keys_of_last_frame; }

void describe_input(const char* input, const char* action) {
    auto& offered = context().offered_keys;
    const auto line = std::ranges::find(offered, action, &KeyHelp::action);
    if (line == offered.end()) {
        offered.push_back({input, action});
    } else if (line->keys.find(input) == std::string::npos) {
        line->keys += std::string(", ") + input;
    }
}

bool shortcut(ImGuiKeyChord chord, const char* action, bool repeats) {
    describe_input(name_of(chord).c_str(), action);
    context().offered_chords.push_back(chord);
    if (context().panel_has_focus && is_scrolling_key(chord)) return false;
    ImGuiKeyChord held = ImGui::GetIO().KeyMods;
    if (held & ImGuiMod_Super) held = (held & ~ImGuiMod_Super) | ImGuiMod_Ctrl;
    return context().keys_are_free && held == (chord & ImGuiMod_Mask_) &&
           ImGui::IsKeyPressed(static_cast<ImGuiKey>(chord & ~ImGuiMod_Mask_), repeats);
}

bool typed(char character) {
    return context().keys_are_free && ImGui::GetIO().InputQueueCharacters.contains(character);
}

}  // namespace ezmap::ui
