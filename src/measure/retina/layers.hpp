#pragma once

#include <cmath>

#include "scan/grading.hpp"

// The layers at one A-scan, in pixels. Each is NaN where a line that it needs is absent.
namespace ezmap {

inline float retina_px(const GradedBScan& bscan, int column) {
    return bscan.line(Line::bm)[column] - bscan.line(Line::ilm)[column];
}

inline float outer_segments_px(const GradedBScan& bscan, int column) {
    return bscan.line(Line::prpe)[column] - bscan.line(Line::ez)[column];
}

/// From dINL to the EZ, or to pRPE where there is none. `state` is as measured.
inline float outer_nuclear_px(const GradedBScan& bscan, int column, EzState state) {
    if (state == EzState::ungradable) return NAN;
    return bscan.line(state == EzState::present ? Line::ez : Line::prpe)[column] -
           bscan.line(Line::dinl)[column];
}

/// 1 where outer segments are so short that the EZ counts as attenuated, and otherwise 0.
inline float attenuation(double outer_segments_um) {
    constexpr double attenuated_um = 20;
    if (std::isnan(outer_segments_um)) return NAN;
    return outer_segments_um <= attenuated_um ? 1 : 0;
}

}  // namespace ezmap
