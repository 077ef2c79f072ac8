#include "measure/retina/fovea.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "measure/ascan_map.hpp"

// At the fovea the inner layers part and the outer ones are at their thickest, so inner minus outer
// thickness lies below that of a ring around it, on every side. Cysts in the inner layers turn this
// pit into a dome, so a place also scores by how far the whole retina rises above a wider ring.
// Swelling beside the fovea scores as well, so the inner layers' own pit must confirm the place.
namespace ezmap {
namespace {

constexpr double cell_mm = 0.06;
constexpr double smoothing_mm = 0.12;
constexpr double pit_ring_mm = 0.9;
constexpr double dome_ring_mm = 1.5;
constexpr double refining_mm = 0.35;
constexpr float outer_weight = 0.5F;
constexpr float dome_weight = 0.5F;
/// The rim of a healthy pit rises about this far.
constexpr float least_dome_um = 40;
constexpr float least_depth_um = 20;
/// The inner layers' own pit confirms a place from the first depth, and overrules it from the
/// second.
constexpr float confirming_pit_um = 45;
constexpr float overruling_pit_um = 90;
constexpr double same_place_mm = 0.25;
/// A healthy retina's opposite sides differ by less than this.
constexpr float one_sided_um = 60;
/// Scans are aimed at the fovea, which decides between two equally deep candidates.
constexpr double off_centre_mm = 4;
constexpr double usual_um_deep = 3.9;
constexpr float unknown = std::numeric_limits<float>::quiet_NaN();

/// In µm, sampled every `step` columns: the thickness above `divide`, less a share of that below.
ValueMap layer_balance(const Grading& grading, Line divide, float outer_share, int step,
                       float um_deep) {
    ValueMap balance(grading.bscan_count(), grading.width() / step);
    for (int bscan = 0; bscan < balance.bscans; ++bscan) {
        const GradedBScan& graded = grading.bscans[bscan];
        const auto row = balance.row(bscan);
        for (int cell = 0; cell < balance.width; ++cell) {
            const int column = cell * step + step / 2;
            const float middle = graded.line(divide)[column];
            row[cell] = um_deep * (middle - graded.line(Line::ilm)[column] -
                                   outer_share * (graded.line(Line::bm)[column] - middle));
        }
    }
    return balance;
}

/// A running mean along each row, unknown where most of its cells are.
ValueMap smoothed(const ValueMap& map, int radius) {
    ValueMap result(map.bscans, map.width);
    for (int bscan = 0; bscan < map.bscans; ++bscan) {
        const auto from = map.row(bscan);
        const auto to = result.row(bscan);
        double sum = 0;
        int known = 0;
        const auto count = [&](int cell, int sign) {
            if (cell < 0 || cell >= map.width || !std::isfinite(from[cell])) return;
            sum += sign * from[cell];
            known += sign;
        };
        for (int cell = -radius; cell < map.width; ++cell) {
            count(cell + radius, 1);
            count(cell - radius - 1, -1);
            if (cell >= 0) to[cell] = known > radius ? static_cast<float>(sum / known) : unknown;
        }
    }
    return result;
}

/// The B-scans nearest to `ring_mm` before and after this one; -1 where the scan ends too soon.
std::array<int, 2> ring_bscans(const ScanGeometry& geometry, int bscan, double ring_mm) {
    std::array<int, 2> result{-1, -1};
    if (!geometry.has_area()) return result;
    for (int side = 0; side < 2; ++side) {
        const int step = side == 0 ? -1 : 1;
        double distance_mm = 0;
        int other = bscan;
        while (distance_mm < ring_mm && other + step >= 0 && other + step < geometry.bscans()) {
            distance_mm += geometry.strip_mm(other += step);
        }
        if (distance_mm > ring_mm / 2) result[side] = other;
    }
    return result;
}

/// Below the lowest point of the ring, so that a mere slope or trough has no depth.
ValueMap pit_depths(const ValueMap& balance, const ScanGeometry& geometry, double ring_mm,
                    double step_mm) {
    const auto ring_cells = static_cast<int>(std::lround(ring_mm / step_mm));
    ValueMap depths(balance.bscans, balance.width, 0);
    const std::vector<float> beyond(balance.width, unknown);
    const int margin = std::max(1, ring_cells / 2);
    for (int bscan = 0; bscan < balance.bscans; ++bscan) {
        const auto row_of = [&](int other) { return other < 0 ? beyond : balance.row(other); };
        const auto row = balance.row(bscan);
        const auto ring_rows = ring_bscans(geometry, bscan, ring_mm);
        const auto before = row_of(ring_rows[0]);
        const auto after = row_of(ring_rows[1]);
        for (int cell = margin; cell < balance.width - margin; ++cell) {
            const std::array ring{row[std::max(cell - ring_cells, 0)],
                                  row[std::min(cell + ring_cells, balance.width - 1)], before[cell],
                                  after[cell]};
            const bool surrounded =
                !std::isnan(ring[0] + ring[1]) || !std::isnan(ring[2] + ring[3]);
            if (!surrounded || std::isnan(row[cell])) continue;
            float least = std::numeric_limits<float>::infinity();
            for (const float height : ring) least = height < least ? height : least;
            depths.row(bscan)[cell] = std::max(least - row[cell], 0.F);
        }
    }
    return depths;
}

struct Candidate {
    ScanPoint point;
    float depth_um = 0;
};

/// `depths` has a cell for every `step` columns.
std::optional<Candidate> deepest(const ValueMap& depths, const ScanInfo& info,
                                 const ScanGeometry& geometry, int step) {
    const double step_mm = step * geometry.column_mm();
    const double middle_bscan = (depths.bscans - 1) / 2.0;
    const double gap_mm = geometry.has_area() ? *info.um_between / 1000 : 0;
    int best_bscan = -1;
    int best_cell = 0;
    double best_score = 0;
    for (int bscan = 0; bscan < depths.bscans; ++bscan) {
        for (int cell = 0; cell < depths.width; ++cell) {
            const float depth_um = depths.row(bscan)[cell];
            if (depth_um < least_depth_um) continue;
            const Point offset_mm{(cell - depths.width / 2.0) * step_mm,
                                  (bscan - middle_bscan) * gap_mm};
            const double score =
                depth_um / (1 + dot(offset_mm, offset_mm) / (off_centre_mm * off_centre_mm));
            if (score <= best_score) continue;
            best_score = score;
            best_bscan = bscan;
            best_cell = cell;
        }
    }
    if (best_bscan < 0) return std::nullopt;

    // The centroid of the pit's deepest part is finer than a cell, and steadier than its maximum.
    const int rows = gap_mm > 0 ? static_cast<int>(refining_mm / gap_mm) : 0;
    const int columns = static_cast<int>(std::lround(refining_mm / step_mm));
    const float depth_um = depths.row(best_bscan)[best_cell];
    const double floor_um = 0.6 * depth_um;
    double total = 0;
    Point sum;
    for (int bscan = std::max(0, best_bscan - rows);
         bscan <= std::min(depths.bscans - 1, best_bscan + rows); ++bscan) {
        for (int cell = std::max(0, best_cell - columns);
             cell <= std::min(depths.width - 1, best_cell + columns); ++cell) {
            const double weight = std::max(0.0, depths.row(bscan)[cell] - floor_um);
            total += weight;
            sum = sum + Point{static_cast<double>(cell - best_cell),
                              static_cast<double>(bscan - best_bscan)} *
                            weight;
        }
    }
    const int sampled_column = best_cell * step + step / 2;
    return Candidate{{.bscan = best_bscan + sum.y / total,
                      .column = sampled_column + 0.5 + sum.x / total * step},
                     depth_um};
}

/// In the middle half of the scan, at which it was aimed.
bool is_central(ScanPoint point, const ScanGeometry& geometry) {
    const auto in_middle = [](double at, int size) { return std::abs(at / size - 0.5) <= 0.25; };
    return in_middle(point.column, geometry.width()) &&
           (!geometry.has_area() || in_middle(point.bscan + 0.5, geometry.bscans()));
}

/// Whether the retina is much thicker on one side of the point than on the other, which shifts a
/// pit.
bool is_one_sided(const ValueMap& thickness, const ScanGeometry& geometry, int step,
                  ScanPoint point) {
    const auto bscan = static_cast<int>(std::lround(point.bscan));
    // As far beside that B-scan as the point lies beside its own.
    const auto at = [&](int other, double column) {
        if (other < 0 || column < 0 || column >= thickness.width * step) return unknown;
        const int cell = static_cast<int>(column) / step;
        const int next =
            std::clamp(other + (point.bscan < bscan ? -1 : 1), 0, thickness.bscans - 1);
        const float own = thickness.row(other)[cell];
        const float rise = thickness.row(next)[cell] - own;
        return std::isnan(rise) ? own
                                : own + rise * static_cast<float>(std::abs(point.bscan - bscan));
    };
    return std::ranges::any_of(std::array{pit_ring_mm / 2, pit_ring_mm}, [&](double ring_mm) {
        const double columns = ring_mm / geometry.column_mm();
        const auto [before, after] = ring_bscans(geometry, bscan, ring_mm);
        return std::abs(at(bscan, point.column - columns) - at(bscan, point.column + columns)) >
                   one_sided_um ||
               std::abs(at(before, point.column) - at(after, point.column)) > one_sided_um;
    });
}

}  // namespace

std::optional<FoundFovea> find_fovea(const ScanInfo& info, const ScanGeometry& geometry,
                                     const Grading& grading) {
    const int step = std::max(1, static_cast<int>(std::lround(cell_mm / geometry.column_mm())));
    const double step_mm = step * geometry.column_mm();
    const auto um_deep = static_cast<float>(info.um_deep.value_or(usual_um_deep));
    const auto balance = [&](Line divide, float outer_share, float sign) {
        return smoothed(layer_balance(grading, divide, outer_share, step, sign * um_deep),
                        static_cast<int>(std::lround(smoothing_mm / step_mm)));
    };
    // Devices often store only ILM and BM; the whole thickness then stands in.
    const Line divide = has_line(grading, Line::dinl) ? Line::dinl : Line::bm;
    const auto pits = [&](float outer_share) {
        return pit_depths(balance(divide, outer_share, 1), geometry, pit_ring_mm, step_mm);
    };
    const ValueMap negated_thickness = balance(Line::bm, 0, -1);
    const ValueMap domes = pit_depths(negated_thickness, geometry, dome_ring_mm, step_mm);
    ValueMap scores = pits(outer_weight);
    for (std::size_t i = 0; i < scores.values.size(); ++i) {
        scores.values[i] += dome_weight * std::max(domes.values[i] - least_dome_um, 0.F);
    }
    const auto best = deepest(scores, info, geometry, step);
    if (!best) return std::nullopt;

    const auto pit = deepest(pits(0), info, geometry, step);
    if (!pit || pit->depth_um < confirming_pit_um || !is_central(pit->point, geometry))
        return FoundFovea{best->point};
    if (length(geometry.position_mm(pit->point) - geometry.position_mm(best->point)) >
        same_place_mm) {
        return FoundFovea{pit->depth_um >= overruling_pit_um ? pit->point : best->point};
    }
    return FoundFovea{best->point, !is_one_sided(negated_thickness, geometry, step, best->point)};
}

}  // namespace ezmap
