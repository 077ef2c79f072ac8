#pragma once

#include "report/drawing/drawing.hpp"
#include "report/drawing/plot.hpp"

namespace ezmap {

/// In units of which the text is 13 high.
struct PlotLayout {
    double width = 520;
    double frame_height = 310;  ///< A square plot's follows from its width.
    bool axes = true;
};

/// On white, with its title, legend and captions.
Drawing plot_drawing(const Plot& plot, const PlotLayout& layout = {});

}  // namespace ezmap
