#include "perimetry/structure_function.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "measure/ez/runs.hpp"
#include "measure/retina/maps.hpp"
#include "perimetry/registering.hpp"
#include "scan/error.hpp"

namespace ezmap {
namespace {

constexpr std::array<FunctionMeasure, 4> measures{
    {{"sensitivity_mean_db", "Mean sensitivity", std::nullopt},
     {"sensitivity_inside_ez_db", "Sensitivity inside the EZ", Zone::inside},
     {"sensitivity_transition_db", "Sensitivity in the transition zone", Zone::transition},
     {"sensitivity_outside_ez_db", "Sensitivity outside the EZ", Zone::outside}}};

constexpr double nowhere = std::numeric_limits<double>::infinity();

/// A place in the values of an `AScanMap`; empty outside the scan.
std::optional<std::size_t> ascan_at(const ScanGeometry& geometry, ScanPoint point) {
    const double bscan = std::floor(point.bscan + 0.5);
    if (!(bscan >= 0 && bscan < geometry.bscans() && point.column >= 0 &&
          point.column < geometry.width()))
        return std::nullopt;
    return static_cast<std::size_t>(bscan) * geometry.width() + static_cast<int>(point.column);
}

/// The gradable A-scans under even samples of the stimulus, each as often as it is hit. None
/// unless they hold its centre and half of it.
std::vector<std::size_t> footprint_of(const PointOnScan& point, const ScanGeometry& geometry,
                                      const EzMap& map) {
    constexpr int steps = 16;
    const auto gradable_at = [&](Point place_mm) {
        const auto ascan = ascan_at(geometry, geometry.scan_point(place_mm));
        return ascan && map.values[*ascan] != EzState::ungradable ? ascan : std::nullopt;
    };
    std::vector<std::size_t> ascans;
    if (!gradable_at(point.map_mm)) return ascans;
    std::size_t samples = 0;
    for (int row = 0; row < steps; ++row) {
        for (int column = 0; column < steps; ++column) {
            const Point offset = Point{column + 0.5, row + 0.5} * (2. / steps) - Point{1, 1};
            if (dot(offset, offset) > 1) continue;
            ++samples;
            if (const auto ascan = gradable_at(point.map_mm + offset * point.radius_mm))
                ascans.push_back(*ascan);
        }
    }
    if (2 * ascans.size() < samples) ascans.clear();
    return ascans;
}

/// From a place on the scan to the nearest A-scan of each kind, each as wide as its strip.
struct Nearest {
    double ez_mm = nowhere;
    double no_ez_mm = nowhere;
    double unknown_mm = nowhere;  ///< Ungradable, or beyond the scan.
};

Nearest nearest_to(ScanPoint point, const Runs& runs, const ScanGeometry& geometry) {
    const Point here = geometry.position_mm(point);
    const auto mm_to = [&](double bscan, double column) {
        return length(geometry.position_mm({bscan, column}) - here);
    };
    Nearest nearest{.unknown_mm = std::min({mm_to(-0.5, point.column), mm_to(point.bscan, 0),
                                            mm_to(geometry.bscans() - 0.5, point.column),
                                            mm_to(point.bscan, geometry.width())})};
    for (const Run& run : runs.all()) {
        double& mm = run.present()      ? nearest.ez_mm
                     : run.ungradable() ? nearest.unknown_mm
                                        : nearest.no_ez_mm;
        mm = std::min(mm, mm_to(std::clamp(point.bscan, run.bscan - 0.5, run.bscan + 0.5),
                                std::clamp<double>(point.column, run.first, run.end)));
    }
    return nearest;
}

void relate_to_ez(PointOnScan& point, const ScanGeometry& geometry, const EzMap& map,
                  const Runs& runs) {
    const ScanPoint place = geometry.scan_point(point.map_mm);
    const auto centre = ascan_at(geometry, place);
    if (!centre) return;
    point.on_scan = place;
    const std::vector<std::size_t> footprint = footprint_of(point, geometry, map);
    if (footprint.empty()) return;
    const auto has_ez = [&](std::size_t ascan) { return map.values[ascan] == EzState::present; };
    point.ez_share = 1. * std::ranges::count_if(footprint, has_ez) / footprint.size();

    const bool inside = has_ez(*centre);
    const Nearest nearest = nearest_to(place, runs, geometry);
    const double edge_um = 1000 * (inside ? nearest.no_ez_mm : nearest.ez_mm);
    if (edge_um < nowhere) point.ez_edge_distance_um = inside ? edge_um : -edge_um;
    point.edge_may_be_nearer = 1000 * nearest.unknown_mm < edge_um;
    point.zone = edge_um <= transition_reach_um ? Zone::transition
                 : inside                       ? Zone::inside
                                                : Zone::outside;
}

/// Empty unless half of the footprint has a value.
std::optional<double> mean_over(std::span<const std::size_t> footprint, const ValueMap& map) {
    double sum = 0;
    std::size_t known = 0;
    for (const std::size_t ascan : footprint) {
        if (std::isnan(map.values[ascan])) continue;
        sum += map.values[ascan];
        ++known;
    }
    if (known == 0 || 2 * known < footprint.size()) return std::nullopt;
    return sum / known;
}

std::optional<Point> found_fovea_mm(const ScanGeometry& geometry,
                                    const Measurements& measurements) {
    if (!measurements.fovea || measurements.has(Flag::fovea_not_found)) return std::nullopt;
    return geometry.position_mm(*measurements.fovea);
}

}  // namespace

std::string_view name_of(Zone zone) {
    constexpr std::array names{"inside", "transition", "outside"};
    return names.at(static_cast<std::size_t>(zone));
}

std::span<const FunctionMeasure> function_measures() { return measures; }

const FunctionMeasure* find_function_measure(std::string_view key) {
    const auto found = std::ranges::find(measures, key, &FunctionMeasure::key);
    return found == measures.end() ? nullptr : &*found;
}

MeanSensitivity StructureFunction::mean(std::optional<Zone> zone) const {
    MeanSensitivity result;
    double sum_db = 0;
    for (const PointOnScan& point : points) {
        if (zone && point.zone != zone) continue;
        result.points += 1;
        result.seen += point.test.seen();
        sum_db += point.test.threshold_db;
    }
    if (result.points > 0) result.db = sum_db / result.points;
    return result;
}

StructureFunction lay_on_ez(const Examination& examination, const Registration& registration,
                            const ScanInfo& info, const Measurements& measurements) {
    const ScanGeometry geometry(info);
    const std::optional<Point> fovea_mm = found_fovea_mm(geometry, measurements);
    const bool assumed = registration.basis == Registration::Basis::fovea_assumed;
    if (assumed && !fovea_mm) {
        throw InputError(
            "The examination has no fundus picture and the scan's fovea was not found, so nothing "
            "says where its points lie.");
    }
    const Warp warp =
        (assumed ? register_by_origin(info, *fovea_mm) : registration).pixel_from_fundus;
    const double pixels_per_degree =
        examination.pixels_per_degree.value_or(warp.magnification() * fundus_mm_per_degree(info));
    const auto map_mm = [&](Point deg) {
        return geometry.map_from_fundus()(
            warp.source_of(examination.origin_pixel + deg * pixels_per_degree));
    };

    StructureFunction result;
    const Runs runs(measurements.map);
    const double radius_mm = length(map_mm({Examination::stimulus_deg / 2, 0}) - map_mm({}));
    result.points.reserve(examination.points.size());
    for (const TestPoint& test : examination.points) {
        relate_to_ez(result.points.emplace_back(PointOnScan{test, map_mm(test.deg), radius_mm}),
                     geometry, measurements.map, runs);
    }
    result.fixation_cloud_mm.resize(examination.fixation_cloud.size());
    std::ranges::transform(examination.fixation_cloud, result.fixation_cloud_mm.begin(), map_mm);
    if (examination.fixation_deg) result.fixation_mm = map_mm(*examination.fixation_deg);
    if (result.fixation_mm && fovea_mm && !assumed)
        result.fixation_from_fovea_um = 1000 * length(*result.fixation_mm - *fovea_mm);
    return result;
}

StructureFunction lay_on_scan(const Examination& examination, const Registration& registration,
                              const ScanInfo& info, const Grading& grading,
                              const Measurements& measurements) {
    StructureFunction result = lay_on_ez(examination, registration, info, measurements);
    if (!info.um_deep) return result;
    const ScanGeometry geometry(info);
    const EzMap& map = measurements.map;
    const ValueMap retina = thickness_map(info, grading, Line::ilm, Line::bm);
    const ValueMap outer_nuclear = outer_nuclear_map(info, grading, map);
    // A stimulus meets no outer segments where the EZ is gone, and that is a thickness too.
    ValueMap outer_segments = os_thickness_map(info, grading, map);
    for (std::size_t ascan = 0; ascan < map.values.size(); ++ascan) {
        if (map.values[ascan] != EzState::present) outer_segments.values[ascan] = 0;
    }
    for (PointOnScan& point : result.points) {
        const std::vector<std::size_t> footprint = footprint_of(point, geometry, map);
        point.os_thickness_um = mean_over(footprint, outer_segments);
        point.outer_nuclear_thickness_um = mean_over(footprint, outer_nuclear);
        point.retinal_thickness_um = mean_over(footprint, retina);
    }
    return result;
}

}  // namespace ezmap
