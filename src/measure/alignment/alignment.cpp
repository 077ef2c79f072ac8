#include "measure/alignment/alignment.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "measure/alignment/linear_solve.hpp"
#include "measure/alignment/sampled_vessels.hpp"
#include "scan/geometry.hpp"

namespace ezmap {
namespace {

constexpr int levels = 3;
constexpr int finest_pixels = 384;
constexpr int turns_searched = 13;
constexpr double degrees_per_turn = 2.5;
constexpr double farthest_shift = 0.3;
constexpr double radians_per_degree = std::numbers::pi / 180;

Point centre_of(const VesselImage& image) {
    return image.position_mm((image.width - 1) / 2.0, (image.height - 1) / 2.0);
}

// Multiplies by the complex number `factor` about `centre`, and then shifts.
Affine similarity(Point centre, Point factor, Point shift) {
    Affine result{factor, {-factor.y, factor.x}, {}};
    result.origin = centre + shift - result(centre);
    return result;
}

// Calls `use(x, y, visit's value)` for every pixel of the baseline, off its rim, that both show.
template <typename Use>
void for_overlap(const VesselImage& baseline, const VesselImage& visit,
                 const Affine& visit_from_baseline, int stride, Use use) {
    constexpr int rim = 2;
    for (int y = rim; y < baseline.height - rim; y += stride) {
        for (int x = rim; x < baseline.width - rim; x += stride) {
            const float value = visit.at(visit_from_baseline(baseline.position_mm(x, y)));
            if (!std::isnan(value)) use(x, y, value);
        }
    }
}

double median_correlation(const VesselImage& baseline, const VesselImage& visit,
                          const Affine& visit_from_baseline) {
    struct Sums {
        double both = 0;
        double baseline = 0;
        double visit = 0;
        int pixels = 0;
    };
    constexpr int parts = 4;
    std::array<Sums, std::size_t{parts} * parts> sums;
    for_overlap(baseline, visit, visit_from_baseline, 1, [&](int x, int y, float value) {
        Sums& part = sums[y * parts / baseline.height * parts + x * parts / baseline.width];
        part.both += baseline.at(x, y) * value;
        part.baseline += baseline.at(x, y) * baseline.at(x, y);
        part.visit += value * value;
        part.pixels += 1;
    });
    std::vector<double> correlations;
    for (const Sums& part : sums) {
        if (2 * sums.size() * part.pixels < baseline.values.size()) continue;
        correlations.push_back(part.both / std::sqrt(part.baseline * part.visit + 1));
    }
    // A corner or two may agree by chance.
    if (correlations.size() < 4) return 0;
    std::ranges::sort(correlations);
    return correlations[(correlations.size() - 1) / 2];
}

}  // namespace

Affine compose(const Affine& outer, const Affine& inner) {
    return {outer(inner.x_axis) - outer.origin, outer(inner.y_axis) - outer.origin,
            outer(inner.origin)};
}

Affine turn_and_shift(Point centre, double degrees, Point shift) {
    const double radians = degrees * radians_per_degree;
    return similarity(centre, {std::cos(radians), std::sin(radians)}, shift);
}

double degrees_of(const Affine& transform) {
    return std::atan2(transform.x_axis.y, transform.x_axis.x) / radians_per_degree;
}

double magnification_of(const Affine& transform) { return length(transform.x_axis); }

std::optional<double> mm_per_degree(const ScanInfo& info) {
    if (!info.um_across || !info.width_degrees) return std::nullopt;
    return *info.um_across * info.width / 1000 / *info.width_degrees;
}

std::optional<Affine> map_from_fundus_pixel(const ScanInfo& info, const Image& fundus) {
    if (fundus.empty() || !info.fundus_size_mm || info.paths.empty()) return std::nullopt;
    const Affine fundus_from_pixel{{info.fundus_size_mm->x / fundus.width, 0},
                                   {0, info.fundus_size_mm->y / fundus.height},
                                   {}};
    return compose(ScanGeometry(info).map_from_fundus(), fundus_from_pixel);
}

VesselAligner::VesselAligner(PlacedImage baseline, PlacedImage visit, double magnification)
    : baseline_(std::move(baseline)), visit_(std::move(visit)), magnification_(magnification) {}

// Tries every shift at one turn, on the coarsest images.
void VesselAligner::search_at(double degrees) {
    const VesselImage& grid = baseline_levels_.front();
    const VesselImage& visit = visit_levels_.front();
    const Affine unshifted = compose(
        similarity(centre_of(grid), {1 / magnification_, 0}, centre_of(visit) - centre_of(grid)),
        turn_and_shift(centre_of(grid), degrees, {}));
    const auto fixed = sampled(grid, grid, Affine{});
    const auto moving = sampled(visit, grid, unshifted);

    const int reach = static_cast<int>(farthest_shift * std::min(grid.width, grid.height));
    for (int dy = -reach; dy <= reach; ++dy) {
        for (int dx = -reach; dx <= reach; ++dx) {
            const Patch both{std::max(0, -dx), std::max(0, -dy), grid.width - std::abs(dx),
                             grid.height - std::abs(dy)};
            // Chance sums grow with the root of the overlap.
            const double score =
                product_sum(fixed, both, moving, dx, dy) / std::sqrt(both.width * both.height);
            if (score > best_score_) {
                best_score_ = score;
                const Point shift_mm = Point{1.0 * dx, 1.0 * dy} * grid.pixel_mm;
                visit_from_baseline_ = compose(unshifted, turn_and_shift({}, 0, shift_mm));
            }
        }
    }
}

// Gauss-Newton steps on the baseline's gradients (Baker and Matthews's inverse composition).
void VesselAligner::refine_at(std::size_t level) {
    constexpr int most_steps = 15;
    const VesselImage& baseline = baseline_levels_[level];
    const Point centre = centre_of(baseline);
    const int stride = level == 0 ? 1 : 2;
    for (int step = 0; step < most_steps; ++step) {
        NormalEquations<4> equations;
        for_overlap(baseline, visit_levels_[level], visit_from_baseline_, stride,
                    [&](int x, int y, float value) {
                        const Point gradient =
                            Point{baseline.at(x + 1, y) - baseline.at(x - 1, y),
                                  baseline.at(x, y + 1) - baseline.at(x, y - 1)} *
                            (0.5 / baseline.pixel_mm);
                        const Point arm = baseline.position_mm(x, y) - centre;
                        equations.add({gradient.x, gradient.y, dot(gradient, arm),
                                       dot(gradient, {-arm.y, arm.x}), value - baseline.at(x, y)});
                    });
        const auto solved = equations.solve();
        if (!solved) return;
        const auto [dx, dy, grow, turn] = *solved;
        const Affine change = similarity(centre, {1 + grow, turn}, {dx, dy});
        visit_from_baseline_ = compose(visit_from_baseline_, change.inverse());
        const double moved_pixels =
            length({dx, dy}) / baseline.pixel_mm + length({grow, turn}) * baseline.width / 2;
        if (moved_pixels < 0.01) return;
    }
}

std::optional<VesselFit> VesselAligner::step() {
    const auto longer_side = [](const PlacedImage& image) {
        return std::max(image.size_mm().x, image.size_mm().y);
    };
    // Fields so unlike are not of one kind of image, and the larger would not fit in memory.
    const double ratio = longer_side(visit_) * magnification_ / longer_side(baseline_);
    if (!(ratio > 0.25 && ratio < 4) || baseline_.image.empty() || visit_.image.empty())
        return VesselFit{};

    const double pixel_mm = longer_side(baseline_) / finest_pixels;
    const int turn = steps_done_ - 2;
    const int level = turn - turns_searched;
    if (steps_done_ == 0) {
        baseline_levels_ = vessel_levels(baseline_, pixel_mm, levels);
    } else if (steps_done_ == 1) {
        visit_levels_ = vessel_levels(visit_, pixel_mm / magnification_, levels);
    } else if (level < 0) {
        search_at((turn - (turns_searched - 1) / 2.0) * degrees_per_turn);
    } else if (level < levels) {
        refine_at(level);
    } else {
        // The finest level is mostly speckle in a dim image.
        return VesselFit{
            visit_from_baseline_.inverse(),
            median_correlation(baseline_levels_[1], visit_levels_[1], visit_from_baseline_)};
    }
    ++steps_done_;
    return std::nullopt;
}

VesselFit VesselAligner::finish() {
    for (;;) {
        if (const auto fit = step()) return *fit;
    }
}

}  // namespace ezmap
