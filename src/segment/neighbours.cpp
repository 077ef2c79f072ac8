#include "segment/neighbours.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "scan/doubt.hpp"
#include "segment/tracing.hpp"
#include "segment/working_image.hpp"

namespace ezmap {
namespace {

/// Up to this spacing, even the foveal pit changes little from one B-scan to the next.
constexpr double dense_um = 130;
/// The width of the vote. A wider one would shrink small islands, whose edges curve within it.
constexpr double vote_sigma_um = 45;
constexpr double stray_um = 30;

struct Trio {
    const GradedBScan& before;
    const GradedBScan& after;
    GradedBScan& here;
    float least_nuclear_rows;
};

bool is_graded(const GradedBScan& bscan, std::size_t x) {
    return bscan.ez[x] != EzState::ungradable && !std::isnan(bscan.line(Line::prpe)[x]);
}

void vote_on_presence(const Trio& trio, float neighbour_weight) {
    GradedBScan& here = trio.here;
    for (std::size_t x = 0; x < here.ez.size(); ++x) {
        if (!is_graded(here, x) || !is_graded(trio.before, x) || !is_graded(trio.after, x)) {
            continue;
        }
        const auto others =
            static_cast<float>(trio.before.ez_probability[x] + trio.after.ez_probability[x]);
        const float vote =
            (static_cast<float>(here.ez_probability[x]) + neighbour_weight * others) /
            (1 + 2 * neighbour_weight);
        here.ez_probability[x] = static_cast<std::uint8_t>(std::lround(vote));
        float& ez_row = here.line(Line::ez)[x];
        if (here.ez_probability[x] < 128) {
            here.ez[x] = EzState::absent;
            ez_row = std::numeric_limits<float>::quiet_NaN();
        } else if (here.ez[x] == EzState::absent) {
            const auto thickness = [&](const GradedBScan& other) {
                return other.line(Line::prpe)[x] - other.line(Line::ez)[x];
            };
            const float rows = std::fmin(thickness(trio.before), thickness(trio.after));
            const float prpe_row = here.line(Line::prpe)[x];
            here.ez[x] = EzState::present;
            ez_row = std::fmin(std::fmax(prpe_row - rows, here.line(Line::dinl)[x]),
                               prpe_row - least_outer_segment_rows);
        }
    }
}

float height_rows(const GradedBScan& bscan, Line which, std::size_t x) {
    return bscan.line(Line::bm)[x] - bscan.line(which)[x];
}

float expected_rows(const Trio& trio, Line which, std::size_t x) {
    return (height_rows(trio.before, which, x) + height_rows(trio.after, which, x)) / 2;
}

/// Compares heights above BM, because the eye moves in depth between B-scans. Where the surface
/// itself stands out from its neighbours, at the pit or over a cyst, dINL may do so as much.
void mend_strays(const Trio& trio, Line which, float stray_rows) {
    GradedBScan& here = trio.here;
    for (std::size_t x = 0; x < here.ez.size(); ++x) {
        const auto height = [&](const GradedBScan& bscan) { return height_rows(bscan, which, x); };
        const float expected = expected_rows(trio, which, x);
        const float relief =
            which == Line::ilm
                ? 0
                : std::abs(height_rows(here, Line::ilm, x) - expected_rows(trio, Line::ilm, x));
        const float disagreement = std::abs(height(trio.before) - height(trio.after));
        const float excess = std::abs(height(here) - expected) - disagreement - relief - stray_rows;
        if (!(excess > 0)) {
            continue;
        }
        // The neighbours leave no room for the nuclear layer that this B-scan seems to have.
        if (which == Line::dinl && here.ez[x] == EzState::present &&
            expected - height_rows(here, Line::ez, x) < trio.least_nuclear_rows) {
            mark_doubtful(here, x);
        }
        // Blending in over a range keeps the line continuous where the mending starts.
        const float mended =
            std::lerp(height(here), expected, std::min(2 * excess / stray_rows, 1.0F));
        const float row = here.line(Line::bm)[x] - mended;
        const float lowest =
            std::fmin(here.line(Line::ez)[x], here.line(Line::prpe)[x] - least_outer_segment_rows);
        here.line(which)[x] = which == Line::ilm
                                  ? std::fmin(row, here.line(Line::dinl)[x])
                                  : std::fmin(std::fmax(row, here.line(Line::ilm)[x]), lowest);
    }
}

}  // namespace

std::optional<double> neighbours_um(const ScanInfo& info) {
    const bool side_by_side = info.pattern == Pattern::raster || info.pattern == Pattern::unknown;
    return side_by_side ? info.um_between : std::nullopt;
}

void reconcile_neighbours(const ScanInfo& info, Grading& grading) {
    const std::optional<double> um_between = neighbours_um(info);
    if (!um_between || grading.bscans.size() < 3) {
        return;
    }
    const auto weight =
        static_cast<float>(std::exp(-0.5 * std::pow(*um_between / vote_sigma_um, 2)));
    const double rows_per_um = WorkingGrid(info).rows_per_row / working_um_deep;
    const auto stray_rows = static_cast<float>(stray_um * rows_per_um);
    const auto sparseness = static_cast<float>(std::max(*um_between / dense_um, 1.0));
    GradedBScan before = grading.bscans.front();
    GradedBScan unchanged;
    for (std::size_t i = 1; i + 1 < grading.bscans.size(); ++i) {
        unchanged = grading.bscans[i];
        const Trio trio{before, grading.bscans[i + 1], grading.bscans[i],
                        static_cast<float>(least_nuclear_um * rows_per_um)};
        mend_strays(trio, Line::ilm, stray_rows * sparseness * sparseness);
        mend_strays(trio, Line::dinl, stray_rows * sparseness);
        vote_on_presence(trio, weight);
        std::swap(before, unchanged);
    }
}

}  // namespace ezmap
