#include "study/follow_up/rates.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/common/text.hpp"
#include "scan/calendar.hpp"
#include "stats/paired_sample.hpp"
#include "study/follow_up/series_fit.hpp"

namespace ezmap {
namespace {

std::optional<Estimate> mean_of(const std::vector<Pair>& rates) {
    if (rates.empty()) return std::nullopt;
    const PairedSample sample(rates);
    return estimate_of(sample.moments().mean_y, sample.uncertainty_of_mean_y());
}

}  // namespace

void EyeSeries::add_group(const std::string& group) {
    const auto is_same = [&](const std::string& known) {
        return equal_ignoring_case(known, group);
    };
    if (!group.empty() && std::ranges::none_of(groups, is_same)) groups.push_back(group);
}

void fit_cohort(Cohort& cohort) {
    std::vector<Pair> slopes;
    std::vector<Pair> log_slopes;
    for (EyeSeries& eye : cohort.eyes) {
        eye.fit = fit_series(cohort.kind, eye.observations);
        if (const auto slope = eye.fit.slope_per_year())
            slopes.push_back({0, slope->value, eye.patient});
        if (eye.fit.percent_per_year())
            log_slopes.push_back({0, eye.fit.logarithmic->slope.value, eye.patient});
    }
    cohort.eyes_with_slope = static_cast<int>(slopes.size());
    cohort.eyes_with_percent = static_cast<int>(log_slopes.size());
    cohort.mean_slope_per_year = mean_of(slopes);
    // Percentages themselves would make noise a gain: halving is −50 %, and doubling +100 %.
    if (const auto mean = mean_of(log_slopes)) {
        cohort.mean_percent_per_year =
            mean->transformed([](double slope) { return 100 * std::expm1(slope); });
    }

    if (slopes.empty()) {
        cohort.notes.emplace_back("A rate needs values on at least two dates, which no eye has.");
    } else if (const std::size_t without = cohort.eyes.size() - slopes.size(); without > 0) {
        cohort.notes.push_back(
            fmt::format("A rate needs values on two dates, so the mean leaves out {}.",
                        counted(without, "eye")));
    }
    if (const std::size_t without = slopes.size() - log_slopes.size();
        without > 0 && cohort.kind.unit != "dB") {
        cohort.notes.push_back(fmt::format(
            "A percentage needs values above zero on two dates, so its mean leaves out {}.",
            counted(without, "eye")));
    }
    if (const PairedSample sample(slopes); sample.repeats_patients() && sample.patients() > 1) {
        cohort.footnotes.push_back(
            fmt::format("The means' intervals allow for the {} eyes being of {} patients.",
                        sample.size(), sample.patients()));
    }
}

std::string time_text(const SeriesKind& kind, double years) {
    if (!kind.dated) return "year " + decimal_text(years, 2);
    return iso_text(
        date_from_days_since_1970(static_cast<int>(std::lround(years * days_per_year))));
}

std::vector<std::string> notes_on_fit(const Progression& fit) {
    constexpr double shortest_years = 0.5;
    std::vector<std::string> notes;
    if (fit.scans_after_zero > 0) {
        notes.push_back(fmt::format("The fit ends at the first zero, which leaves out {}.",
                                    counted(fit.scans_after_zero, "later scan")));
    }
    if (!fit.linear) {
        notes.emplace_back("A rate needs values on at least two dates.");
        return notes;
    }
    if (!fit.linear->slope.ci) notes.emplace_back("An interval needs three dates.");
    if (fit.span_years() < shortest_years) {
        notes.emplace_back(
            "The visits span under six months, so a yearly rate magnifies their noise.");
    }
    if (!fit.percent_per_year() && std::ranges::min(fit.visits, {}, &VisitMean::value).value <= 0)
        notes.emplace_back("A percentage needs values above zero on two dates.");
    return notes;
}

}  // namespace ezmap
