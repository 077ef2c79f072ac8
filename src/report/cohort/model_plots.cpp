#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/cohort/model_findings.hpp"
#include "stats/distributions.hpp"

namespace ezmap {
namespace {

using Kind = Series::Kind;

/// Part of the way to the ground that it is drawn on.
Ink paler(Ink ink) {
    const auto halfway = [](std::uint32_t from, std::uint32_t to) {
        return (from >> 1U & 0x7f7f7fU) + (to >> 1U & 0x7f7f7fU);
    };
    return {halfway(ink.on_paper, 0xffffff), halfway(ink.on_screen, 0x1e2126)};
}

/// Each group's points. `place` gives one from a scan and its predicted value.
template <typename Place>
std::vector<Series> clouds_of(const CohortModel& model, Place place) {
    std::vector<Series> clouds;
    clouds.reserve(model.fit.group_lines.size());
    for (std::size_t group = 0; group < model.fit.group_lines.size(); ++group) {
        clouds.push_back({.ink = series_ink(group),
                          .legend = model.groups.empty() ? "" : model.groups[group].name,
                          .weight = 0.8,
                          .marker = static_cast<int>(group)});
    }
    for (std::size_t eye = 0; eye < model.eyes.size(); ++eye) {
        Series& cloud = clouds[model.eyes[eye].group];
        for (const Observation& scan : model.eyes[eye].observations) {
            cloud.points.push_back(place(scan, model.fit.eye_lines[eye].at(scan.years)));
            cloud.items.push_back(static_cast<int>(model.places[eye]));
        }
    }
    return clouds;
}

void set_axes(Plot& plot, std::string x_label, std::string y_label) {
    Extent x;
    Extent y;
    for (const Series& series : plot.series) {
        for (const Point point : series.points) {
            x.add(point.x);
            y.add(point.y);
        }
    }
    plot.x = linear_axis(std::move(x_label), x);
    plot.y = linear_axis(std::move(y_label), y);
    drop_hidden_points(plot);
}

Plot lines_plot(const CohortModel& model) {
    constexpr std::size_t most_lines = 1000;
    const std::size_t groups = model.fit.group_lines.size();
    Plot plot{.file_stem = "mixed", .title = "Mixed model: " + model.quantity()};
    for (std::size_t group = 0; group < groups; ++group)
        plot.series.push_back(
            {Kind::segments, paler(series_ink(group)), {}, groups == 1 ? "each eye" : "", 0.6});
    std::vector<Extent> years(groups);
    double due = 0;
    for (std::size_t eye = 0; eye < model.eyes.size(); ++eye) {
        const EyeValues& values = model.eyes[eye];
        due += 1.0 * most_lines / static_cast<double>(model.eyes.size());
        for (const double end :
             {values.observations.front().years, values.observations.back().years}) {
            years[values.group].add(end);
            if (due >= 1)
                plot.series[values.group].points.push_back({end, model.fit.eye_lines[eye].at(end)});
        }
        if (due >= 1) due -= 1;
    }
    for (Series& cloud :
         clouds_of(model, [](Observation scan, double) { return Point{scan.years, scan.value}; })) {
        cloud.ink = paler(cloud.ink);
        cloud.weight = 0.55;
        cloud.legend.clear();
        plot.series.push_back(std::move(cloud));
    }
    for (std::size_t group = 0; group < groups; ++group) {
        const StraightLine& line = model.fit.group_lines[group];
        const std::string name = groups == 1 ? "the cohort" : model.groups[group].name;
        const double from = *years[group].low;
        const double to = *years[group].high;
        plot.series.push_back(
            {Kind::line, series_ink(group), {{from, line.at(from)}, {to, line.at(to)}}, name, 2.2});
        plot.captions.push_back((groups == 1 ? "" : name + ": ") +
                                slope_text(model, model.fit.group_slopes[group]));
    }
    if (model.eyes.size() > most_lines)
        plot.captions.push_back(
            fmt::format("Only {} of the eyes have their line drawn.", most_lines));
    set_axes(
        plot,
        model.from_first_visit ? "Time since the patient's first visit (years)" : "Time (years)",
        with_unit(model.quantity(), model.unit()));
    plot.y.short_label = with_unit("Value", model.unit());
    return plot;
}

std::vector<Series> residuals_of(const CohortModel& model) {
    return clouds_of(model, [](Observation scan, double predicted) {
        return Point{predicted, scan.value - predicted};
    });
}

Plot residuals_plot(const CohortModel& model) {
    Plot plot{
        .file_stem = "residuals",
        .title = "Residuals against fitted values",
        .captions = {"They should lie in an even band. If it widens or bends, try another scale."},
        .series = residuals_of(model)};
    set_axes(plot, with_unit("Fitted value", model.unit()), with_unit("Residual", model.unit()));
    plot.series.insert(plot.series.begin(),
                       {Kind::dashes, muted_ink, {{plot.x.min, 0}, {plot.x.max, 0}}});
    return plot;
}

Plot quantiles_plot(const CohortModel& model) {
    Plot plot{.file_stem = "normal-quantiles",
              .title = "Residuals against a normal distribution",
              .captions = {"They should follow the dashed line."},
              .series = residuals_of(model)};
    std::vector<Point*> ranked;
    for (Series& cloud : plot.series) {
        for (Point& point : cloud.points) ranked.push_back(&point);
    }
    std::ranges::sort(ranked, {}, &Point::y);
    const auto count = static_cast<double>(ranked.size());
    double squares = 0;
    for (std::size_t rank = 0; rank < ranked.size(); ++rank) {
        ranked[rank]->x = normal_quantile((static_cast<double>(rank) + 0.5) / count);
        squares += ranked[rank]->y * ranked[rank]->y;
    }
    set_axes(plot, "Normal quantile", with_unit("Residual", model.unit()));
    const double sd = std::sqrt(squares / count);
    plot.series.insert(
        plot.series.begin(),
        {Kind::dashes, muted_ink, {{plot.x.min, sd * plot.x.min}, {plot.x.max, sd * plot.x.max}}});
    return plot;
}

}  // namespace

std::vector<Plot> model_plots(const CohortModel& model) {
    return {lines_plot(model), residuals_plot(model), quantiles_plot(model)};
}

}  // namespace ezmap
