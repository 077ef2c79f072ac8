#pragma once

#include <optional>
#include <string>
#include <vector>

#include "study/follow_up/common_grid.hpp"
#include "study/follow_up/placement.hpp"
#include "study/follow_up/rates.hpp"

namespace ezmap {

struct Visit {
    ScanId scan{};
    std::string title;  ///< Its date, with a number if the date has several scans.
    std::optional<Date> date;
    std::string grading;        ///< The name of the one of record.
    std::string measured_text;  ///< The scan's own area, as in "≥ 24.63 mm²".

    std::optional<Placement> placement;  ///< Empty if it has no area or no grading.
    std::vector<Point> outline_mm;       ///< Pairs of points, in the baseline's map space.
    std::vector<Point> field_mm;

    std::string left_out;  ///< Why it is not in the rate. If it is, the next two are set.
    /// In the baseline's scale, and only where every visit in the rate is gradable.
    std::optional<double> compared_area_mm2;
    std::vector<Seen> cells;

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
    bool has_warnings = false;
    bool simulated = false;
};

FollowedEye without_maps(const FollowUp& follow_up);
Cohort cohort_of_eyes(const std::vector<FollowedEye>& eyes, NoiseBand noise);

enum class Fate : std::uint8_t { not_compared, no_ez, kept, lost, gained };

struct ChangeMap {
    std::vector<Fate> cells;
    double kept_mm2 = 0;
    double lost_mm2 = 0;
    double gained_mm2 = 0;
};

/// Between two of `compared_visits`.
ChangeMap change_between(const FollowUp& follow_up, const Visit& earlier, const Visit& later);

/// Where a point of the baseline's map lies in a placed visit. Empty outside its field.
std::optional<ScanPoint> matching_point(const Study& study, const Visit& visit, Point baseline_mm);

/// As in "vessels (match 0.93): 0.21 mm, 2.0°".
std::string alignment_text(const FollowUp& follow_up, const Visit& visit);

}  // namespace ezmap
