#pragma once

#include <vector>

#include "measure/alignment/alignment.hpp"
#include "scan/geometry.hpp"
#include "scan/grading.hpp"

// Where a scan has no infrared image, its vessels still show as shadows on the RPE.
namespace ezmap {

/// The RPE's fine detail along each B-scan near the fovea, in a frame whose x runs along them from
/// the fovea, in the baseline's mm.
struct ShadowMap {
    struct Row {
        double y_mm = 0;
        std::vector<float> detail;  ///< About 0 on average, and 0 where unknown.
    };

    Affine map_from_frame;
    std::vector<Row> rows;  ///< By y.
};

/// From `Sign::rpe_grey`. A scan that is no volume gives only its B-scan through the fovea.
/// `scale` is what its lengths are multiplied by to be in the baseline's mm.
ShadowMap shadow_map(const ScanGeometry& geometry, const Grading& grading, ScanPoint fovea,
                     double scale = 1);

/// The best match with the foveas up to 0.3 mm apart and a turn of up to 6°. It is 0 where chance
/// could have given as good a one.
VesselFit fit_shadows(const ShadowMap& baseline, const ShadowMap& visit);

}  // namespace ezmap
