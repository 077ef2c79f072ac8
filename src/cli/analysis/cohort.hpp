#pragma once

#include <functional>
#include <span>
#include <string>

#include "cli/analysis/grade_scans.hpp"
#include "cli/analysis/journal.hpp"

namespace ezmap {

struct CohortScan {
    ScanToGrade scan;
    std::vector<std::string> paths;  ///< The files that it is read from.
};

struct CohortRun {
    const Segmenter* segmenter = nullptr;  ///< Null for the lines stored in the files.
    std::string out_folder;                ///< Empty for no files.
    Journal& journal;
    /// Each is called for one scan at a time, in the scans' order.
    std::function<void(const ScanInfo&, const ScanResult&)> on_result;
    std::function<void(const ScanInfo&, const std::string& error)> on_failure;
    /// If set, it is given each grading that was made, by the scan's place, in any order.
    std::function<void(std::size_t, const GradedScan&)> on_grading;
};

/// Grades and measures every scan that the journal does not hold, and writes its files.
void analyze_cohort(std::span<const CohortScan> scans, const CohortRun& run);

}  // namespace ezmap
