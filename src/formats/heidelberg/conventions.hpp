#pragma once

#include <array>
#include <optional>
#include <span>

#include "scan/grading.hpp"
#include "scan/image.hpp"

// What Heidelberg's three formats have in common.
namespace ezmap::heidelberg {

/// In the order of `all_lines`.
inline constexpr std::array line_numbers{0, 5, 14, 16, 1};
inline constexpr std::array line_names{"ILM", "INL", "PR1", "RPE", "BM"};

/// Marks a pixel or a line's point that has no value.
inline constexpr float no_data = 0x1.fffffep127F;

inline constexpr double usual_cornea_mm = 7.7;

/// The eye model behind the device's own scales, for its 30° lens.
constexpr double mm_per_degree(double corneal_radius_mm, double focus_dioptres) {
    return 1.02302 / (17.21 / corneal_radius_mm + 1.247 + focus_dioptres / 17.455);
}

/// From linear intensities of 0 to 1, on the curve of the maker's own viewer and image exports.
BScan display_bscan(std::span<const float> intensities, int width, int height);

/// The inverse, for one pixel.
float intensity_of(std::uint8_t grey);

/// Of what the B-scans say of their quality or averaging. Empty if none says anything believable.
std::optional<double> mean_of_stated(std::span<const double> values);

}  // namespace ezmap::heidelberg
