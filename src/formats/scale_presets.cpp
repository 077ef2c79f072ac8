#include "formats/scale_presets.hpp"

#include <array>

#include "formats/heidelberg/conventions.hpp"

namespace ezmap {
namespace {

constexpr double degree_mm = heidelberg::mm_per_degree(heidelberg::usual_cornea_mm, 0);

constexpr auto presets = std::to_array<ScalePreset>({
    {"Heidelberg Spectralis, 20° x 20°", 20 * degree_mm, 20 * degree_mm, 3.872},
    {"Heidelberg Spectralis, 30° x 25°", 30 * degree_mm, 25 * degree_mm, 3.872},
    {"Heidelberg Spectralis, 30° x 20°", 30 * degree_mm, 20 * degree_mm, 3.872},
    {"Heidelberg Spectralis, 30° x 15°", 30 * degree_mm, 15 * degree_mm, 3.872},
    {"Zeiss Cirrus, 6 x 6 mm", 6, 6, 1.955},
    {"Topcon Maestro or Triton, 6 x 6 mm", 6, 6, 2.6},
    {"Topcon Triton, 7 x 7 mm", 7, 7, 2.6},
    {"Topcon Maestro or Triton, 12 x 9 mm", 12, 9, 2.6},
    {"Topcon 3D OCT-1000, 6 x 6 mm", 6, 6, 3.5},
    {"Optovue, 6 x 6 mm", 6, 6, 3.071},
    {"Optovue, 3 x 3 mm", 3, 3, 3.071},
});

}  // namespace

std::span<const ScalePreset> scale_presets() { return presets; }

EnteredValues with_preset(EnteredValues entered, const ScalePreset& preset, const ScanInfo& info) {
    entered.um_across = 1000 * preset.width_mm / info.width;
    entered.um_deep = info.um_deep.value_or(preset.um_deep);
    entered.um_between.reset();
    if (info.bscans > 1) entered.um_between = 1000 * preset.height_mm / (info.bscans - 1);
    entered.axial_length_mm.reset();
    entered.from_preset = true;
    return entered;
}

}  // namespace ezmap
