#pragma once

#include <imgui_internal.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace ezmap::ui {

/// A widget as its HTML twin needs it.
struct Control {
    /// A `panel` is one that scrolls, or that is scrolled out of sight.
    enum class Role : std::uint8_t { text, image, panel, button, checkbox, field, slider };

    ImGuiID id = 0;
    Role role = Role::text;
    std::string name;
    std::string value;
    std::string hint;  ///< An empty field's grey text.
    std::string description;
    int position = 0;  ///< A slider's, from 1
    int last = 0;      ///< to this.
    ImRect box;        ///< The part that can be seen,
    ImRect whole;      ///< and all of it.
    ImGuiWindow* window = nullptr;
    int windows_begun = 0;
    bool on = false;
    bool disabled = false;
    bool prefers_focus = false;
    bool takes_focus = false;

    /// Whether Enter, Space or typing does anything to it.
    [[nodiscard]] bool is_workable() const { return role >= Role::button && !disabled; }

    friend bool operator==(const Control& a, const Control& b) {
        return a.id == b.id && a.name == b.name && a.value == b.value && a.hint == b.hint &&
               a.description == b.description && a.position == b.position && a.last == b.last &&
               a.on == b.on && a.disabled == b.disabled && a.box.Min == b.box.Min &&
               a.box.Max == b.box.Max;
    }
};

/// Reports a widget of the present window. It lasts until the next is added.
Control& add_control(ImGuiID id, Control::Role role, std::string_view name, ImRect box);

/// Null unless the item that was just drawn has been reported.
Control* last_control();

/// The open menu or dialog that hides all else; null if there is none.
ImGuiWindow* top_popup();

}  // namespace ezmap::ui
