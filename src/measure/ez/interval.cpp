#include "measure/ez/interval.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace ezmap {
namespace {

// Calibrated on simulated eyes; the model card gives the coverage.
constexpr double probability_weight = 3.0;
constexpr double edge_error_mm = 0.04;
constexpr double spacing_weight = 1.96;

/// Of 255. A network never gives quite 0 or 1, and a whole scan of that would add up.
constexpr int negligible_doubt = 12;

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

AreaDoubt area_doubt(const Grading& grading, const Runs& runs, const ScanGeometry& geometry) {
    AreaDoubt doubt;
    std::vector<double> strips_mm2(runs.bscans());
    double widest_strip_mm = 0;
    for (const Run& run : runs.all()) {
        const GradedBScan& bscan = grading.bscans[run.bscan];
        const double strip_mm = geometry.strip_mm(run.bscan);
        widest_strip_mm = std::max(widest_strip_mm, strip_mm);
        if (!run.present() && run.state != EzState::absent) continue;
        (run.present() ? doubt.inside_mm2 : doubt.outside_mm2) +=
            expected_errors(bscan, run) * geometry.column_mm() * strip_mm;
        if (!run.present()) continue;
        const int ends = (run.first > 0) + (run.end < geometry.width());
        if (!bscan.ez_probability.empty()) doubt.model_edge_mm += ends * strip_mm;
        strips_mm2[run.bscan] += area_mm2(run, geometry);
    }
    // Where the scan ends in EZ, the step to nothing is no part of the outline.
    const double cut_mm2 = std::min(strips_mm2.front(), strips_mm2.back());
    for (double& strip_mm2 : strips_mm2) strip_mm2 -= cut_mm2;
    doubt.spacing_sd_mm2 = spacing_sd(strips_mm2);
    doubt.unseen_mm2 = std::numbers::pi / 4 * widest_strip_mm * widest_strip_mm;
    return doubt;
}

AreaMargins area_margins(const AreaDoubt& doubt) {
    const auto margin = [&](double expected_error_mm2) {
        return std::hypot(probability_weight * expected_error_mm2,
                          edge_error_mm * doubt.model_edge_mm,
                          spacing_weight * doubt.spacing_sd_mm2);
    };
    return {.below_mm2 = margin(doubt.inside_mm2),
            .above_mm2 = std::max(margin(doubt.outside_mm2), doubt.unseen_mm2)};
}

}  // namespace ezmap
