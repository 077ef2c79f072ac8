#include "measure/measurements.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "measure/ez/clean_up.hpp"
#include "measure/ez/edges.hpp"
#include "measure/ez/interval.hpp"
#include "measure/ez/measured_ez.hpp"
#include "measure/ez/runs.hpp"
#include "measure/ez/widths.hpp"
#include "measure/quantities.hpp"
#include "measure/retina/fovea.hpp"
#include "measure/retina/likeness.hpp"
#include "measure/retina/maps.hpp"
#include "measure/retina/oedema.hpp"
#include "scan/doubt.hpp"

namespace ezmap {
namespace {

constexpr double much = 0.1;
/// Hidden EZ under this share of the EZ is far less than two scans of one eye differ by.
constexpr double negligible = 0.01;
constexpr int enough_bscans = 5;

void flag_if(Measurements& result, Flag flag, bool condition) {
    if (condition) result.flags.push_back(flag);
}

/// Such a flag says nothing of a scan without a scale, which has no widths, areas or sectors.
bool is_about_sizes(Flag flag) {
    return flag == Flag::ez_reaches_edge || flag == Flag::ungradable_touches_ez ||
           flag == Flag::no_ez_at_fovea || flag == Flag::fovea_ungradable ||
           flag == Flag::fovea_uncertain;
}

/// The fovea and the map after clean-up, which is all that a reader's copy inherits.
Measurements locate_and_clean(const ScanInfo& info, const ScanGeometry& geometry,
                              const Grading& grading) {
    if (grading.bscan_count() != info.bscans || grading.width() != info.width || info.width < 1) {
        throw std::invalid_argument("the grading is not of this scan");
    }
    Measurements result{.map = states_of(grading), .flags = scan_flags(info)};
    if (info.pattern != Pattern::circle) {
        result.fovea = grading.fovea;
        if (const auto found = result.fovea ? std::nullopt : find_fovea(info, geometry, grading)) {
            result.fovea = found->point;
            flag_if(result, Flag::fovea_uncertain, !found->certain);
        }
        flag_if(result, Flag::fovea_not_found, !result.fovea);
        if (!result.fovea) result.fovea = {(info.bscans - 1) / 2.0, info.width / 2.0};
    }
    if (grading.origin.kind == GradingOrigin::Kind::model && geometry.has_area()) {
        using CleanUp = GradingOrigin::CleanUp;
        const CleanUp rules = grading.origin.clean_up;
        if (rules == CleanUp::standard) {
            clean_up(result.map, geometry, *result.fovea);
        } else if (rules != CleanUp::done) {
            clean_up_as_doctad(result.map, geometry, rules == CleanUp::doctad_largest_region);
        }
    }
    return result;
}

/// The runs of every ungradable region that touches EZ or hides the fovea.
struct HiddenEz {
    std::vector<Run> runs;
    bool touches_ez = false;
};

HiddenEz hidden_ez(const Runs& runs, const ScanGeometry& geometry, std::optional<ScanPoint> fovea) {
    const auto for_each_pair = [&](auto visit) {
        runs.for_each_pair_along(visit);
        if (geometry.has_area()) runs.for_each_pair_across(visit);
    };
    Regions regions(runs);
    for_each_pair([&](const Run& a, const Run& b) {
        if (a.ungradable() && b.ungradable()) regions.join(a, b);
    });
    HiddenEz hidden;
    std::vector<bool> may_hide(runs.all().size());
    for_each_pair([&](const Run& a, const Run& b) {
        if (!(a.ungradable() && b.present()) && !(a.present() && b.ungradable())) return;
        may_hide[regions.of(a.present() ? b : a)] = true;
        hidden.touches_ez = true;
    });
    // A small island can lie wholly under one blink.
    for (const Run& run : runs.all()) {
        if (fovea && run.bscan == std::lround(fovea->bscan) && run.first <= fovea->column &&
            fovea->column < run.end) {
            may_hide[regions.of(run)] = true;
        }
    }
    for (const Run& run : runs.all()) {
        if (run.ungradable() && may_hide[regions.of(run)]) hidden.runs.push_back(run);
    }
    return hidden;
}

bool could_matter(const HiddenEz& hidden, const Runs& runs) {
    double hidden_ascans = 0;
    double ez_ascans = 0;
    for (const Run& run : hidden.runs) hidden_ascans += run.columns();
    for (const Run& run : runs.all()) ez_ascans += run.present() ? run.columns() : 0;
    return hidden.touches_ez && hidden_ascans > negligible * ez_ascans;
}

double area_in(EzState state, std::span<const Run> runs, const ScanGeometry& geometry) {
    double sum_mm2 = 0;
    for (const Run& run : runs) {
        if (run.state == state) sum_mm2 += area_mm2(run, geometry);
    }
    return sum_mm2;
}

void measure_areas(Measurements& result, const Grading& grading, const Runs& runs,
                   const MapDoubt& doubt, const ScanGeometry& geometry) {
    const double area = area_in(EzState::present, runs.all(), geometry);
    result.ez_area_mm2 = area;
    if (grading.origin.kind == GradingOrigin::Kind::model && grading.origin.area_sd_share) {
        result.ez_area_sd_mm2 = area * *grading.origin.area_sd_share;
    }
    result.ez_area_excluded_mm2 = area_in(EzState::excluded, runs.all(), geometry);
    flag_if(result, Flag::much_excluded, *result.ez_area_excluded_mm2 > much * area);

    int crossing = 0;
    for (int bscan = 0; bscan < runs.bscans(); ++bscan) {
        crossing += std::ranges::any_of(runs.row(bscan), &Run::present);
    }
    flag_if(result, Flag::few_bscans, crossing > 0 && crossing < enough_bscans);

    if (result.has(Flag::device_lines)) return;
    const Bounds interval = doubt.area_mm2(area);
    result.ez_area_low_mm2 = interval.low;
    if (!result.has(Flag::ez_reaches_edge)) result.ez_area_high_mm2 = interval.high;
}

void measure_widths(Measurements& result, const MapDoubt& doubt, const ScanGeometry& geometry,
                    const EdgesReached& edges, bool circle) {
    using M = Measurements;
    // A fovea that is found right beside missing B-scans may well lie among them.
    const bool fovea_unseen =
        result.fovea && std::ranges::count(edges.beside_gap, std::lround(result.fovea->bscan)) > 0;
    const auto set = [&](M::Value value, M::Value low, M::Value high, auto width_in) {
        const std::optional<Width> width = width_in(result.map);
        if (!width) return;
        result.*value = 1000 * width->mm;
        const bool cut = (width->cut_by_edge && edges.any()) ||
                         (width->across_bscans && width->ends_unseen && edges.gap) ||
                         (fovea_unseen && value != &M::ez_max_width_um);
        if (cut) result.lower_bounds.push_back(value);
        if (result.has(Flag::device_lines)) return;
        const auto mm_in = [&](const EzMap& map) {
            return std::optional<Width>(width_in(map)).value_or(Width{}).mm;
        };
        const Bounds interval =
            doubt.width_um(*width, mm_in(doubt.least), mm_in(doubt.most), geometry);
        result.*low = interval.low;
        if (!cut) result.*high = interval.high;
    };
    set(&M::ez_max_width_um, &M::ez_max_width_low_um, &M::ez_max_width_high_um,
        [&](const EzMap& map) { return max_width(Runs(map), geometry, edges, circle); });
    if (!result.fovea) return;
    set(&M::ez_horizontal_um, &M::ez_horizontal_low_um, &M::ez_horizontal_high_um,
        [&](const EzMap& map) { return width_through(map, geometry, *result.fovea, {1, 0}); });
    set(&M::ez_vertical_um, &M::ez_vertical_low_um, &M::ez_vertical_high_um,
        [&](const EzMap& map) { return width_through(map, geometry, *result.fovea, {0, 1}); });
}

void measure_gradable(Measurements& result, const ScanInfo& info, const Grading& grading,
                      const Runs& runs, const ScanGeometry& geometry) {
    const bool circle = info.pattern == Pattern::circle;
    const HiddenEz hidden = hidden_ez(runs, geometry, result.fovea);
    flag_if(result, Flag::ungradable_touches_ez, could_matter(hidden, runs));
    const EdgesReached edges =
        circle ? EdgesReached{} : edges_reached(result.map, runs, geometry, result.fovea);
    flag_if(result, Flag::ez_reaches_edge, edges.any());
    if (result.fovea) {
        const EzState state = state_at(result.map, *result.fovea);
        flag_if(result, Flag::no_ez_at_fovea,
                state == EzState::absent || state == EzState::excluded);
        flag_if(result, Flag::fovea_ungradable, state == EzState::ungradable);
    }
    const MapDoubt doubt(grading, result.map, runs, hidden.runs, geometry, result.fovea);
    if (geometry.has_area()) measure_areas(result, grading, runs, doubt, geometry);
    if (geometry.has_length()) measure_widths(result, doubt, geometry, edges, circle);
    if (edges.any() && result.ez_area_mm2)
        result.lower_bounds.push_back(&Measurements::ez_area_mm2);
    const CircleValues circles = measure_circles(info, grading, result);
    for (const Quantity& quantity : all_quantities()) {
        if (!quantity.compute) continue;
        if (const auto value = quantity.compute({info, geometry, grading, runs, result, circles}))
            quantity.set(result, *value);
    }
    flag_if(result, Flag::oedema_thickening, circles[0].retinal_thickness_um > thickest_healthy_um);
    flag_if(result, Flag::oedema_cysts,
            result.fovea && bscan_with_cysts(geometry, grading, *result.fovea));
}

}  // namespace

Measurements measure(const ScanInfo& info, const Grading& grading) {
    const ScanGeometry geometry(info);
    Measurements result = locate_and_clean(info, geometry, grading);
    apply_continuity(result.map, geometry);
    const Runs runs(result.map);

    const GradingOrigin& origin = grading.origin;
    const bool from_model = origin.kind == GradingOrigin::Kind::model || !origin.model_name.empty();
    flag_if(result, Flag::untrained_device, from_model && !is_trained_device(info));
    flag_if(result, Flag::device_lines, origin.kind == GradingOrigin::Kind::device);

    if ((!info.fundus_size_mm || info.paths.empty()) && result.fovea)
        result.inner_layers = sample_inner_layers(info, geometry, grading, *result.fovea);

    std::size_t ungradable = 0;
    for (const Run& run : runs.all()) ungradable += run.ungradable() ? run.columns() : 0;
    if (geometry.has_area()) {
        result.ungradable_area_mm2 = area_in(EzState::ungradable, runs.all(), geometry);
    }
    if (ungradable == result.map.values.size()) {
        result.flags.push_back(Flag::nothing_gradable);
    } else {
        flag_if(result, Flag::much_ungradable, ungradable > much * result.map.values.size());
        measure_gradable(result, info, grading, runs, geometry);
    }
    if (!geometry.has_length()) std::erase_if(result.flags, is_about_sizes);
    std::ranges::sort(result.flags);
    return result;
}

Grading copy_for_correcting(const ScanInfo& info, const Grading& grading) {
    const EzMap cleaned = locate_and_clean(info, ScanGeometry(info), grading).map;
    Grading copy = grading;
    copy.origin.kind = GradingOrigin::Kind::reader;
    for (int bscan = 0; bscan < cleaned.bscans; ++bscan) {
        std::ranges::copy(cleaned.row(bscan), copy.bscans[bscan].ez.begin());
    }
    return copy;
}

std::vector<int> bscans_by_doubt(const Grading& grading, const Measurements& measurements) {
    // In A-scans that are likely to be wrong.
    constexpr double ungradable_weight = 0.1;
    constexpr double overruled_weight = 0.5;
    constexpr double odd_one_out_weight = 0.5;

    const EzMap& map = measurements.map;
    std::vector<double> doubt(map.bscans);
    std::vector<int> doubtful_ascans(map.bscans);
    const Runs runs(map);
    for (const Run& run : runs.all()) {
        if (!run.ungradable()) doubt[run.bscan] += expected_errors(grading.bscans[run.bscan], run);
    }
    for (int bscan = 0; bscan < map.bscans; ++bscan) {
        const auto before = map.row(std::max(bscan - 1, 0));
        const auto here = map.row(bscan);
        const auto after = map.row(std::min(bscan + 1, map.bscans - 1));
        for (int column = 0; column < map.width; ++column) {
            const EzState state = here[column];
            const bool odd = before[column] == after[column] && state != after[column];
            doubtful_ascans[bscan] += is_doubtful(grading.bscans[bscan], column);
            doubt[bscan] += ungradable_weight * (state == EzState::ungradable) +
                            overruled_weight * (state != grading.bscans[bscan].ez[column]) +
                            odd_one_out_weight * odd;
        }
    }
    std::vector<int> order(map.bscans);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater{}, [&](int bscan) {
        return std::pair(doubtful_ascans[bscan], doubt[bscan]);
    });
    return order;
}

}  // namespace ezmap
