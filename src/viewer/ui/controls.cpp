#include "viewer/ui/controls.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <string>
#include <unordered_set>
#include <vector>

#include "scan/json_fields.hpp"
#include "viewer/browser/browser.hpp"
#include "viewer/ui/context.hpp"

namespace ezmap::ui {
namespace {

std::string_view name_in(std::string_view label) {
    const std::size_t mark = label.find("##");
    if (mark != 0) return label.substr(0, mark);
    return label.starts_with("###") || label.starts_with("##_") ? "" : label.substr(2);
}

Control& add(ImGuiID id, std::string_view role, std::string_view name, ImRect box) {
    const ImGuiContext& imgui = *ImGui::GetCurrentContext();
    auto& drawn = context().drawn_controls;
    if (drawn.empty() || drawn.back().id != id) drawn.emplace_back();
    box.ClipWithFull(imgui.CurrentWindow->ClipRect);
    return drawn.back() = {.id = id,
                           .role = role,
                           .name = std::string(name),
                           .box = box,
                           .window = imgui.CurrentWindow,
                           .disabled = (imgui.CurrentItemFlags & ImGuiItemFlags_Disabled) != 0};
}

Control* last_item() {
    auto& drawn = context().drawn_controls;
    return !drawn.empty() && drawn.back().id == ImGui::GetItemID() ? &drawn.back() : nullptr;
}

/// An open menu or dialog hides all else, as it does from the mouse.
void drop_unreachable() {
    const auto& popups = ImGui::GetCurrentContext()->OpenPopupStack;
    const ImGuiWindow* top = popups.empty() ? nullptr : popups.back().Window;
    std::unordered_set<ImGuiID> seen;
    std::erase_if(context().drawn_controls, [&](Control& control) {
        // Equal texts have equal ids.
        while (control.role == "text" && seen.contains(control.id)) ++control.id;
        const ImGuiWindow* root = control.window->RootWindow;
        return control.name.empty() || (top && root != top) || root->Hidden ||
               (root->Flags & ImGuiWindowFlags_Tooltip) || !seen.insert(control.id).second;
    });
}

const Control* find_published(ImGuiID id) {
    const auto& published = context().published_controls;
    const auto found = std::ranges::find(published, id, &Control::id);
    return found == published.end() ? nullptr : &*found;
}

}  // namespace

void announce_as_text(std::string_view text) {
    if (text.empty() || ImGui::GetCurrentWindowRead()->SkipItems) return;
    const ImGuiID id = ImHashData(text.data(), text.size(), ImGui::GetCurrentWindowRead()->ID);
    context().drawn_controls.emplace_back().id = id;
    add(id, "text", text, ImGui::GetCurrentContext()->LastItemData.Rect);
}

void announce_as_image(std::string_view name) {
    const auto& item = ImGui::GetCurrentContext()->LastItemData;
    add(item.ID != 0 ? item.ID : ImHashData(name.data(), name.size()), "img", name, item.Rect);
}

void announce_as_current() {
    if (Control* control = last_item()) control->on = true;
}

void announce_name(std::string_view name) {
    if (Control* control = last_item()) control->name = name;
}

void announce_value(std::string_view value) {
    if (Control* control = last_item()) control->value = value;
}

void announce_button(ImGuiID id, ImVec2 min, ImVec2 max, std::string_view name) {
    add(id, "button", name, {min, max});
}

void publish_controls() {
    drop_unreachable();
    const ImGuiContext& imgui = *ImGui::GetCurrentContext();
    const ImGuiID editing = imgui.InputTextState.ID == imgui.ActiveId ? imgui.ActiveId : 0;
    Context& own = context();
    const bool changed =
        own.drawn_controls != own.published_controls || editing != own.published_editing;
    own.published_controls = std::exchange(own.drawn_controls, {});
    own.published_editing = editing;
    if (!changed) return;

    auto list = nlohmann::json::array();
    for (const Control& control : own.published_controls) {
        const ImRect& box = control.box;
        list.push_back({{"id", control.id},
                        {"role", control.role},
                        {"name", control.name},
                        {"value", control.value},
                        {"box", {box.Min.x, box.Min.y, box.GetWidth(), box.GetHeight()}},
                        {"on", control.on},
                        {"disabled", control.disabled},
                        {"editing", control.id == editing}});
    }
    browser::show_controls(list.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

void activate_control(ImGuiID id) {
    const Control* control = find_published(id);
    if (!control || control->disabled) return;
    ImGui::ActivateItemByID(id);
    if (control->role == "textbox") {
        ImGui::GetCurrentContext()->NavNextActivateFlags = ImGuiActivateFlags_PreferInput;
    }
}

void focus_control(ImGuiID id) {
    const Control* control = find_published(id);
    if (!control) return;
    // Only drawn widgets have twins, so the next ones are brought into view too.
    ImRect neighbourhood = control->box;
    neighbourhood.Expand({0, em(4)});
    ImGui::ScrollToRect(control->window, neighbourhood, ImGuiScrollFlags_KeepVisibleEdgeY);
    if (control->role == "textbox") {
        activate_control(id);
    } else if (context().published_editing != 0) {
        ImGui::ClearActiveID();
    }
}

}  // namespace ezmap::ui

// ImGui calls these for every widget when IMGUI_ENABLE_TEST_ENGINE is defined.
void ImGuiTestEngineHook_ItemInfo(ImGuiContext* ctx, ImGuiID id, const char* label,
                                  ImGuiItemStatusFlags flags) {
    if (id != ctx->LastItemData.ID || id == ctx->CurrentWindow->ID || !label) return;
    const char* role = flags & ImGuiItemStatusFlags_Inputable   ? "textbox"
                       : flags & ImGuiItemStatusFlags_Checkable ? "checkbox"
                                                                : "button";
    // ImGui calls every menu item checkable.
    const bool in_menu = ctx->CurrentWindow->Flags & ImGuiWindowFlags_Popup &&
                         ctx->LastItemData.Rect.GetHeight() != ImGui::GetFrameHeight();
    if (in_menu && !(flags & ImGuiItemStatusFlags_Inputable)) role = "button";
    ezmap::ui::add(id, role, ezmap::ui::name_in(label), ctx->LastItemData.Rect).on =
        flags & ImGuiItemStatusFlags_Checked;
}
void ImGuiTestEngineHook_ItemAdd(ImGuiContext*, ImGuiID, const ImRect&, const ImGuiLastItemData*) {}
void ImGuiTestEngineHook_Log(ImGuiContext*, const char*, ...) {}  // NOLINT: ImGui's signature
const char* ImGuiTestEngine_FindItemDebugLabel(ImGuiContext*, ImGuiID) { return ""; }
