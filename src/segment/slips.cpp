#include "segment/slips.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "scan/doubt.hpp"
#include "segment/neighbours.hpp"
#include "segment/working_image.hpp"

namespace ezmap {
namespace {

/// With dINL this close to pRPE, no photoreceptors are left.
constexpr float bare_um = 50;
/// Anatomy lifts dINL by no more than this, and this much more for each µm sideways.
constexpr float tolerated_rise_um = 45;
constexpr float steepest_slope = 0.15F;
/// The tracer changes its reading within this distance.
constexpr double leap_um = 95;

/// One B-scan's thicknesses in µm; NaN where a line is missing.
struct Profile {
    Profile(const GradedBScan& bscan, float um_deep) {
        for (std::size_t x = 0; x < bscan.ez.size(); ++x) {
            const float prpe = bscan.line(Line::prpe)[x];
            outer.push_back((prpe - bscan.line(Line::dinl)[x]) * um_deep);
            whole.push_back((prpe - bscan.line(Line::ilm)[x]) * um_deep);
        }
    }

    std::vector<float> outer;
    std::vector<float> whole;
};

/// A nuclear layer that is really there, or swollen, lifts the surface with it.
bool leaps(const Profile& from, int from_x, const Profile& to, int to_x, double distance_um) {
    const float rise_um =
        to.outer[to_x] - from.outer[from_x] - std::max(to.whole[to_x] - from.whole[from_x], 0.0F);
    return from.outer[from_x] < bare_um &&
           rise_um > tolerated_rise_um + steepest_slope * distance_um;
}

void doubt_if_present(GradedBScan& bscan, int x) {
    if (bscan.ez[x] == EzState::present) mark_doubtful(bscan, x);
}

/// From each leap until dINL comes back down. `step` is 1 or -1.
void doubt_along(GradedBScan& bscan, const Profile& profile, double um_across, int step) {
    const int width = static_cast<int>(bscan.ez.size());
    const int reach = std::max(1, static_cast<int>(std::lround(leap_um / um_across)));
    const auto inside = [width](int x) { return x >= 0 && x < width; };
    for (int x = step > 0 ? reach : width - 1 - reach; inside(x); x += step) {
        const int foot = x - step * reach;
        if (!leaps(profile, foot, profile, x, reach * um_across)) continue;
        for (int before = foot; before != x; before += step) doubt_if_present(bscan, before);
        const float halfway_um = (profile.outer[foot] + profile.outer[x]) / 2;
        for (; inside(x) && profile.outer[x] > halfway_um; x += step) doubt_if_present(bscan, x);
    }
}

}  // namespace

void doubt_slipped_layers(const ScanInfo& info, Grading& grading) {
    const WorkingGrid grid(info);
    std::vector<Profile> profiles;
    profiles.reserve(grading.bscans.size());
    for (GradedBScan& bscan : grading.bscans) {
        profiles.emplace_back(bscan, static_cast<float>(working_um_deep / grid.rows_per_row));
        for (const int step : {1, -1}) doubt_along(bscan, profiles.back(), grid.um_across, step);
    }
    const std::optional<double> um_between = neighbours_um(info);
    for (std::size_t i = 1; um_between && i < profiles.size(); ++i) {
        for (const auto& [from, to] : {std::pair{i - 1, i}, {i, i - 1}}) {
            for (int x = 0; x < info.width; ++x) {
                if (leaps(profiles[from], x, profiles[to], x, *um_between)) {
                    doubt_if_present(grading.bscans[to], x);
                }
            }
        }
    }
}

}  // namespace ezmap
