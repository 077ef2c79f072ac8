#pragma once

#include <imgui.h>

#include <string_view>

// Every labelled ImGui widget is reported to the page, which lays a real element over it for the
// keyboard and screen readers. "Text##Name" is announced as "Text", "##Name" as "Name", and
// "Text###id" as "Text"; a label that starts with "##_" is left out.
namespace ezmap::ui {

/// Each of these describes the item that was just drawn.
void announce_as_text(std::string_view text);
void announce_as_image(std::string_view name);
void announce_as_current();
void announce_name(std::string_view name);

/// For a widget that ImGui does not report, such as a combo box.
void announce_button(ImGuiID id, ImVec2 min, ImVec2 max, std::string_view name);

/// The widget or text that was just drawn gets the focus when its menu or dialog opens,
void prefer_focus();
/// or now, unless the user is working with a pointer.
void take_focus();

/// After the frame's last widget: moves the focus, scrolls, and tells the page. Returns whether
/// that needs another frame.
bool finish_controls();

}  // namespace ezmap::ui
