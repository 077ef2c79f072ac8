#pragma once

#include <optional>
#include <vector>

#include "measure/alignment/alignment_vessels.hpp"
#include "scan/point.hpp"
#include "scan/scan.hpp"

namespace ezmap {

/// First `inner`, then `outer`.
Affine compose(const Affine& outer, const Affine& inner);

/// Turns clockwise on screen about `centre`, and then shifts.
Affine turn_and_shift(Point centre, double degrees, Point shift);

double degrees_of(const Affine& transform);
double magnification_of(const Affine& transform);

/// The retina's mm per degree that a scan's scale implies. Empty if its angle or scale is unknown.
std::optional<double> mm_per_degree(const ScanInfo& info);

/// From a scan's infrared image, where pixel i spans i to i + 1, to map space. Empty without one.
std::optional<Affine> map_from_fundus_pixel(const ScanInfo& info, const Image& fundus);

struct VesselFit {
    /// One eye's images reach this, and two eyes' do not.
    static constexpr double least_match = 0.3;

    Affine baseline_from_visit;  ///< A shift, a turn and a magnification, in mm.
    /// The median correlation of the vessels over sixteen parts of the overlap: 1 at best.
    double correlation = 0;

    [[nodiscard]] bool matches() const { return correlation >= least_match; }
};

/// Finds where one infrared image lies on another of the same eye, if they are up to 15° and three
/// tenths of their width apart. It works in steps of a few ms, so that a page can draw between
/// them.
class VesselAligner {
public:
    /// `magnification` is what the visit's mm are expected to measure on the baseline.
    VesselAligner(PlacedImage baseline, PlacedImage visit, double magnification = 1);

    /// Does a little more. Returns the fit once it is done.
    std::optional<VesselFit> step();
    VesselFit finish();

private:
    void search_at(double degrees);
    void refine_at(std::size_t level);

    PlacedImage baseline_;
    PlacedImage visit_;
    double magnification_;
    int steps_done_ = 0;
    std::vector<VesselImage> baseline_levels_;  ///< From coarse to fine.
    std::vector<VesselImage> visit_levels_;
    Affine visit_from_baseline_;
    double best_score_ = -1;
};

}  // namespace ezmap
