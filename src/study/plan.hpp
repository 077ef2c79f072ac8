#pragma once

#include <optional>
#include <string>
#include <vector>

#include "stats/progression.hpp"

// The choices behind a study's rates and agreement. Each scan says whether it is left out, or a
// baseline.
namespace ezmap {

struct RatePlan {
    std::string measure = "ez_area_mm2";  ///< The only one that can be followed.
    NoiseBand noise;
    bool include_lower_bounds = false;

    friend bool operator==(const RatePlan& a, const RatePlan& b) {
        return a.measure == b.measure && a.noise.root_area_mm == b.noise.root_area_mm &&
               a.include_lower_bounds == b.include_lower_bounds;
    }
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

}  // namespace ezmap
