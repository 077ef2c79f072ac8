#pragma once

#include <optional>
#include <string_view>

#include "perimetry/examination.hpp"

// What the readers of examinations share. What refuses throws InputError, naming the row.
namespace ezmap {

/// With either decimal mark: no position or threshold is in the thousands.
std::optional<double> small_number(std::string_view text);

Point degrees_in(std::string_view x, std::string_view y, int row_number);

/// Anything below zero, and the words for it, give `TestPoint::unseen_db`.
double threshold_in(std::string_view text, int row_number);

/// Refuses one too many.
void add_point(Examination& examination, const TestPoint& point);

}  // namespace ezmap
