#include "fuzz/fixed_inputs.hpp"

#include <algorithm>
#include <array>

namespace ezmap::testing {

Bytes FixedInputs::next() {
    Bytes input = seeds_[made_++ % seeds_.size()];
    for (std::size_t changes = 1 + below(4); changes > 0 && input.size() > 1; --changes) {
        damage(input);
    }
    return input;
}

void FixedInputs::damage(Bytes& input) {
    // Most of what a parser branches on lies near the start.
    const std::size_t reach = std::min(input.size(), std::size_t{64} << below(12));
    const std::size_t at = below(reach);
    const std::size_t count = std::min(std::size_t{1} << below(4), input.size() - at);
    const auto first = input.begin() + static_cast<std::ptrdiff_t>(at);
    constexpr std::array<std::uint8_t, 8> extremes{0, 1, 0x7F, 0x80, 0xFF, '0', '9', '-'};
    switch (below(8)) {
        case 0:
            input.resize(1 + below(input.size()));
            break;
        case 1:
            input.erase(first, first + static_cast<std::ptrdiff_t>(count));
            break;
        case 2:
            input.insert(first, count, extremes[below(extremes.size())]);
            break;
        case 3:
        case 4:
            std::fill_n(first, count, extremes[below(extremes.size())]);
            break;
        case 5:
            *first = random_();
            break;
        default:
            *first ^= 1U << below(8);
    }
}

}  // namespace ezmap::testing
