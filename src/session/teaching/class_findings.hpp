#pragma once

#include <span>
#include <string>
#include <vector>

#include "report/drawing/findings.hpp"
#include "session/teaching/scores.hpp"

// How a class did against the truth. Each needs at least one student.
namespace ezmap {

/// The first plot is Bland and Altman's; the others are maps of where the class erred.
Findings class_findings(std::span<const Scores> students);

/// Whose each point of that plot is, and of which case.
std::vector<std::string> class_points(std::span<const Scores> students);

/// A row for each student and case.
std::string class_csv(std::span<const Scores> students);

}  // namespace ezmap
