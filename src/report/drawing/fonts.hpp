#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

// Roboto, which has Latin, Greek and Cyrillic letters.
namespace ezmap {

class Canvas;
struct Label;

std::span<const std::uint8_t> font_file(bool bold);
bool font_has(char32_t letter);

/// A letter that the font lacks counts as one.
double width_in_ems(std::string_view text, bool bold = false);

void draw_label(Canvas& canvas, const Label& label);

/// What stands for a letter that no font has, as in "[88AB]".
std::string code_of(char32_t letter);

}  // namespace ezmap
