#include "report/agreement/agreement_plots.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "report/drawing/findings.hpp"

namespace ezmap {
namespace {

using Kind = Series::Kind;

struct Clouds {
    std::vector<Series> series;
    Extent x;
    Extent y;
    std::size_t off_log_axis = 0;
};

// `place` gives an item's point, or nothing.
template <typename Place>
Clouds clouds_of(const Comparison& comparison, bool log, Place place) {
    Clouds clouds;
    for (std::size_t index = 0; index < comparison.methods.size(); ++index) {
        const ComparedMethod& method = comparison.methods[index];
        Series series{.ink = series_ink(index),
                      .legend = comparison.methods.size() > 1 ? method.name : "",
                      .weight = method.items.size() < 30 ? 1.4 : 1,
                      .marker = static_cast<int>(index),
                      .source = static_cast<int>(index)};
        for (std::size_t item = 0; item < method.items.size(); ++item) {
            const std::optional<Point> point = place(method.items[item]);
            if (!point) continue;
            if (log && point->x <= 0) {
                clouds.off_log_axis += 1;
                continue;
            }
            series.points.push_back(*point);
            series.items.push_back(static_cast<int>(item));
            clouds.x.add(point->x);
            clouds.y.add(point->y);
        }
        clouds.series.push_back(std::move(series));
    }
    return clouds;
}

Axis size_axis(std::string label, const Clouds& clouds, bool log) {
    return log ? log_axis(std::move(label) + ", log scale", clouds.x)
               : linear_axis(std::move(label), clouds.x);
}

void finish(Plot& plot, Clouds clouds) {
    if (clouds.off_log_axis > 0) {
        plot.captions.push_back(fmt::format(
            "Zero has no place on a log axis: {} at or below it counted, but not drawn.",
            counted(clouds.off_log_axis, "point")));
    }
    if (!clouds.x.low && plot.message.empty()) plot.message = "There is no point to draw.";
    std::ranges::move(clouds.series, std::back_inserter(plot.series));
    drop_hidden_points(plot);
}

std::string method_name(const Comparison& comparison) {
    return comparison.methods.size() == 1 ? comparison.methods.front().name : "Method";
}

std::string caption_start(const Comparison& comparison, std::size_t method) {
    return comparison.methods.size() == 1 ? "" : comparison.methods[method].name + ": ";
}

std::string titled(const Comparison& comparison, std::string_view kind) {
    return comparison.quantity.empty() ? std::string(kind)
                                       : fmt::format("{}: {}", kind, comparison.quantity);
}

// The values stand in the legend, where they cover no point.
void add_limits(Plot& plot, const Differences& differences, Ink ink, bool in_detail) {
    const auto text = [&](const Estimate& level) {
        return decimal_text(level.value, decimals_of(differences));
    };
    const auto add = [&](const Estimate& level, Kind kind, const std::string& legend) {
        if (in_detail && level.ci) {
            plot.series.push_back({Kind::band,
                                   ink,
                                   {{plot.x.min, level.ci->low}, {plot.x.max, level.ci->high}},
                                   legend.empty() ? "95 % interval" : ""});
        }
        // In colour, the bias is not taken for the line at zero.
        plot.series.push_back({kind,
                               in_detail && kind == Kind::line ? series_ink(0) : ink,
                               {{plot.x.min, level.value}, {plot.x.max, level.value}},
                               in_detail ? legend : ""});
    };
    add(differences.bias, Kind::line, "bias " + text(differences.bias));
    add(differences.lower_limit, Kind::dashes,
        fmt::format("limits {} and {}", text(differences.lower_limit),
                    text(differences.upper_limit)));
    add(differences.upper_limit, Kind::dashes, "");
}

Plot bland_altman_plot(const Agreement& agreement, bool log) {
    const Comparison& comparison = agreement.comparison;
    const bool single = comparison.methods.size() == 1;
    Clouds clouds = clouds_of(comparison, log, [&](const ComparedItem& item) {
        const auto difference = difference_of(item.values, agreement.scale);
        return difference ? std::optional(Point{item.values.mean(), *difference}) : std::nullopt;
    });
    clouds.y.add(0);
    for (const MethodAgreement& method : agreement.methods) {
        if (!method.differences) continue;
        for (const Estimate& limit :
             {method.differences->lower_limit, method.differences->upper_limit}) {
            // A few pairs give intervals so wide that the points would shrink to a line.
            const double reach = method.differences->sd;
            const Interval shown =
                single && limit.ci ? *limit.ci : Interval{limit.value, limit.value};
            clouds.y.add(std::max(shown.low, limit.value - reach));
            clouds.y.add(std::min(shown.high, limit.value + reach));
        }
    }
    Plot plot{.file_stem = "bland-altman",
              .title = titled(comparison, "Bland-Altman"),
              .x = size_axis(with_unit("Mean of the two", comparison.unit), clouds, log),
              .y = linear_axis(with_unit(method_name(comparison) + " − " + comparison.reference,
                                         agreement.difference_unit()),
                               clouds.y)};
    plot.y.short_label = with_unit("Difference", agreement.difference_unit());
    plot.series.push_back({Kind::line, muted_ink, {{plot.x.min, 0}, {plot.x.max, 0}}, "", 0.5});
    for (std::size_t index = 0; index < agreement.methods.size(); ++index) {
        const auto& differences = agreement.methods[index].differences;
        if (!differences) {
            plot.captions.push_back(caption_start(comparison, index) +
                                    agreement.methods[index].notes.front());
            continue;
        }
        add_limits(plot, *differences, single ? muted_ink : series_ink(index), single);
        const int decimals = decimals_of(*differences);
        plot.captions.push_back(fmt::format(
            "{}n {}; bias {}, SD {}, SE {}, CoR {}", caption_start(comparison, index),
            differences->n, decimal_text(differences->bias.value, decimals),
            decimal_text(differences->sd, decimals), optional_text(differences->se, decimals),
            before_unit(decimal_text(differences->cor, decimals), agreement.difference_unit())));
    }
    if (!single)
        plot.captions.emplace_back(
            "Solid lines are the bias, and dashed lines the limits of agreement.");
    finish(plot, std::move(clouds));
    return plot;
}

Series error_bars(const ComparedMethod& method, Ink ink, Extent& extent) {
    constexpr std::size_t most_bars = 3000;
    Series bars{.kind = Kind::segments, .ink = ink, .weight = 0.7};
    for (const ComparedItem& item : method.items) {
        if (!item.a_sd || method.items.size() > most_bars) continue;
        for (const double end : {item.values.a - *item.a_sd, item.values.a + *item.a_sd}) {
            bars.points.push_back({item.values.b, end});
            extent.add(end);
        }
    }
    return bars;
}

// The areas within the ETDRS grid's two rings.
void mark_rings(Plot& plot) {
    for (const double radius_mm : {1.5, 3.0}) {
        const double area_mm2 = std::numbers::pi * radius_mm * radius_mm;
        if (plot.x.fraction(area_mm2) < 0.2 || area_mm2 > plot.x.max) continue;
        const double height = std::lerp(plot.y.min, plot.y.max, 0.05);
        plot.series.push_back(
            {Kind::line, muted_ink, {{area_mm2, plot.y.min}, {area_mm2, height}}});
        plot.labels.push_back(
            {{area_mm2, plot.y.min}, fmt::format("Ø {:g} mm", 2 * radius_mm), muted_ink});
    }
    if (!plot.labels.empty()) plot.captions.emplace_back("Ø marks the area of an ETDRS circle.");
}

Plot scatter_plot(const Agreement& agreement) {
    const Comparison& comparison = agreement.comparison;
    Clouds clouds = clouds_of(comparison, false, [](const ComparedItem& item) {
        return Point{item.values.b, item.values.a};
    });
    Extent both = clouds.x;
    for (const auto& end : {clouds.y.low, clouds.y.high}) {
        if (end) both.add(*end);
    }
    Plot plot{.file_stem = "scatter", .title = titled(comparison, "Scatter"), .square = true};
    for (std::size_t index = 0; index < comparison.methods.size(); ++index) {
        plot.series.push_back(error_bars(comparison.methods[index], series_ink(index), both));
    }
    const bool has_bars =
        std::ranges::any_of(plot.series, [](const Series& bars) { return !bars.points.empty(); });
    plot.x = linear_axis(with_unit(comparison.reference, comparison.unit), both);
    plot.y = linear_axis(with_unit(method_name(comparison), comparison.unit), both);
    plot.x.short_label = with_unit("Reference", comparison.unit);
    plot.y.short_label = with_unit("Method", comparison.unit);
    plot.series.push_back({Kind::dashes,
                           muted_ink,
                           {{plot.x.min, plot.x.min}, {plot.x.max, plot.x.max}},
                           "identity"});
    for (std::size_t index = 0; index < agreement.methods.size(); ++index) {
        const auto& fit = agreement.methods[index].regression;
        if (!fit) {
            plot.captions.push_back(caption_start(comparison, index) +
                                    "A regression needs three pairs, with neither side constant.");
            continue;
        }
        const auto on_line = [&](double x) {
            return Point{x, fit->intercept.value + fit->slope.value * x};
        };
        plot.series.push_back({Kind::line,
                               series_ink(index),
                               {on_line(plot.x.min), on_line(plot.x.max)},
                               agreement.methods.size() == 1 ? "regression" : ""});
        plot.captions.push_back(fmt::format(
            "{}y = {} x {} {}; r {}, R² {:.3f}", caption_start(comparison, index),
            decimal_text(fit->slope.value, 3), fit->intercept.value < 0 ? "−" : "+",
            decimal_text(std::abs(fit->intercept.value), decimals_for(plot.x.max / 100)),
            decimal_text(fit->pearson_r.value, 3), fit->r_squared));
    }
    if (has_bars) plot.captions.emplace_back("Error bars are ±1 SD.");
    if (comparison.is_area()) mark_rings(plot);
    finish(plot, std::move(clouds));
    return plot;
}

Plot dice_plot(const Agreement& agreement, bool log) {
    const Comparison& comparison = agreement.comparison;
    Clouds clouds = clouds_of(comparison, log, [](const ComparedItem& item) {
        return item.dice && item.reference_area_mm2
                   ? std::optional(Point{*item.reference_area_mm2, *item.dice})
                   : std::nullopt;
    });
    if (clouds.x.low) clouds.x.add(log ? 0.1 : 0);
    Plot plot{.file_stem = "dice",
              .title = "Dice against area",
              .x = size_axis(fmt::format("EZ area by {} (mm²)", comparison.reference), clouds, log),
              .y = linear_axis("Dice", {0, 1})};
    plot.x.short_label = "EZ area by the reference (mm²)";
    if (!clouds.x.low && clouds.off_log_axis == 0)
        plot.message = "No scan has both a Dice and an area in mm².";
    Series curve{Kind::dashes,
                 muted_ink,
                 {},
                 fmt::format("two equal circles {} mm apart", published_circle_shift_mm)};
    constexpr int steps = 200;
    for (int step = 0; step <= steps; ++step) {
        const double part = 1.0 * step / steps;
        const double area_mm2 =
            log ? plot.x.min * std::pow(plot.x.max / plot.x.min, part) : plot.x.max * part * part;
        curve.points.push_back(
            {area_mm2, shifted_circle_dice(area_mm2, published_circle_shift_mm)});
    }
    plot.series.push_back(std::move(curve));
    finish(plot, std::move(clouds));
    return plot;
}

}  // namespace

int decimals_of(const Differences& differences) {
    const double bias = std::abs(differences.bias.value);
    return decimals_for(differences.test ? std::max(differences.sd, bias / 10) : bias);
}

std::vector<Plot> agreement_plots(const Agreement& agreement, bool log) {
    std::vector<Plot> plots{bland_altman_plot(agreement, log), scatter_plot(agreement)};
    if (std::ranges::any_of(agreement.methods,
                            [](const auto& method) { return method.dice.has_value(); })) {
        plots.push_back(dice_plot(agreement, log));
    }
    return plots;
}

}  // namespace ezmap
