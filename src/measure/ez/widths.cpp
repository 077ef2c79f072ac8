#include "measure/ez/widths.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "measure/ez/clean_up.hpp"

namespace ezmap {
namespace {

constexpr double cos_10_degrees = 0.9848;
/// A line scan that passes this close to the fovea passes through it.
constexpr double through_mm = 0.15;
/// An outline is ragged, so EZ that is this near its widest may still be widening.
constexpr double nearly = 0.9;
constexpr double oblique_step_mm = 0.005;

struct Cell {
    EzState state = EzState::absent;
    double length_mm = 0;
};

/// The A-scans on a line, and which of them holds the fovea.
struct Section {
    std::vector<Cell> cells;
    int fovea = 0;
};

bool breaks_run(EzState state) { return state == EzState::absent || state == EzState::excluded; }

int bscan_of(const EzMap& map, ScanPoint point) {
    return std::clamp(static_cast<int>(std::lround(point.bscan)), 0, map.bscans - 1);
}

int column_of(const EzMap& map, ScanPoint point) {
    return std::clamp(static_cast<int>(point.column), 0, map.width - 1);
}

std::optional<Width> foveal_run(const Section& section) {
    const auto& cells = section.cells;
    if (breaks_run(cells[section.fovea].state)) return Width{};
    const auto farthest_ez = [&](int step) {
        int farthest = -1;
        for (int i = section.fovea; i >= 0 && i < std::ssize(cells); i += step) {
            if (breaks_run(cells[i].state)) break;
            if (cells[i].state == EzState::present) farthest = i;
        }
        return farthest;
    };
    const int first = farthest_ez(-1);
    const int last = farthest_ez(1);
    if (first < 0 || last < 0) return std::nullopt;
    double length_mm = 0;
    for (int i = first; i <= last; ++i) length_mm += cells[i].length_mm;
    // The ungradable stretch beyond an end, and whether the section ends with it.
    const auto margin = [&](int end, int step) {
        double margin_mm = 0;
        for (int i = end + step; i >= 0 && i < std::ssize(cells); i += step) {
            if (cells[i].state != EzState::ungradable) return std::pair(margin_mm, false);
            margin_mm += cells[i].length_mm;
        }
        return std::pair(margin_mm, true);
    };
    const auto at_edge = [&](int end, int step) {
        const auto [margin_mm, is_last] = margin(end, step);
        return is_last && margin_mm <= continuity_mm;
    };
    const auto unseen = [&](int end, int step) { return margin(end, step).first > continuity_mm; };
    return Width{length_mm, at_edge(first, -1) || at_edge(last, 1),
                 unseen(first, -1) || unseen(last, 1)};
}

Section along_bscan(const EzMap& map, const ScanGeometry& geometry, ScanPoint through) {
    Section section{.fovea = column_of(map, through)};
    for (const EzState state : map.row(bscan_of(map, through))) {
        section.cells.push_back({state, geometry.column_mm()});
    }
    return section;
}

Section across_bscans(const EzMap& map, const ScanGeometry& geometry, ScanPoint through) {
    Section section{.fovea = bscan_of(map, through)};
    for (int bscan = 0; bscan < map.bscans; ++bscan) {
        section.cells.push_back(
            {map.row(bscan)[column_of(map, through)], geometry.strip_mm(bscan)});
    }
    return section;
}

Section oblique(const EzMap& map, const ScanGeometry& geometry, ScanPoint through,
                Point direction) {
    const Point origin_mm = geometry.position_mm(through);
    Section section;
    const auto walk = [&](int step) {
        for (int i = step;; i += step) {
            const ScanPoint at = geometry.scan_point(origin_mm + direction * (i * oblique_step_mm));
            const bool inside = at.column >= 0 && at.column < map.width && at.bscan > -0.5 &&
                                at.bscan < map.bscans - 0.5;
            if (!inside) return;
            section.cells.push_back({state_at(map, at), oblique_step_mm});
        }
    };
    walk(-1);
    std::ranges::reverse(section.cells);
    section.fovea = static_cast<int>(section.cells.size());
    section.cells.push_back({state_at(map, through), oblique_step_mm});
    walk(1);
    return section;
}

Point direction_of(const ScanGeometry& geometry, double bscan) {
    const Point step = geometry.position_mm({bscan, 1}) - geometry.position_mm({bscan, 0});
    return step * (1 / length(step));
}

/// Of a line or radial scan's B-scans through the fovea, the one nearest to the direction.
std::optional<ScanPoint> line_through(const ScanGeometry& geometry, ScanPoint fovea,
                                      Point direction) {
    const Point fovea_mm = geometry.position_mm(fovea);
    std::optional<ScanPoint> best;
    double best_cosine = cos_10_degrees;
    for (int index = 0; index < geometry.bscans(); ++index) {
        const double bscan = index;
        const Point along = direction_of(geometry, bscan);
        const double cosine = std::abs(dot(along, direction));
        const ScanPoint nearest{
            bscan, dot(fovea_mm - geometry.position_mm({bscan, 0}), along) / geometry.column_mm()};
        if (cosine > best_cosine && length(geometry.position_mm(nearest) - fovea_mm) < through_mm) {
            best = nearest;
            best_cosine = cosine;
        }
    }
    return best;
}

}  // namespace

EzState state_at(const EzMap& map, ScanPoint point) {
    return map.row(bscan_of(map, point))[column_of(map, point)];
}

Width max_width(const Runs& runs, const ScanGeometry& geometry, const EdgesReached& edges,
                bool circle) {
    std::vector<int> longest_runs;  // Of the B-scans with EZ.
    int beside_gap = 0;
    for (int bscan = 0; bscan < runs.bscans(); ++bscan) {
        int longest = 0;
        int first = -1;
        for (int lap = 0; lap < (circle ? 2 : 1); ++lap) {
            const int offset = lap * geometry.width();
            for (const Run& run : runs.row(bscan)) {
                if (breaks_run(run.state)) first = -1;
                if (!run.present()) continue;
                if (first < 0) first = offset + run.first;
                longest = std::max(longest, offset + run.end - first);
            }
        }
        if (longest > 0) longest_runs.push_back(longest);
        if (std::ranges::count(edges.beside_gap, bscan) > 0)
            beside_gap = std::max(beside_gap, longest);
    }
    if (longest_runs.empty()) return {.cut_by_edge = edges.gap};
    const int longest = std::ranges::max(longest_runs);
    return {std::min(longest, geometry.width()) * geometry.column_mm(),
            edges.side || (edges.gap && (beside_gap == 0 || beside_gap >= nearly * longest)) ||
                (edges.first_bscan && longest_runs.front() == longest) ||
                (edges.last_bscan && longest_runs.back() == longest)};
}

std::optional<Width> width_through(const EzMap& map, const ScanGeometry& geometry, ScanPoint fovea,
                                   Point direction) {
    if (!geometry.has_map()) {
        // Without their positions, several lines could run any way.
        const auto through = geometry.has_orientation() || geometry.bscans() == 1
                                 ? line_through(geometry, fovea, direction)
                                 : std::nullopt;
        return through ? foveal_run(along_bscan(map, geometry, *through)) : std::nullopt;
    }
    const Point along = direction_of(geometry, 0);
    if (std::abs(dot(along, direction)) > cos_10_degrees) {
        return foveal_run(along_bscan(map, geometry, fovea));
    }
    if (!geometry.has_area()) return std::nullopt;
    std::optional<Width> width =
        foveal_run(std::abs(dot({-along.y, along.x}, direction)) > cos_10_degrees
                       ? across_bscans(map, geometry, fovea)
                       : oblique(map, geometry, fovea, direction));
    if (width) width->across_bscans = true;
    return width;
}

}  // namespace ezmap
