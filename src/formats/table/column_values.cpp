#include "formats/table/column_values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_map>

#include "formats/common/text.hpp"
#include "formats/table/cell_text.hpp"
#include "scan/calendar.hpp"

namespace ezmap {
namespace {

using State = CellValue::State;

std::string place_of(ColumnRef ref, std::size_t row) {
    return fmt::format("{} in row {} of {}",
                       in_quotes(ref.table->sheet.text(ref.table->rows[row], ref.column->index)),
                       ref.table->row_number(row), ref.column->label);
}

/// What numbers that can be read in only one way say about the others.
struct MarkEvidence {
    bool point = false;
    bool comma = false;
    bool thousands = false;

    void add(const std::optional<WrittenNumber>& number) {
        if (!number) return;
        point |= !number->with_comma;
        comma |= !number->with_point;
        thousands |= number->has_decimals_and_thousands;
    }
};

MarkEvidence evidence_of(const Table& table) {
    constexpr std::size_t rows_sampled = 1000;
    MarkEvidence evidence;
    for (std::size_t row = 0; row < table.rows.size();
         row += 1 + table.rows.size() / rows_sampled) {
        for (const Sheet::Cell& cell : table.sheet.cells(table.rows[row])) {
            if (!cell.is_stored_number) evidence.add(parse_written_number(table.sheet.text(cell)));
        }
    }
    return evidence;
}

// For a cell such as "1,234" or "1.234", in which `written` is the mark.
std::optional<DecimalMark> settle_mark(DecimalMark written, const Table& table,
                                       const MarkEvidence& in_column,
                                       const MarkEvidence& in_table) {
    const bool is_point = written == DecimalMark::point;
    const auto same = [&](const MarkEvidence& e) { return is_point ? e.point : e.comma; };
    const auto other = [&](const MarkEvidence& e) { return is_point ? e.comma : e.point; };
    const DecimalMark opposite = is_point ? DecimalMark::comma : DecimalMark::point;
    if (same(in_column) && !other(in_column)) return written;
    // Beside "1,25", the cell "1.234" is as likely a slip of the hand as a thousand.
    if (other(in_column)) {
        return in_column.thousands && !same(in_column) ? std::optional(opposite) : std::nullopt;
    }
    if (same(in_table) != other(in_table)) return same(in_table) ? written : opposite;
    // Spreadsheets write semicolons where the comma is the decimal mark.
    const bool is_usual = is_point != (table.sheet.separator == ';');
    return is_usual && !other(in_table) ? std::optional(written) : std::nullopt;
}

void mark_flagged_rows(ColumnValues& values) {
    constexpr std::array<std::string_view, 8> cut_by_edge{
        "ez_area_mm2",   "ez_max_width_um",  "ez_horizontal_um",  "ez_vertical_um",
        "os_volume_mm3", "ez_max_width_deg", "ez_horizontal_deg", "ez_vertical_deg"};
    const Table& table = *values.source.table;
    const auto flags = std::ranges::find(table.columns, "flags", &Column::name);
    if (flags == table.columns.end() ||
        std::ranges::find(cut_by_edge, values.source.column->name) == cut_by_edge.end()) {
        return;
    }
    const auto listed = std::ranges::find(table.columns, "lower_bounds", &Column::name);
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
        const auto text_in = [&](auto column) {
            return column == table.columns.end() ? std::string_view()
                                                 : table.sheet.text(table.rows[row], column->index);
        };
        // Without the list, any of these may be cut.
        const bool cut = text_in(listed).empty()
                             ? contains(text_in(flags), "ez_reaches_edge")
                             : contains(text_in(listed), values.source.column->name);
        if (cut && values.cells[row].state == State::known) {
            values.cells[row].state = State::lower_bound;
        }
    }
}

ColumnValues read_cells_as_numbers(ColumnRef column, const TableAnswers& answers,
                                   std::span<const Sheet::Cell* const> cells) {
    const Sheet& sheet = column.table->sheet;
    ColumnValues values{column, std::vector<CellValue>(cells.size()), column.column->unit};
    MarkEvidence in_column;
    std::vector<std::size_t> ambiguous;
    for (std::size_t row = 0; row < cells.size(); ++row) {
        if (!cells[row]) continue;
        const std::string_view text = sheet.text(*cells[row]);
        auto number = parse_written_number(text);
        if (number && values.unit.empty()) values.unit = number->unit;
        if (!number || (!number->unit.empty() && number->unit != values.unit)) {
            values.cells[row].state = means_missing(text) ? State::missing : State::unreadable;
            continue;
        }
        if (!cells[row]->is_stored_number) {
            in_column.add(number);
            if (number->is_ambiguous()) ambiguous.push_back(row);
        }
        values.cells[row] = {number->with_point ? *number->with_point : *number->with_comma,
                             number->is_lower_bound ? State::lower_bound : State::known};
    }

    const MarkEvidence in_table = ambiguous.empty() ? MarkEvidence() : evidence_of(*column.table);
    for (const std::size_t row : ambiguous) {
        const std::string_view text = sheet.text(*cells[row]);
        const auto number = *parse_written_number(text);
        const auto written =
            text.find('.') == std::string_view::npos ? DecimalMark::comma : DecimalMark::point;
        const auto mark = answers.decimal_mark
                              ? answers.decimal_mark
                              : settle_mark(written, *column.table, in_column, in_table);
        if (!mark) {
            throw TableQuestion(
                TableQuestion::Topic::decimal_mark,
                fmt::format("{} is {} with a decimal point and {} with a decimal comma.",
                            place_of(column, row), *number.with_point, *number.with_comma));
        }
        values.cells[row].value =
            *mark == DecimalMark::point ? *number.with_point : *number.with_comma;
    }
    return values;
}

DateOrder settle_order(ColumnRef column, std::span<const std::optional<WrittenDate>> dates) {
    const auto is_open = [](const auto& date) { return !date || date->may_start_with_year; };
    if (std::ranges::all_of(dates, is_open)) {
        const auto first = std::ranges::find_if(dates, [](const auto& date) { return !!date; });
        throw TableQuestion(
            TableQuestion::Topic::date_order,
            fmt::format("{} may begin with its year. If it does, write years with four digits.",
                        place_of(column, first - dates.begin())));
    }
    std::optional<std::size_t> day_first;
    std::optional<std::size_t> month_first;
    std::optional<std::size_t> either;
    for (std::size_t row = 0; row < dates.size(); ++row) {
        if (!dates[row] || dates[row]->day_first == dates[row]->month_first) continue;
        auto& kind = !dates[row]->month_first ? day_first
                     : !dates[row]->day_first ? month_first
                                              : either;
        if (!kind) kind = row;
    }
    if (day_first && month_first) {
        throw InputError(
            fmt::format("{} has the day first, but {} the month. Write all dates as in 2024-01-31.",
                        place_of(column, *day_first), place_of(column, *month_first)));
    }
    if (either && !day_first && !month_first) {
        throw TableQuestion(
            TableQuestion::Topic::date_order,
            fmt::format("{} is {} with the day first and {} with the month first.",
                        place_of(column, *either), iso_text(*dates[*either]->day_first),
                        iso_text(*dates[*either]->month_first)));
    }
    return month_first ? DateOrder::month_first : DateOrder::day_first;
}

std::optional<WrittenDate> parse_date_cell(std::string_view text) {
    // As in DICOM: 20240131.
    if (text.size() == 8 && text.find_first_not_of("0123456789") == std::string_view::npos) {
        return parse_written_date(
            fmt::format("{}-{}-{}", text.substr(0, 4), text.substr(4, 2), text.substr(6)));
    }
    return parse_written_date(text);
}

constexpr std::array<double, 4> units_per_year{1, 12, days_per_year / 7, days_per_year};

bool all_between(const ColumnValues& values, double low, double high) {
    return std::ranges::all_of(values.cells, [&](CellValue cell) {
        return cell.state != State::known || (cell.value >= low && cell.value <= high);
    });
}

TimeUnit settle_time_unit(const ColumnValues& times) {
    const Column& column = *times.source.column;
    const std::string key = name_key(column.name);
    for (std::size_t unit = 0; unit < time_unit_names.size(); ++unit) {
        if (times.unit == time_unit_names[unit]) return static_cast<TimeUnit>(unit);
    }
    for (std::size_t unit = 0; unit < time_unit_names.size(); ++unit) {
        const std::string_view singular =
            time_unit_names[unit].substr(0, time_unit_names[unit].size() - 1);
        const bool in_other_word = singular == "day" && contains_any(key, {"birthday", "today"});
        if (contains(key, in_other_word ? time_unit_names[unit] : singular)) {
            return static_cast<TimeUnit>(unit);
        }
    }
    const bool is_age = has_word(column.name, {"age"}) && !contains_any(column.name, {"(m", "[m"});
    if (has_word(column.name, {"y", "yr", "yrs"}) || all_between(times, 1950, 2100) ||
        (is_age && all_between(times, 0, 120))) {
        return TimeUnit::years;
    }
    throw TableQuestion(
        TableQuestion::Topic::time_unit,
        fmt::format("The times in {} name no unit that EZMap knows.", column.label));
}

std::size_t unit_index(std::string_view unit) {
    return std::ranges::find(time_unit_names, unit) - time_unit_names.begin();
}

// Plain numbers, and among them any visits that name their own unit.
ColumnValues read_spans(ColumnRef column, const TableAnswers& answers,
                        std::vector<const Sheet::Cell*> cells) {
    std::vector<std::pair<std::size_t, double>> visits;
    for (std::size_t row = 0; row < cells.size(); ++row) {
        if (!cells[row]) continue;
        const std::string_view text = column.table->sheet.text(*cells[row]);
        // "1,095 days" and "> 6 months" need what is known of numbers.
        const auto number = parse_written_number(text);
        if (number && (number->unit.empty() || number->is_ambiguous() || number->is_lower_bound))
            continue;
        const auto visit = parse_visit_name(text);
        if (!visit) continue;
        visits.emplace_back(
            row, visit->unit.empty() ? 0 : visit->count / units_per_year[unit_index(visit->unit)]);
        cells[row] = nullptr;
    }
    ColumnValues times = read_cells_as_numbers(column, answers, cells);
    // A spreadsheet's dates, shown as the days since 1900 that they are.
    constexpr double days_until_1970 = 25'569;
    if (all_between(times, 0, 0)) {
        times.unit = "visits";
    } else if (!answers.time_unit && times.unit.empty() && all_between(times, 20'000, 75'000) &&
               !has_word(column.column->name, {"age", "days"})) {
        times.unit = "dates";
        for (CellValue& cell : times.cells)
            cell.value = (cell.value - days_until_1970) / days_per_year;
    } else {
        const auto unit = static_cast<std::size_t>(answers.time_unit ? *answers.time_unit
                                                                     : settle_time_unit(times));
        times.unit = time_unit_names[unit];
        for (CellValue& cell : times.cells) cell.value /= units_per_year[unit];
    }
    for (CellValue& cell : times.cells) {
        if (cell.state == State::lower_bound) cell.state = State::unreadable;
    }
    for (const auto& [row, years] : visits) times.cells[row] = {years, State::known};
    return times;
}

}  // namespace

std::vector<const Sheet::Cell*> cells_of(ColumnRef ref, bool fill_merged) {
    const Table& table = *ref.table;
    std::unordered_map<int, int> merged_until;
    for (const Sheet::Merge& merge : table.sheet.merges) {
        if (fill_merged && merge.first_column == ref.column->index) {
            merged_until[merge.first_row] = merge.last_row;
        }
    }
    std::vector<const Sheet::Cell*> cells;
    int last_row = 0;
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
        const int number = table.row_number(row);
        cells.push_back(number <= last_row ? cells.back()
                                           : table.sheet.find(table.rows[row], ref.column->index));
        if (const auto merge = merged_until.find(number); merge != merged_until.end()) {
            last_row = merge->second;
        }
    }
    return cells;
}

std::string in_quotes(std::string_view text) { return '"' + shortened(text, 40) + '"'; }

std::string ColumnValues::fault(std::size_t row) const {
    const std::string& label = source.column->label;
    const std::string_view text =
        source.table->sheet.text(source.table->rows[row], source.column->index);
    if (cells[row].state == State::lower_bound) return label + " is only a lower bound (≥)";
    if (cells[row].state == State::missing) return label + " has no value";
    const auto number = parse_written_number(text);
    const std::string_view expected = unit == "dates"    ? "a date"
                                      : unit == "visits" ? "a time such as \"Month 6\""
                                      : number           ? "in the column's unit"
                                                         : "a number";
    return fmt::format("{} holds {}, which is not {}", label, in_quotes(text), expected);
}

ColumnValues read_numbers(ColumnRef column, const TableAnswers& answers) {
    ColumnValues values = read_cells_as_numbers(column, answers, cells_of(column, false));
    mark_flagged_rows(values);
    return values;
}

std::vector<std::optional<Date>> read_dates(ColumnRef column, const TableAnswers& answers) {
    std::vector<std::optional<WrittenDate>> written;
    for (const Sheet::Cell* cell : cells_of(column, true))
        written.push_back(cell ? parse_date_cell(column.table->sheet.text(*cell)) : std::nullopt);
    std::vector<std::optional<Date>> dates(written.size());
    if (std::ranges::none_of(written, [](const auto& date) { return !!date; })) return dates;

    const DateOrder order =
        answers.date_order ? *answers.date_order : settle_order(column, written);
    for (std::size_t row = 0; row < dates.size(); ++row) {
        if (const auto& date = written[row])
            dates[row] = order == DateOrder::day_first ? date->day_first : date->month_first;
    }
    return dates;
}

ColumnValues read_times(ColumnRef column, const TableAnswers& answers) {
    const auto cells = cells_of(column, true);
    const auto text_of = [&](std::size_t row) {
        return cells[row] ? column.table->sheet.text(*cells[row]) : std::string_view();
    };
    int dates_over_numbers = 0;
    for (std::size_t row = 0; row < cells.size(); ++row) {
        dates_over_numbers +=
            parse_date_cell(text_of(row))
                ? 1
                : -static_cast<int>(parse_written_number(text_of(row)).has_value());
    }

    if (dates_over_numbers <= 0) return read_spans(column, answers, cells);

    const std::vector<std::optional<Date>> dates = read_dates(column, answers);
    ColumnValues times{column, std::vector<CellValue>(cells.size()), "dates"};
    for (std::size_t row = 0; row < cells.size(); ++row) {
        if (dates[row]) {
            times.cells[row] = {years_since_1970(*dates[row]), State::known};
        } else if (!means_missing(text_of(row))) {
            times.cells[row].state = State::unreadable;
        }
    }
    return times;
}

}  // namespace ezmap
