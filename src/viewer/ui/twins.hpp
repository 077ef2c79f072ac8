#pragma once

#include <imgui.h>

#include <string>

// The controls' HTML twins: web/controls.js is the other side.
namespace ezmap::ui {

/// Sends the frame's controls, if anything has changed.
void publish_twins(bool focus_moved);

// What the user has done to a twin.
void activate_control(ImGuiID id);
/// 0 for none. Returns whether that may change what is drawn: the ring around it is the page's.
bool focus_control(ImGuiID id);
void edit_control(ImGuiID id, std::string value, bool entered);

}  // namespace ezmap::ui
