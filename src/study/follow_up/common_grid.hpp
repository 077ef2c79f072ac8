#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "measure/ascan_map.hpp"
#include "scan/geometry.hpp"

namespace ezmap {

/// A visit's EZ map, and where it lies in the baseline's map space.
struct PlacedMap {
    ScanGeometry geometry;
    const EzMap* map = nullptr;
    Affine baseline_from_visit;

    /// The corners of the scanned field, in order.
    [[nodiscard]] std::vector<Point> field_mm() const;
};

enum class Seen : std::uint8_t { unseen, no_ez, ez };

/// Square cells in the baseline's map space, row after row, on which visits are compared.
struct CommonGrid {
    Point corner_mm;
    double cell_mm = 0;
    int width = 0;
    int height = 0;

    /// Over every visit's field.
    static CommonGrid covering(std::span<const PlacedMap> visits);

    [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(width) * height; }
    [[nodiscard]] Point centre_mm(int x, int y) const {
        return corner_mm + Point{x + 0.5, y + 0.5} * cell_mm;
    }

    /// `unseen` where the visit was not scanned or is ungradable.
    [[nodiscard]] std::vector<Seen> sample(const PlacedMap& visit) const;
};

/// The edge of the EZ in the baseline's map space, as pairs of points. It runs straight from one
/// B-scan's end of the EZ to the next one's, so it is for drawing only. A line scan has a tick at
/// each end of its EZ.
std::vector<Point> outline_mm(const PlacedMap& visit);

}  // namespace ezmap
