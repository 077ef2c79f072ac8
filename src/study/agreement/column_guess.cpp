#include "study/agreement/column_guess.hpp"

#include <algorithm>
#include <initializer_list>
#include <unordered_set>

#include "formats/common/text.hpp"
#include "formats/table/cell_text.hpp"
#include "formats/table/row_groups.hpp"
#include "measure/quantities.hpp"
#include "stats/mixed_model.hpp"

namespace ezmap {
namespace {

bool is_called(const Column& column, std::initializer_list<std::string_view> words) {
    return has_word(column.name, words);
}

std::string_view first_text(ColumnRef ref) {
    for (const int row : ref.table->rows) {
        const std::string_view text = ref.table->sheet.text(row, ref.column->index);
        if (!means_missing(text)) return text;
    }
    return {};
}

bool is_area(const Column& column) { return column.unit == "mm²"; }

/// Of a patient or a visit, but nobody's name.
bool is_detail(const Column& column) {
    return !column.unit.empty() ||
           is_called(column, {"age",      "sex",  "gender", "birth",     "scan",   "image",
                              "visit",    "site", "centre", "center",    "grader", "reader",
                              "group",    "arm",  "gene",   "diagnosis", "device", "comment",
                              "comments", "note", "notes",  "flags"});
}

bool names_patient(const Column& column) {
    if (is_detail(column) || is_called(column, {"study"})) return false;
    return is_called(column, {"id", "patient", "patientid", "patid", "pid", "subject", "subjectid",
                              "subjid", "usubjid", "participant", "mrn", "initials"});
}

bool names_groups(ColumnRef ref) {
    return is_called(*ref.column, {"arm", "group", "treatment", "treated", "trt"}) &&
           ref.column->unit.empty() && few_values(ref, most_groups).size() > 1;
}

// "M6" alone may as well be a patient.
bool names_visits(ColumnRef ref) {
    const auto values = few_values(ref, 100);
    const auto is_timed = [](const std::string& text) {
        return parse_visit_name(text).has_value();
    };
    const auto is_spelt_out = [&](const std::string& text) {
        return is_timed(text) && has_word(text, {"baseline", "bl", "month", "months", "year",
                                                 "years", "week", "weeks"});
    };
    return std::ranges::count_if(values, is_timed) > 1 &&
           (is_called(*ref.column, {"visit", "time", "timepoint", "event"}) ||
            std::ranges::any_of(values, is_spelt_out));
}

/// The higher, the likelier; 0 if it is no time.
int rank_as_time(ColumnRef ref) {
    const Column& column = *ref.column;
    if (is_called(column, {"birth", "birthdate", "dob", "born"})) return 0;
    if (names_visits(ref)) return 3;
    if (!column.holds_values) return 0;
    if (is_called(column, {"age"})) return 2;
    if (is_called(column, {"date"}) || parse_written_date(first_text(ref)))
        return is_called(column, {"grading", "graded", "reading", "read", "entry", "export"}) ? 1
                                                                                              : 5;
    const bool in_time_unit = std::ranges::count(time_unit_names, column.unit) > 0;
    return in_time_unit || is_called(column, {"time", "timepoint", "followup", "follow"}) ? 4 : 0;
}

bool holds_numeric_ids(ColumnRef ref) {
    const auto is_whole = [&](int row) {
        const std::string_view text = ref.table->sheet.text(row, ref.column->index);
        return means_missing(text) || text.ends_with(".0") ||
               text.find_first_of(".,") == std::string_view::npos;
    };
    return !is_detail(*ref.column) && std::ranges::all_of(ref.table->rows, is_whole) &&
           has_recurring_values(ref);
}

bool is_measured(ColumnRef ref) {
    const Column& column = *ref.column;
    const bool is_our_detail =
        is_area(column) && find_quantity(column.name) != nullptr && column.name != "ez_area_mm2";
    return column.holds_values && !is_our_detail && !parse_written_date(first_text(ref)) &&
           !is_called(column, {"sd", "std", "dice", "visit", "scan", "no", "row", "spacing"});
}

/// Worked out from other columns, or the same at every visit.
bool is_derived(ColumnRef ref) {
    return contains_any(lower_case(ref.column->group + " " + ref.column->name),
                        {"baseline", "mean", "average", "diff", "change"});
}

std::string in_micrometres(const std::string& unit) {
    return unit == "mm" || unit == "mm²" ? "µ" + unit.substr(1) : unit;
}

void guess_values(ColumnGuess& guess, std::vector<ColumnRef> measured) {
    if (measured.empty()) return;
    std::ranges::stable_sort(measured, {}, is_derived);
    const auto area = std::ranges::find_if(
        measured, is_area, [](ColumnRef ref) -> const Column& { return *ref.column; });
    const auto value = area == measured.end() ? measured.begin() : area;
    guess.value = *value;
    const std::string& unit = value->column->unit;
    auto like = std::find_if(value + 1, measured.end(),
                             [&](ColumnRef ref) { return ref.column->unit == unit; });
    // Without a time, a table can only be for agreement, which converts mm and µm.
    if (like == measured.end() && !guess.time) {
        like = std::find_if(value + 1, measured.end(), [&](ColumnRef ref) {
            return in_micrometres(ref.column->unit) == in_micrometres(unit);
        });
    }
    if (like != measured.end()) guess.like_value = *like;
}

}  // namespace

std::vector<ColumnRef> ColumnGuess::scan_columns() const {
    std::vector<ColumnRef> columns;
    const auto who = patient || names.empty() ? patient : names.front();
    for (const auto& column : {who, eye, time, scan}) {
        if (column) columns.push_back(*column);
    }
    return columns;
}

bool has_recurring_values(ColumnRef column) {
    std::unordered_set<std::string_view> values;
    for (const int row : column.table->rows)
        values.insert(column.table->sheet.text(row, column.column->index));
    return 4 * values.size() <= 3 * column.table->rows.size();
}

bool names_graders(ColumnRef column) {
    if (!column.column->unit.empty() ||
        !is_called(*column.column,
                   {"grader", "reader", "rater", "observer", "examiner", "assessor", "graded"})) {
        return false;
    }
    const auto values = few_values(column, most_graders);
    const auto is_measured = [](const std::string& text) {
        return is_value(text) && !parse_integer(text);
    };
    // A column of measurements may be called after its grader.
    const bool is_of_names = !column.column->holds_values ||
                             (std::ranges::none_of(values, is_measured) &&
                              2 * values.size() <= column.table->rows.size() &&
                              is_any_of(words_of(column.column->name).back(),
                                        {"grader", "reader", "rater", "observer", "examiner",
                                         "assessor", "id", "no", "number", "by"}));
    return values.size() > 1 && is_of_names;
}

ColumnGuess guess_columns(const Table& table) {
    ColumnGuess guess;
    std::vector<ColumnRef> others;
    int best_time = 0;
    for (const Column& column : table.columns) {
        const ColumnRef ref{&table, &column};
        const bool holds_only_initials = names_patient(column) && few_values(ref, 2).size() == 2;
        if (first_text(ref).empty() && !holds_only_initials) continue;
        if (const int rank = rank_as_time(ref); rank > 0) {
            if (rank > best_time) guess.time = ref;
            best_time = std::max(rank, best_time);
        } else if (names_patient(column) && !is_called(column, {"eye"})) {
            guess.patient = guess.patient.value_or(ref);
        } else if (names_groups(ref)) {
            guess.group = guess.group.value_or(ref);
        } else if (names_eyes(ref)) {
            // "Study eye" is the same in all of a patient's rows.
            if (!guess.eye || is_called(*guess.eye->column, {"study", "better", "worse"}))
                guess.eye = ref;
        } else if (names_graders(ref)) {
            guess.grader = guess.grader.value_or(ref);
        } else if (column.unit.empty() && is_called(column, {"scan", "image", "file", "visit"})) {
            guess.scan = guess.scan.value_or(ref);
        } else {
            others.push_back(ref);
        }
    }
    const bool patients_recur = guess.time || guess.grader;
    std::vector<ColumnRef> measured;
    for (const ColumnRef ref : others) {
        const bool is_last_hope = measured.empty() && ref == others.back();
        const bool is_name = ref.column->holds_values ? patients_recur && !guess.patient &&
                                                            !is_last_hope && holds_numeric_ids(ref)
                                                      : !is_detail(*ref.column);
        if (is_name) guess.names.push_back(ref);
        if (!is_name && is_measured(ref)) measured.push_back(ref);
    }
    guess_values(guess, std::move(measured));
    return guess;
}

ColumnGuess guess_columns(const Tables& tables) {
    const auto with_area = std::ranges::find_if(
        tables, [](const Table& table) { return std::ranges::any_of(table.columns, is_area); });
    return guess_columns(with_area == tables.end() ? tables.front() : *with_area);
}

}  // namespace ezmap
