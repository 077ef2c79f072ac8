#pragma once

#include <optional>

#include "scan/geometry.hpp"
#include "scan/grading.hpp"

namespace ezmap {

/// Two SD above the healthy central subfield on the Spectralis, 270.2 ± 22.5 µm (Grover et al., Am
/// J Ophthalmol 2009;148:266).
inline constexpr double thickest_healthy_um = 315;

/// The B-scan that shows most cysts near the fovea. Empty if none shows enough to be sure.
std::optional<int> bscan_with_cysts(const ScanGeometry& geometry, const Grading& grading,
                                    ScanPoint fovea);

}  // namespace ezmap
