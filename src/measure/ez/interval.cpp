#include "measure/ez/interval.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace ezmap {
namespace {

// Calibrated on simulated eyes; the model card gives the coverage.
constexpr double probability_weight = 1.5;
constexpr double edge_error_mm = 0.125;
constexpr double spacing_weight = 1.96;
constexpr double width_error_mm = 0.15;
/// A larger island fades out over a longer way, so its edge is less certain by this share of its
/// size.
constexpr double size_error_share = 0.05;
/// The same across B-scans: the outermost ones graze the edge, and show no step to place it by.
constexpr double grazing_error_share = 0.13;
constexpr double thickness_error_um = 3;
/// What an island that was not found at all is taken to have.
constexpr double unseen_thickness_um = 20;

/// Of 255. A network never gives quite 0 or 1, and a whole scan of that would add up.
constexpr int negligible_doubt = 12;
/// Of 255. With more doubt than this, an A-scan may well be in the other state.
constexpr int real_doubt = 38;

/// The error of summing evenly spaced sections, estimated from the sections themselves (Gundersen
/// and Jensen 1987). The factor is that for an outline with rounded ends (García-Fiñana and
/// Cruz-Orive 2004, smoothness 1/2).
double spacing_sd(const std::vector<double>& strips_mm2) {
    constexpr double factor = 0.021;
    const auto covariogram = [&](std::size_t lag) {
        double sum = 0;
        for (std::size_t i = lag; i < strips_mm2.size(); ++i) {
            sum += strips_mm2[i] * strips_mm2[i - lag];
        }
        return sum;
    };
    return std::sqrt(factor *
                     std::max(0.0, 3 * covariogram(0) - 4 * covariogram(1) + covariogram(2)));
}

bool by_model(const Grading& grading) {
    return std::ranges::any_of(grading.bscans,
                               [](const GradedBScan& one) { return !one.ez_probability.empty(); });
}

void mark_unsure_ez(const Grading& grading, const Runs& runs, EzMap& least) {
    for (const Run& run : runs.all()) {
        const std::vector<std::uint8_t>& probability = grading.bscans[run.bscan].ez_probability;
        if (!run.present() || probability.empty()) continue;
        for (int x = run.first; x < run.end; ++x) {
            if (probability[x] < 255 - real_doubt) least.row(run.bscan)[x] = EzState::ungradable;
        }
    }
}

/// The stretches without EZ that may well have some, and are joined to EZ or to the fovea.
std::vector<Run> possible_ez(const Grading& grading, const EzMap& map, const Runs& runs,
                             const ScanGeometry& geometry, std::optional<ScanPoint> fovea) {
    constexpr double central_mm = 0.25;
    constexpr EzState possible = EzState::excluded;
    EzMap marked = map;
    for (const Run& run : runs.all()) {
        const std::vector<std::uint8_t>& probability = grading.bscans[run.bscan].ez_probability;
        if (run.state != EzState::absent || probability.empty()) continue;
        for (int x = run.first; x < run.end; ++x) {
            if (probability[x] > real_doubt) marked.row(run.bscan)[x] = possible;
        }
    }
    const Runs parts(marked);
    Regions regions(parts);
    const auto join = [&](const Run& a, const Run& b) {
        const auto counts = [](const Run& run) { return run.present() || run.state == possible; };
        if (counts(a) && counts(b)) regions.join(a, b);
    };
    parts.for_each_pair_along(join);
    if (geometry.has_area()) parts.for_each_pair_across(join);
    const auto is_central = [&](const Run& run) {
        if (!fovea || !geometry.has_length()) return false;
        const ScanPoint nearest{static_cast<double>(run.bscan),
                                std::clamp<double>(fovea->column, run.first, run.end)};
        return length(geometry.position_mm(nearest) - geometry.position_mm(*fovea)) <= central_mm;
    };
    std::vector<bool> anchored(parts.all().size());
    for (const Run& run : parts.all()) {
        if (run.present() || (run.state == possible && is_central(run))) {
            anchored[regions.of(run)] = true;
        }
    }
    std::vector<Run> found;
    for (const Run& run : parts.all()) {
        if (run.state == possible && anchored[regions.of(run)]) found.push_back(run);
    }
    return found;
}

}  // namespace

double expected_errors(const GradedBScan& bscan, const Run& run) {
    if (bscan.ez_probability.empty()) return 0;
    int sum = 0;
    for (const int probability :
         std::span(bscan.ez_probability).subspan(run.first, run.columns())) {
        const int doubt = std::min(probability, 255 - probability);
        sum += doubt > negligible_doubt ? doubt : 0;
    }
    return sum / 255.0;
}

MapDoubt::MapDoubt(const Grading& grading, const EzMap& map, const Runs& runs,
                   std::span<const Run> hidden, const ScanGeometry& geometry,
                   std::optional<ScanPoint> fovea)
    : least(map), most(map), by_model_(by_model(grading)) {
    std::vector<Run> possible;
    if (by_model_) {
        mark_unsure_ez(grading, runs, least);
        possible = possible_ez(grading, map, runs, geometry, fovea);
    }
    for (const Run& run : possible) paint(most, run, EzState::present);
    for (const Run& run : hidden) paint(most, run, EzState::present);
    if (!geometry.has_area()) return;

    const auto error_mm2 = [&](const Run& run) {
        return expected_errors(grading.bscans[run.bscan], run) * geometry.column_mm() *
               geometry.strip_mm(run.bscan);
    };
    for (const Run& run : possible) outside_mm2_ += error_mm2(run);
    for (const Run& run : hidden) hidden_mm2_ += ezmap::area_mm2(run, geometry);
    std::vector<double> strips_mm2(runs.bscans());
    double widest_strip_mm = 0;
    for (const Run& run : runs.all()) {
        const double strip_mm = geometry.strip_mm(run.bscan);
        widest_strip_mm = std::max(widest_strip_mm, strip_mm);
        if (!run.present()) continue;
        inside_mm2_ += error_mm2(run);
        const int ends = (run.first > 0) + (run.end < geometry.width());
        if (!grading.bscans[run.bscan].ez_probability.empty()) edge_mm_ += ends * strip_mm;
        strips_mm2[run.bscan] += ezmap::area_mm2(run, geometry);
    }
    // Where the scan ends in EZ, the step to nothing is no part of the outline.
    const double cut_mm2 = std::min(strips_mm2.front(), strips_mm2.back());
    for (double& strip_mm2 : strips_mm2) strip_mm2 -= cut_mm2;
    spacing_sd_mm2_ = spacing_sd(strips_mm2);
    unseen_mm2_ = std::numbers::pi / 4 * widest_strip_mm * widest_strip_mm;
}

Bounds MapDoubt::area_mm2(double measured_mm2) const {
    const double radius_mm = std::sqrt(measured_mm2 / std::numbers::pi);
    const double edge_shift_mm = std::hypot(edge_error_mm, size_error_share * radius_mm);
    const auto margin = [&](double expected_error_mm2) {
        return std::hypot(probability_weight * expected_error_mm2, edge_shift_mm * edge_mm_,
                          spacing_weight * spacing_sd_mm2_);
    };
    return {std::max(0.0, measured_mm2 - margin(inside_mm2_)),
            measured_mm2 + std::max(margin(outside_mm2_), unseen_mm2_) + hidden_mm2_};
}

Bounds MapDoubt::width_um(const Width& measured, double least_mm, double most_mm,
                          const ScanGeometry& geometry) const {
    const double measured_mm = measured.mm;
    const double spacing_mm = geometry.has_area() ? geometry.strip_mm(geometry.bscans() / 2) : 0;
    const double step_mm = measured.across_bscans ? spacing_mm : geometry.column_mm();
    const double aside_mm = measured.across_bscans ? 0 : spacing_mm;
    // Each end lies anywhere within one step.
    const double sampling_mm = spacing_weight * step_mm / std::sqrt(6.0);
    const double share = measured.across_bscans ? grazing_error_share : size_error_share;
    const double model_mm = by_model_ ? std::hypot(width_error_mm, share * measured_mm) : 0;
    const auto margin = [&](double doubted_mm) {
        return std::hypot(std::max(doubted_mm, 0.0), model_mm, sampling_mm);
    };
    // A line that misses a round island's centre by half of `aside_mm` cuts a shorter chord.
    return {1000 * std::max(0.0, measured_mm - margin(measured_mm - least_mm)),
            1000 * std::hypot(measured_mm + margin(most_mm - measured_mm), aside_mm)};
}

Bounds volume_mm3(const Grading& grading, double area_mm2, const Bounds& area_interval_mm2,
                  std::optional<double> thickness_um) {
    const double thickness_mm = thickness_um.value_or(unseen_thickness_um) / 1000;
    const double of_thickness_mm3 = by_model(grading) ? area_mm2 * thickness_error_um / 1000 : 0;
    const auto margin = [&](double end_mm2) {
        return std::hypot((end_mm2 - area_mm2) * thickness_mm, of_thickness_mm3);
    };
    Bounds volume{std::max(0.0, area_mm2 * thickness_mm - margin(area_interval_mm2.low)), {}};
    if (area_interval_mm2.high)
        volume.high = area_mm2 * thickness_mm + margin(*area_interval_mm2.high);
    return volume;
}

}  // namespace ezmap
