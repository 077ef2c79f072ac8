#include "perimetry/reading/point_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "formats/common/metadata.hpp"
#include "formats/common/text.hpp"
#include "formats/table/cell_text.hpp"
#include "formats/table/column_values.hpp"
#include "perimetry/reading/cells.hpp"

namespace ezmap {
namespace {

using Test = bool (*)(const std::string& name);

bool names_axis(const std::string& name, std::string_view axis) {
    const std::string key = name_key(name);
    return !contains(key, "fix") &&
           (has_word(name, {axis}) ||
            (key.starts_with(axis) &&
             is_any_of(key.substr(1), {"deg", "degrees", "pos", "coord"})));
}
bool names_x(const std::string& name) { return names_axis(name, "x"); }
bool names_y(const std::string& name) { return names_axis(name, "y"); }
bool names_db(const std::string& name) {
    const std::string key = name_key(name);
    return !has_word(name, {"red"}) &&
           (key.ends_with("db") || contains_any(key, {"threshold", "sensitivity"}));
}
bool names_id(const std::string& name) {
    return is_any_of(name_key(name), {"id", "point", "pointid", "locus", "no", "number"});
}
bool names_seen(const std::string& name) { return name_key(name) == "seen"; }
bool names_eye(const std::string& name) { return is_any_of(name_key(name), {"eye", "laterality"}); }
bool names_date(const std::string& name) {
    return has_word(name, {"date"}) && !contains(name_key(name), "birth");
}
bool names_subject(const std::string& name) {
    return has_word(name, {"patient", "subject", "participant", "visit"});
}

const Column* sole_column(const Table& table, Test test) {
    const Column* found = nullptr;
    for (const Column& column : table.columns) {
        if (!test(column.name)) continue;
        if (found) {
            throw InputError(fmt::format("Columns {} and {} may mean the same. Keep one of them.",
                                         in_quotes(found->label), in_quotes(column.label)));
        }
        found = &column;
    }
    return found;
}

/// Its text in each row; all empty without the column.
std::vector<std::string_view> texts_of(const Table& table, const Column* column) {
    std::vector<std::string_view> texts(table.rows.size());
    if (!column) return texts;
    std::ranges::transform(cells_of({&table, column}, true), texts.begin(),
                           [&](const Sheet::Cell* cell) {
                               return cell ? table.sheet.text(*cell) : std::string_view();
                           });
    return texts;
}

/// What all rows say that say anything.
std::string_view common_text(const Table& table, const Column* column) {
    std::string_view common;
    for (const std::string_view text : texts_of(table, column)) {
        if (common.empty()) common = text;
        if (text.empty() || equal_ignoring_case(text, common)) continue;
        throw InputError(fmt::format(
            "Its column {} has several values, so it holds several examinations. Save each as a "
            "table of its own.",
            in_quotes(column->label)));
    }
    return common;
}

void read_eye_and_date(Examination& examination, const Table& table) {
    for (const Column& column : table.columns) {
        if (names_subject(column.name)) common_text(table, &column);
    }
    const std::string_view eye = common_text(table, sole_column(table, names_eye));
    examination.eye = eye_from(eye);
    if (!eye.empty() && examination.eye == Eye::unknown)
        throw InputError(fmt::format("Its eye is {}. Write OD or OS.", in_quotes(eye)));
    const Column* dates = sole_column(table, names_date);
    if (common_text(table, dates).empty()) return;
    try {
        for (const std::optional<Date>& date : read_dates({&table, dates}, {})) {
            if (date) examination.date = date;
        }
    } catch (const TableQuestion&) {
        throw InputError("Its date can be read in two ways. Write it as in 2024-01-31.");
    }
    if (!examination.date) throw InputError("Its date cannot be read. Write it as in 2024-01-31.");
}

/// −1 unless it is a whole number.
int id_in(std::string_view text) {
    const double id = small_number(text).value_or(-1);
    return id >= 0 && id < 1e6 && id == std::floor(id) ? static_cast<int>(id) : -1;
}

/// The table's own ids stay if each point has one of its own; otherwise they are 1, 2, 3 and so on.
void settle_ids(std::vector<TestPoint>& points) {
    std::set<int> ids;
    for (const TestPoint& point : points) ids.insert(point.id);
    if (ids.size() == points.size() && !ids.contains(-1)) return;
    int id = 0;
    for (TestPoint& point : points) point.id = ++id;
}

void require_degrees(const Column& column) {
    const std::string key = name_key(column.name);
    if (key.ends_with("mm") || key.ends_with("um") ||
        contains_any(key, {"px", "pixel", "micron"})) {
        throw InputError(
            fmt::format("Its column {} is not in degrees. Give x and y in degrees of visual angle.",
                        in_quotes(column.label)));
    }
}

// A perimeter may test a few places twice, but not most of them.
void require_one_examination(const Examination& examination) {
    std::set<std::pair<double, double>> places;
    for (const TestPoint& point : examination.points) places.emplace(point.deg.x, point.deg.y);
    if (examination.points.empty()) throw InputError("It has no points.");
    if (3 * places.size() < 2 * examination.points.size()) {
        throw InputError(
            "Most of its places occur twice, so it holds several examinations. Save each as a "
            "table of its own.");
    }
}

}  // namespace

bool is_point_table(const Table& table) {
    return std::ranges::all_of(std::array{names_x, names_y, names_db}, [&](Test test) {
        return std::ranges::any_of(table.columns, test, &Column::name);
    });
}

Examination read_point_table(const Table& table, std::vector<std::string>& notes) {
    const Column& x_column = *sole_column(table, names_x);
    const Column& y_column = *sole_column(table, names_y);
    require_degrees(x_column);
    require_degrees(y_column);
    const bool y_is_up = has_word(y_column.name, {"up", "superior"});
    const auto x = texts_of(table, &x_column);
    const auto y = texts_of(table, &y_column);
    const auto db = texts_of(table, sole_column(table, names_db));
    const auto seen = texts_of(table, sole_column(table, names_seen));
    const auto id_column = std::ranges::find_if(table.columns, names_id, &Column::name);
    const auto ids = texts_of(table, id_column == table.columns.end() ? nullptr : &*id_column);

    Examination examination;
    read_eye_and_date(examination, table);
    std::size_t left_out = table.left_out.size();
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
        const bool unseen = is_any_of(name_key(seen[row]), {"0", "no", "n", "false"});
        if (!unseen && means_missing(db[row])) {
            ++left_out;
            continue;
        }
        const int number = table.row_number(row);
        TestPoint point{id_in(ids[row]), degrees_in(x[row], y[row], number),
                        unseen ? TestPoint::unseen_db : threshold_in(db[row], number)};
        if (y_is_up) point.deg.y = 0 - point.deg.y;
        add_point(examination, point);
    }
    require_one_examination(examination);
    settle_ids(examination.points);
    if (left_out > 0)
        notes.push_back(fmt::format("Rows left out as no point with a threshold: {}.", left_out));
    if (!y_is_up) {
        notes.emplace_back(
            "The table's y is read as in the visual field: positive y lies lower on the fundus "
            "picture. If it lies higher, name the column y_up.");
    }
    return examination;
}

}  // namespace ezmap
