#pragma once

#include "report/drawing/plot.hpp"
#include "study/follow_up/follow_up.hpp"

// Maps in mm from the baseline's fovea, y upwards, over the baseline's infrared image if `fundus`
// has one.
namespace ezmap {

Plot outlines_plot(const FollowUp& follow_up, const PlacedImage& fundus);

/// Either visit may be null, or left out; the plot then says what it needs.
Plot change_plot(const FollowUp& follow_up, const PlacedImage& fundus, const Visit* earlier,
                 const Visit* later);

/// Likewise. It reads both visits' lines: see `Study::fetch_content`.
Plot thickness_change_plot(const Study& study, const FollowUp& follow_up, const PlacedImage& fundus,
                           const Visit* earlier, const Visit* later);

/// A chequerboard of the baseline and a placed visit.
Plot alignment_plot(const FollowUp& follow_up, const PlacedImage& fundus, const Visit& visit,
                    const PlacedImage& visit_fundus);

/// From the maps' axes to the baseline's map space.
Affine baseline_from_plot(const FollowUp& follow_up);

/// From the first visit's colour to the last's.
Ink visit_ink(std::size_t visit, std::size_t visits);

}  // namespace ezmap
