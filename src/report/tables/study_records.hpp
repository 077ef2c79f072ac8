#pragma once

#include <string>

#include "measure/quantities.hpp"
#include "report/scan/scan_report.hpp"
#include "study/study.hpp"

namespace ezmap {

/// One grading's results: the patient, the command's keys, and which grading it is. The source and
/// the identity are there only if asked for.
Record study_record(const Study& study, ScanId scan, GradingId grading, bool with_identity = false);

/// The same keys, without numbers. `why` stands under `error`.
Record row_without_result(const Study& study, ScanId scan, bool with_identity,
                          const std::string& why);

/// That of its grading of record, or else one without a result, for the `failure` of its analysis
/// if there was one.
Record result_row(const Study& study, ScanId scan, bool with_identity = false,
                  const std::string& failure = "");

/// A line of the record of changes.
Record audit_record(const Study& study, const AuditEntry& entry);

/// It refers to the study and the pixels, of which any may be missing.
ScanReport report_of(const Study& study, ScanId scan, GradingId grading, const ScanPixels& pixels,
                     bool with_identity = false);

}  // namespace ezmap
