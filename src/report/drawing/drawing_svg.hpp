#pragma once

#include <string>

#include "report/drawing/drawing.hpp"

namespace ezmap {

/// A whole SVG file, which may also stand inside HTML. Its text is text.
std::string svg_of(const Drawing& drawing);

}  // namespace ezmap
