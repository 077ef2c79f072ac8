#include "report/follow_up/follow_up_plots.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/drawing/findings.hpp"

namespace ezmap {
namespace {

using Kind = Series::Kind;

Series curve_of(const Progression& fit, bool logarithmic) {
    constexpr int steps = 40;
    Series curve = logarithmic ? Series{Kind::dashes, series_ink(1), {}, "exponential fit"}
                               : Series{Kind::line, series_ink(0), {}, "linear fit"};
    for (int step = 0; step <= steps; ++step) {
        const double years = fit.visits.front().years + fit.span_years() * step / steps;
        curve.points.push_back(
            {years, logarithmic ? std::exp(fit.logarithmic->at(years)) : fit.linear->at(years)});
    }
    return curve;
}

}  // namespace

int rate_decimals(const std::optional<Estimate>& slope, const std::string& unit) {
    if (unit == "mm²" || !slope) return 3;
    const double margin = slope->ci ? slope->ci->high - slope->value : 0;
    return decimals_for(std::max(std::abs(slope->value), margin));
}

std::string rate_text(const std::optional<Estimate>& slope, const std::optional<Estimate>& percent,
                      const std::string& unit) {
    if (!slope) return {};
    std::string text =
        before_unit(estimate_text(slope, rate_decimals(slope, unit)), unit) + " a year";
    if (percent) text += fmt::format(", or {} % a year", estimate_text(percent, 1));
    return text;
}

Plot time_plot(const SeriesKind& kind, const EyeSeries& eye) {
    Plot plot{.file_stem = "time",
              .title = fmt::format("{}: {} over time", eye.name, kind.quantity)};
    if (eye.observations.empty()) {
        plot.message = "No visit has both a date and a value that can be compared.";
        return plot;
    }
    Series points{.ink = series_ink(0), .weight = 1.5};
    Extent years;
    Extent values;
    for (const Observation& scan : eye.observations) {
        points.items.push_back(static_cast<int>(points.points.size()));
        points.points.push_back({scan.years, scan.value});
        years.add(scan.years);
        values.add(scan.value);
    }
    plot.x = kind.dated ? date_axis(years) : linear_axis("Time (years)", years);
    if (const auto band = band_of(kind)) {
        const Interval unchanged = band->around(eye.fit.visits.front().value);
        plot.series.push_back({Kind::band,
                               muted_ink,
                               {{plot.x.min, unchanged.low}, {plot.x.max, unchanged.high}},
                               "noise about the first visit"});
        values.add(band->on_root ? 0 : unchanged.low);
        values.add(unchanged.high);
    }
    plot.y = linear_axis(with_unit(kind.quantity, kind.unit), values);
    plot.y.short_label = with_unit("Value", kind.unit);
    if (eye.fit.linear) plot.series.push_back(curve_of(eye.fit, false));
    if (eye.fit.percent_per_year()) plot.series.push_back(curve_of(eye.fit, true));
    plot.series.push_back(std::move(points));
    if (eye.fit.linear)
        plot.captions.push_back(
            rate_text(eye.fit.slope_per_year(), eye.fit.percent_per_year(), kind.unit));
    plot.captions.push_back(noise_text(kind));
    drop_hidden_points(plot);
    return plot;
}

Plot cohort_plot(const Cohort& cohort) {
    constexpr std::size_t most_joined = 3000;
    Plot plot{
        .file_stem = "cohort",
        .title = fmt::format("{}: {}", cohort.kind.quantity, counted(cohort.eyes.size(), "eye"))};
    Series lines{.kind = Kind::segments, .ink = muted_ink, .weight = 0.5};
    Series points{.ink = series_ink(0), .weight = 0.9};
    Extent years;
    Extent values;
    for (std::size_t eye = 0; eye < cohort.eyes.size(); ++eye) {
        const auto& visits = cohort.eyes[eye].fit.visits;
        for (const VisitMean& visit : visits) {
            const Point point{visit.years - visits.front().years, visit.value};
            if (&visit != &visits.front())
                lines.points.insert(lines.points.end(), {points.points.back(), point});
            points.points.push_back(point);
            points.items.push_back(static_cast<int>(eye));
            years.add(point.x);
            values.add(point.y);
        }
    }
    if (points.points.empty()) plot.message = "No eye has both a time and a value.";
    if (cohort.mean_slope_per_year) {
        plot.captions.push_back("Mean: " + rate_text(cohort.mean_slope_per_year,
                                                     cohort.mean_percent_per_year,
                                                     cohort.kind.unit));
    }
    if (points.points.size() > most_joined) {
        lines.points.clear();
        plot.captions.emplace_back("There are too many visits to join each eye's by a line.");
    }
    plot.x = linear_axis("Time since the eye's first visit (years)", years);
    plot.y = linear_axis(with_unit(cohort.kind.quantity, cohort.kind.unit), values);
    plot.y.short_label = with_unit("Value", cohort.kind.unit);
    plot.series = {std::move(lines), std::move(points)};
    drop_hidden_points(plot);
    return plot;
}

std::vector<Plot> cohort_plots(const Cohort& cohort) {
    return {cohort.eyes.size() == 1 ? time_plot(cohort.kind, cohort.eyes.front())
                                    : cohort_plot(cohort)};
}

std::string observation_text(const SeriesKind& kind, Observation observation) {
    return fmt::format("{}: {}", time_text(kind, observation.years),
                       amount_text(kind, observation.value));
}

}  // namespace ezmap
