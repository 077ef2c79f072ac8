#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "stats/progression.hpp"

// The choices behind a study's rates and agreement. Each scan says whether it is left out, or a
// baseline.
namespace ezmap {

struct RatePlan {
    /// The key of one of `followed_measures`. If empty, the EZ area or, where that gives no rate,
    /// what stands in for it best.
    std::string measure;
    NoiseBand noise;  ///< Of the EZ area.
    bool include_lower_bounds = false;
    /// The site's own noise bands of other measures, by key and in their units.
    std::map<std::string, double> own_bands;
    /// Whether a visit counts though nothing shows it to be of the same eye.
    bool include_unconfirmed = false;

    friend bool operator==(const RatePlan&, const RatePlan&) = default;
};

/// Each name stands for the gradings so called, across the study's scans.
struct GradingsToCompare {
    std::vector<std::string> methods;
    std::string reference;
    std::string quantity_key = "ez_area_mm2";
    bool include_lower_bounds = false;

    friend bool operator==(const GradingsToCompare&, const GradingsToCompare&) = default;
};

struct AgreementPlan {
    /// Without a reference, `planned_gradings` picks the usual ones.
    GradingsToCompare gradings;
    bool percent = false;
    bool ensemble = false;
    std::optional<bool> log_axis;  ///< Unless chosen, it is on for an area.

    friend bool operator==(const AgreementPlan&, const AgreementPlan&) = default;
};

enum class Transform : std::uint8_t { none, sqrt, log };
inline constexpr std::array<std::string_view, 3> transform_names{"none", "sqrt", "log"};

inline std::string_view name_of(Transform transform) {
    return transform_names.at(static_cast<std::size_t>(transform));
}

struct ModelPlan {
    Transform transform = Transform::none;
    bool by_group = false;
    /// The group that the others are compared with; `usual_control` unless given.
    std::string control;

    friend bool operator==(const ModelPlan&, const ModelPlan&) = default;
};

struct TrialSchedule;

struct TrialPlan {
    double slowing_percent = 50;  ///< Of the rate, on the model's scale.
    double power_percent = 80;
    double years = 2;
    double every_months = 6;
    std::vector<double> visit_months;  ///< If given, they replace the last two.
    double drop_out_percent = 0;       ///< A year.

    /// Throws InputError for a plan that makes no sense.
    [[nodiscard]] TrialSchedule schedule() const;

    friend bool operator==(const TrialPlan&, const TrialPlan&) = default;
};

/// For the mixed model of all eyes, and for a trial that is planned from it.
struct CohortPlan {
    ModelPlan model{.by_group = true};  ///< By group only if there are groups.
    TrialPlan trial;
    bool every_scale = false;  ///< The trial is sized on the other scales too.

    friend bool operator==(const CohortPlan&, const CohortPlan&) = default;
};

}  // namespace ezmap
