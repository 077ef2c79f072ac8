#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/table/row_groups.hpp"
#include "study/agreement/comparison.hpp"

namespace ezmap {

/// How any analysis of a table is to take its values.
struct TableOptions {
    TableAnswers answers;
    std::optional<std::string> unit;  ///< Of the results, and of any column that names none.
    bool include_lower_bounds = false;

    [[nodiscard]] bool accepts(CellValue cell) const {
        return cell.state == CellValue::State::known ||
               (cell.state == CellValue::State::lower_bound && include_lower_bounds);
    }
    /// `unit` in our spelling, or else the column's own.
    [[nodiscard]] std::string unit_of(const ColumnValues& values) const;
    /// The column's numbers in `unit`, converted if its own is of the same kind.
    [[nodiscard]] ColumnValues numbers_of(ColumnRef column) const;
};

/// The rows that are no data at all, such as totals, with which every count of rows begins.
LeftOut rows_without_data(const Table& table);

std::string row_name(const Table& table, std::size_t row);

/// The column's full label without its unit.
std::string title_of(const Tables& tables, ColumnRef column);

struct ColumnsToCompare {
    std::vector<ColumnRef> methods;
    ColumnRef reference;
    std::vector<ColumnRef> patient;  ///< Empty if every row is another patient.
    std::vector<ColumnRef> sds;      ///< None, or one for each method; likewise the next.
    std::vector<ColumnRef> dice;
};

/// Throws InputError, or TableQuestion.
Comparison compare_columns(const Tables& tables, const ColumnsToCompare& columns,
                           const TableOptions& options = {});

/// As in "Patient, Eye".
std::string labels_of(std::span<const ColumnRef> columns);

/// As in "MRN names 12 patients."
std::string patients_sentence(std::span<const ColumnRef> columns, const RowGroups& patients);

/// As in "EZ area is in mm²."
std::string unit_sentence(const ColumnValues& values);

}  // namespace ezmap
