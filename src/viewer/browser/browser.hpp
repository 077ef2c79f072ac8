#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "session/download.hpp"

// What the viewer asks of the browser, and needs no answer to. `ViewerHost` in web/types.d.ts is
// the other side.
namespace ezmap::browser {

/// Nothing is drawn unless this is called, as it is after every input, command and answer.
void request_frame(int delay_ms = 0);

void run_self_test();
void apply_update();

void show_text(const std::string& json);
void show_controls(const std::string& json);
void set_cursor(const char* css_name);
/// Puts a setting into the page's address, which is the only place where it is kept. An empty
/// value takes it out.
void set_address_option(const std::string& name, const std::string& value);
/// Empty if the address lacks it.
std::string address_option(const std::string& name);
/// The whole address, with every setting so far.
std::string address();

void pick_scans(bool folder);

void save(const Download& file);
/// Of the frame that has just been drawn.
void save_canvas_part(const std::string& name, float left, float top, float width, float height);
void print(const std::string& html);
/// Returns whether the browser allowed it.
bool copy_text(const std::string& text);

/// In the computer's own fonts: how much it covers each pixel, row after row.
std::vector<std::uint8_t> draw_text(const std::string& text, float size_px, int height_px);

double now_s();

}  // namespace ezmap::browser
