#pragma once

#include <optional>
#include <vector>

#include "formats/table/column_lookup.hpp"

namespace ezmap {

/// What a table's columns seem to be. Each is empty unless a column looks it.
struct ColumnGuess {
    std::optional<ColumnRef> patient;
    std::optional<ColumnRef> eye;
    std::optional<ColumnRef> time;
    std::optional<ColumnRef> value;       ///< An area, if there is one.
    std::optional<ColumnRef> like_value;  ///< The same thing, measured again.
    std::optional<ColumnRef> grader;      ///< Of a table with a row for each grader.
    std::optional<ColumnRef> group;
    std::optional<ColumnRef> scan;
    /// Those that may name the patient, where none is called so: words, or numbers that recur.
    std::vector<ColumnRef> names;

    /// Those that say which scan a row is of.
    [[nodiscard]] std::vector<ColumnRef> scan_columns() const;
};

ColumnGuess guess_columns(const Table& table);

/// From the first sheet with an area, or else the first.
ColumnGuess guess_columns(const Tables& tables);

inline constexpr std::size_t most_graders = 100;

/// Whether it is called "Grader" or the like, and holds a few names.
bool names_graders(ColumnRef column);

/// Whether it has fewer values than rows, by a quarter or more.
bool has_recurring_values(ColumnRef column);

}  // namespace ezmap
