#pragma once

#include <optional>
#include <span>
#include <vector>

#include "stats/estimate.hpp"
#include "stats/paired_sample.hpp"

namespace ezmap {

/// One thing measured by method a and by the reference b.
struct Measured {
    double a = 0;
    double b = 0;
    std::optional<int> patient;

    [[nodiscard]] double mean() const { return (a + b) / 2; }
};

enum class DifferenceScale : unsigned char { units, percent };

/// a − b, or that in percent of the two's mean, which needs a positive mean.
std::optional<double> difference_of(const Measured& measured, DifferenceScale scale);

/// Bland and Altman's analysis, and the paired t-test.
struct Differences {
    int n = 0;
    int patients = 0;
    Estimate bias;
    double sd = 0;  ///< Of one pair from any patient, however few the patients are.
    std::optional<double> se;
    double cor = 0;  ///< The coefficient of repeatability, 1.96 SD.
    Estimate lower_limit;
    Estimate upper_limit;
    Summary absolute;
    std::optional<TTest> test;
    /// Whether larger values differ more, so that one pair of limits fits neither end.
    bool spread_grows = false;
};

/// Empty with fewer than two differences.
std::optional<Differences> analyse_differences(std::span<const Measured> measured,
                                               DifferenceScale scale = DifferenceScale::units);

/// a regressed on b.
struct Regression {
    Estimate pearson_r;
    double r_squared = 0;
    Estimate slope;
    Estimate intercept;
};

/// Empty with fewer than three pairs, or if a or b is constant.
std::optional<Regression> regress(std::span<const Measured> measured);

/// ICC(2,1). Empty with fewer than three pairs, or if all values are equal.
std::optional<Estimate> intraclass_correlation(std::span<const Measured> measured);

/// The Dice of two circles of this area whose centres lie `shift_mm` apart.
double shifted_circle_dice(double area_mm2, double shift_mm);

/// The shift that fits Wang and Birch's Dice against area.
inline constexpr double published_circle_shift_mm = 0.315;

}  // namespace ezmap
