#pragma once

#include <optional>
#include <span>

#include "formats/catalog.hpp"
#include "scan/entered_values.hpp"

// One scan in two formats counts once, and must not lose the scale that only one of them stores.
namespace ezmap {

/// Of scans with the same pixels, puts first the one that knows most of its scale. All others keep
/// their places.
void put_scaled_copies_first(std::span<CatalogEntry> scans);

/// `entered`, with the scale of a copy. Empty unless that knows more of it than `scan` does.
std::optional<EnteredValues> with_scale_of_copy(EnteredValues entered, const ScanInfo& scan,
                                                const ScanInfo& copy);

}  // namespace ezmap
