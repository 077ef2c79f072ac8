#pragma once

#include "measure/ascan_map.hpp"
#include "scan/geometry.hpp"

namespace ezmap {

/// The longest ungradable stretch that EZ on both sides vouches for.
inline constexpr double continuity_mm = 0.5;

/// Marks specks as excluded and fills small holes. Needs `geometry.has_area()`.
void clean_up(EzMap& map, const ScanGeometry& geometry, ScanPoint fovea);

/// Loo et al.'s rules instead: fills every hole, and excludes every region under 0.025 mm², or
/// all but the largest.
void clean_up_as_doctad(EzMap& map, const ScanGeometry& geometry, bool largest_only);

/// Counts a short ungradable stretch between EZ as present, along a B-scan or across B-scans.
void apply_continuity(EzMap& map, const ScanGeometry& geometry);

}  // namespace ezmap
