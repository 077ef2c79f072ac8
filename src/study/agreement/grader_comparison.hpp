#pragma once

#include <string>
#include <vector>

#include "study/agreement/table_comparison.hpp"

namespace ezmap {

/// A table with a row for each grader of each scan.
struct GradersToCompare {
    ColumnRef value;
    ColumnRef grader;
    std::vector<std::string> methods;  ///< Like the next, as `grader` names them.
    std::string reference;
    std::vector<ColumnRef> scan;  ///< Rows are of one scan if all of these match.
    std::vector<ColumnRef> patient;
};

/// Throws InputError, or TableQuestion.
Comparison compare_graders(const Tables& tables, const GradersToCompare& columns,
                           const TableOptions& options = {});

}  // namespace ezmap
