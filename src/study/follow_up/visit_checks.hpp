#pragma once

#include <optional>
#include <string>
#include <vector>

#include "study/follow_up/follow_up.hpp"

// Whether a visit's value of a measure counts, and what to beware of if it does.
namespace ezmap {

/// Whether its value is a lower bound even where all visits can be graded. An area that only
/// missing B-scans cut short is not, as the other visits are cut alike.
bool is_compared_as_lower_bound(const Study& study, ScanId id, const FollowedMeasure& measure);

/// As in "it has no date". Empty if it counts.
std::string reason_to_leave_out(const Study& study, std::optional<ScanId> baseline,
                                const Visit& visit, const FollowedMeasure& measure,
                                const RatePlan& plan);

/// Sentences about a placed visit.
std::vector<std::string> flags_of(const Study& study, ScanId baseline, const Visit& visit,
                                  const FollowedMeasure& measure);

/// Whether the visits in the rate were graded by different methods or readers.
bool mixes_graders(const FollowUp& follow_up, const Study& study);

}  // namespace ezmap
