#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "measure/quantities.hpp"
#include "report/map_layers.hpp"
#include "session/download.hpp"
#include "session/results/scan_list.hpp"
#include "session/scan_view.hpp"

namespace ezmap {

/// A row for each scan's grading of record, or for every grading. A scan without one has a row too,
/// which says why. Throws InputError while a table would be incomplete.
std::vector<Record> records_of(const Workspace& workspace, std::span<const ScanId> scans,
                               bool every_grading, bool with_identity);

/// The report, numbers, figures and arrays. What is of one scan is of its shown grading.
class Exports {
public:
    enum class Numbers : std::uint8_t { this_scan, all_scans, changes };
    enum class Form : std::uint8_t { csv, json, cells };
    enum class Array : std::uint8_t { ez, lines, mask };

    Exports(Workspace& workspace, const ScanList& list) : workspace_(workspace), list_(list) {}

    bool with_identity = false;
    bool every_grading = false;

    /// How the selected scan's files are named.
    [[nodiscard]] std::string stem() const;
    [[nodiscard]] Download report() const;
    [[nodiscard]] Download numbers(Numbers which, Form form) const;
    /// Without a layer, the EZ map or the comparison; without `overlay`, nothing of the grading.
    [[nodiscard]] Download map(const MapLayer* layer, bool etdrs_grid, bool as_png,
                               bool overlay = true) const;
    [[nodiscard]] Download bscan(bool as_png) const;
    [[nodiscard]] Download array(Array which) const;

private:
    [[nodiscard]] ScanView measured_scan() const;
    [[nodiscard]] std::vector<Record> records(Numbers which) const;

    Workspace& workspace_;
    const ScanList& list_;
};

}  // namespace ezmap
