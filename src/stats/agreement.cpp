#include "stats/agreement.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "stats/distributions.hpp"
#include "stats/intraclass.hpp"

namespace ezmap {
namespace {

constexpr double limit_in_sd = 1.96;

std::optional<Uncertainty> uncertainty_of_slope(const PairedSample& sample) {
    const Moments& all = sample.moments();
    const double error = std::sqrt(all.residual_sum_of_squares() / (all.n - 2) / all.sum_xx);
    return sample.uncertainty(&Moments::slope, {error, sample.size() - 2});
}

// Bland and Altman's test of 1999: the distance from the differences' trend, regressed on the mean.
bool spread_grows(std::vector<Pair> differences, const Moments& moments) {
    constexpr std::size_t fewest = 10;
    if (differences.size() < fewest || moments.sum_xx <= 0) return false;
    if (moments.residual_sum_of_squares() <= 1e-12 * moments.sum_xx) return false;
    for (Pair& pair : differences) {
        pair.y = std::abs(pair.y - moments.intercept() - moments.slope() * pair.x);
    }
    const PairedSample distances(differences);
    const auto test = t_test(distances.moments().slope(), uncertainty_of_slope(distances));
    return test && test->t > 0 && test->p < 0.05;
}

// Bland and Altman 2007, where the true value varies: the variance within patients and that between
// them, from a one-way analysis of variance. Its interval is by Zou's MOVER (2013).
Estimate sd_of(const PairedSample& differences) {
    const Moments& all = differences.moments();
    if (!differences.repeats_patients() || differences.patients() < 2) return {all.sd_y()};
    double within = 0;
    double squared_sizes = 0;
    for (const Moments& patient : differences.by_patient()) {
        within += patient.sum_yy;
        squared_sizes += patient.n * patient.n;
    }
    const double between_degrees = differences.patients() - 1;
    const double within_degrees = all.n - differences.patients();
    const double pairs_each = (all.n - squared_sizes / all.n) / between_degrees;
    const double within_square = within / within_degrees;
    // A variance between patients that comes out below zero is zero.
    const double between_square = std::max(within_square, (all.sum_yy - within) / between_degrees);

    const double of_between = between_square / pairs_each;
    const double of_within = within_square * (1 - 1 / pairs_each);
    const auto margin = [&](double probability) {
        const auto of_part = [&](double part, double degrees) {
            return part * (degrees / chi_squared_quantile(probability, degrees) - 1);
        };
        return std::hypot(of_part(of_between, between_degrees), of_part(of_within, within_degrees));
    };
    const double variance = of_between + of_within;
    return {std::sqrt(variance), interval_between(std::sqrt(variance - margin(0.975)),
                                                  std::sqrt(variance + margin(0.025)))};
}

Estimate limit_of(const PairedSample& differences, const Estimate& bias, const Estimate& sd,
                  double sds) {
    const double limit = bias.value + sds * sd.value;
    if (!differences.repeats_patients()) {
        const double n = differences.size();
        const double error = sd.value * std::sqrt(1 / n + sds * sds / (2 * (n - 1)));
        return estimate_of(limit, Uncertainty{error, differences.size() - 1});
    }
    if (!bias.ci || !sd.ci) return {limit};
    const auto margin = [&](double end_of_sd) {
        return std::hypot(bias.ci->high - bias.value, sds * (end_of_sd - sd.value));
    };
    const double inward = margin(sd.ci->low);
    const double outward = margin(sd.ci->high);
    return {limit, sds > 0 ? Interval{limit - inward, limit + outward}
                           : Interval{limit - outward, limit + inward}};
}

// On Fisher's scale, where the error is near normal.
Estimate correlation_of(const PairedSample& sample) {
    const double r = sample.moments().correlation();
    const auto fisher = [](const Moments& m) { return std::atanh(m.correlation()); };
    const auto uncertainty =
        sample.uncertainty(fisher, {1 / std::sqrt(sample.size() - 3.0), sample.size() - 3});
    if (!uncertainty) return {r};
    const double critical =
        sample.repeats_patients() ? t_critical(uncertainty->degrees_of_freedom) : z_critical;
    const double margin = critical * uncertainty->standard_error;
    return {r,
            interval_between(std::tanh(std::atanh(r) - margin), std::tanh(std::atanh(r) + margin))};
}

template <typename Function>
PairedSample sample_of(std::span<const Measured> measured, Function pair_of) {
    std::vector<Pair> pairs(measured.size());
    std::ranges::transform(measured, pairs.begin(), pair_of);
    return PairedSample(pairs);
}

}  // namespace

std::optional<double> difference_of(const Measured& measured, DifferenceScale scale) {
    if (scale == DifferenceScale::units) return measured.a - measured.b;
    if (measured.mean() <= 0) return std::nullopt;
    return 100 * (measured.a - measured.b) / measured.mean();
}

std::optional<Differences> analyse_differences(std::span<const Measured> measured,
                                               DifferenceScale scale) {
    std::vector<Pair> pairs;
    std::vector<double> absolute;
    for (const Measured& one : measured) {
        if (const auto difference = difference_of(one, scale)) {
            pairs.push_back({one.mean(), *difference, one.patient});
            absolute.push_back(std::abs(*difference));
        }
    }
    if (pairs.size() < 2) return std::nullopt;

    const PairedSample sample(pairs);
    const Moments& all = sample.moments();
    const auto uncertainty = sample.uncertainty_of_mean_y();
    const Estimate bias = estimate_of(all.mean_y, uncertainty);
    const Estimate sd = sd_of(sample);
    return Differences{
        .n = sample.size(),
        .patients = sample.patients(),
        .bias = bias,
        .sd = sd.value,
        .se = uncertainty ? std::optional(uncertainty->standard_error) : std::nullopt,
        .cor = limit_in_sd * sd.value,
        .lower_limit = limit_of(sample, bias, sd, -limit_in_sd),
        .upper_limit = limit_of(sample, bias, sd, limit_in_sd),
        .absolute = *summarise(std::move(absolute)),
        .test = t_test(all.mean_y, uncertainty),
        .spread_grows = spread_grows(std::move(pairs), all),
    };
}

std::optional<Regression> regress(std::span<const Measured> measured) {
    const auto sample =
        sample_of(measured, [](const Measured& m) { return Pair{m.b, m.a, m.patient}; });
    const Moments& all = sample.moments();
    if (sample.size() < 3 || all.sum_xx <= 0 || all.sum_yy <= 0) return std::nullopt;

    const double intercept_error = std::sqrt(all.residual_sum_of_squares() / (all.n - 2) *
                                             (1 / all.n + all.mean_x * all.mean_x / all.sum_xx));
    return Regression{
        .pearson_r = correlation_of(sample),
        .r_squared = all.correlation() * all.correlation(),
        .slope = estimate_of(all.slope(), uncertainty_of_slope(sample)),
        .intercept = estimate_of(
            all.intercept(),
            sample.uncertainty(&Moments::intercept, {intercept_error, sample.size() - 2})),
    };
}

std::optional<Estimate> intraclass_correlation(std::span<const Measured> measured) {
    if (measured.size() < 3) return std::nullopt;
    const auto sample =
        sample_of(measured, [](const Measured& m) { return Pair{m.mean(), m.a - m.b, m.patient}; });
    // With two raters, the mean squares follow from the pairs' means and differences.
    const auto squares = [](const Moments& m) {
        return MeanSquares{m.n, 2, 2 * m.sum_xx / (m.n - 1), m.n * m.mean_y * m.mean_y / 2,
                           m.sum_yy / (2 * (m.n - 1))};
    };
    auto icc = icc_estimate(squares(sample.moments()));
    if (!icc || !icc->ci || !sample.repeats_patients()) return icc;

    const auto fisher = [&](const Moments& m) { return std::atanh(icc_value(squares(m))); };
    const auto by_patient =
        estimate_of(std::atanh(icc->value), sample.uncertainty(fisher, {0, sample.size() - 1})).ci;
    if (!by_patient) return Estimate{icc->value};
    icc->ci = Interval{std::min(icc->ci->low, std::tanh(by_patient->low)),
                       std::max(icc->ci->high, std::tanh(by_patient->high))};
    return icc;
}

double shifted_circle_dice(double area_mm2, double shift_mm) {
    const double apart = shift_mm / (2 * std::sqrt(area_mm2 / std::numbers::pi));
    if (!(apart < 1)) return 0;
    return 2 / std::numbers::pi * (std::acos(apart) - apart * std::sqrt(1 - apart * apart));
}

}  // namespace ezmap
