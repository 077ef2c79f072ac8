#pragma once

#include <string>
#include <vector>

#include "measure/quantities.hpp"
#include "study/agreement/comparison.hpp"
#include "study/listing.hpp"

namespace ezmap {

/// The gradings of one name, across the study's scans.
struct GradingSet {
    std::string name;
    GradingOrigin::Kind kind = GradingOrigin::Kind::model;
    int scans = 0;
};

/// The most trustworthy first: readers, then files, simulated truth, models and the device's lines.
std::vector<GradingSet> grading_sets(const Study& study);

/// The most trustworthy set as the reference, though never the device's lines, against a model if
/// there is one. Either is empty if there is no such set.
GradingsToCompare default_gradings_to_compare(const Study& study);

/// The plan's choice without gradings that have gone, or else the default one.
GradingsToCompare planned_gradings(const Study& study);

/// Measures what `compare_gradings` needs of one scan. False while that is still being fetched.
bool prepare_comparison(const Study& study, ScanId scan, const GradingsToCompare& choice);

/// On the B-scan where two gradings differ most, at the middle of the greatest difference: in the
/// outer segments' thickness for a quantity of those, and otherwise in where there is EZ. Empty
/// where they agree.
std::optional<ScanPoint> greatest_difference(const Study& study, ScanId scan, GradingId a,
                                             GradingId b, std::string_view quantity_key);

/// Each item's key is its scan's id.
Comparison compare_gradings(const Study& study, const GradingsToCompare& choice);

}  // namespace ezmap
