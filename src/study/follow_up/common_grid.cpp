#include "study/follow_up/common_grid.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace ezmap {
namespace {

// How far along its B-scan each A-scan lies inside the EZ, or outside it if negative, up to a
// limit. A rim of one A-scan and one B-scan without EZ closes every outline.
ValueMap depths_inside(const EzMap& map, float limit) {
    ValueMap depths(map.bscans + 2, map.width + 2, -limit);
    for (int bscan = 0; bscan < map.bscans; ++bscan) {
        const auto states = map.row(bscan);
        const auto has_ez = [&](int column) {
            return column > 0 && column <= map.width && states[column - 1] == EzState::present;
        };
        const auto row = depths.row(bscan + 1);
        float distance = limit;
        for (int column = 1; column < depths.width; ++column) {
            distance = has_ez(column) != has_ez(column - 1) ? 0.5F : std::min(limit, distance + 1);
            row[column] = distance;
        }
        distance = limit;
        row.front() = limit;
        row.back() *= -1;
        for (int column = depths.width - 2; column >= 0; --column) {
            distance = has_ez(column) != has_ez(column + 1) ? 0.5F : std::min(limit, distance + 1);
            row[column] = std::min(row[column], distance) * (has_ez(column) ? 1.0F : -1.0F);
        }
    }
    return depths;
}

std::vector<Point> ends_of_ez_mm(const PlacedMap& visit) {
    constexpr double tick_mm = 0.2;
    std::vector<Point> ticks;
    for (int bscan = 0; bscan < visit.map->bscans; ++bscan) {
        const auto states = visit.map->row(bscan);
        const auto at = [&](int column) {
            return visit.baseline_from_visit(
                visit.geometry.position_mm({1.0 * bscan, 1.0 * column}));
        };
        const Point along = (at(1) - at(0)) * (tick_mm / length(at(1) - at(0)));
        for (int column = 1; column < visit.map->width; ++column) {
            if ((states[column] == EzState::present) == (states[column - 1] == EzState::present))
                continue;
            ticks.insert(ticks.end(), {at(column) + Point{-along.y, along.x},
                                       at(column) - Point{-along.y, along.x}});
        }
    }
    return ticks;
}

}  // namespace

std::vector<Point> PlacedMap::field_mm() const {
    const double last = geometry.bscans() - 0.5;
    const double width = geometry.width();
    std::vector<Point> corners;
    for (const ScanPoint corner : {ScanPoint{-0.5, 0}, {-0.5, width}, {last, width}, {last, 0}}) {
        corners.push_back(baseline_from_visit(geometry.position_mm(corner)));
    }
    return corners;
}

CommonGrid CommonGrid::covering(std::span<const PlacedMap> visits) {
    constexpr double finest_mm = 0.02;
    constexpr double most_cells_across = 512;
    if (visits.empty()) return {};
    Point low{HUGE_VAL, HUGE_VAL};
    Point high{-HUGE_VAL, -HUGE_VAL};
    for (const PlacedMap& visit : visits) {
        for (const Point corner : visit.field_mm()) {
            low = {std::min(low.x, corner.x), std::min(low.y, corner.y)};
            high = {std::max(high.x, corner.x), std::max(high.y, corner.y)};
        }
    }
    const Point size = high - low;
    const double cell = std::max(finest_mm, std::max(size.x, size.y) / most_cells_across);
    return {low, cell, static_cast<int>(std::ceil(size.x / cell)),
            static_cast<int>(std::ceil(size.y / cell))};
}

std::vector<Seen> CommonGrid::sample(const PlacedMap& visit) const {
    const Affine visit_from_baseline = visit.baseline_from_visit.inverse();
    const EzMap& map = *visit.map;
    constexpr int run = 12;
    std::vector<Seen> cells(size(), Seen::unseen);
    for (int y = 0; y < height; ++y) {
        const auto point_at = [&](int x) {
            return visit.geometry.scan_point(visit_from_baseline(centre_mm(x, y)));
        };
        ScanPoint start;
        ScanPoint end = point_at(0);
        for (int x = 0; x < width; ++x) {
            if (x % run == 0) start = std::exchange(end, point_at(x + run));
            // Looking each cell up is slow, and a run that stays in one B-scan needs only its ends.
            const ScanPoint point =
                std::floor(start.bscan + 0.5) == std::floor(end.bscan + 0.5)
                    ? ScanPoint{start.bscan,
                                start.column + (end.column - start.column) * (x % run) / run}
                    : point_at(x);
            const double bscan = point.bscan + 0.5;
            if (!(bscan >= 0 && bscan < map.bscans && point.column >= 0 &&
                  point.column < map.width))
                continue;
            const EzState state = map.row(static_cast<int>(bscan))[static_cast<int>(point.column)];
            if (state == EzState::ungradable) continue;
            cells[y * width + x] = state == EzState::present ? Seen::ez : Seen::no_ez;
        }
    }
    return cells;
}

// Marching squares, between A-scans and between B-scans.
std::vector<Point> outline_mm(const PlacedMap& visit) {
    const ScanGeometry& geometry = visit.geometry;
    if (!geometry.has_area()) return ends_of_ez_mm(visit);
    const auto limit =
        static_cast<float>(std::max(1.0, 1.5 * geometry.strip_mm(0) / geometry.column_mm()));
    const ValueMap depths = depths_inside(*visit.map, limit);
    constexpr std::array<std::array<int, 2>, 5> round{{{0, 0}, {0, 1}, {1, 1}, {1, 0}, {0, 0}}};
    std::vector<Point> ends;
    for (int row = 0; row + 1 < depths.bscans; ++row) {
        const std::array rows{depths.row(row), depths.row(row + 1)};
        for (int column = 0; column + 1 < depths.width; ++column) {
            for (std::size_t side = 0; side < 4; ++side) {
                const auto [y0, x0] = round[side];
                const auto [y1, x1] = round[side + 1];
                const double from = rows[y0][column + x0];
                const double to = rows[y1][column + x1];
                if ((from > 0) == (to > 0)) continue;
                const double part = from / (from - to);
                const ScanPoint crossing{row - 1 + y0 + part * (y1 - y0),
                                         column - 0.5 + x0 + part * (x1 - x0)};
                ends.push_back(visit.baseline_from_visit(geometry.position_mm(crossing)));
            }
        }
    }
    return ends;
}

}  // namespace ezmap
