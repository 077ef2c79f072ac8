#pragma once

#include <cstdint>
#include <optional>

#include "measure/alignment/warp.hpp"

namespace ezmap {

/// Where an examination or a picture lies on a scan.
struct Registration {
    enum class Basis : std::uint8_t {
        vessels,
        by_hand,
        fovea_assumed  ///< It has no picture, and nobody has said where its origin lies.
    };

    Basis basis = Basis::fovea_assumed;
    /// From the frame of `ScanInfo::paths`, so that it outlasts an entered scale.
    Warp pixel_from_fundus;
    std::optional<double> match;  ///< As in `PictureFit`, if there were two images to compare.

    friend bool operator==(const Registration&, const Registration&) = default;
};

}  // namespace ezmap
