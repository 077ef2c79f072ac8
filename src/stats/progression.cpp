#include "stats/progression.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "scan/calendar.hpp"
#include "stats/paired_sample.hpp"
#include "stats/through_zero.hpp"

namespace ezmap {
namespace {

constexpr double same_visit_years = 0.5 / days_per_year;

std::vector<VisitMean> visits_of(std::span<const Observation> sorted) {
    std::vector<VisitMean> visits;
    double start_years = 0;
    for (const Observation& scan : sorted) {
        if (visits.empty() || scan.years - start_years >= same_visit_years) {
            visits.emplace_back();
            start_years = scan.years;
        }
        VisitMean& visit = visits.back();
        visit.scans += 1;
        visit.years += (scan.years - visit.years) / visit.scans;
        visit.value += (scan.value - visit.value) / visit.scans;
    }
    return visits;
}

std::optional<Trend> trend_of(std::span<const Observation> sorted) {
    const auto visits = visits_of(sorted);
    if (visits.size() < 2) return std::nullopt;
    Moments moments;
    for (const Observation& scan : sorted) moments.add(scan.years, scan.value);
    Trend trend{{moments.slope()}, moments.intercept()};

    // Scans of one day share that day's errors, so only the visits' scatter counts.
    const int degrees = static_cast<int>(visits.size()) - 2;
    if (degrees < 1) return trend;
    double squares = 0;
    for (const VisitMean& visit : visits) {
        squares += visit.scans * std::pow(visit.value - trend.at(visit.years), 2);
    }
    trend.slope = estimate_of(moments.slope(),
                              Uncertainty{std::sqrt(squares / degrees / moments.sum_xx), degrees});
    return trend;
}

}  // namespace

std::optional<Estimate> Progression::slope_per_year() const {
    return linear ? std::optional(linear->slope) : std::nullopt;
}

std::optional<Estimate> Progression::percent_per_year() const {
    if (!logarithmic) return std::nullopt;
    const auto percent =
        logarithmic->slope.transformed([](double b) { return 100 * std::expm1(b); });
    return std::isfinite(percent.value) ? std::optional(percent) : std::nullopt;
}

double Progression::span_years() const {
    return visits.empty() ? 0 : visits.back().years - visits.front().years;
}

Progression fit_through_zero(std::vector<Observation> observations) {
    std::ranges::sort(observations, {}, &Observation::years);
    Progression result{.visits = visits_of(observations),
                       .scans = static_cast<int>(observations.size()),
                       .linear = trend_of(observations)};
    if (std::ranges::any_of(observations, [](const Observation& scan) { return scan.value <= 0; }))
        return result;
    for (Observation& scan : observations) scan.value = std::log(scan.value);
    result.logarithmic = trend_of(observations);
    return result;
}

Progression fit_progression(std::vector<Observation> observations) {
    std::ranges::sort(observations, {}, &Observation::years);
    const bool can_be_negative =
        std::ranges::any_of(observations, [](const Observation& scan) { return scan.value < 0; });
    const auto zero = std::ranges::find(observations, 0.0, &Observation::value);
    if (zero == observations.end() || can_be_negative)
        return fit_through_zero(std::move(observations));

    const double end_years = zero->years + same_visit_years;
    const auto after_zero = std::erase_if(
        observations, [&](const Observation& scan) { return scan.years >= end_years; });
    Progression result = fit_through_zero(observations);
    result.scans_after_zero = static_cast<int>(after_zero);
    std::erase_if(observations, [](const Observation& scan) { return scan.value == 0; });
    result.logarithmic = fit_through_zero(std::move(observations)).logarithmic;
    return result;
}

Interval ChangeBand::around(double value) const {
    if (!on_root) return {value - size, value + size};
    const double root = std::sqrt(std::max(0.0, value));
    return {std::pow(std::max(0.0, root - size), 2), std::pow(root + size, 2)};
}

std::optional<Change> judge_change(const Progression& fit, ChangeBand band) {
    if (fit.visits.size() < 2) return std::nullopt;
    const Interval unchanged = band.around(fit.visits.front().value);
    const double last = fit.visits.back().value;
    if (last < unchanged.low) return Change::loss;
    return last > unchanged.high ? Change::gain : Change::within_noise;
}

std::optional<double> years_to_show(double value, double percent_per_year, ChangeBand band) {
    const double limit = band.around(value).low;
    if (!(limit > 0 && percent_per_year < 0)) return std::nullopt;
    return std::log(limit / value) / std::log1p(percent_per_year / 100);
}

}  // namespace ezmap
