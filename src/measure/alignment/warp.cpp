#include "measure/alignment/warp.hpp"

#include <cmath>

#include "measure/alignment/linear_solve.hpp"

namespace ezmap {
namespace {

// What two instruments usually differ by, beyond a shift, a turn and a magnification.
constexpr double usual_stretch = 0.02;
constexpr double usual_bend_per_mm = 0.003;

std::optional<Warp> fit_similarity(std::span<const Landmark> landmarks) {
    double weight = 0;
    Point from;
    Point to;
    for (const Landmark& each : landmarks) {
        weight += each.weight;
        from = from + each.from_mm * each.weight;
        to = to + each.to * each.weight;
    }
    if (!(weight > 0)) return std::nullopt;
    from = from * (1 / weight);
    to = to * (1 / weight);
    Point factor;
    double spread = 0;
    for (const Landmark& each : landmarks) {
        const Point arm = each.from_mm - from;
        factor = factor + Point{dot(arm, each.to - to), dot({-arm.y, arm.x}, each.to - to)} *
                              each.weight;
        spread += each.weight * dot(arm, arm);
    }
    if (!(spread > 1e-6 && length(factor) > 1e-9)) return std::nullopt;
    factor = factor * (1 / spread);
    Affine flat{factor, {-factor.y, factor.x}, {}};
    flat.origin = to - flat(from);
    return Warp{flat, from};
}

}  // namespace

Point Warp::source_of(Point image) const {
    constexpr int most_steps = 30;
    const Affine back = flat.inverse();
    Point source = back(image);
    for (int step = 0; step < most_steps; ++step) {
        const Point change = back(image) - back((*this)(source));
        source = source + change;
        if (length(change) < 1e-7) return source;
    }
    return back(image);
}

double Warp::magnification() const {
    return std::sqrt(flat.x_axis.x * flat.y_axis.y - flat.x_axis.y * flat.y_axis.x);
}

std::optional<Warp> fit_warp(std::span<const Landmark> landmarks, double doubt_mm) {
    std::optional<Warp> warp = fit_similarity(landmarks);
    if (!warp) return std::nullopt;
    const Warp plain = *warp;
    for (double Point::* const axis : {&Point::x, &Point::y}) {
        NormalEquations<6> equations;
        for (std::size_t term = 1; term < 6; ++term) {
            const double usual = term < 3 ? usual_stretch : usual_bend_per_mm;
            equations.rows[term][term] = std::pow(doubt_mm / usual, 2);
        }
        for (const Landmark& each : landmarks) {
            const Point d = each.from_mm - plain.centre;
            equations.add({1, d.x, d.y, d.x * d.x, d.x * d.y, d.y * d.y,
                           (each.to - plain(each.from_mm)).*axis},
                          each.weight);
        }
        const auto terms = equations.solve();
        if (!terms) return plain;
        const auto [shift, by_x, by_y, by_xx, by_xy, by_yy] = *terms;
        warp->flat.x_axis.*axis += by_x;
        warp->flat.y_axis.*axis += by_y;
        warp->flat.origin.*axis += shift - dot({by_x, by_y}, plain.centre);
        warp->bend[0].*axis = by_xx;
        warp->bend[1].*axis = by_xy;
        warp->bend[2].*axis = by_yy;
    }
    return warp;
}

double miss_mm(const Warp& warp, const Landmark& landmark) {
    return length(warp(landmark.from_mm) - landmark.to) / warp.magnification();
}

}  // namespace ezmap
