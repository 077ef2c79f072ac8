#pragma once

#include <string>
#include <vector>

#include "formats/table/table.hpp"
#include "perimetry/examination.hpp"

namespace ezmap {

/// Whether it names columns of x, y and dB.
bool is_point_table(const Table& table);

/// Any perimeter's points, without a picture. Throws InputError.
Examination read_point_table(const Table& table, std::vector<std::string>& notes);

}  // namespace ezmap
