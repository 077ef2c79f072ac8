#include "measure/ez/clean_up.hpp"

#include <algorithm>
#include <limits>

#include "measure/ez/runs.hpp"

namespace ezmap {
namespace {

constexpr double central_mm = 1.0;
constexpr double smallest_central_mm2 = 0.025;
constexpr double smallest_outer_mm2 = 1.0;
constexpr double largest_hole_mm2 = 0.025;
constexpr double rounding = 1e-9;

/// Columns in which `source` is the last EZ seen, with nothing but ungradable A-scans since.
struct Reach {
    int first = 0;
    int end = 0;
    const Run* source = nullptr;
};

/// Only a straight gap joins two regions. A blink or a blank margin runs past every speck beside
/// it, and must not tie them all to the island.
Regions ez_regions(const Runs& runs) {
    Regions regions(runs);
    std::vector<Reach> above;
    std::vector<Reach> here;
    for (int bscan = 0; bscan < runs.bscans(); ++bscan) {
        const auto row = runs.row(bscan);
        here.clear();
        Runs::for_each_overlap(above, row, [&](const Reach& reach, const Run& run) {
            if (run.present()) regions.join(*reach.source, run);
            if (!run.ungradable()) return;
            here.push_back(
                {std::max(reach.first, run.first), std::min(reach.end, run.end), reach.source});
        });
        const auto carried = std::ssize(here);
        for (std::size_t i = 0; i < row.size(); ++i) {
            if (!row[i].present()) continue;
            here.push_back({row[i].first, row[i].end, &row[i]});
            if (i >= 2 && row[i - 1].ungradable() && row[i - 2].present()) {
                regions.join(row[i - 2], row[i]);
            }
        }
        std::ranges::inplace_merge(here, here.begin() + carried, {}, &Reach::first);
        above.swap(here);
    }
    return regions;
}

void exclude_specks(EzMap& map, const ScanGeometry& geometry, ScanPoint fovea) {
    struct Region {
        double area_mm2 = 0;
        bool central = false;
    };
    const Runs runs(map);
    Regions regions = ez_regions(runs);
    std::vector<Region> found(runs.all().size());
    const Point fovea_mm = geometry.position_mm(fovea);
    for (const Run& run : runs.all()) {
        if (!run.present()) continue;
        Region& region = found[regions.of(run)];
        region.area_mm2 += area_mm2(run, geometry);
        const ScanPoint nearest{static_cast<double>(run.bscan),
                                std::clamp<double>(fovea.column, run.first, run.end)};
        region.central =
            region.central || length(geometry.position_mm(nearest) - fovea_mm) <= central_mm;
    }
    const auto largest_central = std::ranges::max_element(
        found, {}, [](const Region& region) { return region.central ? region.area_mm2 : 0; });
    for (const Run& run : runs.all()) {
        if (!run.present()) continue;
        const Region& region = found[regions.of(run)];
        if (region.central && &region == &*largest_central) continue;
        const double smallest_mm2 = region.central ? smallest_central_mm2 : smallest_outer_mm2;
        if (region.area_mm2 < smallest_mm2 - rounding) paint(map, run, EzState::excluded);
    }
}

void exclude_small_regions(EzMap& map, const ScanGeometry& geometry, bool largest_only) {
    const Runs runs(map);
    Regions regions = ez_regions(runs);
    std::vector<double> areas_mm2(runs.all().size());
    for (const Run& run : runs.all()) {
        if (run.present()) areas_mm2[regions.of(run)] += area_mm2(run, geometry);
    }
    const auto largest = std::ranges::max_element(areas_mm2) - areas_mm2.begin();
    for (const Run& run : runs.all()) {
        if (!run.present()) continue;
        const int region = regions.of(run);
        if (areas_mm2[region] < smallest_central_mm2 - rounding ||
            (largest_only && region != largest)) {
            paint(map, run, EzState::excluded);
        }
    }
}

void fill_holes(EzMap& map, const ScanGeometry& geometry, double below_mm2) {
    struct Hole {
        double area_mm2 = 0;
        bool open = false;
        bool beside_ez = false;
    };
    const Runs runs(map);
    Regions regions(runs);
    const auto lacks_ez = [](const Run& run) { return !run.present() && !run.ungradable(); };
    const auto join = [&](const Run& a, const Run& b) {
        if (lacks_ez(a) && lacks_ez(b)) regions.join(a, b);
    };
    runs.for_each_pair_along(join);
    runs.for_each_pair_across(join);

    std::vector<Hole> holes(runs.all().size());
    runs.for_each_pair_along([&](const Run& a, const Run& b) {
        if (a.present() != b.present()) holes[regions.of(a.present() ? b : a)].beside_ez = true;
    });
    for (const Run& run : runs.all()) {
        if (!lacks_ez(run)) continue;
        Hole& hole = holes[regions.of(run)];
        hole.area_mm2 += area_mm2(run, geometry);
        hole.open = hole.open || run.first == 0 || run.end == map.width || run.bscan == 0 ||
                    run.bscan == map.bscans - 1;
    }
    for (const Run& run : runs.all()) {
        if (!lacks_ez(run)) continue;
        const Hole& hole = holes[regions.of(run)];
        if (hole.beside_ez && !hole.open && hole.area_mm2 < below_mm2 - rounding) {
            paint(map, run, EzState::present);
        }
    }
}

/// Bridges the stretches that start in `gap` and have EZ in the B-scan before it.
void bridge_across(EzMap& map, const EzMap& before, const Run& gap, const ScanGeometry& geometry) {
    int limit = gap.bscan;
    for (double length_mm = 0; limit < map.bscans - 1; ++limit) {
        length_mm += geometry.strip_mm(limit);
        if (length_mm > continuity_mm + rounding) break;
    }
    for (int column = gap.first; column < gap.end; ++column) {
        if (before.row(gap.bscan - 1)[column] != EzState::present) continue;
        int end = gap.bscan;
        while (end < limit && before.row(end)[column] == EzState::ungradable) ++end;
        if (before.row(end)[column] != EzState::present) continue;
        for (int bscan = gap.bscan; bscan < end; ++bscan) map.row(bscan)[column] = EzState::present;
    }
}

}  // namespace

void clean_up(EzMap& map, const ScanGeometry& geometry, ScanPoint fovea) {
    exclude_specks(map, geometry, fovea);
    fill_holes(map, geometry, largest_hole_mm2);
}

void clean_up_as_doctad(EzMap& map, const ScanGeometry& geometry, bool largest_only) {
    fill_holes(map, geometry, std::numeric_limits<double>::infinity());
    exclude_small_regions(map, geometry, largest_only);
}

void apply_continuity(EzMap& map, const ScanGeometry& geometry) {
    if (!geometry.has_length()) return;
    // Only EZ that was seen vouches for a gap; a bridged stretch does not.
    const EzMap before = map;
    const Runs runs(before);
    const auto all = runs.all();
    for (std::size_t i = 0; i < all.size(); ++i) {
        const Run& gap = all[i];
        if (!gap.ungradable()) continue;
        const bool between_ez =
            gap.first > 0 && gap.end < map.width && all[i - 1].present() && all[i + 1].present();
        if (between_ez && gap.columns() * geometry.column_mm() <= continuity_mm + rounding) {
            paint(map, gap, EzState::present);
        }
        if (geometry.has_area() && gap.bscan > 0) bridge_across(map, before, gap, geometry);
    }
}

}  // namespace ezmap
