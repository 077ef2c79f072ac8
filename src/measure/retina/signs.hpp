#pragma once

#include <cmath>
#include <span>

#include "scan/grading.hpp"
#include "scan/image.hpp"
#include "scan/scan.hpp"

// What the pixels show along a method's lines. A grading keeps a byte of each for every A-scan, so
// that it can be measured again without its images. 0 is unknown.
namespace ezmap {

/// For a block that a method has just graded. A B-scan without lines gets none.
void read_signs(const ScanInfo& info, std::span<const BScan> bscans, std::span<GradedBScan> graded);

inline constexpr float reflectivity_steps = 64;
inline constexpr float cyst_step_um = 4;

inline float sign_at(const GradedBScan& bscan, Sign sign, int column) {
    const std::vector<std::uint8_t>& values = bscan.sign(sign);
    return values.empty() || values[column] == 0 ? NAN : static_cast<float>(values[column] - 1);
}

/// The EZ's peak grey over the mean grey of the retina, from ILM to BM.
inline float ez_reflectivity(const GradedBScan& bscan, int column) {
    return sign_at(bscan, Sign::ez_reflectivity, column) / reflectivity_steps;
}

/// Of the spaces in the retina that are as dark as fluid.
inline float cyst_height_um(const GradedBScan& bscan, int column) {
    return sign_at(bscan, Sign::cyst_height, column) * cyst_step_um;
}

}  // namespace ezmap
