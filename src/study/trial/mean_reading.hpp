#pragma once

#include "measure/measurements.hpp"

// The mean of two readings of one scan.
namespace ezmap {

/// Lines and map half way between the two, to draw. Each comes with what was measured of it.
Grading midway(Grading a, const Measurements& of_a, const Grading& b, const Measurements& of_b);

/// Each number's exact mean, where both have it, and the flags of both. What is no number stays.
Measurements with_mean_numbers(Measurements midway, const Measurements& a, const Measurements& b);

}  // namespace ezmap
