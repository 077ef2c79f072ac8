#pragma once

#include <span>
#include <string>

#include "report/drawing/drawing.hpp"
#include "scan/grading.hpp"
#include "scan/image.hpp"
#include "scan/scan.hpp"

namespace ezmap {

/// One B-scan cropped to the retina, with its lines, a bar of `states` beneath it, a legend and
/// scale bars. The image may be empty. `size` is the picture's, where the text is 14 high.
Drawing bscan_drawing(const ScanInfo& info, const Image& image, const GradedBScan& graded,
                      std::span<const EzState> states, const std::string& caption, Point size);

/// A whole SVG file, which may also stand inside HTML.
std::string bscan_svg(const ScanInfo& info, const Image& image, const GradedBScan& graded,
                      std::span<const EzState> states, const std::string& grading = "");

}  // namespace ezmap
