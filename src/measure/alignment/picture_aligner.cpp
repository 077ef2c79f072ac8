#include "measure/alignment/picture_aligner.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <utility>

#include "measure/alignment/alignment.hpp"
#include "measure/alignment/patch_matches.hpp"

namespace ezmap {
namespace {

constexpr int levels = 3;
constexpr int finest_pixels = 256;
/// For each level.
constexpr std::array<PatchLayout, levels> layouts{{{16, 8, 3}, {24, 12, 4}, {24, 12, 6}}};

// Half a step of either moves the rim of the coarsest image by about a pixel.
constexpr int turns = 11;
constexpr double degrees_per_turn = 4;
constexpr double width_step = 1.08;
constexpr int steps_around_known_width = 2;
constexpr double narrowest_mm = 5.6;
constexpr double widest_mm = 18;
constexpr double scale_band = 1.25;
constexpr std::size_t guesses_tried = 8;

double longer_side(Point size) { return std::max(size.x, size.y); }

std::vector<double> widths_to_try(const Image& picture, std::optional<double> known_mm) {
    // A camera's field is its picture's shorter side.
    const double aspect = std::max(1., 1. * picture.width / std::max(1, picture.height));
    const double first = known_mm ? *known_mm / std::pow(width_step, steps_around_known_width)
                                  : narrowest_mm * aspect;
    const int steps =
        known_mm ? 2 * steps_around_known_width
                 : static_cast<int>(std::log(widest_mm / narrowest_mm) / std::log(width_step));
    std::vector<double> widths_mm(steps + 1);
    for (int step = 0; step <= steps; ++step) widths_mm[step] = first * std::pow(width_step, step);
    return widths_mm;
}

/// The length that two spans share, whose centres are that far apart.
double shared_length(double a, double b, double apart) {
    return std::clamp((a + b) / 2 - std::abs(apart), 0., std::min(a, b));
}

}  // namespace

PictureAligner::PictureAligner(PlacedImage infrared, Image picture,
                               std::optional<double> picture_width_mm)
    : infrared_(std::move(infrared)),
      picture_{std::move(picture), {}},
      widths_mm_(widths_to_try(picture_.image, picture_width_mm)) {}

// Fields so unlike are not of the fundus, and the larger would not fit in memory.
bool PictureAligner::is_hopeless() const {
    constexpr int fewest_pixels = 64;
    const Image& picture = picture_.image;
    const double field_mm = longer_side(infrared_.size_mm());
    const auto is_usable = [](const Image& image) {
        const auto [shorter, longer] = std::minmax(image.width, image.height);
        return shorter >= fewest_pixels && longer <= 2 * shorter;
    };
    return !is_usable(picture) || !is_usable(infrared_.image) ||
           !(widths_mm_.front() < 3 * field_mm && widths_mm_.back() > field_mm / 3);
}

const VesselImage& PictureAligner::infrared_at(std::size_t level) {
    if (infrared_levels_.empty()) {
        infrared_levels_ =
            vessel_levels(infrared_, longer_side(infrared_.size_mm()) / finest_pixels, levels);
    }
    return infrared_levels_[level];
}

// Filtered at about the infrared image's scale, so that both keep the same vessels.
const VesselImage& PictureAligner::picture_at(std::size_t level, double pixels_per_mm) {
    const double least_pixels = longer_side(picture_.size_mm()) / (6 * finest_pixels);
    const double pixels = std::max(least_pixels, infrared_at(levels - 1).pixel_mm * pixels_per_mm);
    const auto band = static_cast<int>(std::lround(std::log(pixels) / std::log(scale_band)));
    std::vector<VesselImage>& of_band = picture_levels_[band];
    if (of_band.empty()) of_band = vessel_levels(picture_, std::pow(scale_band, band), levels);
    return of_band[level];
}

// Tries the shifts at one width and turn, on the coarsest images. Every other one will do, as a
// vessel is two pixels wide there.
void PictureAligner::search(double width_mm, double degrees) {
    const VesselImage& grid = infrared_at(0);
    const double pixels_per_mm = picture_.image.width / width_mm;
    const Point centre_mm = grid.position_mm((grid.width - 1) / 2.0, (grid.height - 1) / 2.0);
    const Affine centred =
        compose({{pixels_per_mm, 0}, {0, pixels_per_mm}, picture_.size_mm() * 0.5},
                turn_and_shift(centre_mm, degrees, centre_mm * -1));
    const Point size = picture_.size_mm() * (1 / (pixels_per_mm * grid.pixel_mm));
    const int reach = static_cast<int>(std::max(grid.width, grid.height) * 0.45);
    const SampledVessels fixed = sampled(grid, grid, Affine{});
    const SampledVessels moving = sampled(picture_at(0, pixels_per_mm), grid, centred, reach);

    std::array<Guess, 2> best;  // With dark vessels, and with bright ones.
    for (int dy = -reach; dy <= reach; ++dy) {
        for (int dx = -reach + (dy + reach) % 2; dx <= reach; dx += 2) {
            const double overlap =
                shared_length(grid.width, size.x, dx) * shared_length(grid.height, size.y, dy);
            if (3 * overlap < std::min<double>(grid.values.size(), size.x * size.y)) continue;
            // Chance sums grow with the root of the overlap.
            const double score =
                product_sum(fixed, {0, 0, grid.width, grid.height}, moving, dx, dy) /
                std::sqrt(overlap);
            Guess& guess = best[score < 0 ? 1 : 0];
            if (std::abs(score) <= guess.score) continue;
            const Point shift_mm = Point{1.0 * dx, 1.0 * dy} * grid.pixel_mm;
            guess = {{compose(centred, turn_and_shift({}, 0, shift_mm)), centre_mm},
                     std::abs(score)};
        }
    }
    for (const Guess& guess : best) {
        if (guess.score > 0) guesses_.push_back(guess);
    }
}

// Neighbouring widths and turns find the same place, which need be tried only once.
void PictureAligner::keep_best_guesses() {
    const double near_mm = longer_side(infrared_.size_mm()) / 60;
    std::ranges::stable_sort(guesses_, std::greater{}, &Guess::score);
    std::vector<Guess> kept;
    for (const Guess& guess : guesses_) {
        const Warp& warp = guess.pixel_from_mm;
        const auto is_alike = [&](const Guess& better) {
            return miss_mm(better.pixel_from_mm, {warp.centre, warp(warp.centre)}) < near_mm;
        };
        if (kept.size() < guesses_tried && std::ranges::count_if(kept, is_alike) < 2)
            kept.push_back(guess);
    }
    guesses_ = std::move(kept);
}

void PictureAligner::improve(Guess& guess, std::size_t level) {
    Warp& warp = guess.pixel_from_mm;
    const VesselImage& fixed = infrared_at(level);
    const std::vector<Landmark> matches =
        match_patches(fixed, picture_at(level, warp.magnification()), warp, layouts[level]);
    warp = refit_to_matches(warp, matches, fixed.pixel_mm / 2);
    guess.score = count_agreeing(warp, matches, fixed.pixel_mm);
}

PictureFit PictureAligner::judge(const Warp& warp) {
    if (is_hopeless() || !(warp.magnification() > 0)) return {warp};
    const VesselImage& fixed = infrared_at(levels - 1);
    const std::vector<Landmark> matches =
        match_patches(fixed, picture_at(levels - 1, warp.magnification()), warp, layouts.back());
    const int agreeing = count_agreeing(warp, matches, 1.5 * fixed.pixel_mm);
    return {warp, agreeing / std::max(1., 1. * matches.size()), agreeing};
}

std::optional<PictureFit> PictureAligner::step() {
    if (is_hopeless()) return PictureFit{};
    if (const std::size_t searches = widths_mm_.size() * turns; searched_ < searches) {
        const auto turn = static_cast<double>(searched_ % turns) - (turns - 1) / 2.0;
        search(widths_mm_[searched_ / turns], turn * degrees_per_turn);
        if (++searched_ == searches) keep_best_guesses();
        return std::nullopt;
    }
    if (improved_ < guesses_.size()) {
        for (const std::size_t level : {0, 1, 1}) improve(guesses_[improved_], level);
        ++improved_;
        return std::nullopt;
    }
    if (guesses_.empty()) return PictureFit{};
    Guess best = std::ranges::max(guesses_, {}, &Guess::score);
    for (const std::size_t level : {1, 2, 2, 2}) improve(best, level);
    return judge(best.pixel_from_mm);
}

PictureFit PictureAligner::finish() {
    for (;;) {
        if (const auto fit = step()) return *fit;
    }
}

}  // namespace ezmap
