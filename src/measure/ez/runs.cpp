#include "measure/ez/runs.hpp"

#include <algorithm>
#include <numeric>

namespace ezmap {

Runs::Runs(const EzMap& map) : row_starts_{0} {
    for (int bscan = 0; bscan < map.bscans; ++bscan) {
        const EzState* states = map.row(bscan).data();
        for (int first = 0; first < map.width;) {
            int end = first + 1;
            while (end < map.width && states[end] == states[first]) ++end;
            runs_.push_back({bscan, first, end, states[first]});
            first = end;
        }
        row_starts_.push_back(static_cast<int>(runs_.size()));
    }
}

Regions::Regions(const Runs& runs) : runs_(runs), parents_(runs.all().size()) {
    std::iota(parents_.begin(), parents_.end(), 0);
}

void Regions::join(const Run& a, const Run& b) {
    const auto [older, newer] = std::minmax({of(a), of(b)});
    parents_[newer] = older;
}

int Regions::of(const Run& run) {
    int index = runs_.index_of(run);
    while (parents_[index] != index) index = parents_[index] = parents_[parents_[index]];
    return index;
}

double area_mm2(const Run& run, const ScanGeometry& geometry) {
    return run.columns() * geometry.column_mm() * geometry.strip_mm(run.bscan);
}

void paint(EzMap& map, const Run& run, EzState state) {
    std::ranges::fill(map.row(run.bscan).subspan(run.first, run.columns()), state);
}

}  // namespace ezmap
