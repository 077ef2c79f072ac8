#include "viewer/ui/controls.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <string>
#include <unordered_set>
#include <vector>

#include "viewer/ui/context.hpp"
#include "viewer/ui/twins.hpp"

namespace ezmap::ui {
namespace {

using Role = Control::Role;

std::string_view name_in(std::string_view label) {
    const std::size_t mark = label.find("##");
    if (mark != 0) return label.substr(0, mark);
    return label.starts_with("###") || label.starts_with("##_") ? "" : label.substr(2);
}

bool is_menu(const ImGuiWindow* window) {
    return window && window->Flags & ImGuiWindowFlags_Popup &&
           !(window->Flags & ImGuiWindowFlags_Modal);
}

/// ImGui calls a child "parent/name_0123ABCD".
std::string panel_name(const ImGuiWindow& window) {
    if (!(window.Flags & ImGuiWindowFlags_ChildWindow)) return "Contents";
    const std::string_view own =
        std::string_view(window.Name)
            .substr(std::string_view(window.ParentWindow->Name).size() + 1);
    return "Panel: " + std::string(name_in(own.substr(0, own.rfind('_'))));
}

/// Each before its contents. One that is out of sight draws none, and Tab would pass them by.
void add_panels() {
    auto& drawn = context().drawn_controls;
    for (ImGuiWindow* window : ImGui::GetCurrentContext()->Windows) {
        if (!window->Active) continue;
        const bool is_child = window->Flags & ImGuiWindowFlags_ChildWindow;
        const bool is_stop = window->SkipItems
                                 ? is_child && !window->ParentWindow->SkipItems
                                 : scrolls(*window, ImGuiAxis_X) || scrolls(*window, ImGuiAxis_Y);
        if (!is_stop || is_menu(window)) continue;
        const auto contents = std::ranges::find_if(drawn, [&](const Control& control) {
            return control.windows_begun > window->BeginOrderWithinContext;
        });
        drawn.insert(contents, {.id = window->ID,
                                .role = Role::panel,
                                .name = panel_name(*window),
                                .box = window->OuterRectClipped,
                                .whole = window->Rect(),
                                .window = window,
                                .windows_begun = window->BeginOrderWithinContext + 1});
    }
}

/// An open menu or dialog hides all else, as it does from the mouse.
void drop_unreachable() {
    const bool has_popup = !ImGui::GetCurrentContext()->OpenPopupStack.empty();
    const ImGuiWindow* top = top_popup();
    std::unordered_set<ImGuiID> seen;
    std::erase_if(context().drawn_controls, [&](Control& control) {
        // Equal texts have equal ids.
        while (control.role == Role::text && seen.contains(control.id)) ++control.id;
        const ImGuiWindow* root = control.window->RootWindow;
        const bool is_covered = has_popup ? root != top : root->Flags & ImGuiWindowFlags_Popup;
        return control.name.empty() || is_covered || root->Hidden ||
               (root->Flags & ImGuiWindowFlags_Tooltip) || !seen.insert(control.id).second;
    });
}

/// What a menu's row lacks of a finger's height.
float menu_row_padding() {
    return std::max(0.F, context().least_target_px - em() - ImGui::GetStyle().ItemSpacing.y);
}

}  // namespace

Control& add_control(ImGuiID id, Role role, std::string_view name, ImRect box) {
    const ImGuiContext& imgui = *ImGui::GetCurrentContext();
    auto& drawn = context().drawn_controls;
    if (drawn.empty() || drawn.back().id != id || role == Role::text) drawn.emplace_back();
    Control& control = drawn.back();
    control = {.id = id,
               .role = role,
               .name = std::string(name),
               .box = box,
               .whole = box,
               .window = imgui.CurrentWindow,
               .windows_begun = imgui.WindowsActiveCount,
               .disabled = (imgui.CurrentItemFlags & ImGuiItemFlags_Disabled) != 0};
    control.box.ClipWithFull(imgui.CurrentWindow->ClipRect);
    return control;
}

Control* last_control() {
    auto& drawn = context().drawn_controls;
    return !drawn.empty() && drawn.back().id == ImGui::GetItemID() ? &drawn.back() : nullptr;
}

ImGuiWindow* top_popup() {
    const auto& popups = ImGui::GetCurrentContext()->OpenPopupStack;
    return popups.empty() ? nullptr : popups.back().Window;
}

void announce_as_text(std::string_view text) {
    if (text.empty() || ImGui::GetCurrentWindowRead()->SkipItems) return;
    const ImGuiID id = ImHashData(text.data(), text.size(), ImGui::GetCurrentWindowRead()->ID);
    add_control(id, Role::text, text, ImGui::GetCurrentContext()->LastItemData.Rect);
}

void announce_as_image(std::string_view name) {
    if (ImGui::GetCurrentWindowRead()->SkipItems) return;
    const auto& item = ImGui::GetCurrentContext()->LastItemData;
    const ImGuiID id = item.ID != 0 ? item.ID : ImHashData(name.data(), name.size());
    add_control(id, Role::image, name, item.Rect);
}

void announce_as_current() {
    if (Control* control = last_control()) control->on = true;
}

void announce_name(std::string_view name) {
    if (Control* control = last_control()) control->name = name;
}

void announce_button(ImGuiID id, ImVec2 min, ImVec2 max, std::string_view name) {
    if (!ImGui::GetCurrentWindowRead()->SkipItems) add_control(id, Role::button, name, {min, max});
}

void prefer_focus() {
    auto& drawn = context().drawn_controls;
    if (!drawn.empty() && drawn.back().window == ImGui::GetCurrentWindowRead())
        drawn.back().prefers_focus = true;
}

void take_focus() {
    auto& drawn = context().drawn_controls;
    if (!drawn.empty() && drawn.back().window == ImGui::GetCurrentWindowRead())
        drawn.back().takes_focus = context().focus.held() != 0;
}

bool finish_controls() {
    Context& own = context();
    for (const Control& control : own.drawn_controls) {
        own.letters.note(control.name);
        own.letters.note(control.value);
    }
    add_panels();
    drop_unreachable();
    ImGui::GetCurrentContext()->NavId = 0;
    // While a menu is open nothing else can be touched, so this enlarges its rows alone.
    ImGui::GetStyle().TouchExtraPadding.y = is_menu(top_popup()) ? menu_row_padding() / 2 : 0;

    const Focus::Change change = own.focus.settle(own.drawn_controls);
    const Control* focused = own.focus.find(own.drawn_controls);
    own.panel_has_focus = focused && focused->role == Role::panel;
    const bool is_scrolled_to = focused && change.shows && can_scroll(*focused);
    if (is_scrolled_to) scroll_into_view(*focused);
    if (!change.used_key) scroll_by_keys(focused, own.drawn_controls);
    own.swipe.follow();
    publish_twins(change.moved);
    return change.moved || is_scrolled_to;
}

}  // namespace ezmap::ui

// ImGui calls these for every widget when IMGUI_ENABLE_TEST_ENGINE is defined.
void ImGuiTestEngineHook_ItemInfo(ImGuiContext* ctx, ImGuiID id, const char* label,
                                  ImGuiItemStatusFlags flags) {
    using namespace ezmap::ui;
    if (id != ctx->LastItemData.ID || id == ctx->CurrentWindow->ID || !label) return;
    ImRect box = ctx->LastItemData.Rect;
    const bool checkable = flags & ImGuiItemStatusFlags_Checkable;
    const bool is_menu_row =
        is_menu(ctx->CurrentWindow) && box.GetHeight() != ImGui::GetFrameHeight();
    if (is_menu_row) box.Expand({0, menu_row_padding() / 2});
    // A menu item is reported twice, and the second time as checkable.
    if (is_menu_row && !checkable) ctx->CurrentWindow->DC.CursorPos.y += menu_row_padding();
    const Role role = checkable && !is_menu_row ? Role::checkbox : Role::button;
    add_control(id, role, name_in(label), box).on = flags & ImGuiItemStatusFlags_Checked;
}

void ImGuiTestEngineHook_ItemAdd(ImGuiContext* ctx, ImGuiID id, const ImRect& box,
                                 const ImGuiLastItemData* /*item*/) {
    // ImGui skips a widget that is scrolled out of sight, unless it is its own navigation's.
    // That is unused, and Tab must reach the widget. The bound keeps long lists cheap.
    const ImRect& seen = ctx->CurrentWindow->ClipRect;
    const float reach = 3 * ctx->IO.DisplaySize.y;
    const bool is_near = box.Max.y > seen.Min.y - reach && box.Min.y < seen.Max.y + reach;
    ctx->NavId = is_near && !box.Overlaps(seen) ? id : 0;
}

void ImGuiTestEngineHook_Log(ImGuiContext*, const char*, ...) {}  // NOLINT: ImGui's signature
const char* ImGuiTestEngine_FindItemDebugLabel(ImGuiContext*, ImGuiID) { return ""; }
