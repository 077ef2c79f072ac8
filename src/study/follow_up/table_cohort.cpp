#include "study/follow_up/table_cohort.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "formats/common/text.hpp"
#include "formats/table/cell_text.hpp"
#include "scan/calendar.hpp"
#include "study/agreement/column_guess.hpp"
#include "study/follow_up/followed.hpp"

namespace ezmap {
namespace {

/// A row that counts.
struct Entry {
    std::size_t row = 0;
    int eye = 0;
    double years = 0;
};

// In `patient,which`, a last column of two values is the eye, whatever it is called. A series for
// each grader makes no more patients.
std::vector<ColumnRef> patient_columns_of(std::vector<ColumnRef> ids) {
    std::erase_if(ids, names_graders);
    if (std::erase_if(ids, names_eyes) == 0 && ids.size() > 1 &&
        few_values(ids.back(), 2).size() == 2 &&
        guess_columns(*ids.back().table).patient != ids.back()) {
        ids.pop_back();
    }
    return ids;
}

// "P01_OD" and "P01_OS" are one patient's.
void join_named_eyes(RowGroups& patients) {
    std::map<std::string, int> places;
    std::vector<std::string> stems;
    std::vector<int> patient_of;
    for (const std::string& name : patients.names) {
        const std::vector<std::string> words = words_of(name);
        if (words.size() < 2 || eye_named(words.back()) == Eye::unknown) return;
        const std::string stem = name.substr(0, lower_case(name).rfind(words.back()));
        const auto [place, is_new] = places.try_emplace(lower_case(stem), stems.size());
        if (is_new) stems.push_back(stem);
        patient_of.push_back(place->second);
    }
    for (auto& patient : patients.group_of_row) {
        if (patient) patient = patient_of[*patient];
    }
    patients.names = std::move(stems);
}

/// The first row whose value in a column is not that of its eye's earlier rows.
std::optional<Entry> first_change(std::span<const Entry> entries, const RowGroups& values) {
    std::map<int, int> value_of_eye;
    for (const Entry& entry : entries) {
        const auto value = values.group_of_row[entry.row];
        if (value && value_of_eye.try_emplace(entry.eye, *value).first->second != value)
            return entry;
    }
    return std::nullopt;
}

// Whatever a column is called, it tells series apart if many visits have a row for each of its few
// words or codes. Repeated scans are meant to count together.
bool splits_visits(ColumnRef column, std::span<const Entry> entries) {
    constexpr std::size_t most_series = 12;
    const std::vector<std::string> names = few_values(column, most_series);
    const auto is_number = [](const std::string& name) {
        return name.size() > 1 && is_value(name);
    };
    if (names.size() < 2 || 2 * names.size() > entries.size() || !column.column->unit.empty() ||
        std::ranges::any_of(names, is_number) ||
        has_word(column.column->name, {"scan", "repeat", "replicate", "run", "session", "flags",
                                       "bounds", "quality", "comment", "note"})) {
        return false;
    }
    const RowGroups values = group_rows({&column, 1});
    std::map<std::pair<int, double>, std::pair<int, bool>> visits;
    std::size_t split = 0;
    for (const Entry& entry : entries) {
        const auto value = values.group_of_row[entry.row];
        if (!value) continue;
        auto& [first, is_split] =
            visits.try_emplace({entry.eye, entry.years}, *value, false).first->second;
        split += first != value && !std::exchange(is_split, true);
    }
    return split > 1 && 3 * split >= visits.size();
}

void require_one_series_per_eye(const Tables& tables, const ColumnsOverTime& columns,
                                const ChosenRows& chosen, std::span<const Entry> entries,
                                const RowGroups& eyes) {
    const Table& table = *columns.value.table;
    const auto patient =
        patient_columns_of(columns.eye).empty() ? guess_columns(table).patient : std::nullopt;
    for (const Column& each : table.columns) {
        const ColumnRef column{&table, &each};
        if (column == columns.value || column == columns.time ||
            std::ranges::count(columns.eye, column) > 0)
            continue;
        const bool is_id =
            names_eyes(column) || (column == patient && has_recurring_values(column));
        const bool is_open = std::ranges::count(chosen.settled, column) == 0;
        if (!is_id && !(is_open && (names_graders(column) || splits_visits(column, entries))))
            continue;
        const RowGroups values = group_rows({&column, 1});
        const auto change = first_change(entries, values);
        if (!change) continue;
        const std::string label = full_label(tables, column);
        if (is_id) {
            throw InputError(
                fmt::format("{} has rows of {}. Add the column \"{}\" to those that name an eye.",
                            eyes.names[change->eye],
                            column == patient ? "several patients" : "both eyes", label));
        }
        TableQuestion question(
            TableQuestion::Topic::rows,
            fmt::format("The rows of {} differ in their {}, which is {}.", eyes.names[change->eye],
                        each.label, fmt::join(values.names, " or ")));
        question.rows = {label, std::nullopt, values.names};
        throw std::move(question);
    }
}

std::string reading_of(const Cohort& cohort, const ColumnsOverTime& columns,
                       std::span<const Entry> entries, const RowGroups& patients,
                       const ColumnValues& times) {
    std::vector<bool> has_values(patients.names.size());
    for (const Entry& entry : entries) has_values[*patients.group_of_row[entry.row]] = true;
    const auto named_by = [](std::span<const ColumnRef> ids) {
        return ids.empty() ? "" : " (" + labels_of(ids) + ")";
    };
    const std::vector<ColumnRef> who = patient_columns_of(columns.eye);
    std::vector<ColumnRef> side = columns.eye;
    std::erase_if(side, [&](ColumnRef column) { return std::ranges::count(who, column) > 0; });
    std::string text =
        fmt::format("{} read as {}{} of {}{}.",
                    counted(entries.size(), "row") + (entries.size() == 1 ? " is" : " are"),
                    counted(cohort.eyes.size(), "eye"), named_by(side),
                    counted(std::ranges::count(has_values, true), "patient"), named_by(who));
    if (const auto codes = side.empty() ? std::vector<std::string>() : few_values(side.front(), 2);
        codes.size() == 2 && eye_named(codes[0]) == Eye::unknown) {
        text += fmt::format(" Which of {} and {} is the right eye is unknown.", codes[0], codes[1]);
    }
    text += fmt::format(" {} is read as {}", columns.time.column->label,
                        times.unit == "visits" ? "named visits" : times.unit);
    if (entries.empty()) return text + '.';
    const auto [first, last] = std::ranges::minmax(entries, {}, &Entry::years);
    return text + fmt::format(", from {} to {}.", time_text(cohort.kind, first.years),
                              time_text(cohort.kind, last.years));
}

/// A table may hold other tests, which are older than OCT.
bool is_possible_visit(double years_since_1970) {
    constexpr double earliest = -20;
    Date date =
        date_from_days_since_1970(static_cast<int>(std::lround(years_since_1970 * days_per_year)));
    date.year = std::max(date.year, 2000);
    return years_since_1970 >= earliest && obstacle_to_scan_date(date).empty();
}

}  // namespace

Cohort cohort_of_table(const Tables& tables, const ColumnsOverTime& columns,
                       const TableOptions& options, NoiseBand noise) {
    if (columns.time == columns.value)
        throw InputError("Time and value must be two different columns.");
    std::vector<ColumnRef> all{columns.value, columns.time};
    all.insert(all.end(), columns.eye.begin(), columns.eye.end());
    if (columns.group) all.push_back(*columns.group);
    require_matching_rows(all);

    const Table& table = *columns.value.table;
    const ChosenRows chosen = choose_rows(tables, all, options.answers);
    const ColumnValues values = options.numbers_of(columns.value);
    const ColumnValues times = read_times(columns.time, options.answers);
    const auto groups_by = [&](const std::vector<ColumnRef>& ids) {
        return ids.empty()
                   ? RowGroups{std::vector<std::optional<int>>(table.rows.size(), 0), {"The table"}}
                   : group_rows(ids);
    };
    const RowGroups eyes = groups_by(columns.eye);
    RowGroups patients = groups_by(patient_columns_of(columns.eye));
    join_named_eyes(patients);
    const RowGroups arms = columns.group ? group_rows({&*columns.group, 1}) : RowGroups();

    Cohort cohort{
        .kind = {title_of(tables, columns.value), values.unit, times.unit == "dates", noise},
        .left_out = rows_without_data(table),
        .notes = chosen.sentences,
        .choices = chosen.sentences};
    // A sector's area in a table is judged as any other column of areas.
    if (const FollowedMeasure* ours = find_followed(columns.value.column->name);
        ours && (ours->unit == values.unit || values.unit.empty()) &&
        (ours->sector.empty() || !cohort.kind.is_area() || !ours->key.ends_with("_ez_area_mm2"))) {
        cohort.kind.key = ours->key;
        cohort.kind.unit = ours->unit;
    }
    for (const std::string& name : eyes.names) cohort.eyes.push_back({name});
    std::vector<Entry> entries;
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
        if (!chosen.used[row]) continue;
        if (!eyes.group_of_row[row]) {
            cohort.left_out.add(row_name(table, row), "it does not say which eye it is of");
            continue;
        }
        EyeSeries& eye = cohort.eyes[*eyes.group_of_row[row]];
        if (const auto arm = columns.group ? arms.group_of_row[row] : std::nullopt)
            eye.add_group(arms.names[*arm]);
        if (!options.accepts(values.cells[row])) {
            cohort.left_out.add(row_name(table, row), values.fault(row));
        } else if (!options.accepts(times.cells[row])) {
            cohort.left_out.add(row_name(table, row), times.fault(row));
        } else if (cohort.kind.dated && !is_possible_visit(times.cells[row].value)) {
            cohort.left_out.add(row_name(table, row),
                                "its date is in the future, or long before there was OCT");
        } else if (cohort.kind.is_area() && values.cells[row].value < 0) {
            cohort.left_out.add(row_name(table, row), "an area cannot be negative");
        } else {
            eye.patient = patients.group_of_row[row];
            eye.observations.push_back({times.cells[row].value, values.cells[row].value});
            eye.has_lower_bounds |= values.cells[row].state == CellValue::State::lower_bound;
            entries.push_back({row, *eyes.group_of_row[row], times.cells[row].value});
        }
    }
    require_one_series_per_eye(tables, columns, chosen, entries, eyes);
    std::erase_if(cohort.eyes, [](const EyeSeries& eye) { return eye.observations.empty(); });
    cohort.reading =
        reading_of(cohort, columns, entries, patients, times) + ' ' + unit_sentence(values);
    fit_cohort(cohort);
    return cohort;
}

}  // namespace ezmap
