#pragma once

#include <cstdint>
#include <vector>

#include "study/study.hpp"

namespace ezmap {

enum class ReviewOrder : std::uint8_t { from_fovea, least_certain };

/// Every B-scan of the grading once. From the fovea it goes to one edge of the scan, then
/// from the fovea to the other, so that each B-scan follows its neighbour.
std::vector<int> review_order(const Study& study, ScanId scan, GradingId id, ReviewOrder order);

}  // namespace ezmap
