#pragma once

#include <vector>

#include "measure/quantities.hpp"
#include "report/scan/scan_report.hpp"
#include "study/study.hpp"

namespace ezmap {

/// One grading's results as the page exports them: the patient's label or pseudonym, the command's
/// keys, and who made it. The source and the identity are there only if asked for.
Record study_record(const Study& study, ScanId scan, GradingId grading, bool with_identity = false);

/// The shown grading of every scan that has a finished one.
std::vector<Record> study_records(const Study& study, bool with_identity = false);

/// A line of the record of changes.
Record audit_record(const Study& study, const AuditEntry& entry);

/// It refers to the study and the pixels, of which any may be missing.
ScanReport report_of(const Study& study, ScanId scan, GradingId grading, const ScanPixels& pixels,
                     bool with_identity = false);

}  // namespace ezmap
