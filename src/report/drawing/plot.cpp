#include "report/drawing/plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "scan/calendar.hpp"
#include "study/agreement/left_out.hpp"

namespace ezmap {
namespace {

constexpr double margin = 0.05;

double round_step(double span) {
    constexpr double most_ticks = 7;
    const double power = std::pow(10, std::floor(std::log10(span / most_ticks)));
    for (const double factor : {1, 2, 5}) {
        if (span / (factor * power) <= most_ticks) return factor * power;
    }
    return 10 * power;
}

std::string tick_text(double value, double step) {
    if (step >= 1e6 || step < 1e-6) return fmt::format("{:g}", value);
    return decimal_text(value, std::max(0, static_cast<int>(-std::floor(std::log10(step) + 1e-9))));
}

}  // namespace

Ink series_ink(std::size_t index) {
    // Okabe and Ito's colours, lightened for the screen.
    constexpr std::array<Ink, 6> inks{{{0x0072b2, 0x56b4e9},
                                       {0xd55e00, 0xf59a42},
                                       {0x009e73, 0x35c9a0},
                                       {0xb8578d, 0xe09ac2},
                                       {0xa67c00, 0xf0e442},
                                       {0x555d68, 0xc3cad3}}};
    return inks[index % inks.size()];
}

double Axis::fraction(double value) const {
    return log ? std::log(value / min) / std::log(max / min) : (value - min) / (max - min);
}

void Extent::add(double value) {
    low = std::min(low.value_or(value), value);
    high = std::max(high.value_or(value), value);
}

Axis linear_axis(std::string label, Extent extent) {
    const double low = extent.low.value_or(0);
    const double high = extent.high.value_or(1);
    const double size = std::max(std::abs(low), std::abs(high));
    const bool is_constant = high - low <= 1e-9 * size || size < 1e-12;
    const double pad = is_constant ? (size < 1e-12 ? 1 : size / 2) : margin * (high - low);
    Axis axis{std::move(label), low - pad, high + pad};
    const double step = round_step(axis.max - axis.min);
    const double first = std::ceil(axis.min / step);
    for (int i = 0; (first + i) * step <= axis.max; ++i) {
        axis.ticks.push_back({(first + i) * step, tick_text((first + i) * step, step)});
    }
    return axis;
}

Axis log_axis(std::string label, Extent positive_extent) {
    const double low = std::log10(positive_extent.low.value_or(1));
    const double high = std::log10(positive_extent.high.value_or(1));
    const double pad = std::max(margin * (high - low), (0.8 - (high - low)) / 2);
    Axis axis{std::move(label), std::pow(10, low - pad), std::pow(10, high + pad), true};
    const int stride = 1 + static_cast<int>((high - low) / 8);
    for (int power = static_cast<int>(std::floor(low - pad)); power <= high + pad;
         power += stride) {
        for (const double factor : {1, 2, 5}) {
            const double value = factor * std::pow(10, power);
            if (value < axis.min || value > axis.max || (factor > 1 && high - low > 2.5)) continue;
            axis.ticks.push_back({value, tick_text(value, value)});
        }
    }
    return axis;
}

Axis date_axis(Extent years_since_1970) {
    constexpr double shortest_years = 0.25;
    const double low = years_since_1970.low.value_or(0);
    const double high = years_since_1970.high.value_or(0);
    const double pad = std::max(margin * (high - low), (shortest_years - (high - low)) / 2);
    Axis axis{"Date", low - pad, high + pad};
    const double span_years = axis.max - axis.min;
    const int step_months = span_years > 2.5
                                ? 12 * static_cast<int>(std::max(1.0, round_step(span_years)))
                            : span_years > 1.25 ? 6
                            : span_years > 0.5  ? 3
                                                : 1;
    const int first_year =
        date_from_days_since_1970(static_cast<int>(axis.min * days_per_year)).year;
    for (int month = first_year * 12 / step_months * step_months;; month += step_months) {
        const Date date{month / 12, month % 12 + 1, 1};
        const double years = ezmap::years_since_1970(date);
        // A date is written about its tick, and needs the margin beside it.
        if (years > std::max(high + 1 / days_per_year, axis.max - 0.08 * span_years)) return axis;
        if (years >= axis.min)
            axis.ticks.push_back({years, iso_text(date).substr(0, step_months >= 12 ? 4 : 7)});
    }
}

std::string with_unit(const std::string& label, const std::string& unit) {
    return unit.empty() ? label : fmt::format("{} ({})", label, unit);
}

void drop_hidden_points(Plot& plot) {
    constexpr std::size_t always_drawn = 3000;
    constexpr int cells = 160;
    const auto cell_of = [](const Axis& axis, double value) {
        return static_cast<int>(std::clamp(axis.fraction(value), 0.0, 1.0) * (cells - 1));
    };
    for (Series& series : plot.series) {
        if (series.kind != Series::Kind::points || series.points.size() <= always_drawn) continue;
        std::vector<bool> taken(std::size_t{cells} * cells);
        std::size_t kept = 0;
        for (std::size_t i = 0; i < series.points.size(); ++i) {
            const int cell =
                cell_of(plot.y, series.points[i].y) * cells + cell_of(plot.x, series.points[i].x);
            if (taken[cell]) continue;
            taken[cell] = true;
            series.points[kept] = series.points[i];
            if (!series.items.empty()) series.items[kept] = series.items[i];
            kept += 1;
        }
        series.points.resize(kept);
        if (!series.items.empty()) series.items.resize(kept);
        series.weight *= 0.7;
    }
}

}  // namespace ezmap
