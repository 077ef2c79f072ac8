#pragma once

#include <span>

#include "viewer/ui/control.hpp"

// ImGui scrolls by wheel and scroll bar. This adds the focus, the keys and a finger.
namespace ezmap::ui {

bool scrolls(const ImGuiWindow& window, ImGuiAxis axis);

/// Whether it is, or lies in, a panel that scrolls.
bool can_scroll(const Control& control);
void scroll_into_view(const Control& control);

/// Arrows, Page Up, Page Down, Home and End.
bool is_scrolling_key(ImGuiKeyChord chord);

/// A focused panel has all of those keys. Otherwise one that is no shortcut of this screen scrolls
/// what has the focus, or the pointer, or else the largest panel.
void scroll_by_keys(const Control* focused, std::span<const Control> controls);

/// A finger that is dragged scrolls what it touched, and presses nothing.
class Swipe {
public:
    /// The item that was just drawn is itself worked by dragging.
    void spare_item();
    /// At the frame's end.
    void follow();

private:
    ImGuiWindow* touched_ = nullptr;
    ImGuiWindow* scrolled_ = nullptr;
    ImGuiAxis axis_ = ImGuiAxis_Y;
    float scroll_at_start_ = 0;
};

}  // namespace ezmap::ui
