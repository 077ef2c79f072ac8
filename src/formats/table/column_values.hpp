#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/table/column_lookup.hpp"
#include "scan/error.hpp"
#include "scan/scan.hpp"

namespace ezmap {

enum class DecimalMark : std::uint8_t { point, comma };
enum class DateOrder : std::uint8_t { day_first, month_first };
enum class TimeUnit : std::uint8_t { years, months, weeks, days };
inline constexpr std::array<std::string_view, 4> time_unit_names{"years", "months", "weeks",
                                                                 "days"};

enum class HiddenRows : std::uint8_t { leave_out, include };

/// Which rows count, where a column such as "Grader" tells several series apart.
struct RowChoice {
    std::string column;
    std::optional<std::string> value;  ///< With none, they all count together.
    std::vector<std::string> values;   ///< To choose from, if it was asked.
};

/// The user's answers, for what a table leaves open.
struct TableAnswers {
    std::optional<DecimalMark> decimal_mark;
    std::optional<DateOrder> date_order;
    std::optional<TimeUnit> time_unit;
    std::optional<HiddenRows> hidden_rows;
    std::vector<RowChoice> rows;
};

/// The table can be read in two ways. Ask, and read it again with the answer.
class TableQuestion : public InputError {
public:
    enum class Topic : std::uint8_t { decimal_mark, date_order, time_unit, hidden_rows, rows };

    TableQuestion(Topic about, const std::string& question) : InputError(question), topic(about) {}

    Topic topic;
    RowChoice rows;  ///< For that topic: the choice that is to be made.
};

struct CellValue {
    enum class State : std::uint8_t { known, lower_bound, missing, unreadable };

    double value = 0;
    State state = State::missing;
};

/// A value for each of the table's `rows`.
struct ColumnValues {
    ColumnRef source;
    std::vector<CellValue> cells;
    std::string unit;  ///< For times, the one that they were written in, "dates" or "visits".

    /// Why that row's cell is of no use, as in "area is empty".
    [[nodiscard]] std::string fault(std::size_t row) const;
};

/// One for each of the table's `rows`, or null. A merged cell stands in its first row, or in all.
std::vector<const Sheet::Cell*> cells_of(ColumnRef ref, bool fill_merged);

/// Cut short, for a message.
std::string in_quotes(std::string_view text);

/// A value is a lower bound if it is written after ≥, or if it is an area, width or volume in
/// EZMap's own CSV and the row is flagged as reaching the scan's edge.
ColumnValues read_numbers(ColumnRef column, const TableAnswers& answers);

/// Empty where a cell is no date.
std::vector<std::optional<Date>> read_dates(ColumnRef column, const TableAnswers& answers);

/// In years: since 1970 for dates, and otherwise since the column's own zero, such as the visit
/// called "Baseline".
ColumnValues read_times(ColumnRef column, const TableAnswers& answers);

}  // namespace ezmap
