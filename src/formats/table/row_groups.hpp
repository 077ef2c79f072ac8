#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/table/column_values.hpp"

// Columns of names: whose a row is, and whether it counts.
namespace ezmap {

/// The rows that share their values in some columns, such as patient and eye.
struct RowGroups {
    /// For each of the table's `rows`. Empty where a cell is blank or says that it is missing.
    std::vector<std::optional<int>> group_of_row;
    std::vector<std::string> names;  ///< As first written, such as "P01 OD".
};

/// Letter case does not count, and "R" or "right" is "OD".
RowGroups group_rows(std::span<const ColumnRef> columns);

/// Among the groups of that one column. Throws InputError with the choices.
int group_named(const RowGroups& groups, ColumnRef column, std::string_view name);

/// From "OD", "R", "RE", "right eye" and their like.
Eye eye_named(std::string_view text);

/// Whether most of what it holds is "OD", "OS" and their like. One "OU" must not hide that.
/// A column that is called "Eye" may also hold codes, such as 1 and 2.
bool names_eyes(ColumnRef column);

/// Its values as first written, or none if it has more than `most`.
std::vector<std::string> few_values(ColumnRef column, std::size_t most);

struct ChosenRows {
    std::vector<bool> used;              ///< For each of the table's `rows`.
    std::vector<ColumnRef> settled;      ///< The columns that the answers chose by.
    std::vector<std::string> sentences;  ///< What the choice left out.
};

/// For an analysis of these columns, whose rows match. Asks about hidden rows.
ChosenRows choose_rows(const Tables& tables, std::span<const ColumnRef> columns,
                       const TableAnswers& answers);

}  // namespace ezmap
