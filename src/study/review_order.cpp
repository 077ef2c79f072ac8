#include "study/review_order.hpp"

#include <algorithm>
#include <cmath>

#include "measure/measurements.hpp"

namespace ezmap {

std::vector<int> review_order(const Study& study, ScanId scan, GradingId id, ReviewOrder order) {
    const Measurements& measured = study.measurements(scan, id);
    if (order == ReviewOrder::least_certain)
        return bscans_by_doubt(study.content(scan, id), measured);
    const int count = measured.map.bscans;
    const int start = std::clamp(
        measured.fovea ? static_cast<int>(std::lround(measured.fovea->bscan)) : 0, 0, count - 1);
    std::vector<int> bscans;
    for (int bscan = start; bscan < count; ++bscan) bscans.push_back(bscan);
    for (int bscan = start - 1; bscan >= 0; --bscan) bscans.push_back(bscan);
    return bscans;
}

}  // namespace ezmap
