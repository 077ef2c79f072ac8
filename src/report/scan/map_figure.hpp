#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/byte_source.hpp"
#include "measure/measurements.hpp"
#include "report/drawing/drawing.hpp"
#include "report/map_layers.hpp"
#include "scan/image.hpp"

namespace ezmap {

/// An en face map over the infrared image, with a legend and a scale bar.
struct MapFigure {
    const ScanInfo& info;
    const Image& fundus;  ///< May be empty.
    const Measurements& measurements;
    /// With values and their colour bar, the EZ is only outlined.
    const ValueMap* values = nullptr;
    ColourBar bar;
    std::string title;  ///< Of the values.
    /// Shown instead of the EZ map.
    const AScanMap<Difference>* difference = nullptr;
    bool etdrs_grid = false;
    std::optional<int> marked_bscan;
    std::string grading;   ///< Its name, for a figure that stands alone.
    std::string compared;  ///< With `difference`: the other grading's name.
    std::optional<double> dice;
    bool overlay = true;  ///< Without it, there is nothing of the grading.
    int side_px = 768;    ///< The words keep their size.
};

Drawing map_drawing(const MapFigure& figure);
Bytes map_png(const MapFigure& figure);

/// A whole SVG file, which may also stand inside HTML. Its text is text.
std::string map_svg(const MapFigure& figure);

}  // namespace ezmap
