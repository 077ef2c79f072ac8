#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "study/study.hpp"

namespace ezmap {

struct Quantity;

/// Something that can be followed over a study's visits.
struct FollowedMeasure {
    /// What its value grows with, which says how visits are made comparable.
    enum class Extent : std::uint8_t { none, width, area_with_ez, area_without_ez };

    std::string key;
    std::string label;
    std::string_view unit;
    int decimals = 0;
    Extent extent = Extent::none;
    /// Of the circle about the fovea that it is confined to, if any.
    std::optional<double> radius_mm;
    std::string_view sector;             ///< As in "inner nasal", if it is of one.
    const Quantity* quantity = nullptr;  ///< Null for a sector's.
};

/// The one list: every measure of a scan, and then those of each sector.
std::span<const FollowedMeasure> followed_measures();

/// Null for an unknown key.
const FollowedMeasure* find_followed(std::string_view key);

/// Throws InputError, which lists the keys, for an unknown one.
const FollowedMeasure& require_followed(std::string_view key);

/// The key of the same measure in this sector or, for none, in the whole scan. Where there is no
/// such measure, that of the EZ area.
std::string measure_in(std::string_view sector, std::string_view key);

/// Why rates cannot be worked out by this plan, in a sentence. Empty if they can.
std::string obstacle_to_plan(const RatePlan& plan);

struct VisitValue {
    std::optional<double> value;
    bool is_lower_bound = false;
};

/// From the scan's grading of record, which it must have.
VisitValue value_at(const Study& study, ScanId scan, const FollowedMeasure& measure);

}  // namespace ezmap
