#pragma once

#include <vector>

#include "formats/byte_source.hpp"
#include "simulate/recipe.hpp"

namespace ezmap {

/// From the fovea to where the simulated patient fixates, to the right and down on the picture.
inline constexpr Point simulated_fixation_deg{0.6, -0.4};

/// Microperimetry of that visit on a 10-2 grid, as the three files of a MAIA's export. Sensitivity
/// follows the outer segments and the outer nuclear layer by a made-up rule.
std::vector<InputFile> simulated_examination(const EyeRecipe& recipe);

}  // namespace ezmap
