#pragma once

#include <vector>

#include "report/drawing/findings.hpp"
#include "study/trial/reader_quality.hpp"

namespace ezmap {

Findings quality_findings(const ReaderQuality& quality);

/// A row for the trial, each pair of readers, each reader's repeats, and each reader's drift.
std::vector<Record> quality_records(const ReaderQuality& quality);

}  // namespace ezmap
