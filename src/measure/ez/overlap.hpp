#pragma once

#include <cstdint>
#include <optional>

#include "measure/ascan_map.hpp"

namespace ezmap {

/// `ungradable` is EZ in one map where the other cannot tell.
enum class Difference : std::uint8_t { neither, agreed, extra, missed, ungradable };

/// Both maps are of one scan. Extra is EZ that `reference` lacks.
AScanMap<Difference> difference_map(const EzMap& map, const EzMap& reference);

/// Over all A-scans, so calling EZ ungradable earns nothing. Empty if neither map has EZ.
std::optional<double> dice(const EzMap& a, const EzMap& b);

}  // namespace ezmap
