#pragma once

#include <optional>
#include <span>

#include "measure/ez/runs.hpp"
#include "measure/ez/widths.hpp"
#include "measure/measurements.hpp"

namespace ezmap {

/// What is open about a measured map. Doubt counts only where it could change a measurement: inside
/// the EZ, joined to it, or at the fovea. Clean-up would drop a speck found anywhere else.
class MapDoubt {
public:
    /// `runs` are those of `map`, and `hidden` the ungradable ones that may hide EZ.
    MapDoubt(const Grading& grading, const EzMap& map, const Runs& runs,
             std::span<const Run> hidden, const ScanGeometry& geometry,
             std::optional<ScanPoint> fovea);

    /// Needs `geometry.has_area()`.
    [[nodiscard]] Bounds area_mm2(double measured_mm2) const;

    /// The map with unsure EZ as ungradable, which shortens a width at its ends but does not cut
    /// it.
    EzMap least;
    /// The map with EZ wherever it may well be.
    EzMap most;

    /// From the width as measured, and as found in those two maps.
    [[nodiscard]] Bounds width_um(const Width& measured, double least_mm, double most_mm,
                                  const ScanGeometry& geometry) const;

private:
    bool by_model_ = false;
    double inside_mm2_ = 0;      ///< The model's expected area of error where it found EZ.
    double outside_mm2_ = 0;     ///< The same where it found none.
    double edge_mm_ = 0;         ///< The length of edge that the B-scans cross.
    double spacing_sd_mm2_ = 0;  ///< From where the B-scans happened to fall.
    double unseen_mm2_ = 0;      ///< An island that would fit between two B-scans.
    double hidden_mm2_ = 0;
};

/// Of the outer segments, from the area and its interval. The thickness is unknown without EZ.
Bounds volume_mm3(const Grading& grading, double area_mm2, const Bounds& area_interval_mm2,
                  std::optional<double> thickness_um);

/// The expected number of A-scans of this run that the model got wrong.
double expected_errors(const GradedBScan& bscan, const Run& run);

}  // namespace ezmap
