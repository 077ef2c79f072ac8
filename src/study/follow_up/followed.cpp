#include "study/follow_up/followed.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "measure/retina/sector_record.hpp"
#include "scan/error.hpp"
#include "study/function/visit_function.hpp"

namespace ezmap {
namespace {

using Extent = FollowedMeasure::Extent;

Extent extent_of(std::string_view key, std::string_view unit) {
    if (key == "ez_absent_area_mm2" || key == "ez_attenuated_area_mm2")
        return Extent::area_without_ez;
    if (unit == "mm²" || unit == "mm³") return Extent::area_with_ez;
    return key.starts_with("ez_") && unit == "µm" ? Extent::width : Extent::none;
}

std::optional<double> radius_mm_of(std::string_view key) {
    if (key == "ez_area_within_3mm_mm2") return etdrs_radii_mm[1];
    if (key == "ez_area_within_6mm_mm2") return etdrs_radii_mm[2];
    return std::nullopt;
}

std::vector<FollowedMeasure> list_measures() {
    std::vector<FollowedMeasure> measures;
    for (const Quantity& quantity : all_quantities()) {
        if (!quantity.is_measure()) continue;
        measures.push_back({.key = std::string(quantity.key),
                            .label = std::string(quantity.label),
                            .unit = quantity.unit,
                            .decimals = quantity.decimals,
                            .extent = extent_of(quantity.key, quantity.unit),
                            .radius_mm = radius_mm_of(quantity.key),
                            .quantity = &quantity});
    }
    for (const FunctionMeasure& mean : function_measures()) {
        measures.push_back({.key = std::string(mean.key),
                            .label = std::string(mean.label),
                            .unit = "dB",
                            .decimals = 1});
    }
    for (const std::string_view sector : right_eye_sectors) {
        for (const SectorQuantity& quantity : sector_quantities()) {
            if (quantity.key.empty()) continue;
            const Quantity* whole = find_quantity(quantity.key);
            measures.push_back(
                {.key = sector_key(sector, quantity),
                 .label = fmt::format("{}, {} sector", whole ? whole->label : "Retinal thickness",
                                      sector),
                 .unit = quantity.unit,
                 .decimals = quantity.decimals,
                 .extent = extent_of(quantity.key, quantity.unit),
                 .sector = sector});
        }
    }
    return measures;
}

}  // namespace

std::span<const FollowedMeasure> followed_measures() {
    static const std::vector<FollowedMeasure> measures = list_measures();
    return measures;
}

const FollowedMeasure* find_followed(std::string_view key) {
    const auto found = std::ranges::find(followed_measures(), key, &FollowedMeasure::key);
    return found == followed_measures().end() ? nullptr : &*found;
}

const FollowedMeasure& require_followed(std::string_view key) {
    if (const FollowedMeasure* found = find_followed(key)) return *found;
    std::vector<std::string_view> keys;
    for (const FollowedMeasure& measure : followed_measures()) {
        if (measure.sector.empty()) keys.emplace_back(measure.key);
    }
    throw InputError(
        fmt::format("\"{}\" cannot be followed. Choose from {}, or a sector's key such as "
                    "etdrs_inner_nasal_ez_area_mm2.",
                    key, fmt::join(keys, ", ")));
}

std::string measure_in(std::string_view sector, std::string_view key) {
    if (key == "central_thickness_um") key = "retinal_thickness_um";
    const auto found = std::ranges::find_if(sector_quantities(), [&](const SectorQuantity& each) {
        return !each.key.empty() && key.ends_with(each.key);
    });
    const SectorQuantity& quantity =
        found == sector_quantities().end() ? sector_quantities().front() : *found;
    if (!sector.empty()) return sector_key(sector, quantity);
    return std::string(find_followed(quantity.key) ? quantity.key : "central_thickness_um");
}

std::string obstacle_to_plan(const RatePlan& plan) {
    if (!plan.measure.empty() && !find_followed(plan.measure))
        return fmt::format("\"{}\" cannot be followed.", plan.measure);
    const double noise_mm = plan.noise.root_area_mm;
    if (!(noise_mm >= NoiseBand::least_mm && noise_mm <= NoiseBand::most_mm)) {
        return fmt::format("The noise band must be between {:g} and {:g} mm.", NoiseBand::least_mm,
                           NoiseBand::most_mm);
    }
    for (const auto& [key, size] : plan.own_bands) {
        if (!(size > 0 && std::isfinite(size))) return "A noise band must be above zero.";
    }
    return {};
}

VisitValue value_at(const Study& study, ScanId scan, const FollowedMeasure& measure) {
    if (const FunctionMeasure* mean = find_function_measure(measure.key))
        return {sensitivity_at(study, scan, *mean).db};
    const GradingId grading = study.scan(scan).of_record;
    if (measure.quantity) {
        const Measurements& numbers = study.numbers(scan, grading);
        return {measure.quantity->of(numbers), measure.quantity->is_lower_bound(numbers)};
    }
    const Record fields = study.sector_fields(scan, grading);
    const double* number =
        std::get_if<double>(&std::ranges::find(fields, measure.key, &Field::key)->value);
    return {number ? std::optional(*number) : std::nullopt};
}

}  // namespace ezmap
