#pragma once

#include <vector>

#include "measure/measurements.hpp"

// Measuring counts a short ungradable stretch inside the EZ as EZ. A reader who has marked one must
// still see it, so their maps are drawn with it.
namespace ezmap {

std::vector<EzState> states_as_drawn(const Grading& grading, const EzMap& measured, int bscan);

Measurements with_map_as_drawn(const Grading& grading, Measurements measured);

}  // namespace ezmap
