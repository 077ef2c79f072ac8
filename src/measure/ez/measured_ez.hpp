#pragma once

#include "measure/ez/runs.hpp"
#include "measure/measurements.hpp"
#include "measure/retina/sectors.hpp"
#include "scan/geometry.hpp"

namespace ezmap {

/// What a computed quantity is given: the cleaned-up EZ, and the results listed before it.
struct MeasuredEz {
    const ScanInfo& info;
    const ScanGeometry& geometry;
    const Grading& grading;
    const Runs& runs;
    const Measurements& measured;
    const CircleValues& circles;
};

}  // namespace ezmap
