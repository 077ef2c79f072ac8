#pragma once

#include <vector>

#include "report/patient/patient_page.hpp"

namespace ezmap {

/// The flags and warnings of a scan's grading of record, each with the B-scan that shows it best.
std::vector<Check> checks_of_scan(const Study& study, ScanId scan);

/// What was left out of the rate, and what else bears on it. Nothing is said that `said` says.
std::vector<Check> checks_of_visits(const FollowUp& follow_up, const std::vector<Check>& said);

}  // namespace ezmap
