#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/byte_source.hpp"
#include "study/study.hpp"

// What the browser keeps of unsaved work. The storage itself is the page's.
namespace ezmap {

/// What is known of a record without reading it.
struct AutosaveLabel {
    std::string fingerprint;  ///< The scan's; for the plan, every scan's, with spaces between.
    std::string reader;
    std::int64_t time_s = 0;
    std::string last_change;  ///< Tells whether a study has this work already.
};

/// A small study file: one reader's gradings of one scan with all that was entered and chosen for
/// it, or the plan. It holds no image, vessels, identity, label, or date that was read from a file.
struct AutosaveRecord {
    AutosaveLabel label;
    Bytes bytes;
    /// The next record of the same open scan and reader has the same, and replaces this one.
    std::string slot;
};

class Autosave {
public:
    /// Whether `take_next` has anything.
    bool is_due(const Study& study);
    /// Whether every change has been taken. Work may be neither that nor due, while its scan is
    /// still being read.
    bool has_taken_all(const Study& study);
    /// The record of a scan, or the plan, that a reader has changed since its last one was taken.
    AutosaveRecord take_next(const Study& study);
    /// Makes all work due again, after storing it failed or the storage was erased.
    void repeat();

private:
    std::uint64_t seen_revision_ = 0;
    std::vector<AuditEntry> due_;  ///< The latest entry of each scan and reader.
};

/// The open scan to which this is work that the study lacks, whoever's it is; for the plan, the
/// first of its scans that is open.
std::optional<ScanId> scan_that_lacks(const Study& study, const AutosaveLabel& label);

/// Merges the record, of any format so far, as unsaved work. Records may come in any order, and the
/// reader stays who it is. Throws InputError for a damaged record, or one of another scan.
void recover(Study& study, ScanId scan, Bytes record);

}  // namespace ezmap
