#include "viewer/ui/scrolling.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "viewer/ui/context.hpp"

namespace ezmap::ui {
namespace {

struct ScrollingKey {
    enum class By : std::uint8_t { lines, page, all };

    ImGuiKey key;
    ImGuiAxis axis;
    float direction;
    By by;
};

using By = ScrollingKey::By;

constexpr std::array scrolling_keys{ScrollingKey{ImGuiKey_UpArrow, ImGuiAxis_Y, -1, By::lines},
                                    ScrollingKey{ImGuiKey_DownArrow, ImGuiAxis_Y, 1, By::lines},
                                    ScrollingKey{ImGuiKey_LeftArrow, ImGuiAxis_X, -1, By::lines},
                                    ScrollingKey{ImGuiKey_RightArrow, ImGuiAxis_X, 1, By::lines},
                                    ScrollingKey{ImGuiKey_PageUp, ImGuiAxis_Y, -1, By::page},
                                    ScrollingKey{ImGuiKey_PageDown, ImGuiAxis_Y, 1, By::page},
                                    ScrollingKey{ImGuiKey_Home, ImGuiAxis_Y, -1, By::all},
                                    ScrollingKey{ImGuiKey_End, ImGuiAxis_Y, 1, By::all}};

/// A popup's parent does not hold it.
ImGuiWindow* holder_of(const ImGuiWindow& window) {
    return window.Flags & ImGuiWindowFlags_ChildWindow ? window.ParentWindow : nullptr;
}

/// That window or the nearest around it that can still go that way. Null if none can.
ImGuiWindow* scrollable_around(ImGuiWindow* window, ImGuiAxis axis, float direction) {
    for (; window; window = holder_of(*window)) {
        const float room =
            direction < 0 ? window->Scroll[axis] : window->ScrollMax[axis] - window->Scroll[axis];
        if (scrolls(*window, axis) && room >= 1) return window;
    }
    return nullptr;
}

ImGuiWindow* window_for_keys(const Control* focused, std::span<const Control> controls,
                             ImGuiAxis axis) {
    ImGuiWindow* near = focused ? focused->window : ImGui::GetCurrentContext()->HoveredWindow;
    if (near && top_popup() && near->RootWindow != top_popup()) near = top_popup();
    if (scrollable_around(near, axis, 1) || scrollable_around(near, axis, -1)) return near;
    const auto area = [axis](const Control& control) {
        const bool counts = control.role == Control::Role::panel && scrolls(*control.window, axis);
        return counts ? control.box.GetArea() : 0.F;
    };
    const auto largest = std::ranges::max_element(controls, {}, area);
    return largest != controls.end() && area(*largest) > 0 ? largest->window : nullptr;
}

void scroll_to(ImGuiWindow& window, ImGuiAxis axis, float place) {
    place = std::clamp(place, 0.F, window.ScrollMax[axis]);
    if (axis == ImGuiAxis_X) {
        ImGui::SetScrollX(&window, place);
    } else {
        ImGui::SetScrollY(&window, place);
    }
}

bool holds_scroll_bar() {
    const ImGuiContext& imgui = *ImGui::GetCurrentContext();
    ImGuiWindow* window = imgui.ActiveIdWindow;
    return window && (imgui.ActiveId == ImGui::GetWindowScrollbarID(window, ImGuiAxis_X) ||
                      imgui.ActiveId == ImGui::GetWindowScrollbarID(window, ImGuiAxis_Y));
}

}  // namespace

bool scrolls(const ImGuiWindow& window, ImGuiAxis axis) {
    // A row may reach into the padding at the right without losing anything.
    const float slack = axis == ImGuiAxis_X ? window.WindowPadding.x + 1 : 1;
    return window.ScrollMax[axis] > slack && !(window.Flags & ImGuiWindowFlags_NoScrollWithMouse);
}

bool can_scroll(const Control& control) {
    for (const ImGuiWindow* window = control.window; window; window = holder_of(*window)) {
        if (scrolls(*window, ImGuiAxis_X) || scrolls(*window, ImGuiAxis_Y)) return true;
    }
    return false;
}

void scroll_into_view(const Control& control) {
    ImRect box = control.whole;
    ImGuiWindow* window =
        control.role == Control::Role::panel ? holder_of(*control.window) : control.window;
    for (; window; window = holder_of(*window)) {
        if (!scrolls(*window, ImGuiAxis_X) && !scrolls(*window, ImGuiAxis_Y)) continue;
        // With its neighbours, as a long list draws only the rows that are in view.
        const float spare = window->InnerRect.GetHeight() - window->DecoInnerSizeY1 -
                            box.GetHeight() - 2 * ImGui::GetStyle().ItemSpacing.y;
        ImRect neighbourhood = box;
        neighbourhood.Expand({0, std::clamp(std::floor(spare / 2), 0.F, em(3))});
        const ImVec2 moved = ImGui::ScrollToRectEx(window, neighbourhood,
                                                   ImGuiScrollFlags_KeepVisibleEdgeX |
                                                       ImGuiScrollFlags_KeepVisibleEdgeY |
                                                       ImGuiScrollFlags_NoScrollParent);
        box.Translate(ImVec2() - moved);
    }
}

bool is_scrolling_key(ImGuiKeyChord chord) {
    return std::ranges::any_of(scrolling_keys,
                               [chord](const ScrollingKey& each) { return each.key == chord; });
}

void scroll_by_keys(const Control* focused, std::span<const Control> controls) {
    const Context& own = context();
    for (const auto& [key, axis, direction, by] : scrolling_keys) {
        if (!ImGui::IsKeyPressed(key) || ImGui::GetIO().KeyMods != 0) continue;
        const bool is_shortcut = own.keys_are_free && !own.panel_has_focus &&
                                 std::ranges::count(own.offered_chords, key) > 0;
        if (is_shortcut) continue;
        ImGuiWindow* window =
            scrollable_around(window_for_keys(focused, controls, axis), axis, direction);
        if (!window) continue;
        const float page = 0.85F * window->InnerClipRect.GetSize()[axis];
        const float distance = by == By::all    ? window->ScrollMax[axis]
                               : by == By::page ? page
                                                : std::min(page, em(2.5F));
        scroll_to(*window, axis, window->Scroll[axis] + direction * distance);
    }
}

void Swipe::spare_item() {
    if (ImGui::IsItemActive()) touched_ = nullptr;
}

void Swipe::follow() {
    const ImGuiContext& imgui = *ImGui::GetCurrentContext();
    const ImGuiIO& io = imgui.IO;
    const ImGuiID id = ImHashStr("swipe");
    if (!io.MouseDown[ImGuiMouseButton_Left]) {
        if (imgui.ActiveId == id) ImGui::ClearActiveID();
        touched_ = scrolled_ = nullptr;
        return;
    }
    if (io.MouseClicked[ImGuiMouseButton_Left]) {
        const bool by_finger = io.MouseSource == ImGuiMouseSource_TouchScreen;
        touched_ = by_finger && !holds_scroll_bar() ? imgui.HoveredWindow : nullptr;
        return;
    }
    if (!touched_ || !ImGui::IsMousePosValid()) return;
    const ImVec2 moved = io.MousePos - io.MouseClickedPos[ImGuiMouseButton_Left];
    if (!scrolled_) {
        axis_ = std::abs(moved.x) > std::abs(moved.y) ? ImGuiAxis_X : ImGuiAxis_Y;
        if (std::abs(moved[axis_]) < em(0.6F)) return;
        scrolled_ = scrollable_around(touched_, axis_, -moved[axis_]);
        if (scrolled_) scroll_at_start_ = scrolled_->Scroll[axis_];
    }
    // While this is the active item, no other can be hovered, and so none is pressed.
    ImGui::SetActiveID(id, touched_);
    if (scrolled_) scroll_to(*scrolled_, axis_, scroll_at_start_ - moved[axis_]);
}

}  // namespace ezmap::ui
