#pragma once

#include <array>
#include <optional>

#include "scan/grading.hpp"
#include "segment/band.hpp"

namespace ezmap {

/// What the tracer found in one band, for each of its output columns.
struct Tracing {
    /// Reads one image of the tracer's batch. The lines come out ordered and continuous.
    Tracing(const NetworkOutput& output, int image);

    [[nodiscard]] const Curve& line(Line which) const {
        return lines[static_cast<std::size_t>(which)];
    }

    std::array<Curve, all_lines.size()> lines;  ///< In the band's rows.
    Curve ez_logit;
    Curve ungradable_logit;
    Curve disc_logit;
    Curve nuclear_probability;  ///< That there is room for a nuclear layer above the EZ line.
};

/// A better band, if the retina turned out to lie partly outside this one or far from its place.
std::optional<Band> corrected_band(const Tracing& tracing, const Band& band);

/// The tracing in the scan's own `width` columns and rows.
GradedBScan graded_bscan(const Tracing& tracing, const Band& band, const WorkingImage& image,
                         const WorkingGrid& grid, int width);

/// Living photoreceptors have nuclei. A bright band that lies closer under dINL is the outer
/// plexiform layer, or debris.
inline constexpr double least_nuclear_um = 27;

/// Where EZ is present its line lies at least this far above pRPE, in the scan's rows.
inline constexpr float least_outer_segment_rows = 0.25F;

}  // namespace ezmap
