#include "report/map_as_drawn.hpp"

#include <algorithm>

namespace ezmap {

std::vector<EzState> states_as_drawn(const Grading& grading, const EzMap& measured, int bscan) {
    if (grading.origin.kind == GradingOrigin::Kind::reader) return grading.bscans[bscan].ez;
    return {measured.row(bscan).begin(), measured.row(bscan).end()};
}

Measurements with_map_as_drawn(const Grading& grading, Measurements measured) {
    for (int bscan = 0; bscan < measured.map.bscans; ++bscan) {
        std::ranges::copy(states_as_drawn(grading, measured.map, bscan),
                          measured.map.row(bscan).begin());
    }
    return measured;
}

}  // namespace ezmap
