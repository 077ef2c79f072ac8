#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "study/study.hpp"
#include "study/trial/scan_checks.hpp"

// A study as a table of eyes by visits. All of it needs the gradings' numbers.
namespace ezmap {

enum class VisitStatus : std::uint8_t {
    missing,
    left_out,
    failed,
    ungraded,
    graded,
    returned,
    to_adjudicate,
    final
};

/// As in tables, such as "to_adjudicate".
std::string_view name_of(VisitStatus status);

struct CheckedScan {
    ScanId id{};
    std::optional<int> day;  ///< After the patient's baseline.
    std::optional<bool> in_window;
    std::vector<ScanCheck> checks;

    [[nodiscard]] bool has_failed() const;
};

/// One visit of one eye.
struct Slot {
    PatientId patient{};
    Eye eye = Eye::unknown;
    std::string visit;
    /// Its place in `Schedule::visits`; none for a visit that was not planned.
    std::optional<std::size_t> column;
    std::vector<CheckedScan> scans;  ///< The one that counts first.
    VisitStatus status = VisitStatus::missing;
    std::string reason;  ///< Why it is not final, as a sentence.
    /// By the eye's final value at baseline, if the protocol states a range.
    std::optional<bool> eligible;

    /// As in "Final, out of window".
    [[nodiscard]] std::string text() const;
};

struct Schedule {
    /// The protocol's, or else those that scans are named for.
    std::vector<std::string> visits;
    std::vector<Slot> slots;  ///< By patient, eye and visit.
};

Schedule schedule_of(const Study& study);

/// Those that are neither left out nor failed.
std::vector<ScanId> scans_to_read(const Study& study);

/// Each is a baseline and a later scan whose vessels the checks are yet to compare.
std::vector<std::pair<ScanId, ScanId>> awaited_vessel_fits(const Study& study,
                                                           const Schedule& schedule);

/// Takes the record from each scan that has failed or is left out, and gives it back once that is
/// no longer so: what has no value in the final table counts nowhere.
void withhold_failed(Study& study, const Schedule& schedule);

/// Applies the protocol's rule to every scan, compares all vessels and withholds, at once.
void bring_trial_up_to_date(Study& study);

/// Lets a scan count despite the checks that it fails now. Throws InputError if it cannot.
void accept_scan(Study& study, ScanId scan, const std::string& reason);

}  // namespace ezmap
