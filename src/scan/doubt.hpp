#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

#include "scan/grading.hpp"

// An A-scan is doubtful where its layers can be read in two ways, one with EZ and one without. It
// is stored as ungradable at even odds, so it is neither EZ nor loss until a reader decides.
namespace ezmap {

inline constexpr std::uint8_t even_odds = 128;

inline bool is_doubtful(const GradedBScan& bscan, std::size_t column) {
    return bscan.ez[column] == EzState::ungradable && !bscan.ez_probability.empty() &&
           bscan.ez_probability[column] == even_odds;
}

inline void mark_doubtful(GradedBScan& bscan, std::size_t column) {
    bscan.ez[column] = EzState::ungradable;
    bscan.ez_probability[column] = even_odds;
    bscan.line(Line::ez)[column] = std::numeric_limits<float>::quiet_NaN();
}

}  // namespace ezmap
