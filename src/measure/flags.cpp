#include "measure/flags.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "scan/calendar.hpp"

namespace ezmap {
namespace {

struct FlagText {
    std::string_view name;
    std::string_view sentence;
};

constexpr auto texts = std::to_array<FlagText>({
    {"simulated", "This is a simulated eye, not a patient's scan."},
    {"device_lines",
     "These are the device's automatic lines, not a grading. Its EZ line runs on where no EZ is "
     "left, so they are no measure of EZ area."},
    {"nothing_gradable", "No part of this scan can be graded, so nothing was measured."},
    {"scale_unknown", "The scan's scale is unknown. Enter it to get widths and areas."},
    {"spacing_unknown", "The distance between B-scans is unknown. Enter it to get an area."},
    {"scale_implausible",
     "The scale gives a size that no retinal scan is likely to have. Check it before using any "
     "number."},
    {"scale_preset",
     "The scale is a preset for this device, not a value from the file. If the scan was of "
     "another size, widths and areas are wrong."},
    {"not_macular", "This is no volume scan of the macula. Check that it covers the fovea."},
    {"date_impossible",
     "No scan can have been taken on this date. Enter the right one, or the visit is left out of "
     "follow-up."},
    {"oedema_cysts",
     "The retina near the fovea has dark spaces like the cysts of macular oedema. Look at those "
     "B-scans."},
    {"oedema_thickening",
     "The central retina is thicker than in healthy eyes, as in macular oedema or traction."},
    {"ez_reaches_edge",
     "The EZ reaches the edge of the scan, or B-scans that are missing or blank, so it may be "
     "larger than measured."},
    {"much_ungradable", "More than a tenth of the scan cannot be graded."},
    {"ungradable_touches_ez",
     "A part that cannot be graded touches the EZ, which may continue there."},
    {"much_excluded",
     "Clean-up dropped more than a tenth as much EZ as it kept. Check the excluded regions."},
    {"few_bscans",
     "Fewer than five B-scans cross the EZ, so its area is rough. A denser scan would measure it "
     "better."},
    {"no_ez_at_fovea", "There is no EZ at the fovea, so the widths through it are 0."},
    {"fovea_ungradable", "The fovea cannot be graded, so there may be EZ that was not measured."},
    {"fovea_not_found", "The fovea was not found; the centre of the scan stands in for it."},
    {"fovea_uncertain",
     "The fovea's place is uncertain, as in oedema. Check its mark: the sectors and the widths "
     "through it depend on it."},
    {"untrained_device",
     "The model was trained on Heidelberg Spectralis scans, and this does not seem to be one. "
     "Review its lines."},
});
static_assert(texts.size() == static_cast<std::size_t>(Flag::untrained_device) + 1);

bool outside(std::optional<double> value, double factor, double low, double high) {
    return value && !(*value * factor >= low && *value * factor <= high);
}

/// The limits lie beyond the smallest and the widest scans of clinical devices, and beyond eyes of
/// 17 to 35 mm.
bool is_implausible(const ScanInfo& info) {
    const bool has_angle = info.width_degrees > 0 && info.pattern != Pattern::circle;
    return outside(info.um_across, info.width / 1000.0, 1.5, 26) ||
           outside(info.um_deep, info.height / 1000.0, 0.4, 7) ||
           outside(info.um_between, info.bscans / 1000.0, 0.01, 26) ||
           (has_angle &&
            outside(info.um_across, info.width / 1000.0 / *info.width_degrees, 0.19, 0.44));
}

}  // namespace

std::string_view name_of(Flag flag) { return texts.at(static_cast<std::size_t>(flag)).name; }

std::optional<Flag> flag_named(std::string_view name) {
    const auto found = std::ranges::find(texts, name, &FlagText::name);
    if (found == texts.end()) return std::nullopt;
    return static_cast<Flag>(found - texts.begin());
}

std::string_view sentence_of(Flag flag) {
    return texts.at(static_cast<std::size_t>(flag)).sentence;
}

std::vector<Flag> scan_flags(const ScanInfo& info) {
    const bool side_by_side =
        info.bscans > 1 && (info.pattern == Pattern::raster || info.pattern == Pattern::unknown);
    std::vector<Flag> flags;
    if (info.simulated) flags.push_back(Flag::simulated);
    if (!info.um_across) {
        flags.push_back(Flag::scale_unknown);
    } else if (side_by_side && !info.um_between) {
        flags.push_back(Flag::spacing_unknown);
    }
    if (is_implausible(info)) flags.push_back(Flag::scale_implausible);
    if (info.scale_origin == ScaleOrigin::preset) flags.push_back(Flag::scale_preset);
    if (!info.macular) flags.push_back(Flag::not_macular);
    if (info.date && !obstacle_to_scan_date(*info.date, info.simulated).empty())
        flags.push_back(Flag::date_impossible);
    return flags;
}

bool is_trained_device(const ScanInfo& info) {
    if (info.simulated) return true;
    // Pictures name no device, but few others sample depth as the Spectralis does.
    if (info.device.empty()) {
        return info.um_deep ? !outside(info.um_deep, 1, 3.7, 4.1) : info.height == 496;
    }
    std::string device = info.device;
    for (char& letter : device) letter = std::tolower(static_cast<unsigned char>(letter));
    return device.find("spectralis") != std::string::npos ||
           device.find("heidelberg") != std::string::npos;
}

}  // namespace ezmap
