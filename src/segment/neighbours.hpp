#pragma once

#include <optional>

#include "scan/grading.hpp"
#include "scan/scan.hpp"

namespace ezmap {

/// The distance between B-scans, if they lie side by side and it is known.
std::optional<double> neighbours_um(const ScanInfo& info);

/// Neighbouring B-scans show nearly the same tissue with fresh noise. This lets them vote on EZ
/// presence, and mends an inner line that strays from both neighbours. The farther apart they lie,
/// the less their vote counts and the more a line may differ.
void reconcile_neighbours(const ScanInfo& info, Grading& grading);

}  // namespace ezmap
