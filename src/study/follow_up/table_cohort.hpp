#pragma once

#include <optional>
#include <vector>

#include "study/agreement/table_comparison.hpp"
#include "study/follow_up/rates.hpp"

namespace ezmap {

struct ColumnsOverTime {
    std::vector<ColumnRef> eye;  ///< Together they name an eye. None if the table is of one eye.
    ColumnRef time;
    ColumnRef value;
    std::optional<ColumnRef> group;
};

/// Fitted. Rows of two eyes, patients or graders never make one series unasked. Throws InputError,
/// or TableQuestion.
Cohort cohort_of_table(const Tables& tables, const ColumnsOverTime& columns,
                       const TableOptions& options = {}, NoiseBand noise = {});

}  // namespace ezmap
