#pragma once

#include <span>

#include "formats/catalog.hpp"
#include "study/study.hpp"

// One scan in two formats counts once, and must not lose the scale that only one of them stores.
namespace ezmap {

/// Of scans with the same pixels, puts first the one that knows most of its scale. All others keep
/// their places.
void put_scaled_copies_first(std::span<CatalogEntry> scans);

/// Enters what a copy knows of a scan's scale and the scan does not. Returns whether it did.
bool take_scale_of_copy(Study& study, ScanId id, const ScanInfo& copy);

}  // namespace ezmap
