#include "measure/alignment/warp.hpp"

#include <algorithm>
#include <cmath>

#include "measure/alignment/linear_solve.hpp"

namespace ezmap {
namespace {

/// What two instruments usually differ by in mm, beyond a similarity, for 1, x, y and each of the
/// bend's terms. Each of the last nine moves a place 5 mm out by about 0.1 mm.
constexpr std::array usual_terms{1.,    0.02,   0.02,   0.004,  0.004,
                                 0.004, 0.0008, 0.0008, 0.0008, 0.0008};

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
        factor = factor +
                 Point{dot(arm, each.to - to), dot({-arm.y, arm.x}, each.to - to)} * each.weight;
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
        NormalEquations<usual_terms.size()> equations;
        for (std::size_t term = 0; term < usual_terms.size(); ++term)
            equations.rows[term][term] = std::pow(doubt_mm / usual_terms[term], 2);
        for (const Landmark& each : landmarks) {
            const Point d = each.from_mm - plain.centre;
            std::array<double, usual_terms.size() + 1> terms{1, d.x, d.y};
            std::ranges::copy(Warp::bend_terms(d), terms.begin() + 3);
            terms.back() = (each.to - plain(each.from_mm)).*axis;
            equations.add(terms, each.weight);
        }
        const auto solved = equations.solve();
        if (!solved) return plain;
        const Point stretch{(*solved)[1], (*solved)[2]};
        warp->flat.x_axis.*axis += stretch.x;
        warp->flat.y_axis.*axis += stretch.y;
        warp->flat.origin.*axis += (*solved)[0] - dot(stretch, plain.centre);
        for (std::size_t term = 0; term < warp->bend.size(); ++term)
            warp->bend[term].*axis = (*solved)[term + 3];
    }
    return warp;
}

double miss_mm(const Warp& warp, const Landmark& landmark) {
    return length(warp(landmark.from_mm) - landmark.to) / warp.magnification();
}

}  // namespace ezmap
