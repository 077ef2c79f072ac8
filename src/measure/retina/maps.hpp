#pragma once

#include <span>

#include "measure/ascan_map.hpp"
#include "scan/image.hpp"
#include "scan/scan.hpp"

namespace ezmap {

/// In µm. All NaN without a depth scale, as is the next.
ValueMap thickness_map(const ScanInfo& info, const Grading& grading, Line top, Line bottom);

/// EZ to pRPE in µm where `map` has EZ.
ValueMap os_thickness_map(const ScanInfo& info, const Grading& grading, const EzMap& map);

/// dINL to the EZ, or to pRPE where `map` has none, in µm.
ValueMap outer_nuclear_map(const ScanInfo& info, const Grading& grading, const EzMap& map);

/// 0 where `map` has no EZ, 1 where EZ to pRPE is at most 20 µm, and 2 where it is more.
ValueMap attenuation_map(const ScanInfo& info, const Grading& grading, const EzMap& map);

/// `ez_reflectivity` where `map` has EZ.
ValueMap relative_reflectivity_map(const Grading& grading, const EzMap& map);

/// `cyst_height_um`.
ValueMap cyst_map(const Grading& grading);

/// The model's probability that EZ is present, 0 to 1.
ValueMap ez_probability_map(const Grading& grading);

/// The mean grey, 0 to 1, of a slab at the height above pRPE where a healthy EZ lies. It does not
/// follow the EZ line, so it shows the island independently of the grading.
ValueMap ez_reflectance_map(const ScanInfo& info, const Grading& grading,
                            std::span<const BScan> bscans);

/// The grading's own states, before any clean-up.
EzMap states_of(const Grading& grading);

}  // namespace ezmap
