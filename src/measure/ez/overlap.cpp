#include "measure/ez/overlap.hpp"

#include <stdexcept>

namespace ezmap {
namespace {

void require_same_size(const EzMap& a, const EzMap& b) {
    if (a.bscans != b.bscans || a.width != b.width) {
        throw std::invalid_argument("maps of different scans cannot be compared");
    }
}

Difference difference(EzState state, EzState reference) {
    const bool found = state == EzState::present;
    const bool expected = reference == EzState::present;
    if (found == expected) return found ? Difference::agreed : Difference::neither;
    if (state == EzState::ungradable || reference == EzState::ungradable) {
        return Difference::ungradable;
    }
    return found ? Difference::extra : Difference::missed;
}

}  // namespace

AScanMap<Difference> difference_map(const EzMap& map, const EzMap& reference) {
    require_same_size(map, reference);
    AScanMap<Difference> result(map.bscans, map.width);
    for (std::size_t i = 0; i < map.values.size(); ++i) {
        result.values[i] = difference(map.values[i], reference.values[i]);
    }
    return result;
}

std::optional<double> dice(const EzMap& a, const EzMap& b) {
    require_same_size(a, b);
    int both = 0;
    int sum = 0;
    for (std::size_t i = 0; i < a.values.size(); ++i) {
        const int in_a = a.values[i] == EzState::present;
        const int in_b = b.values[i] == EzState::present;
        both += in_a & in_b;
        sum += in_a + in_b;
    }
    if (sum == 0) return std::nullopt;
    return 2.0 * both / sum;
}

}  // namespace ezmap
