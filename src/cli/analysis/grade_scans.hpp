#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "cli/analysis/segmenter.hpp"
#include "formats/catalog.hpp"

namespace ezmap {

struct ScanToGrade {
    std::shared_ptr<const ScanReader> reader;
    ScanInfo info;  ///< With the values that the user entered.
};

struct GradedScan {
    Grading grading;
    std::string fingerprint;
    std::string error;  ///< If set, the rest is empty.
};

struct GradingWork {
    /// Null for the lines stored in the file.
    const Segmenter* segmenter = nullptr;
    /// Stored lines need no pixels; this reads them all the same, for the fingerprint.
    bool needs_fingerprint = false;
    /// Both are called from any thread, and perhaps from several at once.
    std::function<void(int bscans)> on_progress;
    std::function<void(std::size_t index, GradedScan)> on_graded;
};

/// Grades on all usable cores, a block of B-scans at a time, so that memory depends on neither a
/// scan's size nor their number. A core that finds no block left moves on to the next scan.
void grade_scans(std::span<const ScanToGrade> scans, const GradingWork& work);

/// The same for one scan. Throws InputError.
Grading grade_scan(const ScanToGrade& scan, const Segmenter& segmenter);

}  // namespace ezmap
