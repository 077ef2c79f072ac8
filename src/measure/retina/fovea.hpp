#pragma once

#include <optional>

#include "scan/geometry.hpp"
#include "scan/grading.hpp"

namespace ezmap {

struct FoundFovea {
    ScanPoint point;
    /// Whether every sign of a fovea points there.
    bool certain = false;
};

/// Finds the fovea from the lines alone, so that painting EZ never moves it. Empty if no place
/// looks like one.
std::optional<FoundFovea> find_fovea(const ScanInfo& info, const ScanGeometry& geometry,
                                     const Grading& grading);

}  // namespace ezmap
