#include "report/drawing/plot_svg.hpp"

#include "report/drawing/drawing_svg.hpp"
#include "report/drawing/plot_drawing.hpp"

namespace ezmap {

std::string plot_svg(const Plot& plot) { return svg_of(plot_drawing(plot)); }

}  // namespace ezmap
