// The widgets of widgets.hpp whose twins are real inputs. The browser does the typing, and draws a
// text field while it has the focus.

#include <imgui_internal.h>

#include <algorithm>
#include <string>

#include "formats/common/text.hpp"
#include "viewer/ui/context.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap::ui {
namespace {

const Edit* edit_of(ImGuiID id) {
    const auto found = context().edits.find(id);
    return found == context().edits.end() ? nullptr : &found->second;
}

/// So that IsItemActive, IsItemEdited and their like answer as for ImGui's own field.
void report_typing(ImGuiID id, const Edit* edit, bool changed) {
    ImGuiContext& imgui = *ImGui::GetCurrentContext();
    Context& own = context();
    const bool focused = own.focus.held() == id;
    if (edit) own.entered_field = edit->entered ? id : 0;
    if (!focused && own.entered_field == id) own.entered_field = 0;
    const bool typing = focused && own.entered_field != id;
    if (typing && imgui.ActiveId == 0) ImGui::SetActiveID(id, imgui.CurrentWindow);
    if (changed) imgui.LastItemData.StatusFlags |= ImGuiItemStatusFlags_Edited;
    if (imgui.ActiveId != id) return;
    imgui.ActiveIdAllowOverlap = true;
    imgui.ActiveIdHasBeenEditedBefore |= changed;
    if (!typing) ImGui::ClearActiveID();
}

}  // namespace

bool text_field(const char* name, std::string& value, float width, const char* hint,
                ImGuiInputTextFlags flags) {
    ImGuiWindow& window = *ImGui::GetCurrentWindow();
    if (window.SkipItems) return false;
    const ImGuiStyle& style = ImGui::GetStyle();
    const ImGuiID id = window.GetID((std::string("##") + name).c_str());
    const ImVec2 size{fitted_width(width), ImGui::GetFrameHeight()};
    const ImRect box(window.DC.CursorPos, window.DC.CursorPos + size);
    ImGui::ItemSize(box, style.FramePadding.y);
    ImGui::ItemAdd(box, id, nullptr, ImGuiItemFlags_Inputable);

    const Edit* edit = edit_of(id);
    const bool changed = edit && edit->value != value;
    if (changed) value = edit->value;
    report_typing(id, edit, changed);

    ImGui::RenderFrame(box.Min, box.Max, ImGui::GetColorU32(ImGuiCol_FrameBg), true,
                       style.FrameRounding);
    const ImVec4 clip(box.Min.x, box.Min.y, box.Max.x - style.FramePadding.x / 2, box.Max.y);
    window.DrawList->AddText(
        nullptr, 0, box.Min + style.FramePadding,
        ImGui::GetColorU32(value.empty() ? ImGuiCol_TextDisabled : ImGuiCol_Text),
        value.empty() ? hint : value.c_str(), nullptr, 0, &clip);

    Control& control = add_control(id, Control::Role::field, name, box);
    control.value = value;
    control.hint = hint;
    // As after ImGui::SetKeyboardFocusHere.
    control.takes_focus = ImGui::GetCurrentContext()->NavActivateId == id;
    return flags & ImGuiInputTextFlags_EnterReturnsTrue ? edit && edit->entered : changed;
}

bool slider(const char* name, int& position, int last, float width, const std::string& value,
            bool shows_value) {
    const int before = position;
    ImGui::SetNextItemWidth(fitted_width(width));
    // The usual colour would hide the text under it.
    ImGui::PushStyleColor(ImGuiCol_SliderGrab, shows_value ? palette().selected : palette().accent);
    ImGui::SliderInt((std::string("##") + name).c_str(), &position, 1, last, "",
                     ImGuiSliderFlags_NoInput);
    ImGui::PopStyleColor();
    context().swipe.spare_item();
    Control* control = last_control();
    if (!control) return false;
    if (shows_value) {
        ImGui::RenderTextClipped(control->whole.Min, control->whole.Max, value.c_str(), nullptr,
                                 nullptr, {0.5F, 0.5F});
    }
    if (const Edit* edit = edit_of(control->id))
        position = std::clamp(parse_integer(edit->value).value_or(position), 1, last);
    control->role = Control::Role::slider;
    control->value = value;
    control->position = position;
    control->last = last;
    return position != before;
}

}  // namespace ezmap::ui
