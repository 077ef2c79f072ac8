#include "measure/alignment/patch_matches.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace ezmap {
namespace {

/// Where the parabola through three even samples has its top, from the middle one.
double top_of(double before, double middle, double after) {
    const double curve = before - 2 * middle + after;
    return curve < 0 ? (before - after) / (2 * curve) : 0;
}

/// Whether most of it has detail, as neither a black surround nor a burnt-out part has.
bool shows(const SampledVessels& image, const Patch& patch) {
    std::ptrdiff_t blank = 0;
    for (int y = patch.y; y < patch.y + patch.height; ++y)
        blank += std::count(image.at(patch.x, y), image.at(patch.x, y) + patch.width, 0);
    return 4 * blank < patch.width * patch.height;
}

/// In pixels. Empty if the best is at the end of the reach, and so no top.
std::optional<Point> best_shift(const SampledVessels& fixed, const Patch& patch,
                                const SampledVessels& moving) {
    const int reach = moving.margin;
    const int side = 2 * reach + 1;
    std::vector<std::int32_t> sums;
    sums.reserve(static_cast<std::size_t>(side) * side);
    for (int dy = -reach; dy <= reach; ++dy) {
        for (int dx = -reach; dx <= reach; ++dx)
            sums.push_back(product_sum(fixed, patch, moving, dx, dy));
    }
    if (const auto [least, most] = std::ranges::minmax(sums); -least > most)
        std::ranges::transform(sums, sums.begin(), std::negate{});
    const auto best = std::ranges::max_element(sums);
    const int dx = static_cast<int>(best - sums.begin()) % side - reach;
    const int dy = static_cast<int>(best - sums.begin()) / side - reach;
    if (std::max(std::abs(dx), std::abs(dy)) == reach || *best <= 0) return std::nullopt;
    return Point{dx + top_of(best[-1], *best, best[1]),
                 dy + top_of(best[-side], *best, best[side])};
}

}  // namespace

std::vector<Landmark> match_patches(const VesselImage& fixed, const VesselImage& moving,
                                    const Warp& moving_from_fixed, PatchLayout layout) {
    const SampledVessels still = sampled(fixed, fixed, Affine{});
    const SampledVessels moved = sampled(moving, fixed, moving_from_fixed, layout.reach);
    const auto first = [&](int pixels) {
        return std::max(0, pixels - layout.side) % layout.spacing / 2;
    };
    std::vector<Landmark> matches;
    for (int y = first(fixed.height); y + layout.side <= fixed.height; y += layout.spacing) {
        for (int x = first(fixed.width); x + layout.side <= fixed.width; x += layout.spacing) {
            const Patch patch{x, y, layout.side, layout.side};
            if (!shows(still, patch) || !shows(moved, patch)) continue;
            const double middle = (layout.side - 1) / 2.0;
            const Point at_mm = fixed.position_mm(x + middle, y + middle);
            const auto shift = best_shift(still, patch, moved);
            matches.push_back({at_mm,
                               moving_from_fixed(at_mm + shift.value_or(Point{}) * fixed.pixel_mm),
                               shift ? 1.0 : 0.0});
        }
    }
    return matches;
}

// Tukey's weights, narrowed step by step.
Warp refit_to_matches(Warp warp, const std::vector<Landmark>& matches, double doubt_mm) {
    std::vector<Landmark> weighed = matches;
    for (const double doubts : {8., 6., 4., 3., 3., 3.}) {
        for (std::size_t i = 0; i < matches.size(); ++i) {
            const double share = std::min(1., miss_mm(warp, matches[i]) / (doubts * doubt_mm));
            weighed[i].weight = matches[i].weight * std::pow(1 - share * share, 2);
        }
        const std::optional<Warp> fitted = fit_warp(weighed, doubts * doubt_mm);
        if (!fitted || !(fitted->magnification() > 0)) break;
        warp = *fitted;
    }
    return warp;
}

int count_agreeing(const Warp& warp, const std::vector<Landmark>& matches, double within_mm) {
    return static_cast<int>(std::ranges::count_if(matches, [&](const Landmark& each) {
        return each.weight > 0 && miss_mm(warp, each) < within_mm;
    }));
}

}  // namespace ezmap
