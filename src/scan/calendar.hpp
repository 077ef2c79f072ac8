#pragma once

#include <string_view>

#include "scan/scan.hpp"

namespace ezmap {

inline constexpr double days_per_year = 365.25;

/// Whether the calendar has this day.
bool is_valid(Date date);

/// Why no retina can have been scanned on this day, as in "it is in the future"; empty if one can.
/// A simulated eye may be followed some way into the future.
std::string_view obstacle_to_scan_date(Date date, bool simulated = false);

int days_since_1970(Date date);
Date date_from_days_since_1970(int days);

inline double years_since_1970(Date date) { return days_since_1970(date) / days_per_year; }

}  // namespace ezmap
