#include "measure/ez/edges.hpp"

#include <algorithm>

#include "measure/ez/clean_up.hpp"

namespace ezmap {
namespace {

/// Whether EZ lies at the first or last B-scan, or behind a thin ungradable margin there.
bool reaches_outer_bscan(const EzMap& map, const ScanGeometry& geometry, int first, int step) {
    std::vector<char> in_margin(map.width, 1);
    double margin_mm = 0;
    for (int bscan = first; bscan >= 0 && bscan < map.bscans && margin_mm <= continuity_mm;
         bscan += step) {
        const auto row = map.row(bscan);
        for (int column = 0; column < map.width; ++column) {
            if (in_margin[column] && row[column] == EzState::present) return true;
            if (row[column] != EzState::ungradable) in_margin[column] = 0;
        }
        margin_mm += geometry.strip_mm(bscan);
    }
    return false;
}

void find_gaps(const Runs& runs, const ScanGeometry& geometry, std::optional<ScanPoint> fovea,
               EdgesReached& edges) {
    const auto is_blank = [&](int bscan) {
        return std::ranges::all_of(runs.row(bscan), &Run::ungradable);
    };
    const bool any_ez = std::ranges::any_of(runs.all(), &Run::present);
    for (int first = 0, end = 0; first < runs.bscans(); first = end + 1) {
        double gap_mm = 0;
        for (end = first; end < runs.bscans() && is_blank(end); ++end)
            gap_mm += geometry.strip_mm(end);
        if (gap_mm <= continuity_mm) continue;
        for (const int bscan : {first - 1, end}) {
            if (bscan < 0 || bscan == runs.bscans()) continue;
            if (std::ranges::any_of(runs.row(bscan), &Run::present))
                edges.beside_gap.push_back(bscan);
        }
        // A whole island may lie in it.
        const bool hides_fovea = fovea && fovea->bscan >= first - 0.5 && fovea->bscan < end - 0.5;
        edges.gap = edges.gap || !edges.beside_gap.empty() || hides_fovea || !any_ez;
    }
}

}  // namespace

EdgesReached edges_reached(const EzMap& map, const Runs& runs, const ScanGeometry& geometry,
                           std::optional<ScanPoint> fovea) {
    const auto reaches = [&](const Run& outer, const Run& next) {
        return outer.present() || (outer.ungradable() && next.present() &&
                                   outer.columns() * geometry.column_mm() <= continuity_mm);
    };
    EdgesReached edges;
    for (int bscan = 0; bscan < map.bscans && !edges.side; ++bscan) {
        const auto row = runs.row(bscan);
        const std::size_t inward = row.size() > 1 ? 1 : 0;
        edges.side =
            reaches(row.front(), row[inward]) || reaches(row.back(), row[row.size() - 1 - inward]);
    }
    if (geometry.has_area()) {
        edges.first_bscan = reaches_outer_bscan(map, geometry, 0, 1);
        edges.last_bscan = reaches_outer_bscan(map, geometry, map.bscans - 1, -1);
        find_gaps(runs, geometry, fovea, edges);
    }
    return edges;
}

}  // namespace ezmap
