#include "study/agreement/grader_comparison.hpp"

#include <fmt/format.h>

#include <utility>

namespace ezmap {
namespace {

class GraderRows {
public:
    GraderRows(const GradersToCompare& columns, const ChosenRows& chosen)
        : columns_(columns),
          chosen_(chosen),
          graders_(group_rows({&columns.grader, 1})),
          scans_(group_rows(columns.scan)) {}

    [[nodiscard]] const RowGroups& scans() const { return scans_; }

    [[nodiscard]] std::string spelling_of(const std::string& grader) const {
        return graders_.names[group_named(graders_, columns_.grader, grader)];
    }

    /// That grader's row of each scan.
    std::vector<std::optional<std::size_t>> of(const std::string& name, LeftOut& left_out) const {
        const Table& table = *columns_.value.table;
        const int grader = group_named(graders_, columns_.grader, name);
        std::vector<std::optional<std::size_t>> rows(scans_.names.size());
        for (std::size_t row = 0; row < table.rows.size(); ++row) {
            if (!chosen_.used[row] || graders_.group_of_row[row] != grader) continue;
            const auto scan = scans_.group_of_row[row];
            if (!scan) {
                left_out.add(row_name(table, row), "it does not say which scan it is of");
            } else if (const auto other = std::exchange(rows[*scan], row)) {
                throw InputError(
                    fmt::format("Rows {} and {} are both {}'s, and have the same {}. Name all the "
                                "columns that tell one scan from another.",
                                table.row_number(*other), table.row_number(row), in_quotes(name),
                                labels_of(columns_.scan)));
            }
        }
        return rows;
    }

private:
    const GradersToCompare& columns_;
    const ChosenRows& chosen_;
    RowGroups graders_;
    RowGroups scans_;
};

}  // namespace

Comparison compare_graders(const Tables& tables, const GradersToCompare& columns,
                           const TableOptions& options) {
    if (columns.scan.empty()) throw InputError("Name the columns that tell one scan from another.");
    std::vector<ColumnRef> all{columns.value, columns.grader};
    for (const auto* list : {&columns.scan, &columns.patient})
        all.insert(all.end(), list->begin(), list->end());
    require_matching_rows(all);
    const Table& table = *columns.value.table;
    const ChosenRows chosen = choose_rows(tables, all, options.answers);
    const GraderRows rows(columns, chosen);
    const ColumnValues values = options.numbers_of(columns.value);
    const RowGroups patients = columns.patient.empty()
                                   ? RowGroups{std::vector<std::optional<int>>(table.rows.size())}
                                   : group_rows(columns.patient);
    Comparison comparison{
        .quantity = title_of(tables, columns.value),
        .unit = values.unit,
        .reference = rows.spelling_of(columns.reference),
        .notes = chosen.sentences,
        .reading = fmt::format(
            "Rows with the same {} are read as one scan, and {} as who measured it. {} {}",
            labels_of(columns.scan), columns.grader.column->label,
            patients_sentence(columns.patient, patients), unit_sentence(values))};
    LeftOut of_all = rows_without_data(table);
    const auto of_reference = rows.of(columns.reference, of_all);
    for (const std::string& name : columns.methods) {
        ComparedMethod method{.name = rows.spelling_of(name), .left_out = of_all};
        if (method.name == comparison.reference)
            throw InputError(method.name + " cannot be compared with itself.");
        const auto of_method = rows.of(name, method.left_out);
        for (std::size_t scan = 0; scan < of_method.size(); ++scan) {
            const auto a = of_method[scan];
            const auto b = of_reference[scan];
            if (!a && !b) continue;
            if (!a || !b) {
                method.left_out.add(row_name(table, a ? *a : *b),
                                    fmt::format("{} has no row of that scan",
                                                a ? comparison.reference : method.name));
            } else if (const std::size_t row = options.accepts(values.cells[*a]) ? *b : *a;
                       !options.accepts(values.cells[row])) {
                method.left_out.add(row_name(table, row), values.fault(row));
            } else {
                const Measured pair{values.cells[*a].value, values.cells[*b].value,
                                    patients.group_of_row[*b]};
                method.items.push_back({.name = rows.scans().names[scan],
                                        .key = *b,
                                        .values = pair,
                                        .reference_area_mm2 = comparison.is_area()
                                                                  ? std::optional(pair.b)
                                                                  : std::nullopt});
            }
        }
        comparison.methods.push_back(std::move(method));
    }
    comparison.takes_lower_bounds = options.include_lower_bounds;
    return comparison;
}

}  // namespace ezmap
