#include "measure/retina/sectors.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "measure/retina/layers.hpp"
#include "measure/retina/signs.hpp"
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

    void add(const Mean& other) {
        weighted_sum += other.weighted_sum;
        weight += other.weight;
    }

    /// Empty unless it rests on more than this area.
    [[nodiscard]] std::optional<double> times(std::optional<double> factor,
                                              double least_mm2 = 0) const {
        if (!factor || weight <= least_mm2) return std::nullopt;
        return weighted_sum / weight * *factor;
    }
};

struct Sums {
    double scanned_mm2 = 0;
    double gradable_mm2 = 0;
    double ez_mm2 = 0;
    Mean outer_segments_px;
    Mean retina_px;
    Mean outer_nuclear_px;
    Mean attenuated;
    Mean reflectivity;

    void add(const Sums& other) {
        scanned_mm2 += other.scanned_mm2;
        gradable_mm2 += other.gradable_mm2;
        ez_mm2 += other.ez_mm2;
        for (const auto mean : {&Sums::outer_segments_px, &Sums::retina_px, &Sums::outer_nuclear_px,
                                &Sums::attenuated, &Sums::reflectivity}) {
            (this->*mean).add(other.*mean);
        }
    }
};

/// EZ is counted in its own strip, as for the area. Retinal thickness is interpolated between
/// B-scans, as devices do: the pit is too steep for steps.
std::array<Sums, sector_count> sum_sectors(const ScanGeometry& geometry, const Grading& grading,
                                           const EzMap& map, Point centre_mm, double um_deep) {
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
            const Point along = column_step_mm * (1 / geometry.column_mm());
            if (std::abs(dot(start_mm - centre_mm, {-along.y, along.x})) > etdrs_radii_mm.back())
                continue;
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
                sum.outer_nuclear_px.add(outer_nuclear_px(graded, column, states[column]),
                                         cell_mm2);
                if (states[column] != EzState::present) continue;
                sum.ez_mm2 += cell_mm2;
                sum.outer_segments_px.add(outer_segments_px(graded, column), cell_mm2);
                sum.attenuated.add(attenuation(outer_segments_px(graded, column) * um_deep),
                                   cell_mm2);
                sum.reflectivity.add(ez_reflectivity(graded, column), cell_mm2);
            }
        }
    }
    return sums;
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

SectorValues values_of(const Sums& sum, double area_mm2, const ScanInfo& info, bool has_lines) {
    SectorValues values{.scanned_part = std::min(1.0, sum.scanned_mm2 / area_mm2)};
    const double enough_mm2 = whole_sector * area_mm2;
    values.retinal_thickness_um = sum.retina_px.times(info.um_deep, enough_mm2);
    values.outer_nuclear_thickness_um = sum.outer_nuclear_px.times(info.um_deep, enough_mm2);
    if (values.retinal_thickness_um)
        values.retinal_volume_mm3 = *values.retinal_thickness_um / 1000 * area_mm2;
    if (sum.gradable_mm2 < enough_mm2) return values;
    values.ez_area_mm2 = sum.ez_mm2;
    values.ez_absent_area_mm2 = sum.gradable_mm2 - sum.ez_mm2;
    values.ez_relative_reflectivity = sum.reflectivity.times(1);
    values.os_thickness_um = sum.outer_segments_px.times(info.um_deep);
    if (values.os_thickness_um || (sum.ez_mm2 == 0 && has_lines)) {
        values.os_volume_mm3 = values.os_thickness_um.value_or(0) / 1000 * sum.ez_mm2;
        values.ez_attenuated_area_mm2 =
            *values.ez_absent_area_mm2 + sum.attenuated.times(sum.ez_mm2).value_or(0);
    }
    return values;
}

/// Of the lines that pass through the fovea. Each A-scan stands for its share of a ring.
SectorValues thicknesses_along_lines(const ScanInfo& info, const ScanGeometry& geometry,
                                     const Grading& grading, const Measurements& measurements,
                                     double radius_mm) {
    constexpr double through_mm = 0.15;
    const Point fovea_mm = geometry.position_mm(*measurements.fovea);
    // Without their positions, other lines could run anywhere.
    const bool all_placed = geometry.has_orientation() && !geometry.has_map();
    Sums sum;
    int lines = 0;
    for (int bscan = 0; bscan < info.bscans; ++bscan) {
        const Point start_mm = geometry.position_mm({1.0 * bscan, 0.5}) - fovea_mm;
        const Point step_mm = geometry.position_mm({1.0 * bscan, 1.5}) - fovea_mm - start_mm;
        const double beside_mm = dot(start_mm, {-step_mm.y, step_mm.x}) / length(step_mm);
        if (bscan != std::lround(measurements.fovea->bscan) &&
            !(all_placed && std::abs(beside_mm) < through_mm))
            continue;
        ++lines;
        const GradedBScan& graded = grading.bscans[bscan];
        for (int column = 0; column < info.width; ++column) {
            const double out_mm =
                std::abs(dot(start_mm + step_mm * column, step_mm)) / length(step_mm);
            if (out_mm >= radius_mm) continue;
            const double half_ring_mm2 = std::numbers::pi * out_mm * geometry.column_mm();
            sum.retina_px.add(retina_px(graded, column), half_ring_mm2);
            sum.outer_nuclear_px.add(
                outer_nuclear_px(graded, column, measurements.map.row(bscan)[column]),
                half_ring_mm2);
        }
    }
    const double enough_mm2 = whole_sector * lines * std::numbers::pi * radius_mm * radius_mm;
    return {.retinal_thickness_um = sum.retina_px.times(info.um_deep, enough_mm2),
            .outer_nuclear_thickness_um = sum.outer_nuclear_px.times(info.um_deep, enough_mm2)};
}

}  // namespace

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

std::string_view sector_name(int sector, Eye eye, bool oriented) {
    constexpr std::array on_screen{"centre",       "inner top",    "inner right",
                                   "inner bottom", "inner left",   "outer top",
                                   "outer right",  "outer bottom", "outer left"};
    const bool sideways = sector > 0 && sector % 2 == 0;
    if (!oriented || (sideways && eye == Eye::unknown)) return on_screen[sector];
    if (sideways && eye == Eye::left) return right_eye_sectors[sector + (sector % 4 == 2 ? 2 : -2)];
    return right_eye_sectors[sector];
}

std::optional<SectorGrid> measure_sectors(const ScanInfo& info, const Grading& grading,
                                          const Measurements& measurements,
                                          std::optional<Point> centre_mm) {
    const ScanGeometry geometry(info);
    if (!geometry.has_area()) return std::nullopt;
    const auto sums = sum_sectors(geometry, grading, measurements.map,
                                  centre_mm.value_or(geometry.position_mm(*measurements.fovea)),
                                  info.um_deep.value_or(NAN));
    const bool has_lines = has_line(grading, Line::prpe);
    SectorGrid grid;
    for (int sector = 0; sector < sector_count; ++sector) {
        SectorValues& values = grid[sector];
        values = values_of(sums[sector], sector_area_mm2(sector), info, has_lines);
        values.sector = static_cast<Sector>(sector);
        values.label_offset_mm = sector_middle_mm(sector);
        values.name = sector_name(sector, info.eye, geometry.has_orientation());
    }
    return grid;
}

CircleValues measure_circles(const ScanInfo& info, const Grading& grading,
                             const Measurements& measurements) {
    const ScanGeometry geometry(info);
    CircleValues circles;
    if (!measurements.fovea || !geometry.has_length()) return circles;
    if (!geometry.has_area()) {
        // A line that shows no fovea may well have missed it.
        for (std::size_t i = 0; i < circles.size() && !measurements.has(Flag::fovea_not_found);
             ++i) {
            circles[i] =
                thicknesses_along_lines(info, geometry, grading, measurements, etdrs_radii_mm[i]);
        }
        return circles;
    }
    const auto sums =
        sum_sectors(geometry, grading, measurements.map, geometry.position_mm(*measurements.fovea),
                    info.um_deep.value_or(NAN));
    const bool has_lines = has_line(grading, Line::prpe);
    Sums sum;
    double area_mm2 = 0;
    for (int sector = 0; sector < sector_count; ++sector) {
        sum.add(sums[sector]);
        area_mm2 += sector_area_mm2(sector);
        if (sector % 4 == 0) circles[sector / 4] = values_of(sum, area_mm2, info, has_lines);
    }
    return circles;
}

SectorValues sector_named(const SectorGrid& grid, std::string_view name) {
    const auto found = std::ranges::find(grid, name, &SectorValues::name);
    return found == grid.end() ? SectorValues() : *found;
}

}  // namespace ezmap
