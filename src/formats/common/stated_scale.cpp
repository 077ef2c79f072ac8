#include "formats/common/stated_scale.hpp"

#include <fmt/format.h>

#include <cmath>

#include "formats/common/text.hpp"

namespace ezmap {
namespace {

bool is(std::optional<double> um, std::optional<double> value) {
    return um && value && std::abs(*um / *value - 1) < 1e-4;
}

/// One, in either unit.
bool is_default(double um) { return is(um, 1) || is(um, 1000); }

bool spans(double um, int count, double least_mm, double most_mm) {
    return !is_default(um) && um * count >= 1000 * least_mm && um * count <= 1000 * most_mm;
}

/// The constants that open converters write where they do not know the scale.
bool is_placeholder(const ScanInfo& info) {
    const auto pixel_is = [&](double um) { return is(info.um_across, um) || is(info.um_deep, um); };
    return (pixel_is(10) && is(info.um_between, 50)) || (pixel_is(2) && is(info.um_between, 4)) ||
           (is(info.um_across, 20) && is(info.um_deep, 20)) ||
           (contains(lower_case(info.device), "optovue") && is(info.um_between, 20));
}

/// Setting a scale in ImageJ makes the pixels square, which an OCT's seldom are.
bool is_likely_depth(const ScanInfo& info) {
    return spans(*info.um_deep, info.height, 0.3, is(info.um_deep, info.um_across) ? 2.4 : 8);
}

/// ImageJ also repeats the pixel width here, which is right only for a square of A-scans.
bool is_likely_spacing(const ScanInfo& info) {
    const bool square = std::abs(info.bscans - info.width) <= info.width / 20;
    return spans(*info.um_between, info.bscans, 0.75, 30) && !is(info.um_between, info.um_deep) &&
           (square || !is(info.um_between, info.um_across));
}

}  // namespace

std::optional<double> in_mm(std::optional<double> value, std::string_view unit) {
    if (!value) return std::nullopt;
    const std::string name = lower_case(to_utf8(trimmed(unit)));
    if (name == "mm" || name.starts_with("millimet")) return value;
    if (is_any_of(name, {"um", "µm", "μm", "\\u00b5m"}) || name.starts_with("micro")) {
        return *value / 1e3;
    }
    if (name == "nm") return *value / 1e6;
    if (name == "cm") return *value * 10;
    if (name == "m") return *value * 1e3;
    return std::nullopt;
}

bool is_likely_width(double um_across, int width) { return spans(um_across, width, 1, 30); }

void drop_unlikely_scale(ScanInfo& info) {
    const bool placeholder = is_placeholder(info);
    if (placeholder || (info.um_across && !is_likely_width(*info.um_across, info.width))) {
        info.warnings.emplace_back(
            placeholder ? "The file's scale is the one that converting programs write when they do "
                          "not know it, and is not used."
                        : "The file's scale is a default, or one that no retinal scan has, and is "
                          "not used.");
        info.um_across = info.um_deep = info.um_between = std::nullopt;
    }
    const auto drop = [&info](std::optional<double>& um, std::string_view what) {
        info.warnings.push_back(fmt::format(
            "The file's {} of {:.4g} µm is a default, or one that no macular scan has, and is not "
            "used.",
            what, *um));
        um.reset();
    };
    if (info.bscans > 1 && info.um_between && !is_likely_spacing(info)) {
        drop(info.um_between, "B-scan spacing");
    }
    if (info.um_deep && !is_likely_depth(info)) drop(info.um_deep, "pixel depth");
}

}  // namespace ezmap
