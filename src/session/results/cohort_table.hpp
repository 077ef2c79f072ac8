#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "session/download.hpp"
#include "session/results/scan_list.hpp"

namespace ezmap {

/// Every scan's grading of record, in a table that sorts by any column.
class CohortTable {
public:
    struct Row {
        ScanId scan{};
        std::vector<std::string> cells;
        std::vector<std::optional<double>> numbers;  ///< What each cell sorts by, before its text.
    };

    CohortTable(Workspace& workspace, const ScanList& list) : workspace_(workspace), list_(list) {}

    bool with_identity = false;  ///< In its CSV.

    [[nodiscard]] const std::vector<std::string>& header() const { return header_; }
    [[nodiscard]] std::span<const Row> rows() const;
    /// Changes with the rows.
    [[nodiscard]] int serial() const { return serial_; }
    /// Every row, in the order shown.
    [[nodiscard]] Download csv() const;

    /// With no heading, the rows are in the list's order.
    void sort_by(const std::string& heading, bool descending);
    void advance();

private:
    Workspace& workspace_;
    const ScanList& list_;
    std::vector<std::string> header_;
    std::vector<Row> rows_;
    std::string sorted_by_;
    bool descending_ = false;
    std::optional<int> list_serial_;
    int serial_ = 0;
};

}  // namespace ezmap
