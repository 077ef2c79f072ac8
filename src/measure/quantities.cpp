#include "measure/quantities.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "measure/alignment/alignment.hpp"
#include "measure/ez/interval.hpp"
#include "measure/ez/measured_ez.hpp"
#include "measure/retina/layers.hpp"
#include "measure/retina/sectors.hpp"
#include "measure/retina/signs.hpp"

namespace ezmap {
namespace {

using M = Measurements;
using S = SectorValues;
using Role = Quantity::Role;

/// The mean over the EZ of what `value(bscan, column)` gives. EZ that was painted, bridged or
/// filled in has no lines, and gives NaN: it is taken to be like the rest.
template <typename Value>
std::optional<double> mean_over_ez(const MeasuredEz& from, Value value) {
    double weighted_sum = 0;
    double weight = 0;
    for (const Run& run : from.runs.all()) {
        if (!run.present()) continue;
        double sum = 0;
        int known = 0;
        for (int column = run.first; column < run.end; ++column) {
            const float one = value(from.grading.bscans[run.bscan], column);
            if (!std::isfinite(one)) continue;
            sum += std::max(one, 0.0F);
            ++known;
        }
        const double strip = from.geometry.has_area() ? from.geometry.strip_mm(run.bscan) : 1;
        weighted_sum += sum * strip;
        weight += known * strip;
    }
    return weight == 0 ? std::nullopt : std::optional(weighted_sum / weight);
}

std::optional<double> os_thickness_um(const MeasuredEz& from) {
    const auto mean_px = mean_over_ez(from, [](const GradedBScan& bscan, int column) {
        return outer_segments_px(bscan, column);
    });
    if (!mean_px || !from.info.um_deep) return std::nullopt;
    return *mean_px * *from.info.um_deep;
}

std::optional<double> relative_reflectivity(const MeasuredEz& from) {
    return mean_over_ez(from, ez_reflectivity);
}

std::optional<double> ez_absent_area_mm2(const MeasuredEz& from) {
    if (!from.measured.ez_area_mm2) return std::nullopt;
    double sum_mm2 = 0;
    for (const Run& run : from.runs.all()) {
        if (!run.present() && !run.ungradable()) sum_mm2 += area_mm2(run, from.geometry);
    }
    return sum_mm2;
}

std::optional<double> ez_attenuated_area_mm2(const MeasuredEz& from) {
    const std::optional<double> absent_mm2 = value_of("ez_absent_area_mm2", from.measured);
    if (!absent_mm2 || !from.info.um_deep || !value_of("os_volume_mm3", from.measured))
        return std::nullopt;
    const auto thin_share = mean_over_ez(from, [&](const GradedBScan& bscan, int column) {
        return attenuation(outer_segments_px(bscan, column) * *from.info.um_deep);
    });
    return *absent_mm2 + *from.measured.ez_area_mm2 * thin_share.value_or(0);
}

template <M::Value Width>
std::optional<double> in_degrees(const MeasuredEz& from) {
    const std::optional<double> degree_mm = mm_per_degree(from.info);
    if (!(from.measured.*Width) || !degree_mm) return std::nullopt;
    return *(from.measured.*Width) / 1000 / *degree_mm;
}

template <std::size_t Circle, std::optional<double> SectorValues::* Value>
std::optional<double> within_circle(const MeasuredEz& from) {
    return from.circles[Circle].*Value;
}

std::optional<double> os_volume_mm3(const MeasuredEz& from) {
    const std::optional<double> area_mm2 = from.measured.ez_area_mm2;
    const std::optional<double> thickness_um = value_of("os_thickness_um", from.measured);
    if (area_mm2 == 0 && has_line(from.grading, Line::prpe)) return 0;
    if (!area_mm2 || !thickness_um) return std::nullopt;
    return *area_mm2 * *thickness_um / 1000;
}

std::optional<Bounds> os_volume_interval_mm3(const MeasuredEz& from) {
    const Measurements& measured = from.measured;
    if (!value_of("os_volume_mm3", measured) || !measured.ez_area_low_mm2) return std::nullopt;
    return volume_mm3(from.grading, *measured.ez_area_mm2,
                      {*measured.ez_area_low_mm2, measured.ez_area_high_mm2},
                      value_of("os_thickness_um", measured));
}

std::optional<double> os_volume_low_mm3(const MeasuredEz& from) {
    const std::optional<Bounds> interval = os_volume_interval_mm3(from);
    return interval ? std::optional(interval->low) : std::nullopt;
}

std::optional<double> os_volume_high_mm3(const MeasuredEz& from) {
    return os_volume_interval_mm3(from).value_or(Bounds{}).high;
}

/// An end of the interval of the quantity above it, whose unit and decimals it is given.
constexpr Quantity bound(std::string_view key, M::Value field,
                         std::optional<double> (*compute)(const MeasuredEz&) = nullptr) {
    return {.key = key, .role = Role::bound, .field = field, .compute = compute};
}

template <M::Value Width>
constexpr Quantity angle(std::string_view key, std::string_view label) {
    return {key, label, "°", 1, Role::angle, {}, in_degrees<Width>, Width};
}

// A new quantity is a function above and a row here. The lower end of an interval comes just before
// its upper end.
// clang-format off
constexpr auto rows = std::to_array<Quantity>({
    {"ez_area_mm2", "EZ area", "mm²", 2, Role::headline, &M::ez_area_mm2},
    bound("ez_area_low_mm2", &M::ez_area_low_mm2),
    bound("ez_area_high_mm2", &M::ez_area_high_mm2),
    {"ez_area_sd_mm2", "SD between models", "mm²", 2, Role::detail, &M::ez_area_sd_mm2},
    {"ez_area_excluded_mm2", "Excluded by clean-up", "mm²", 2, Role::aside,
     &M::ez_area_excluded_mm2},
    {"ungradable_area_mm2", "Ungradable", "mm²", 2, Role::aside, &M::ungradable_area_mm2},
    {"ez_max_width_um", "Maximum width", "µm", 0, Role::headline, &M::ez_max_width_um},
    bound("ez_max_width_low_um", &M::ez_max_width_low_um),
    bound("ez_max_width_high_um", &M::ez_max_width_high_um),
    {"ez_horizontal_um", "Horizontal width", "µm", 0, Role::measure, &M::ez_horizontal_um},
    bound("ez_horizontal_low_um", &M::ez_horizontal_low_um),
    bound("ez_horizontal_high_um", &M::ez_horizontal_high_um),
    {"ez_vertical_um", "Vertical width", "µm", 0, Role::measure, &M::ez_vertical_um},
    bound("ez_vertical_low_um", &M::ez_vertical_low_um),
    bound("ez_vertical_high_um", &M::ez_vertical_high_um),
    {"os_thickness_um", "Outer-segment thickness", "µm", 1, Role::headline, {}, os_thickness_um},
    {"os_volume_mm3", "Outer-segment volume", "mm³", 3, Role::headline, {}, os_volume_mm3,
     &M::ez_area_mm2},
    bound("os_volume_low_mm3", {}, os_volume_low_mm3),
    bound("os_volume_high_mm3", {}, os_volume_high_mm3),
    {"central_thickness_um", "Central thickness", "µm", 0, Role::headline, {},
     within_circle<0, &S::retinal_thickness_um>},
    {"outer_nuclear_thickness_um", "Outer nuclear thickness", "µm", 0, Role::measure, {},
     within_circle<1, &S::outer_nuclear_thickness_um>},
    {"ez_absent_area_mm2", "Area without EZ", "mm²", 2, Role::measure, {}, ez_absent_area_mm2},
    {"ez_attenuated_area_mm2", "Attenuated area (≤ 20 µm)", "mm²", 2, Role::measure, {},
     ez_attenuated_area_mm2},
    {"ez_relative_reflectivity", "Relative EZ reflectivity", "", 2, Role::measure, {},
     relative_reflectivity},
    {"ez_area_within_3mm_mm2", "EZ area in the central 3 mm", "mm²", 2, Role::fixed_field, {},
     within_circle<1, &S::ez_area_mm2>},
    {"ez_area_within_6mm_mm2", "EZ area in the central 6 mm", "mm²", 2, Role::fixed_field, {},
     within_circle<2, &S::ez_area_mm2>},
    angle<&M::ez_max_width_um>("ez_max_width_deg", "Maximum width in degrees"),
    angle<&M::ez_horizontal_um>("ez_horizontal_deg", "Horizontal width in degrees"),
    angle<&M::ez_vertical_um>("ez_vertical_deg", "Vertical width in degrees"),
});
// clang-format on

/// Each bound's label, such as "EZ area, lower bound".
constexpr auto bound_labels = [] {
    std::array<std::array<char, 48>, rows.size()> labels{};
    for (std::size_t i = 1; i < rows.size(); ++i) {
        if (rows[i].role != Role::bound) continue;
        const bool upper = rows[i - 1].role == Role::bound;
        const auto end = std::ranges::copy(rows[i - 1 - upper].label, labels[i].begin()).out;
        std::ranges::copy(std::string_view(upper ? ", upper bound" : ", lower bound"), end);
    }
    return labels;
}();

constexpr auto quantities = [] {
    auto all = rows;
    for (std::size_t i = 1; i < all.size(); ++i) {
        if (all[i].role != Role::bound) continue;
        const Quantity& owner = rows[i - 1 - (rows[i - 1].role == Role::bound)];
        all[i].label = bound_labels[i].data();
        all[i].unit = owner.unit;
        all[i].decimals = owner.decimals;
        all[i].bound_of = owner.key;
    }
    return all;
}();

constexpr auto in_sectors = std::to_array<SectorQuantity>({
    {"ez_area_mm2", "EZ area", "EZ area", "mm²", 2, &S::ez_area_mm2},
    {"os_thickness_um", "Outer segments", "OS", "µm", 1, &S::os_thickness_um},
    {"os_volume_mm3", "Outer segments", "OS", "mm³", 4, &S::os_volume_mm3},
    {"retinal_thickness_um", "ILM to BM", "Retina", "µm", 0, &S::retinal_thickness_um},
    {"", "ILM to BM", "Retina", "mm³", 3, &S::retinal_volume_mm3},
    {"outer_nuclear_thickness_um", "Outer nuclear thickness", "ONL", "µm", 0,
     &S::outer_nuclear_thickness_um},
    {"ez_absent_area_mm2", "Area without EZ", "No EZ", "mm²", 2, &S::ez_absent_area_mm2},
    {"ez_attenuated_area_mm2", "Attenuated area", "≤ 20 µm", "mm²", 2, &S::ez_attenuated_area_mm2},
    {"ez_relative_reflectivity", "Relative EZ reflectivity", "Reflect.", "", 2,
     &S::ez_relative_reflectivity},
});

/// More decimals where the usual ones would show a small island as 0.
std::string number_text(double value, int decimals) {
    double smallest = 1;
    for (int i = 0; i < decimals; ++i) smallest /= 10;
    const int extra = decimals > 0 && value > 0 ? (value < 10 * smallest) + (value < smallest) : 0;
    return fmt::format("{:.{}f}", value, decimals + extra);
}

std::vector<std::string> names_of(const std::vector<Flag>& flags) {
    std::vector<std::string> names;
    names.reserve(flags.size());
    for (const Flag flag : flags) names.emplace_back(name_of(flag));
    return names;
}

}  // namespace

std::optional<double> Quantity::of(const Measurements& measurements) const {
    if (field) return measurements.*field;
    const auto found = measurements.computed.find(key);
    return found == measurements.computed.end() ? std::nullopt : std::optional(found->second);
}

bool Quantity::is_lower_bound(const Measurements& measurements) const {
    if (field) return measurements.is_lower_bound(field);
    return cut_with && of(measurements) && measurements.is_lower_bound(cut_with);
}

bool Quantity::is_listed(const Measurements& measurements) const {
    if (!of(measurements) || role == Role::bound || role == Role::angle) return false;
    if (role == Role::fixed_field) return measurements.has(Flag::ez_reaches_edge);
    return role != Role::aside || of(measurements) > 0;
}

void Quantity::set(Measurements& measurements, double value, bool lower_bound) const {
    if (!field) {
        measurements.computed[key] = value;
        return;
    }
    measurements.*field = value;
    if (lower_bound) measurements.lower_bounds.push_back(field);
}

std::span<const Quantity> all_quantities() { return quantities; }

std::vector<std::string> measure_keys() {
    std::vector<std::string> keys;
    for (const Quantity& quantity : quantities) {
        if (quantity.is_measure()) keys.emplace_back(quantity.key);
    }
    return keys;
}

std::optional<double> value_of(std::string_view key, const Measurements& measurements) {
    return find_quantity(key)->of(measurements);
}

const Quantity& main_quantity(const Measurements& measurements) {
    return *find_quantity(measurements.ez_area_mm2 ? "ez_area_mm2" : "ez_max_width_um");
}

std::string SectorQuantity::text(const SectorValues& sector) const {
    return sector.*value ? fmt::format("{:.{}f}", *(sector.*value), decimals) : "–";
}

std::span<const SectorQuantity> sector_quantities() { return in_sectors; }

const Quantity* find_quantity(std::string_view key) {
    const auto found = std::ranges::find(quantities, key, &Quantity::key);
    return found == quantities.end() ? nullptr : &*found;
}

std::string amount_text(double value, int decimals, std::string_view unit) {
    return fmt::format("{}{}{}", number_text(value, decimals),
                       unit.empty() || unit == "°" ? "" : " ", unit);
}

std::string value_text(const Quantity& quantity, const Measurements& measurements) {
    const std::optional<double> value = quantity.of(measurements);
    if (!value) return "–";
    return (quantity.is_lower_bound(measurements) ? "≥ " : "") +
           amount_text(*value, quantity.decimals, quantity.unit);
}

std::optional<Bounds> interval_of(const Quantity& quantity, const Measurements& measurements) {
    const auto low = std::ranges::find(quantities, quantity.key, &Quantity::bound_of);
    if (low == quantities.end() || !low->of(measurements)) return std::nullopt;
    return Bounds{*low->of(measurements), std::next(low)->of(measurements)};
}

std::string interval_text(const Quantity& quantity, const Measurements& measurements) {
    const std::optional<Bounds> interval = interval_of(quantity, measurements);
    if (!interval) return "";
    const std::string low = number_text(interval->low, quantity.decimals);
    if (!interval->high) return fmt::format("at least {} {}", low, quantity.unit);
    return fmt::format("{}–{} {}", low, number_text(*interval->high, quantity.decimals),
                       quantity.unit);
}

std::string angle_text(const Quantity& quantity, const Measurements& measurements) {
    for (const Quantity& other : quantities) {
        if (other.role == Role::angle && other.cut_with == quantity.field && other.of(measurements))
            return value_text(other, measurements);
    }
    return "";
}

std::string visit_text(const ScanInfo& info) {
    constexpr std::array eyes{"Eye unknown", "Right eye (OD)", "Left eye (OS)"};
    return fmt::format("{}, {}", eyes.at(static_cast<std::size_t>(info.eye)),
                       info.date ? iso_text(*info.date) : "date unknown");
}

std::string pattern_text(const ScanInfo& info) {
    const std::string_view pattern = name_of(info.pattern);
    return fmt::format("{}{}{} B-scan{} of {} × {} pixels{}{}", pattern,
                       pattern.empty() ? "" : ", ", info.bscans, info.bscans == 1 ? "" : "s",
                       info.width, info.height, info.device.empty() ? "" : ", ", info.device);
}

std::string scale_text(const ScanInfo& info) {
    constexpr std::array origins{"", "read from the file", "computed", "a preset", "entered"};
    std::string result;
    const auto add = [&](std::optional<double> um, int decimals, std::string_view direction) {
        if (!um) return;
        result +=
            fmt::format("{}{:.{}f} µm {}", result.empty() ? "" : ", ", *um, decimals, direction);
    };
    add(info.um_across, 2, "across");
    add(info.um_deep, 2, "deep");
    add(info.um_between, 1, "between B-scans");
    if (result.empty()) return "unknown";
    if (info.scale_origin == ScaleOrigin::unknown) return result;
    return fmt::format("{} ({}{}{})", result,
                       origins.at(static_cast<std::size_t>(info.scale_origin)),
                       info.scale_note.empty() ? "" : ": ", info.scale_note);
}

std::string origin_text(const GradingOrigin& origin) {
    switch (origin.kind) {
        case GradingOrigin::Kind::model:
            return fmt::format("automatic, {} method", origin.method);
        case GradingOrigin::Kind::device:
            return "the device's automatic lines";
        case GradingOrigin::Kind::file:
            return "as stored in a file";
        case GradingOrigin::Kind::reader:
            return origin.model_name.empty()
                       ? "a reader's grading"
                       : fmt::format("{} method, corrected by a reader", origin.method);
        case GradingOrigin::Kind::simulation:
            return "the simulation's exact truth";
    }
    return "";
}

std::vector<ResultLine> result_lines(const Measurements& measurements) {
    std::vector<ResultLine> lines;
    for (const bool asides : {false, true}) {
        for (const Quantity& quantity : quantities) {
            if (!quantity.is_listed(measurements) || (quantity.role == Role::aside) != asides)
                continue;
            std::string text = value_text(quantity, measurements);
            if (interval_of(quantity, measurements).value_or(Bounds{}).high)
                text += fmt::format(" ({})", interval_text(quantity, measurements));
            if (const std::string angle = angle_text(quantity, measurements); !angle.empty())
                text += ", " + angle;
            lines.push_back({quantity.key, quantity.label, std::move(text)});
        }
    }
    return lines;
}

Field::Value number_value(std::optional<double> value) {
    return value ? Field::Value(*value) : Field::Value();
}

Field::Value text_value(std::string_view text) {
    return text.empty() ? Field::Value() : Field::Value(std::string(text));
}

Record scan_record(const ScanInfo& info) {
    return {{"format", text_value(info.format)},
            {"device", text_value(info.device)},
            {"eye", text_value(name_of(info.eye))},
            {"date", text_value(info.date ? iso_text(*info.date) : "")},
            {"pattern", text_value(name_of(info.pattern))},
            {"bscans", std::int64_t{info.bscans}},
            {"width", std::int64_t{info.width}},
            {"height", std::int64_t{info.height}},
            {"um_across", number_value(info.um_across)},
            {"um_deep", number_value(info.um_deep)},
            {"um_between", number_value(info.um_between)},
            {"scale_origin", text_value(name_of(info.scale_origin))},
            {"warnings", info.warnings}};
}

Record info_record(const ScanInfo& info) {
    Record record = scan_record(info);
    record.push_back({"flags", names_of(scan_flags(info))});
    return record;
}

std::string model_text(const GradingOrigin& origin) {
    if (origin.model_hash.empty()) return origin.model_name;
    return fmt::format("{} {}", origin.model_name, origin.model_hash);
}

Record result_record(const ScanInfo& info, const GradingOrigin& origin,
                     const Measurements& measurements) {
    Record record = scan_record(info);
    record.push_back({"method", text_value(origin.method)});
    record.push_back({"model", text_value(model_text(origin))});
    record.push_back({"backend", text_value(origin.backend)});
    std::vector<std::string> lower_bounds;
    for (const Quantity& quantity : quantities) {
        record.push_back({std::string(quantity.key), number_value(quantity.of(measurements))});
        if (quantity.is_lower_bound(measurements)) lower_bounds.emplace_back(quantity.key);
    }
    const auto& fovea = measurements.fovea;
    const bool found = fovea && !measurements.has(Flag::fovea_not_found);
    record.push_back({"fovea_bscan", found ? number_value(fovea->bscan) : Field::Value()});
    record.push_back({"fovea_column", found ? number_value(fovea->column) : Field::Value()});
    record.push_back({"flags", names_of(measurements.flags)});
    record.push_back({"lower_bounds", std::move(lower_bounds)});
    return record;
}

}  // namespace ezmap
