#pragma once

#include "stats/through_zero.hpp"
#include "study/follow_up/rates.hpp"

namespace ezmap {

/// An area without EZ starts at zero, where every other measure ends.
inline bool rises_from_zero(const SeriesKind& kind) {
    return kind.key.ends_with("ez_absent_area_mm2") || kind.key.ends_with("ez_attenuated_area_mm2");
}

/// Zero is an ordinary level in decibels, too.
inline bool ends_at_zero(const SeriesKind& kind) {
    return !rises_from_zero(kind) && kind.unit != "dB";
}

inline Progression fit_series(const SeriesKind& kind,
                              const std::vector<Observation>& observations) {
    if (ends_at_zero(kind)) return fit_progression(observations);
    Progression fit = fit_through_zero(observations);
    // A share of a level means nothing.
    if (kind.unit == "dB") fit.logarithmic.reset();
    return fit;
}

}  // namespace ezmap
