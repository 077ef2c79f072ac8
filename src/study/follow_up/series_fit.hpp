#pragma once

#include "stats/through_zero.hpp"
#include "study/follow_up/rates.hpp"

namespace ezmap {

/// An area without EZ starts at zero, where every other measure ends.
inline bool rises_from_zero(const SeriesKind& kind) {
    return kind.key.ends_with("ez_absent_area_mm2") || kind.key.ends_with("ez_attenuated_area_mm2");
}

inline Progression fit_series(const SeriesKind& kind,
                              const std::vector<Observation>& observations) {
    return rises_from_zero(kind) ? fit_through_zero(observations) : fit_progression(observations);
}

}  // namespace ezmap
