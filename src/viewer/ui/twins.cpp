#include "viewer/ui/twins.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "scan/json_fields.hpp"
#include "viewer/browser/browser.hpp"
#include "viewer/ui/context.hpp"

namespace ezmap::ui {
namespace {

using nlohmann::json;

json json_of(const Control& control) {
    constexpr std::array roles{"text", "img", "group", "button", "checkbox", "textbox", "slider"};
    const ImRect& box = control.box;
    return {{"id", control.id},
            {"role", roles.at(static_cast<std::size_t>(control.role))},
            {"name", control.name},
            {"value", control.value},
            {"hint", control.hint},
            {"description", control.description},
            {"position", control.position},
            {"last", control.last},
            {"box", {box.Min.x, box.Min.y, box.GetWidth(), box.GetHeight()}},
            {"on", control.on},
            {"disabled", control.disabled}};
}

std::string css_colour(ImU32 colour) {
    return fmt::format("rgb({} {} {})", colour & 255U, colour >> 8U & 255U, colour >> 16U & 255U);
}

/// `Twins` in web/types.d.ts, without the controls and the focus.
json state_of_page() {
    const ImGuiWindow* popup = top_popup();
    const bool is_dialog = popup && popup->Flags & ImGuiWindowFlags_Modal;
    json claimed = json::array();
    for (const ImGuiKey key : context().claimed_keys) claimed.push_back(ImGui::GetKeyName(key));
    return {{"popup", is_dialog ? "dialog"
                      : popup   ? "menu"
                                : ""},
            {"claimed", std::move(claimed)},
            {"field",
             {{"text", css_colour(palette().text)},
              {"hint", css_colour(palette().muted)},
              {"ground", css_colour(palette().control)},
              {"line_px", em()},
              {"padding_px", ImGui::GetStyle().FramePadding.x}}}};
}

}  // namespace

void publish_twins(bool focus_moved) {
    Context& own = context();
    json page = state_of_page();
    // A twin holds what was typed, which a widget may not have taken.
    const bool edited = !std::exchange(own.edits, {}).empty();
    const std::string state = page.dump();
    const bool changed = std::exchange(own.published_state, state) != state || edited ||
                         focus_moved || own.drawn_controls != own.published_controls;
    own.published_controls = std::exchange(own.drawn_controls, {});
    if (!changed) return;

    page["focus"] = own.focus.held();
    page["focus_moved"] = focus_moved;
    json& list = page["controls"] = json::array();
    for (const Control& control : own.published_controls) list.push_back(json_of(control));
    browser::show_controls(page.dump(-1, ' ', false, json::error_handler_t::replace));
}

void activate_control(ImGuiID id) {
    const auto& published = context().published_controls;
    const auto control = std::ranges::find(published, id, &Control::id);
    if (control != published.end() && control->is_workable()) ImGui::ActivateItemByID(id);
}

bool focus_control(ImGuiID id) {
    Context& own = context();
    const Control* before = own.focus.find(own.published_controls);
    own.focus.note(id);
    const Control* now = own.focus.find(own.published_controls);
    const auto is_field = [](const Control* control) {
        return control && control->role == Control::Role::field;
    };
    return own.panel_has_focus || is_field(before) || is_field(now) || (now && can_scroll(*now));
}

void edit_control(ImGuiID id, std::string value, bool entered) {
    Edit& edit = context().edits[id];
    edit = {std::move(value), edit.entered || entered};
}

}  // namespace ezmap::ui
