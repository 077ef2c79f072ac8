#pragma once

#include <cstdint>

#include "measure/ez/runs.hpp"

namespace ezmap {

/// The sources of doubt about an area, before they are weighted.
struct AreaDoubt {
    double inside_mm2 = 0;      ///< The model's expected area of error where it found EZ.
    double outside_mm2 = 0;     ///< The same where it found none.
    double model_edge_mm = 0;   ///< The length of edge that the B-scans of a model's grading cross.
    double spacing_sd_mm2 = 0;  ///< From where the B-scans happened to fall.
    double unseen_mm2 = 0;      ///< An island that would fit between two B-scans.
};

struct AreaMargins {
    double below_mm2 = 0;
    double above_mm2 = 0;
};

/// Needs `geometry.has_area()`. `runs` are those of the map as measured.
AreaDoubt area_doubt(const Grading& grading, const Runs& runs, const ScanGeometry& geometry);

/// The 95 % interval's reach on either side of the area, ungradable parts aside.
AreaMargins area_margins(const AreaDoubt& doubt);

/// The expected number of A-scans of this run that the model got wrong.
double expected_errors(const GradedBScan& bscan, const Run& run);

}  // namespace ezmap
