#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "scan/geometry.hpp"
#include "scan/grading.hpp"

// Where there are no vessels to tell eyes apart by, there are the inner layers: they differ between
// people, and RP leaves them much as they are.
namespace ezmap {

/// ILM to dINL in tenths of a µm, at points 0.4 mm apart about the fovea; -1 where it is unknown.
/// Empty without a scale.
std::vector<std::int16_t> sample_inner_layers(const ScanInfo& info, const ScanGeometry& geometry,
                                              const Grading& grading, ScanPoint fovea);

/// The median difference. Empty if the two have too few points in common.
std::optional<double> unlikeness_um(std::span<const std::int16_t> first,
                                    std::span<const std::int16_t> second);

/// Whether they are so alike that two people's seldom are. One eye's may well not be.
inline bool are_alike(std::span<const std::int16_t> first, std::span<const std::int16_t> second) {
    constexpr double most_um = 2.5;
    return unlikeness_um(first, second).value_or(2 * most_um) <= most_um;
}

}  // namespace ezmap
