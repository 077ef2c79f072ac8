#pragma once

#include <vector>

#include "measure/alignment/sampled_vessels.hpp"
#include "measure/alignment/warp.hpp"

namespace ezmap {

struct PatchLayout {
    int side = 0;  ///< In pixels, like the next two.
    int spacing = 0;
    int reach = 0;  ///< How far each way a patch is looked for.
};

/// Where each patch of `fixed` fits best on `moving`, near where the warp puts it. A patch that
/// either image does not show is left out, and one that fits nowhere has no weight. A patch may fit
/// as its negative: atrophy is bright in infrared light, and dark in autofluorescence.
std::vector<Landmark> match_patches(const VesselImage& fixed, const VesselImage& moving,
                                    const Warp& moving_from_fixed, PatchLayout layout);

/// Fits the warp to the matches that agree, whatever the others say. `doubt_mm` is how far off a
/// true match may be.
Warp refit_to_matches(Warp warp, const std::vector<Landmark>& matches, double doubt_mm);

/// How many of them the warp misses by less than that.
int count_agreeing(const Warp& warp, const std::vector<Landmark>& matches, double within_mm);

}  // namespace ezmap
