#pragma once

#include <span>
#include <string>

#include "report/drawing/findings.hpp"
#include "study/follow_up/trial_plan.hpp"

namespace ezmap {

/// With a curve for each design.
Findings trial_findings(const PlannedTrial& trial);

/// A row for each point of the curves.
std::string trial_csv(const PlannedTrial& trial);

}  // namespace ezmap
