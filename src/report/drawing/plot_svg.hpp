#pragma once

#include <string>

#include "report/drawing/plot.hpp"

namespace ezmap {

/// A whole SVG file, which may also stand inside HTML.
std::string plot_svg(const Plot& plot);

}  // namespace ezmap
