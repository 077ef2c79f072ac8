#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "measure/measurements.hpp"
#include "scan/point.hpp"

namespace ezmap {

inline constexpr std::array etdrs_radii_mm{0.5, 1.5, 3.0};

/// The ETDRS sectors as they lie on the fundus image, which is the same for either eye.
enum class Sector : std::uint8_t {
    centre,
    inner_top,
    inner_right,
    inner_bottom,
    inner_left,
    outer_top,
    outer_right,
    outer_bottom,
    outer_left
};
inline constexpr int sector_count = 9;

/// The fundus is seen from the front, so the nose lies to the right of a right eye's fovea.
inline constexpr std::array<std::string_view, sector_count> right_eye_sectors{
    "centre",         "inner superior", "inner nasal",    "inner inferior", "inner temporal",
    "outer superior", "outer nasal",    "outer inferior", "outer temporal"};

struct SectorValues {
    Sector sector = Sector::centre;
    /// As in "inner nasal". Where the eye or the orientation is unknown, as in "inner left".
    std::string_view name;
    Point label_offset_mm;    ///< From the grid's centre, in map space.
    double scanned_part = 0;  ///< 0 to 1. Below `whole_sector`, every value is empty.
    std::optional<double> ez_area_mm2;
    std::optional<double> os_thickness_um;
    std::optional<double> os_volume_mm3;
    std::optional<double> retinal_thickness_um;  ///< ILM to BM.
    std::optional<double> retinal_volume_mm3;
    std::optional<double> outer_nuclear_thickness_um;
    std::optional<double> ez_absent_area_mm2;
    std::optional<double> ez_attenuated_area_mm2;
    std::optional<double> ez_relative_reflectivity;
};

/// A 20° scan is a little under 6 mm wide, and devices report its outer sectors all the same.
inline constexpr double whole_sector = 0.85;

using SectorGrid = std::array<SectorValues, sector_count>;

/// The grid on the fovea, or on `centre_mm` in map space. Empty for a scan without an area.
std::optional<SectorGrid> measure_sectors(const ScanInfo& info, const Grading& grading,
                                          const Measurements& measurements,
                                          std::optional<Point> centre_mm = {});

/// The same values within each of the grid's three circles, on the fovea. Lines through the fovea
/// give the thicknesses, with each A-scan standing for its ring.
using CircleValues = std::array<SectorValues, etdrs_radii_mm.size()>;
CircleValues measure_circles(const ScanInfo& info, const Grading& grading,
                             const Measurements& measurements);

/// The place in the grid of the sector at this offset from its centre; -1 outside the grid.
int sector_at(Point offset_mm);

/// As `SectorValues::name`.
std::string_view sector_name(int sector, Eye eye, bool oriented);

/// Without values if the grid has no sector of that name.
SectorValues sector_named(const SectorGrid& grid, std::string_view name);

}  // namespace ezmap
