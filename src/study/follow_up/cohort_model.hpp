#pragma once

#include <optional>
#include <string>
#include <vector>

#include "stats/mixed_model.hpp"
#include "study/follow_up/rates.hpp"
#include "study/plan.hpp"

namespace ezmap {

/// The scans of each eye's own fit, in order of time.
struct CohortValues {
    std::vector<EyeValues> eyes;  ///< One for each of the cohort's. Patients count from 0 up.
    /// Dates have no zero of their own, so they count from each patient's first visit.
    bool from_first_visit = false;
};

CohortValues values_of(const Cohort& cohort);

/// A cohort's mixed model, with all that went into it.
struct CohortModel {
    struct Group {
        std::string name;
        int eyes = 0;
        int patients = 0;
    };

    SeriesKind kind;
    Transform transform = Transform::none;
    bool from_first_visit = false;
    std::vector<EyeValues> eyes;      ///< Transformed.
    std::vector<std::size_t> places;  ///< Of each of those, among the cohort's.
    std::vector<Group> groups;        ///< The control first. None unless by group.
    int patients = 0;
    int scans = 0;
    int patients_with_two_eyes = 0;
    int patients_in_two_groups = 0;
    MixedFit fit;
    std::vector<std::string> notes;

    /// A year. Empty unless the scale is the logarithm.
    [[nodiscard]] std::optional<Estimate> percent_of(const Effect& slope) const;
    /// As in "Square root of EZ area", and "mm".
    [[nodiscard]] std::string quantity() const;
    [[nodiscard]] std::string unit() const;
};

/// In order of name. It stops at one more than `most_groups`.
std::vector<std::string> groups_of(const Cohort& cohort);

/// The one called "control" or the like, or else the first.
std::string usual_control(const std::vector<std::string>& groups);

/// A kept plan, without a comparison or a control that these groups do not allow.
ModelPlan suited_to(const std::vector<std::string>& groups, ModelPlan plan);

/// From the scans of each eye's own fit, and from eyes with a single visit too. Throws InputError.
CohortModel model_cohort(const Cohort& cohort, const ModelPlan& plan);

}  // namespace ezmap
