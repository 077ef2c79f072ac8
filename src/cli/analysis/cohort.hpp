#pragma once

#include <functional>
#include <span>
#include <string>

#include "cli/analysis/finished_scans.hpp"
#include "cli/analysis/journal.hpp"
#include "cli/files/result_files.hpp"
#include "cli/files/study_files.hpp"
#include "intake/intake.hpp"

namespace ezmap {

struct CohortScan {
    ScanToGrade scan;
    std::vector<std::string> paths;  ///< The files that it is read from.
    Arrival arrival;
};

struct CohortRun {
    const Segmenter* segmenter = nullptr;  ///< Null for the lines stored in the files.
    ResultFolder& out;
    Journal& journal;
    const FinishedScans& finished;
    /// Each is called for one scan at a time, in the scans' order.
    std::function<void(const CohortScan&, const std::string& patient, const ScanResult&)> on_result;
    std::function<void(const CohortScan&, const std::string& error)> on_failure;
};

/// Grades and measures every scan that the journal does not hold, and writes its files. The study
/// has their gradings if `finished` is wanted.
StudyWithImages analyze_cohort(std::span<const CohortScan> scans, const CohortRun& run);

}  // namespace ezmap
