#pragma once

#include <imgui.h>

#include <span>
#include <string>

#include "report/drawing/findings.hpp"

// The parts that the Agreement and Follow-up screens are laid out from.
namespace ezmap::ui {

/// The column of choices at the left. What is drawn after `end_choices` stands beside it, or in a
/// narrow window below.
void begin_choices();
void end_choices();

/// A combo box as wide as its column, under its name. Returns whether `chosen` changed.
bool named_combo(const char* name, int& chosen, std::span<const std::string> options);

/// Returns whether `include` changed.
bool lower_bounds_checkbox(bool& include);

/// After how the table was read.
void draw_notes(const Findings& findings);
void draw_footnotes(const Findings& findings);

/// The size of each of the plots that stand side by side in the room that is left.
ImVec2 plot_card_size(float most_height);

/// Goes to where an item of that width fits: beside the last one, or else below.
void flow(float width);

/// It flows.
void draw_text_table(const TextTable& table);

}  // namespace ezmap::ui
