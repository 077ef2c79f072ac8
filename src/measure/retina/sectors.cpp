#include "measure/retina/sectors.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "scan/geometry.hpp"

namespace ezmap {
namespace {

/// A strip is cut into slices this thin, since sectors' borders cross it.
constexpr double slice_mm = 0.065;

struct Mean {
    double weighted_sum = 0;
    double weight = 0;

    void add(double value, double area_mm2) {
        if (!std::isfinite(value)) return;
        weighted_sum += std::max(value, 0.0) * area_mm2;
        weight += area_mm2;
    }
};

struct Sums {
    double scanned_mm2 = 0;
    double gradable_mm2 = 0;
    double ez_mm2 = 0;
    Mean outer_segments_px;
    Mean retina_px;
};

/// -1 outside the grid.
int sector_at(Point offset_mm) {
    const double squared = dot(offset_mm, offset_mm);
    const auto within = [squared](int ring) {
        return squared < etdrs_radii_mm[ring] * etdrs_radii_mm[ring];
    };
    if (!within(2)) return -1;
    if (within(0)) return 0;
    const int vertical = offset_mm.y < 0 ? 0 : 2;
    const int horizontal = offset_mm.x > 0 ? 1 : 3;
    return (within(1) ? 1 : 5) +
           (std::abs(offset_mm.y) > std::abs(offset_mm.x) ? vertical : horizontal);
}

double retina_px(const GradedBScan& bscan, int column) {
    return bscan.line(Line::bm)[column] - bscan.line(Line::ilm)[column];
}

/// EZ is counted in its own strip, as for the area. Retinal thickness is interpolated between
/// B-scans, as devices do: the pit is too steep for steps.
std::array<Sums, sector_count> sum_sectors(const ScanGeometry& geometry, const Grading& grading,
                                           const EzMap& map, Point centre_mm) {
    std::array<Sums, sector_count> sums{};
    const Point column_step_mm = geometry.position_mm({0, 1}) - geometry.position_mm({0, 0});
    for (int bscan = 0; bscan < map.bscans; ++bscan) {
        const GradedBScan& graded = grading.bscans[bscan];
        const auto states = map.row(bscan);
        const int slices = static_cast<int>(std::ceil(geometry.strip_mm(bscan) / slice_mm));
        for (int slice = 0; slice < slices; ++slice) {
            const double cell_mm2 = geometry.column_mm() * geometry.strip_mm(bscan) / slices;
            const Point from_mm = geometry.position_mm({bscan - 0.5, 0.5});
            const Point to_mm = geometry.position_mm({bscan + 0.5, 0.5});
            const Point start_mm = from_mm + (to_mm - from_mm) * ((slice + 0.5) / slices);
            const double shift = geometry.scan_point(start_mm).bscan - bscan;
            const GradedBScan& neighbour =
                grading.bscans[std::clamp(bscan + (shift < 0 ? -1 : 1), 0, map.bscans - 1)];
            for (int column = 0; column < map.width; ++column) {
                const int sector = sector_at(start_mm + column_step_mm * column - centre_mm);
                if (sector < 0) continue;
                Sums& sum = sums[sector];
                sum.scanned_mm2 += cell_mm2;
                const double own_px = retina_px(graded, column);
                const double step_px = retina_px(neighbour, column) - own_px;
                sum.retina_px.add(own_px + (std::isnan(step_px) ? 0 : step_px * std::abs(shift)),
                                  cell_mm2);
                if (states[column] != EzState::ungradable) sum.gradable_mm2 += cell_mm2;
                if (states[column] != EzState::present) continue;
                sum.ez_mm2 += cell_mm2;
                sum.outer_segments_px.add(
                    graded.line(Line::prpe)[column] - graded.line(Line::ez)[column], cell_mm2);
            }
        }
    }
    return sums;
}

std::string_view sector_name(int sector, Eye eye, bool oriented) {
    constexpr std::array on_screen{"centre",       "inner top",    "inner right",
                                   "inner bottom", "inner left",   "outer top",
                                   "outer right",  "outer bottom", "outer left"};
    const bool sideways = sector > 0 && sector % 2 == 0;
    if (!oriented || (sideways && eye == Eye::unknown)) return on_screen[sector];
    if (sideways && eye == Eye::left) return right_eye_sectors[sector + (sector % 4 == 2 ? 2 : -2)];
    return right_eye_sectors[sector];
}

struct Ring {
    double inner_mm = 0;
    double outer_mm = 0;
};

Ring ring_of(int sector) {
    if (sector == 0) return {0, etdrs_radii_mm[0]};
    return {etdrs_radii_mm[(sector - 1) / 4], etdrs_radii_mm[(sector - 1) / 4 + 1]};
}

double sector_area_mm2(int sector) {
    const auto [inner, outer] = ring_of(sector);
    return std::numbers::pi * (outer * outer - inner * inner) / (sector == 0 ? 1 : 4);
}

Point sector_middle_mm(int sector) {
    constexpr std::array<Point, 4> directions{{{0, -1}, {1, 0}, {0, 1}, {-1, 0}}};
    const auto [inner, outer] = ring_of(sector);
    return sector == 0 ? Point{} : directions[(sector - 1) % 4] * ((inner + outer) / 2);
}

}  // namespace

std::optional<SectorGrid> measure_sectors(const ScanInfo& info, const Grading& grading,
                                          const Measurements& measurements,
                                          std::optional<Point> centre_mm) {
    const ScanGeometry geometry(info);
    if (!geometry.has_area()) return std::nullopt;
    const auto sums = sum_sectors(geometry, grading, measurements.map,
                                  centre_mm.value_or(geometry.position_mm(*measurements.fovea)));
    SectorGrid grid;
    for (int sector = 0; sector < sector_count; ++sector) {
        const Sums& sum = sums[sector];
        const double area_mm2 = sector_area_mm2(sector);
        SectorValues& values = grid[sector];
        values.sector = static_cast<Sector>(sector);
        values.label_offset_mm = sector_middle_mm(sector);
        values.name = sector_name(sector, info.eye, geometry.has_orientation());
        values.scanned_part = std::min(1.0, sum.scanned_mm2 / area_mm2);
        const double enough_mm2 = whole_sector * area_mm2;

        if (info.um_deep && sum.retina_px.weight >= enough_mm2) {
            values.retinal_thickness_um =
                sum.retina_px.weighted_sum / sum.retina_px.weight * *info.um_deep;
            values.retinal_volume_mm3 = *values.retinal_thickness_um / 1000 * area_mm2;
        }
        if (sum.gradable_mm2 < enough_mm2) continue;
        values.ez_area_mm2 = sum.ez_mm2;
        if (sum.ez_mm2 == 0) values.os_volume_mm3 = 0;
        if (info.um_deep && sum.outer_segments_px.weight > 0) {
            values.os_thickness_um =
                sum.outer_segments_px.weighted_sum / sum.outer_segments_px.weight * *info.um_deep;
            values.os_volume_mm3 = *values.os_thickness_um / 1000 * sum.ez_mm2;
        }
    }
    return grid;
}

SectorValues sector_named(const SectorGrid& grid, std::string_view name) {
    const auto found = std::ranges::find(grid, name, &SectorValues::name);
    return found == grid.end() ? SectorValues() : *found;
}

}  // namespace ezmap
