#pragma once

#include <cstdint>
#include <optional>

#include "viewer/common/page.hpp"

// Widgets for the open table.
namespace ezmap {

/// The scans or the table, and a way to open another table.
void draw_source_choice(Page& page);

enum class ColumnKind : std::uint8_t { values, any };

/// `none` names the choice of no column.
void column_combo(const Tables& tables, const char* name, std::optional<ColumnRef>& chosen,
                  ColumnKind kind, const char* none = "Choose a column");

/// The values' unit, and any answer that was given to a question, so that it can be changed.
void draw_table_options(Page& page);

/// A question comes with a button for each answer.
void draw_problem(Page& page, const TableProblem& problem);

/// What a screen shows until there is something to analyse.
void draw_invitation(Page& page, const char* title, const char* explanation);

}  // namespace ezmap
