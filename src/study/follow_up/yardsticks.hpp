#pragma once

#include <optional>
#include <string_view>

#include "stats/progression.hpp"

namespace ezmap {

/// How fast a measure falls in a published cohort.
struct TypicalRate {
    double percent_per_year = 0;
    std::string_view source;  ///< As in "the mean of 66 eyes in …".
};

/// What is published about a measure, by which one eye's change is judged.
struct Yardstick {
    std::string_view key;
    ChangeBand band;
    std::string_view band_unit;
    std::string_view band_source;
    std::optional<TypicalRate> typical;
};

/// Null where nothing is.
const Yardstick* find_yardstick(std::string_view key);

}  // namespace ezmap
