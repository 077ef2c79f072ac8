#pragma once

#include "measure/quantities.hpp"
#include "measure/retina/sectors.hpp"

namespace ezmap {

/// As in "etdrs_inner_nasal_ez_area_mm2".
std::string sector_key(std::string_view sector, const SectorQuantity& quantity);

/// Keys such as `etdrs_inner_nasal_ez_area_mm2`: always the same ones in the same order, and null
/// for a sector that cannot be named or measured.
void add_sectors(Record& record, const std::optional<SectorGrid>& grid);

}  // namespace ezmap
