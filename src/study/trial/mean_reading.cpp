#include "study/trial/mean_reading.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "measure/quantities.hpp"
#include "study/edits.hpp"

namespace ezmap {
namespace {

/// Of each stretch that only one has as EZ, the half next to what both have.
std::vector<EzState> midway_states(std::span<const EzState> a, std::span<const EzState> b) {
    using enum EzState;
    const int width = static_cast<int>(a.size());
    std::vector<EzState> states(width);
    std::vector<EzState> in_one(width, absent);
    for (int column = 0; column < width; ++column) {
        const int votes = (a[column] == present) + (b[column] == present);
        const bool is_hidden = a[column] == ungradable || b[column] == ungradable;
        states[column] = votes == 2 ? present : is_hidden ? ungradable : absent;
        if (votes == 1) in_one[column] = present;
    }
    for (const auto [first, end] : stretches_of(in_one, present)) {
        const bool on_left = first > 0 && states[first - 1] == present;
        const bool on_right = end < width && states[end] == present;
        const int half = (end - first + first % 2) / 2;
        const int start = on_left ? first : on_right ? end - half : (first + end - half) / 2;
        std::fill_n(states.begin() + start, half, present);
    }
    return states;
}

/// Only where both have the same lines, so that they stay in order.
void average_lines(GradedBScan& a, const GradedBScan& b) {
    for (std::size_t column = 0; column < a.ez.size(); ++column) {
        const auto is_in_one = [&](Line line) {
            return std::isnan(a.line(line)[column]) != std::isnan(b.line(line)[column]);
        };
        if (std::ranges::any_of(all_lines, is_in_one)) continue;
        for (const Line line : all_lines) {
            a.line(line)[column] = std::midpoint(a.line(line)[column], b.line(line)[column]);
        }
    }
}

}  // namespace

Grading midway(Grading a, const Measurements& of_a, const Grading& b, const Measurements& of_b) {
    for (int index = 0; index < a.bscan_count(); ++index) {
        GradedBScan& bscan = a.bscans[index];
        average_lines(bscan, b.bscans[index]);
        const std::vector<EzState> states = midway_states(of_a.map.row(index), of_b.map.row(index));
        for (int first = 0, end = 0; first < a.width(); first = end) {
            const EzState was = bscan.ez[first];
            while (end < a.width() && states[end] == states[first] && bscan.ez[end] == was) ++end;
            if (was != states[first]) mark(bscan, {first, end}, states[first]);
        }
    }
    if (of_a.fovea && of_b.fovea && (a.fovea || b.fovea)) {
        a.fovea = ScanPoint{std::midpoint(of_a.fovea->bscan, of_b.fovea->bscan),
                            std::midpoint(of_a.fovea->column, of_b.fovea->column)};
    }
    return a;
}

Measurements with_mean_numbers(Measurements midway, const Measurements& a, const Measurements& b) {
    Measurements mean;
    mean.fovea = midway.fovea;
    mean.inner_layers = std::move(midway.inner_layers);
    for (const Quantity& quantity : all_quantities()) {
        const std::optional<double> x = quantity.of(a);
        const std::optional<double> y = quantity.of(b);
        if (!x || !y) continue;
        quantity.set(mean, (*x + *y) / 2, quantity.is_lower_bound(a) || quantity.is_lower_bound(b));
    }
    std::ranges::set_union(a.flags, b.flags, std::back_inserter(mean.flags));
    return mean;
}

}  // namespace ezmap
