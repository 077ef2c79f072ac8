#pragma once

#include <string>

#include "measure/quantities.hpp"

// What the command prints about one scan, under its name.
namespace ezmap {

/// Puts `source` and `series` first.
Record with_source(const ScanInfo& info, const Record& record);

std::string info_text(const ScanInfo& info);

std::string patient_line(const std::string& patient, const std::string& visit);

std::string result_text(const ScanInfo& info, const GradingOrigin& origin,
                        const Measurements& measurements);

}  // namespace ezmap
