#pragma once

#include <string>
#include <vector>

#include "study/study.hpp"

// A study as people read it, the same however it was put together.
namespace ezmap {

/// By name, as people count: RP2 before RP10.
std::vector<PatientId> patients_in_order(const Study& study);
/// By patient, eye and date.
std::vector<ScanId> scans_in_order(const Study& study);

/// As in "P-3F2A OS 2009-07-20". It holds no identity.
std::string scan_title(const Study& study, const StudyScan& scan);

/// Why the scan has no grading of record, as a sentence.
std::string why_no_record(const StudyScan& scan);

/// What merged copies of a study changed apart, and a person has yet to settle.
struct Dispute {
    ScanId scan{};  ///< None for the plan or a label.
    std::string sentence;
};

std::vector<Dispute> disputes(const Study& study);

/// As in "Marked EZ absent in B-scan 6: 1.10 mm² → 1.00 mm²".
std::string change_text(const AuditEntry& entry);

}  // namespace ezmap
