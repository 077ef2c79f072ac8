#pragma once

#include <optional>

#include "scan/scan.hpp"

namespace ezmap {

/// What the user says about a scan. Each value overrides the file's.
struct EnteredValues {
    std::optional<double> um_across;
    std::optional<double> um_deep;
    std::optional<double> um_between;
    std::optional<Eye> eye;
    std::optional<Date> date;
    std::optional<double> axial_length_mm;
    bool from_preset = false;  ///< The scale was picked from a list, so it stays flagged.

    friend bool operator==(const EnteredValues&, const EnteredValues&) = default;
};

/// The scan as it is measured. An axial length replaces the lateral scale and the B-scan spacing by
/// Bennett's formula. Throws InputError for a value that no eye has, for an axial length beside an
/// entered lateral scale, and for one on a scan whose angle is unknown.
ScanInfo with_entered_values(ScanInfo info, const EnteredValues& entered);

/// Throws InputError for an entered date on which no scan was taken. It is for new entries only, as
/// a study that holds one must still open.
void require_possible_date(const ScanInfo& info, const EnteredValues& entered);

}  // namespace ezmap
