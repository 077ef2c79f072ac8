#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "simulate/recipe.hpp"
#include "study/follow_up/follow_up.hpp"

namespace ezmap::test {

/// Simulated visits of one patient, graded by their truth and aligned as the page aligns them.
struct SimulatedVisits {
    Study study;

    ScanId add(EyeRecipe recipe);
    ScanId add_without_fundus(EyeRecipe recipe);
    FollowUp follow(const std::string& measure = "");
};

using ChangeOfVisit = std::function<void(ScanInfo&, Grading&)>;

/// The square island of 1.1 mm² in a scan without an infrared image, after `change`.
ScanId add_visit(Study& study, std::optional<int> year, const ChangeOfVisit& change = {});
ChangeOfVisit with_bscans(int first, int end, EzState state);
/// Makes the middle of these B-scans ungradable, wider than the island.
ChangeOfVisit with_shadow(int first, int end);

FollowUp follow(const Study& study, const std::string& measure = "");
double slope_of(const FollowUp& eye);
std::string joined(const std::vector<std::string>& sentences);

}  // namespace ezmap::test
