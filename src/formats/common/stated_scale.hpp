#pragma once

#include <optional>
#include <string_view>

#include "scan/scan.hpp"

// Scales in files that no device wrote. Programs fill these fields whether they know them or not.
namespace ezmap {

/// Empty for a unit that is no small length.
std::optional<double> in_mm(std::optional<double> value, std::string_view unit);

/// Whether B-scans of this many pixels would be as wide as a retinal scan can be.
bool is_likely_width(double um_across, int width);

/// Forgets, with a warning, each of a scan's three spacings that is a program's default, or that
/// no macular scan has.
void drop_unlikely_scale(ScanInfo& info);

}  // namespace ezmap
