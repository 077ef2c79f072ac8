#pragma once

#include "stats/progression.hpp"

namespace ezmap {

/// As `fit_progression`, for what can rise from zero: the fits do not end there, and a series with
/// a zero has no percentage.
Progression fit_through_zero(std::vector<Observation> observations);

}  // namespace ezmap
