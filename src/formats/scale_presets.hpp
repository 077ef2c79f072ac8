#pragma once

#include <span>
#include <string_view>

#include "scan/entered_values.hpp"

namespace ezmap {

/// The nominal size of a common raster, for images that carry no scale.
struct ScalePreset {
    std::string_view name;
    double width_mm = 0;   ///< Along a B-scan.
    double height_mm = 0;  ///< From the first B-scan to the last.
    double um_deep = 0;
};

std::span<const ScalePreset> scale_presets();

/// `entered`, with the scale that the preset gives a scan of this many A-scans and B-scans. A
/// depth that the scan has as read is kept, since its pictures may have been shrunk.
EnteredValues with_preset(EnteredValues entered, const ScalePreset& preset, const ScanInfo& info);

}  // namespace ezmap
