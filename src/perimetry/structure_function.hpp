#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "measure/measurements.hpp"
#include "perimetry/examination.hpp"
#include "perimetry/registration.hpp"

// What the scan shows under each stimulus. docs/microperimetry.md defines each number.
namespace ezmap {

enum class Zone : std::uint8_t { inside, transition, outside };
inline constexpr std::array all_zones{Zone::inside, Zone::transition, Zone::outside};

/// To either side of the EZ's edge: a stimulus's radius, and what registration and the gaps
/// between B-scans leave open.
inline constexpr double transition_reach_um = 250;

/// As in JSON and CSV.
std::string_view name_of(Zone zone);

struct PointOnScan {
    TestPoint test;
    Point map_mm;
    double radius_mm = 0;
    std::optional<ScanPoint> on_scan;  ///< Empty outside the scan.

    // The rest is also empty on an ungradable part.
    std::optional<Zone> zone;
    std::optional<double> ez_share;
    std::optional<double> ez_edge_distance_um;  ///< Positive inside. Empty if no edge was scanned.
    /// The scan ends, or is ungradable, nearer than that.
    bool edge_may_be_nearer = false;
    std::optional<double> os_thickness_um;
    std::optional<double> outer_nuclear_thickness_um;
    std::optional<double> retinal_thickness_um;
};

struct MeanSensitivity {
    int points = 0;
    int seen = 0;
    std::optional<double> db;
};

struct StructureFunction {
    std::vector<PointOnScan> points;
    std::vector<Point> fixation_cloud_mm;
    std::optional<Point> fixation_mm;
    std::optional<double> fixation_from_fovea_um;

    /// Without a zone, of all points, on the scan or not.
    [[nodiscard]] MeanSensitivity mean(std::optional<Zone> zone) const;
};

/// A mean that tables give and follow-up can follow, in dB.
struct FunctionMeasure {
    std::string_view key;
    std::string_view label;
    std::optional<Zone> zone;
};

std::span<const FunctionMeasure> function_measures();
/// Null for an unknown key.
const FunctionMeasure* find_function_measure(std::string_view key);

/// All but the thicknesses, which need the lines. The scan has an area. Throws InputError if the
/// fovea is to be assumed, and was not found.
StructureFunction lay_on_ez(const Examination& examination, const Registration& registration,
                            const ScanInfo& info, const Measurements& measurements);

/// With the thicknesses.
StructureFunction lay_on_scan(const Examination& examination, const Registration& registration,
                              const ScanInfo& info, const Grading& grading,
                              const Measurements& measurements);

}  // namespace ezmap
