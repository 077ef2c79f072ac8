#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "measure/ascan_map.hpp"
#include "measure/ez/overlap.hpp"
#include "scan/geometry.hpp"

// How en face maps and lines look, on screen and on paper. The colours are Okabe and Ito's, which
// colour-blind readers can tell apart, and regions differ in their fill as well.
namespace ezmap {

struct Rgba {
    std::uint8_t red = 0;
    std::uint8_t green = 0;
    std::uint8_t blue = 0;
    std::uint8_t alpha = 255;
};

enum class Fill : std::uint8_t { none, solid, hatched, dotted };

struct RegionStyle {
    std::string_view label;
    Rgba colour;
    Fill fill = Fill::solid;
};

Rgba colour_of(Line line);
RegionStyle style_of(EzState state);
RegionStyle style_of(Difference difference);

/// For drawing a region smoothly: over 127.5 inside it, and under that outside. Interpolated
/// linearly, it joins the ends of neighbouring B-scans' runs by straight lines, and keeps the area.
/// Empty if no A-scan has `value`.
AScanMap<std::uint8_t> region_field(std::span<const std::uint8_t> values, std::uint8_t value,
                                    const ScanGeometry& geometry);

template <typename Enum>
AScanMap<std::uint8_t> region_field(const AScanMap<Enum>& map, Enum value,
                                    const ScanGeometry& geometry) {
    static_assert(sizeof(Enum) == 1);
    const std::span bytes(reinterpret_cast<const std::uint8_t*>(map.values.data()),
                          map.values.size());
    return region_field(bytes, static_cast<std::uint8_t>(value), geometry);
}

/// A fixed range, so that a colour means the same in every scan.
struct ColourBar {
    double low = 0;
    double high = 1;
    std::string_view unit;
    bool grey = false;
    std::array<std::string_view, 3> steps;  ///< The ticks' names, if the values are three classes.

    /// 0 is the foot, 1 the middle and 2 the top.
    [[nodiscard]] std::string tick_text(int place) const;
    [[nodiscard]] Rgba colour_at(double fraction) const;
};

/// What a layer's values are made from.
struct LayerSource {
    const ScanInfo& info;
    const Grading& grading;
    const EzMap& map;               ///< As measured.
    std::span<const BScan> bscans;  ///< Needed only by a layer that `needs_pixels`.
};

/// An en face map of values, drawn instead of the EZ map.
struct MapLayer {
    std::string_view name;
    ColourBar bar;
    ValueMap (*values)(const LayerSource&) = nullptr;
    bool needs_pixels = false;
};

/// The one registry, in the menu's order.
std::span<const MapLayer> map_layers();

/// The one that the 3D view draws too.
const MapLayer& outer_segment_layer();

/// Transparent where the value is unknown.
AScanMap<Rgba> colour_values(const ValueMap& values, const ColourBar& bar);

}  // namespace ezmap
