#pragma once

#include <string>
#include <vector>

#include "formats/table/sheet.hpp"
#include "perimetry/examination.hpp"

// The two text files of a MAIA's export. What reads throws InputError.
namespace ezmap {

enum class MaiaFile : std::uint8_t { none, thresholds, fixation };
MaiaFile maia_file_in(const Sheet& sheet);

/// The instrument's numbers for the patient and the examination, as in its files' names. They serve
/// only to find the files that belong together.
std::vector<std::string> maia_numbers(const Sheet& sheet);

/// Its origin and scale are those of the picture as the instrument exports it.
Examination read_maia_thresholds(const Sheet& sheet, std::vector<std::string>& notes);

void add_maia_fixation(Examination& examination, const Sheet& sheet);

/// Makes the origin and scale those of this picture, which may have been resized.
void fit_maia_picture(Examination& examination, int width, int height);

}  // namespace ezmap
