#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/analysis/grade_scans.hpp"
#include "report/scan/scan_report.hpp"

// What `analyze --out` writes for each scan.
namespace ezmap {

/// Each source's own name without its extension, numbered where two would be the same.
std::vector<std::string> result_names(std::span<const ScanToGrade> scans);

/// `stem` is DIR/NAME.
std::vector<std::string> result_paths(const std::string& stem);

void write_result_files(const std::string& stem, const ScanReport& report);

}  // namespace ezmap
