#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "study/follow_up/common_grid.hpp"
#include "study/follow_up/followed.hpp"
#include "study/follow_up/placement.hpp"
#include "study/follow_up/verdict.hpp"

namespace ezmap {

/// Why a visit is held back until a person has looked at it.
inline constexpr std::string_view unconfirmed_reason =
    "it or the baseline has no infrared image, and until you confirm it, it may be another eye";

struct Visit {
    ScanId scan{};
    std::string title;  ///< Its date, with a number if the date has several scans.
    std::optional<Date> date;
    std::string grading;        ///< The name of the one of record.
    std::string measured_text;  ///< The scan's own value, as in "≥ 24.63 mm²".

    std::optional<Placement> placement;  ///< Empty if it has no scale or no grading.
    std::vector<Point> outline_mm;       ///< Pairs of points, in the baseline's map space.
    std::vector<Point> field_mm;         ///< Empty unless it is a volume.

    std::string left_out;  ///< Why it is not in the rate. If it is, the next is set.
    /// In the baseline's scale, and only where every visit in the rate is gradable.
    std::optional<double> compared_value;
    std::vector<Seen> cells;  ///< Of a volume in the rate.

    std::vector<std::string> flags;
};

/// One eye over time.
struct FollowUp {
    EyeId eye;
    std::optional<ScanId> baseline;
    Point fovea_mm;  ///< The baseline's.
    std::vector<Visit> visits;
    CommonGrid grid;
    std::vector<bool> compared;  ///< For each cell, whether every visit in the rate can grade it.
    SeriesKind kind;
    EyeSeries series;
    LeftOut left_out;
    std::vector<std::string> notes;
    /// The key of a measure that can be followed on more dates, if this is the EZ area.
    std::string stand_in;
    bool simulated = false;

    /// Those in the rate.
    [[nodiscard]] std::vector<const Visit*> compared_visits() const;
};

/// From each visit's grading of record, by the study's plan or by another. Fit the vessels first: a
/// visit that `can_fit_vessels` is left out until then.
FollowUp follow_eye(const Study& study, EyeId eye);
FollowUp follow_eye(const Study& study, EyeId eye, const RatePlan& plan);

/// What a cohort needs of a follow-up, without its maps.
struct FollowedEye {
    EyeSeries series;
    LeftOut left_out;
    std::string stand_in;
    bool simulated = false;
};

/// A cohort has one measure, so a plan without one follows the EZ area here.
FollowedEye follow_for_cohort(const Study& study, EyeId eye, const RatePlan& plan);

/// What to follow instead, where the plan leaves that open and no eye has a rate. Otherwise empty.
std::string stand_in_for(const std::vector<FollowedEye>& eyes, const RatePlan& plan);

Cohort cohort_of_eyes(const std::vector<FollowedEye>& eyes, const RatePlan& plan);

/// Of the plan's measure, or else of the EZ area.
SeriesKind kind_of(const RatePlan& plan);

enum class Fate : std::uint8_t { not_compared, no_ez, kept, lost, gained };

struct ChangeMap {
    std::vector<Fate> cells;
    double kept_mm2 = 0;
    double lost_mm2 = 0;
    double gained_mm2 = 0;
};

/// Between two visits that have `cells`.
ChangeMap change_between(const FollowUp& follow_up, const Visit& earlier, const Visit& later);

/// Where a point of the baseline's map lies in a placed visit. Empty outside its field.
std::optional<ScanPoint> matching_point(const Study& study, const Visit& visit, Point baseline_mm);

/// As in "vessels (match 0.93): 0.21 mm, 2.0°".
std::string alignment_text(const FollowUp& follow_up, const Visit& visit);

}  // namespace ezmap
