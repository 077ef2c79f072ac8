#pragma once

#include <string>

#include "report/drawing/findings.hpp"
#include "study/follow_up/follow_up.hpp"

// Findings come without plots, which follow_up_plots.hpp adds.
namespace ezmap {

Findings follow_up_findings(const FollowUp& follow_up);
Findings cohort_findings(const Cohort& cohort);

/// The cohort's table has these columns, and this row for each eye.
std::vector<std::string> rates_header(const SeriesKind& kind);
std::vector<std::string> rates_row(const SeriesKind& kind, const EyeSeries& eye);

/// The eyes' places, sorted by one of those columns. Eyes without a value there come last.
std::vector<int> rates_order(const Cohort& cohort, int column, bool descending);

/// The cohort's findings without the table of eyes, which may be very long.
Findings cohort_summary(const Cohort& cohort, std::size_t most_warnings = 4);

/// A row for each visit.
std::string visits_csv(const FollowUp& follow_up);

/// A row for each eye.
std::string rates_csv(const Cohort& cohort);

}  // namespace ezmap
