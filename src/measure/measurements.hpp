#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "measure/ascan_map.hpp"
#include "measure/flags.hpp"
#include "scan/grading.hpp"
#include "scan/scan.hpp"

namespace ezmap {

/// A 95 % interval, without an upper end where the EZ leaves the scan.
struct Bounds {
    double low = 0;
    std::optional<double> high;
};

/// docs/measurements.md defines each number. What is unknown stays empty.
struct Measurements {
    using Value = std::optional<double> Measurements::*;

    /// As measured: after clean-up, with short ungradable stretches inside EZ counted as present.
    EzMap map;
    /// The grading's own, or the one found, or else the scan's centre with `fovea_not_found`.
    /// Empty for a circle scan.
    std::optional<ScanPoint> fovea;

    std::optional<double> ez_area_mm2;
    std::optional<double> ez_area_sd_mm2;  ///< Between the models of an ensemble.
    std::optional<double> ez_area_low_mm2;
    std::optional<double> ez_area_high_mm2;
    std::optional<double> ez_area_excluded_mm2;
    std::optional<double> ungradable_area_mm2;
    std::optional<double> ez_max_width_um;
    std::optional<double> ez_max_width_low_um;
    std::optional<double> ez_max_width_high_um;
    std::optional<double> ez_horizontal_um;
    std::optional<double> ez_horizontal_low_um;
    std::optional<double> ez_horizontal_high_um;
    std::optional<double> ez_vertical_um;
    std::optional<double> ez_vertical_low_um;
    std::optional<double> ez_vertical_high_um;
    /// The other quantities, by key. `value_of` reads either kind.
    std::map<std::string_view, double> computed;

    /// See likeness.hpp. Only of a scan without an infrared image.
    std::vector<std::int16_t> inner_layers;

    std::vector<Flag> flags;          ///< In the enum's order.
    std::vector<Value> lower_bounds;  ///< The values that the scan's edge cuts short.

    [[nodiscard]] bool has(Flag flag) const {
        return std::ranges::find(flags, flag) != flags.end();
    }

    [[nodiscard]] bool has_oedema() const {
        return has(Flag::oedema_cysts) || has(Flag::oedema_thickening);
    }

    [[nodiscard]] bool is_lower_bound(Value value) const {
        return std::ranges::find(lower_bounds, value) != lower_bounds.end();
    }

    friend bool operator==(const Measurements&, const Measurements&) = default;
};

/// Cleans up a model's grading, and measures any other as drawn. Fast enough to follow every edit.
/// The grading has the scan's B-scans and width.
Measurements measure(const ScanInfo& info, const Grading& grading);

/// Where correcting starts: a reader's copy with the clean-up written into it, which measures
/// exactly as `grading` does. It keeps the model's probabilities, on which the interval rests; an
/// edit should set them to 0 or 255 where the reader has decided.
Grading copy_for_correcting(const ScanInfo& info, const Grading& grading);

/// Every B-scan, those that most need a person's look first: where the layers can be read in two
/// ways, and then where the model is least sure.
std::vector<int> bscans_by_doubt(const Grading& grading, const Measurements& measurements);

}  // namespace ezmap
