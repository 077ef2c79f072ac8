#pragma once

#include <string>

#include "measure/measurements.hpp"
#include "scan/image.hpp"
#include "study/record.hpp"

namespace ezmap {

/// Of `info` it shows neither the source nor, unless asked, the identity.
struct ScanReport {
    const ScanInfo& info;
    const Grading& grading;
    const Measurements& measurements;
    const Image& fundus;  ///< This and the next may be empty.
    const Image& bscan;   ///< Number `report_bscan(measurements)`.
    std::string label;    ///< A pseudonym, or the user's own.
    GradingRecord record;
    bool with_identity = false;
    bool of_record = true;
};

/// Name, number and birth date, or those of them that are known.
std::string identity_text(const Identity& identity);

/// The B-scan through the fovea, or else the middle one.
int report_bscan(const Measurements& measurements);

/// One self-contained page.
std::string scan_report_html(const ScanReport& report);

}  // namespace ezmap
