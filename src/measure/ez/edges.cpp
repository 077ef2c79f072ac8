#include "measure/ez/edges.hpp"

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

}  // namespace

EdgesReached edges_reached(const EzMap& map, const Runs& runs, const ScanGeometry& geometry) {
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
    }
    return edges;
}

}  // namespace ezmap
