#include "scan/entered_values.hpp"

#include <fmt/format.h>

#include <string_view>
#include <utility>

#include "scan/calendar.hpp"
#include "scan/error.hpp"

namespace ezmap {
namespace {

void require_between(std::optional<double> value, double low, double high, std::string_view what,
                     std::string_view unit) {
    if (!value || (*value >= low && *value <= high)) return;
    throw InputError(fmt::format("The {} must be between {:g} and {:g} {}, not {:g}.", what, low,
                                 high, unit, *value));
}

/// Bennett, Rudnicka and Edgar, Graefes Arch Clin Exp Ophthalmol 1994;232:361.
double mm_per_degree(double axial_length_mm) { return 0.01306 * (axial_length_mm - 1.82); }

}  // namespace

ScanInfo with_entered_values(ScanInfo info, const EnteredValues& entered) {
    // The lower limits also catch a value typed in mm.
    require_between(entered.um_across, 0.5, 100, "pixel width", "µm");
    require_between(entered.um_deep, 0.5, 20, "pixel depth", "µm");
    require_between(entered.um_between, 1, 2000, "B-scan spacing", "µm");
    require_between(entered.axial_length_mm, 14, 40, "axial length", "mm");

    if (entered.axial_length_mm) {
        if (!info.width_degrees) {
            throw InputError(
                "An axial length needs the scan's angle, which this file does not give. Leave it "
                "out, and enter the scale if that is unknown or wrong.");
        }
        if (entered.um_across) {
            throw InputError("An axial length replaces the lateral scale: give one or the other.");
        }
        const double um_across =
            1000 * mm_per_degree(*entered.axial_length_mm) * *info.width_degrees / info.width;
        if (info.um_between && info.um_across) *info.um_between *= um_across / *info.um_across;
        info.um_across = um_across;
        info.scale_origin = ScaleOrigin::computed;
        info.scale_note = fmt::format("axial length {:.2f} mm", *entered.axial_length_mm);
    }
    if (entered.um_across) {
        info.um_across = entered.um_across;
        info.scale_origin = entered.from_preset ? ScaleOrigin::preset : ScaleOrigin::entered;
        info.scale_note.clear();
    }
    const auto take = [&](std::optional<double>& um, double value, std::string_view what) {
        const bool differs = std::exchange(um, value) != value;
        if (!differs || entered.um_across || info.scale_origin == ScaleOrigin::unknown) return;
        if (info.scale_origin == ScaleOrigin::read || info.scale_origin == ScaleOrigin::computed) {
            info.scale_note = fmt::format("pixel width {}{}{}", name_of(info.scale_origin),
                                          info.scale_note.empty() ? "" : ", ", info.scale_note);
            info.scale_origin = ScaleOrigin::entered;
        }
        if (entered.from_preset) info.scale_origin = ScaleOrigin::preset;
        info.scale_note += fmt::format("{}{} entered", info.scale_note.empty() ? "" : "; ", what);
    };
    if (entered.um_deep) take(info.um_deep, *entered.um_deep, "depth");
    if (entered.um_between && info.bscans > 1) {
        if (info.pattern == Pattern::unknown) info.pattern = Pattern::raster;
        if (info.pattern == Pattern::raster) take(info.um_between, *entered.um_between, "spacing");
    }
    if (entered.eye) info.eye = *entered.eye;
    if (entered.date) info.date = entered.date;
    return info;
}

void require_possible_date(const ScanInfo& info, const EnteredValues& entered) {
    if (!entered.date) return;
    const std::string_view obstacle = obstacle_to_scan_date(*entered.date, info.simulated);
    if (obstacle.empty()) return;
    throw InputError(
        fmt::format("The date {} cannot be a scan's: {}.", iso_text(*entered.date), obstacle));
}

}  // namespace ezmap
