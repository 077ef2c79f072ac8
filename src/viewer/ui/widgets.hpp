#pragma once

#include <imgui.h>

#include <span>
#include <string>
#include <string_view>

#include "viewer/ui/theme.hpp"

// Texts drawn through these are also given to screen readers, and are never a format string.
namespace ezmap::ui {

/// Wraps at the panel's edge. 0 is the theme's text colour.
void text(std::string_view words, ImU32 colour = 0, ImFont* font = nullptr);
void muted(std::string_view words);
void heading(std::string_view words);
/// Level with the buttons beside it, and on one line if there is room.
void label(std::string_view words, ImU32 colour = 0);
/// Behind a warning sign.
void warning(std::string_view words, ImU32 colour = 0);

/// Of the item that was just drawn. Screen readers get it as its description.
void tooltip(std::string_view words);

/// A user's text as a widget's label, where "##" would otherwise hide the rest.
std::string safe_label(std::string_view words);

bool primary_button(const char* name, ImVec2 size = {});
/// A button without a face until it is hovered or `on`: a tab or a tool.
bool toggle_button(const char* name, bool on, ImVec2 size = {});
/// A square with an arrow. `name` is for screen readers and its tooltip.
bool arrow_button(const char* name, ImGuiDir direction, bool enabled);
/// For a table's row or a thin bar.
bool small_button(const char* name);
/// Makes widgets little higher than their text, except on a touch screen, until ImGui::PopStyleVar.
void push_slim_frames();
/// A button that opens a menu. If it returns true, draw the items and call ImGui::EndPopup.
bool begin_menu_button(const char* name, std::string_view spoken_name = {});
/// Its name wraps where ImGui's would be cut off. Returns whether `on` changed.
bool checkbox(const char* name, bool& on);
/// Returns whether `chosen` changed. `name` is for screen readers only.
bool combo(const char* name, int& chosen, std::span<const std::string> options, float width);
/// Returns whether `value` changed, or with ImGuiInputTextFlags_EnterReturnsTrue whether Enter was
/// pressed.
bool text_field(const char* name, std::string& value, float width, const char* hint = "",
                ImGuiInputTextFlags flags = 0);
/// From 1 to `last`, with `value` as the position in words. Returns whether it moved.
bool slider(const char* name, int& position, int last, float width, const std::string& value,
            bool shows_value);

/// Stays on this line if an item of that width fits.
void same_line_if_room(float width);
/// After a row's name: goes to the column at `x` if that width fits there, and otherwise below.
void to_column_if_room(float x, float width);
float button_width(const char* name);
/// A width as ImGui::SetNextItemWidth takes it, in pixels and within the panel.
float fitted_width(float width);

/// For what cannot be read if it is narrower than `least_width`: it then scrolls sideways. Always
/// call `end_wide`.
void begin_wide(const char* id, float width, float least_width);
void end_wide();

/// A raised part of the layout. Always call `end_panel`.
void begin_panel(const char* id, ImVec2 size = {}, bool padded = true);
void end_panel();

/// Opens when `open` is set, and clears it on Escape. If it returns true, call ImGui::EndPopup.
bool begin_dialog(const char* title, bool& open, float width);

/// The gap between two panels, which resizes the first by dragging. `fraction` is the first's
/// share of `total`.
void splitter(const char* id, ImGuiDir direction, float& fraction, float total, float length);
float splitter_size();

/// Light on a dark plate, to be read on any image. `anchor` is the point of the plate, from (0, 0)
/// to (1, 1), that lies at `position`.
void caption(ImVec2 position, ImVec2 anchor, std::string_view words, ImU32 colour = image_text);

}  // namespace ezmap::ui
