#include "measure/alignment/shadows.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "measure/retina/signs.hpp"

namespace ezmap {
namespace {

constexpr double cell_mm = 0.025;
constexpr int cells = 288;
constexpr int piece_cells = 24;
constexpr int reach_cells = 12;
constexpr int shifts = 2 * reach_cells + 1;
/// Farther apart than this, two B-scans cross different vessels.
constexpr double same_row_mm = 0.05;
constexpr int most_rows = 48;

double x_mm_of(double cell) { return (cell - cells / 2.0) * cell_mm; }

/// NaN where most of them are unknown.
float mean_around(const std::vector<float>& values, int centre, int reach) {
    float sum = 0;
    int known = 0;
    for (int i = std::max(0, centre - reach); i <= std::min(cells - 1, centre + reach); ++i) {
        if (std::isnan(values[i])) continue;
        sum += values[i];
        ++known;
    }
    return known > reach ? sum / static_cast<float>(known) : NAN;
}

std::vector<float> detail_of(const std::vector<float>& greys) {
    std::vector<float> detail(cells);
    float squares = 0;
    int known = 0;
    for (int cell = 0; cell < cells; ++cell) {
        const float value = greys[cell] - mean_around(greys, cell, 6);
        if (std::isnan(value)) continue;
        detail[cell] = value;
        squares += value * value;
        ++known;
    }
    // So that no single dark spot makes a match.
    const float size = std::sqrt(squares / static_cast<float>(known + 1)) + 0.5F;
    for (float& value : detail) value = std::clamp(value / size, -2.F, 2.F);
    return detail;
}

const ShadowMap::Row* row_near(const ShadowMap& map, double y_mm) {
    auto found = std::ranges::lower_bound(map.rows, y_mm, {}, &ShadowMap::Row::y_mm);
    if (found == map.rows.end() ||
        (found != map.rows.begin() && y_mm - std::prev(found)->y_mm < found->y_mm - y_mm))
        --found;
    return std::abs(found->y_mm - y_mm) <= same_row_mm ? &*found : nullptr;
}

struct Match {
    double correlation = 0;
    double strength = 0;  ///< The correlation times the root of the cells that it rests on.
    Affine baseline_from_visit;
};

/// The best of every shift along the B-scans.
Match match_at(const ShadowMap& baseline, const ShadowMap& visit, const Affine& place) {
    std::array<float, shifts> products{};
    double visit_squares = 0;
    double baseline_squares = 0;
    int compared = 0;
    for (std::size_t i = 0; i < visit.rows.size(); i += 1 + visit.rows.size() / (most_rows + 1)) {
        for (int first = 0; first < cells; first += piece_cells) {
            const double middle_mm = x_mm_of(first + piece_cells / 2.0);
            const Point at = place({middle_mm, visit.rows[i].y_mm});
            const ShadowMap::Row* row = row_near(baseline, at.y);
            const int start =
                first + static_cast<int>(std::lround((at.x - middle_mm) / cell_mm)) - reach_cells;
            if (!row || start < 0 || start + piece_cells + shifts > cells + 1) continue;
            for (int cell = 0; cell < piece_cells; ++cell) {
                const float own = visit.rows[i].detail[first + cell];
                const float* others = &row->detail[start + cell];
                if (own == 0 || others[reach_cells] == 0) continue;
                for (int shift = 0; shift < shifts; ++shift) products[shift] += own * others[shift];
                visit_squares += own * own;
                baseline_squares += others[reach_cells] * others[reach_cells];
                ++compared;
            }
        }
    }
    const auto best = std::ranges::max_element(products);
    const double correlation = std::min(1.0, *best / std::sqrt(visit_squares * baseline_squares + 1));
    const double shift_mm = static_cast<double>(best - products.begin() - reach_cells) * cell_mm;
    return {correlation, correlation * std::sqrt(compared),
            compose(turn_and_shift({}, 0, {shift_mm, 0}), place)};
}

}  // namespace

ShadowMap shadow_map(const ScanGeometry& geometry, const Grading& grading, ScanPoint fovea,
                     double scale) {
    const Point fovea_mm = geometry.position_mm(fovea);
    const Point step = geometry.position_mm({fovea.bscan, 1}) - geometry.position_mm({fovea.bscan, 0});
    const Point along = step * (1 / length(step) / scale);
    ShadowMap map{{along, {-along.y, along.x}, fovea_mm}};
    const Affine frame_from_map = map.map_from_frame.inverse();
    const double column_mm = geometry.column_mm() * scale;
    for (int bscan = 0; bscan < grading.bscan_count(); ++bscan) {
        if (!geometry.has_area() && bscan != std::lround(fovea.bscan)) continue;
        const Point start = frame_from_map(geometry.position_mm({1.0 * bscan, 0}));
        std::vector<float> greys(cells, NAN);
        for (int cell = 0; cell < cells; ++cell) {
            const double column = (x_mm_of(cell + 0.5) - start.x) / column_mm;
            if (column >= 0 && column < grading.width())
                greys[cell] = sign_at(grading.bscans[bscan], Sign::rpe_grey, static_cast<int>(column));
        }
        map.rows.push_back({geometry.has_area() ? start.y : 0, detail_of(greys)});
    }
    std::ranges::sort(map.rows, {}, &ShadowMap::Row::y_mm);
    return map;
}

VesselFit fit_shadows(const ShadowMap& baseline, const ShadowMap& visit) {
    if (baseline.rows.empty() || visit.rows.empty()) return {};
    if (baseline.rows.size() == 1 && visit.rows.size() > 1) {
        const VesselFit back = fit_shadows(visit, baseline);
        return {back.baseline_from_visit.inverse(), back.correlation};
    }
    const int turns = baseline.rows.size() == 1 ? 0 : 6;
    const int steps = baseline.rows.size() == 1 ? 0 : 10;
    Match best;
    for (int degrees = -turns; degrees <= turns; ++degrees) {
        for (int step = -steps; step <= steps; ++step) {
            const Match match = match_at(baseline, visit, turn_and_shift({}, degrees, {0, 0.03 * step}));
            if (match.strength > best.strength) best = match;
        }
    }
    //STRENGTH
    return {compose(baseline.map_from_frame,
                    compose(best.baseline_from_visit, visit.map_from_frame.inverse())),
            best.correlation};
}

}  // namespace ezmap
