#include "study/agreement/table_comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/table/cell_text.hpp"

namespace ezmap {
namespace {

// Empty if the two units measure different things.
std::optional<double> conversion(const std::string& from, const std::string& to) {
    if (from == to || from.empty() || to.empty()) return 1;
    if (from == "mm" && to == "µm") return 1e3;
    if (from == "µm" && to == "mm") return 1e-3;
    if (from == "mm²" && to == "µm²") return 1e6;
    if (from == "µm²" && to == "mm²") return 1e-6;
    return std::nullopt;
}

double factor_between(const ColumnValues& from, const ColumnValues& to) {
    if (const auto factor = conversion(from.unit, to.unit)) return *factor;
    throw InputError(fmt::format("{} is in {} but {} in {}, so they cannot be compared.",
                                 from.source.column->label, from.unit, to.source.column->label,
                                 to.unit));
}

// A unit that was asked for replaces one that cannot be converted to it, which must not make a
// column in mm and one in µm alike.
double factor_to_asked_unit(const ColumnValues& from, const ColumnValues& to) {
    if (const auto factor = conversion(from.unit, to.unit)) return *factor;
    const Column& reference = *to.source.column;
    if (conversion(from.unit, reference.unit).value_or(1) == 1) return 1;
    throw InputError(fmt::format("{} is in {} and {} in {}, so the results cannot be in {}.",
                                 from.source.column->title, from.unit, reference.title,
                                 reference.unit, to.unit));
}

std::vector<CellValue> optional_column(const std::vector<ColumnRef>& columns, std::size_t method,
                                       std::size_t rows, const TableAnswers& answers) {
    return columns.empty() ? std::vector<CellValue>(rows)
                           : read_numbers(columns[method], answers).cells;
}

std::optional<double> value_within(CellValue cell, double highest) {
    const bool fits =
        cell.state == CellValue::State::known && cell.value >= 0 && cell.value <= highest;
    return fits ? std::optional(cell.value) : std::nullopt;
}

/// Returns all of them.
std::vector<ColumnRef> check_choice(const ColumnsToCompare& columns) {
    std::vector<ColumnRef> all{columns.reference};
    for (const auto* list : {&columns.methods, &columns.patient, &columns.sds, &columns.dice}) {
        all.insert(all.end(), list->begin(), list->end());
    }
    require_matching_rows(all);
    for (const auto* list : {&columns.sds, &columns.dice}) {
        if (!list->empty() && list->size() != columns.methods.size()) {
            throw InputError("Name a column of SD or Dice for every method, or for none.");
        }
    }
    for (const ColumnRef method : columns.methods) {
        if (method == columns.reference) {
            throw InputError(
                fmt::format("{} cannot be compared with itself.", method.column->label));
        }
    }
    return all;
}

}  // namespace

std::string TableOptions::unit_of(const ColumnValues& values) const {
    if (!unit) return values.unit;
    return known_unit(*unit).empty() ? *unit : std::string(known_unit(*unit));
}

ColumnValues TableOptions::numbers_of(ColumnRef column) const {
    ColumnValues values = read_numbers(column, answers);
    const std::string wanted = unit_of(values);
    const double factor = conversion(values.unit, wanted).value_or(1);
    for (CellValue& cell : values.cells) cell.value *= factor;
    values.unit = wanted;
    return values;
}

std::string labels_of(std::span<const ColumnRef> columns) {
    std::string labels;
    for (const ColumnRef column : columns)
        labels += (labels.empty() ? "" : ", ") + column.column->label;
    return labels;
}

std::string unit_sentence(const ColumnValues& values) {
    const Column& column = *values.source.column;
    if (values.unit.empty()) return column.label + " names no unit.";
    const auto factor = conversion(column.unit, values.unit);
    if (!factor) {
        return fmt::format("{} is read as in {}, though its heading says {}.", column.title,
                           values.unit, column.unit);
    }
    return fmt::format("{} is {} {}.", column.title,
                       factor != 1 ? "converted from " + column.unit + " to" : "in", values.unit);
}

std::string patients_sentence(std::span<const ColumnRef> columns, const RowGroups& patients) {
    if (columns.empty()) return "Each pair is read as of another patient.";
    return fmt::format("{} names {}.", labels_of(columns),
                       counted(patients.names.size(), "patient"));
}

LeftOut rows_without_data(const Table& table) {
    LeftOut left_out;
    for (const LeftOutRow& row : table.left_out)
        left_out.add(fmt::format("row {}", row.number), row.reason);
    return left_out;
}

std::string row_name(const Table& table, std::size_t row) {
    return fmt::format("row {}", table.row_number(row));
}

std::string title_of(const Tables& tables, ColumnRef column) {
    std::string label = full_label(tables, column);
    const std::string& name = column.column->name;
    return label.replace(label.rfind(name), name.size(), column.column->title);
}

Comparison compare_columns(const Tables& tables, const ColumnsToCompare& columns,
                           const TableOptions& options) {
    const ChosenRows chosen = choose_rows(tables, check_choice(columns), options.answers);
    const Table& table = *columns.reference.table;
    const std::size_t rows = table.rows.size();
    const ColumnValues reference = options.numbers_of(columns.reference);
    const RowGroups patients = columns.patient.empty()
                                   ? RowGroups{std::vector<std::optional<int>>(rows)}
                                   : group_rows(columns.patient);
    // Columns that differ only in their unit keep it in their names.
    const auto name_of_column = [&](ColumnRef column) {
        const bool is_twin =
            std::ranges::count(column.table->columns, column.column->title, &Column::title) >
            std::ranges::count(column.table->columns, column.column->name, &Column::name);
        return is_twin ? full_label(tables, column) : title_of(tables, column);
    };
    Comparison comparison{.unit = reference.unit,
                          .reference = name_of_column(columns.reference),
                          .notes = chosen.sentences,
                          .reading = fmt::format("Each row is read as a pair. {} {}",
                                                 patients_sentence(columns.patient, patients),
                                                 unit_sentence(reference))};

    for (std::size_t index = 0; index < columns.methods.size(); ++index) {
        const ColumnValues values = read_numbers(columns.methods[index], options.answers);
        const auto sds = optional_column(columns.sds, index, rows, options.answers);
        const auto dice = optional_column(columns.dice, index, rows, options.answers);
        ComparedMethod method{.name = name_of_column(values.source),
                              .left_out = rows_without_data(table)};
        const double factor = options.unit ? factor_to_asked_unit(values, reference)
                                           : factor_between(values, reference);
        if (factor != 1) {
            comparison.notes.push_back(fmt::format("{} was converted from {} to {}.", method.name,
                                                   values.unit, reference.unit));
        }
        if (values.unit.empty() && !columns.reference.column->unit.empty()) {
            comparison.reading += fmt::format(" {} names no unit, and is read as in {}.",
                                              method.name, reference.unit);
        }
        const auto is_no_dice = [](CellValue cell) {
            return cell.state == CellValue::State::known && !value_within(cell, 1);
        };
        if (const auto unused = std::ranges::count_if(dice, is_no_dice); unused > 0) {
            comparison.notes.push_back(
                fmt::format("Dice runs from 0 to 1, which leaves out {} of {}.",
                            counted(unused, "value"), columns.dice[index].column->label));
        }
        method.items.reserve(rows);
        for (std::size_t row = 0; row < rows; ++row) {
            if (!chosen.used[row]) continue;
            std::string name = row_name(table, row);
            if (!options.accepts(values.cells[row]) || !options.accepts(reference.cells[row])) {
                const ColumnValues& faulty =
                    options.accepts(values.cells[row]) ? reference : values;
                method.left_out.add(std::move(name), faulty.fault(row));
                continue;
            }
            const auto patient = patients.group_of_row[row];
            if (patient) name = fmt::format("{}, {}", patients.names[*patient], name);
            const double b = reference.cells[row].value;
            auto sd = value_within(sds[row], HUGE_VAL);
            if (sd) *sd *= factor;
            method.items.push_back({std::move(name),
                                    row,
                                    {values.cells[row].value * factor, b, patient},
                                    sd,
                                    value_within(dice[row], 1),
                                    comparison.is_area() ? std::optional(b) : std::nullopt});
        }
        comparison.methods.push_back(std::move(method));
    }
    comparison.takes_lower_bounds = options.include_lower_bounds;
    return comparison;
}

}  // namespace ezmap
