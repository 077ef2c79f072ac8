#pragma once

#include <string>
#include <vector>

#include "measure/quantities.hpp"
#include "report/drawing/findings.hpp"
#include "study/trial/schedule.hpp"

// A trial's results, a row for each patient, eye and visit. Call `bring_trial_up_to_date` first.
namespace ezmap {

/// As the study is now. Only what is final has numbers.
std::vector<Record> present_rows(const Study& study);

/// Freezes those rows.
void lock_study(Study& study);

/// The rows as they were locked, or as they are if the study is not. Each also says by which
/// program and rules, whether it is locked, and whether it differs from the first lock.
std::vector<Record> final_rows(const Study& study);

/// Every value that changed after an unlocking, with who unlocked it and why.
std::vector<Record> amendments(const Study& study);

/// A row for each column of these.
std::vector<Record> data_dictionary(const std::vector<Record>& final_rows);

/// As in "36 visits: 30 final, 4 to adjudicate, 2 missing."
std::string progress_text(const Schedule& schedule);
/// Who locked or unlocked it last, and when; empty if nobody has.
std::string lock_text(const Study& study);

/// The table of eyes by visits, and what the checks found.
Findings status_findings(const Study& study, const Schedule& schedule);

}  // namespace ezmap
