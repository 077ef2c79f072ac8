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

/// The user's answers, for what a table leaves open.
struct TableAnswers {
    std::optional<DecimalMark> decimal_mark;
    std::optional<DateOrder> date_order;
    std::optional<TimeUnit> time_unit;
};

/// The table can be read in two ways. Ask, and read it again with the answer.
class TableQuestion : public InputError {
public:
    enum class Topic : std::uint8_t { decimal_mark, date_order, time_unit };

    TableQuestion(Topic about, const std::string& question) : InputError(question), topic(about) {}

    Topic topic;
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
    std::string unit;  ///< For times, the one that they were written in, or "dates".

    /// Why that row's cell is of no use, as in "area is empty".
    [[nodiscard]] std::string fault(std::size_t row) const;
};

/// A value is a lower bound if it is written after ≥, or if it is an area, width or volume in
/// EZMap's own CSV and the row is flagged as reaching the scan's edge.
ColumnValues read_numbers(ColumnRef column, const TableAnswers& answers);

/// Empty where a cell is no date.
std::vector<std::optional<Date>> read_dates(ColumnRef column, const TableAnswers& answers);

/// In years: since 1970 for dates, and otherwise since the column's own zero.
ColumnValues read_times(ColumnRef column, const TableAnswers& answers);

/// The rows that share their values in some columns, such as patient and eye.
struct RowGroups {
    /// For each of the table's `rows`. Empty where a cell is blank or "NA".
    std::vector<std::optional<int>> group_of_row;
    std::vector<std::string> names;  ///< As first written, such as "P01 OD".
};

/// Letter case does not count, and "R" or "right" is "OD".
RowGroups group_rows(std::span<const ColumnRef> columns);

/// From "OD", "R", "RE", "right eye" and their like.
Eye eye_named(std::string_view text);

/// Whether most of what it holds is "OD", "OS" and their like. One "OU" must not hide that.
bool names_eyes(ColumnRef column);

}  // namespace ezmap
