#pragma once

#include <optional>
#include <span>
#include <vector>

#include "stats/estimate.hpp"

namespace ezmap {

/// One scan's value. Scans less than half a day apart belong to one visit.
struct Observation {
    double years = 0;
    double value = 0;
};

/// The mean of one visit's scans.
struct VisitMean {
    double years = 0;
    double value = 0;
    int scans = 0;
};

/// A least-squares line through every scan. Its interval counts visits, and needs three.
struct Trend {
    Estimate slope;
    double intercept = 0;

    [[nodiscard]] double at(double years) const { return intercept + slope.value * years; }
};

/// How one eye changes. Nothing can be lost after the first zero, so the fits end there.
struct Progression {
    std::vector<VisitMean> visits;  ///< Those in the fit, in order.
    int scans = 0;
    int scans_after_zero = 0;
    std::optional<Trend> linear;       ///< Needs two visits.
    std::optional<Trend> logarithmic;  ///< Needs two before the first zero, and no negative value.

    [[nodiscard]] std::optional<Estimate> slope_per_year() const;
    [[nodiscard]] std::optional<Estimate> percent_per_year() const;
    [[nodiscard]] double span_years() const;
};

Progression fit_progression(std::vector<Observation> observations);

/// What rescanning an unchanged eye does to the square root of its area, 19 times in 20.
struct NoiseBand {
    static constexpr double default_mm = 0.20;
    static constexpr double least_mm = 0.001;
    static constexpr double most_mm = 2;

    double root_area_mm = default_mm;

    [[nodiscard]] bool is_default() const { return root_area_mm == default_mm; }

    friend bool operator==(NoiseBand, NoiseBand) = default;
};

/// The same for any measure: ± `size` on its values, or on their square roots.
struct ChangeBand {
    double size = 0;
    bool on_root = false;

    /// The values that cannot be told from this one.
    [[nodiscard]] Interval around(double value) const;
};

enum class Change : unsigned char { within_noise, loss, gain };

/// From the first visit to the last. Needs two visits.
std::optional<Change> judge_change(const Progression& fit, ChangeBand band);

/// How long a value takes to leave its band at a steady percentage a year. Empty if it never does.
std::optional<double> years_to_show(double value, double percent_per_year, ChangeBand band);

}  // namespace ezmap
