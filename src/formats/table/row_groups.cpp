#include "formats/table/row_groups.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "formats/common/metadata.hpp"
#include "formats/common/text.hpp"
#include "formats/table/cell_text.hpp"

namespace ezmap {
namespace {

// Unlike in a column's name, punctuation counts: 1-11 and 11-1 are two patients.
std::string id_key(std::string_view text, bool is_eye) {
    const Eye eye = is_eye ? eye_named(text) : Eye::unknown;
    if (eye != Eye::unknown) return std::string(name_of(eye));
    std::string key = lower_case(text);
    if (key.ends_with(".0")) key.resize(key.size() - 2);
    return key;
}

// "ü" can be stored as one character or as "u" and a mark, and nobody can see which.
void refuse_two_spellings(const std::vector<std::string>& names) {
    std::unordered_map<std::string, bool> has_marks;
    for (const std::string& name : names) {
        std::string unaccented;
        bool marked = false;
        for (const char c : name) {
            const bool is_mark = c == '\xCC' && !unaccented.empty();
            marked |= is_mark;
            if (is_mark) unaccented.back() = '?';
            if (!is_mark && (c & 0xC0) != 0x80) unaccented += (c & 0x80) != 0 ? '?' : c;
        }
        if (has_marks.try_emplace(unaccented, marked).first->second != marked) {
            throw InputError(fmt::format(
                "{} is written in two ways, with its accent as a character of its own and without. "
                "Copy one spelling into all its rows.",
                in_quotes(name)));
        }
    }
}

// R writes NA for a missing value, but it is also somebody's initials. It is taken as missing only
// where it is the one exception among several names with digits, such as P01.
bool may_hold_initials(ColumnRef column) {
    constexpr std::size_t enough_codes = 3;
    std::set<std::string_view> codes;
    for (const int row : column.table->rows) {
        const std::string_view text = column.table->sheet.text(row, column.column->index);
        if (text.find_first_of("0123456789") != std::string_view::npos) {
            if (codes.size() < enough_codes) codes.insert(text);
        } else if (text == "ND" || !means_missing(text)) {
            return true;
        }
    }
    return codes.size() < enough_codes;
}

// "None" is an arm, and Nan a name.
bool is_no_name(std::string_view text, bool has_initials) {
    if (!means_missing(text) || equal_ignoring_case(text, "none")) return false;
    return !has_initials || !is_any_of(text, {"NA", "ND", "Na", "na", "nd", "N.A.", "N.D.", "Nan"});
}

void choose_visible_rows(ChosenRows& chosen, std::span<const ColumnRef> columns,
                         std::optional<HiddenRows> answer) {
    std::vector<std::size_t> hidden;
    for (std::size_t row = 0; row < chosen.used.size(); ++row) {
        const auto hides_it = [&](ColumnRef column) {
            return column.table->sheet.rows()[column.table->rows[row]].hidden;
        };
        if (std::ranges::any_of(columns, hides_it)) hidden.push_back(row);
    }
    if (hidden.empty()) return;
    const std::string fact = fmt::format("The workbook hides or filters out {} of its {} rows",
                                         hidden.size(), chosen.used.size());
    if (!answer) {
        throw TableQuestion(TableQuestion::Topic::hidden_rows,
                            fmt::format("{}, first row {}.", fact,
                                        columns.front().table->row_number(hidden.front())));
    }
    const bool included = answer == HiddenRows::include;
    for (const std::size_t row : hidden) chosen.used[row] = included;
    chosen.sentences.push_back(fact +
                               (included ? ", which still count." : ", which are left out."));
}

void choose_by_value(ChosenRows& chosen, ColumnRef column, const std::string& value) {
    const RowGroups groups = group_rows({&column, 1});
    const int group = group_named(groups, column, value);
    for (std::size_t row = 0; row < chosen.used.size(); ++row) {
        if (groups.group_of_row[row] != group) chosen.used[row] = false;
    }
    chosen.sentences.push_back(fmt::format("Only rows whose {} is {} count.", column.column->label,
                                           in_quotes(groups.names[group])));
}

}  // namespace

Eye eye_named(std::string_view text) {
    const std::string key = name_key(text);
    if (is_any_of(key, {"re", "righteye"})) return Eye::right;
    return is_any_of(key, {"le", "lefteye"}) ? Eye::left : eye_from(key);
}

bool names_eyes(ColumnRef column) {
    const bool is_called_eye = is_any_of(
        name_key(column.column->name.substr(0, column.column->name.find_first_of("(["))),
        {"eye", "eyes",   "eyecode", "eyeno", "eyenumber", "whicheye", "side", "laterality",
         "lat", "odos",   "rl",      "lr",    "auge",      "seite",    "oeil", "œil",
         "ojo", "occhio", "olho",    "oog",   "眼",        "左右"});
    if (is_called_eye && !few_values(column, 3).empty()) return true;
    std::size_t eyes = 0;
    std::size_t others = 0;
    for (const int row : column.table->rows) {
        const std::string_view text = column.table->sheet.text(row, column.column->index);
        if (!means_missing(text)) ++(eye_named(text) == Eye::unknown ? others : eyes);
    }
    return eyes > others;
}

RowGroups group_rows(std::span<const ColumnRef> columns) {
    std::vector<std::vector<const Sheet::Cell*>> cells;
    std::vector<bool> is_eye;
    std::vector<bool> has_initials;
    for (const ColumnRef column : columns) {
        cells.push_back(cells_of(column, true));
        is_eye.push_back(names_eyes(column));
        has_initials.push_back(!is_eye.back() && may_hold_initials(column));
    }
    RowGroups groups;
    std::unordered_map<std::string, int> known;
    for (std::size_t row = 0; row < cells.front().size(); ++row) {
        std::string key;
        std::string name;
        bool complete = true;
        for (std::size_t i = 0; i < columns.size() && complete; ++i) {
            const auto text = cells[i][row] ? columns[i].table->sheet.text(*cells[i][row]) : "";
            complete = !is_no_name(text, has_initials[i]);
            key += id_key(text, is_eye[i]) + '\0';
            name.append(i > 0 ? " " : "").append(text);
        }
        groups.group_of_row.emplace_back();
        if (!complete) continue;
        const auto [entry, is_new] =
            known.try_emplace(std::move(key), static_cast<int>(known.size()));
        if (is_new) groups.names.push_back(one_line(name));
        groups.group_of_row.back() = entry->second;
    }
    refuse_two_spellings(groups.names);
    return groups;
}

int group_named(const RowGroups& groups, ColumnRef column, std::string_view name) {
    const bool is_eye = names_eyes(column);
    const auto found = std::ranges::find(groups.names, id_key(name, is_eye),
                                         [&](const auto& each) { return id_key(each, is_eye); });
    if (found != groups.names.end()) return static_cast<int>(found - groups.names.begin());
    constexpr std::size_t most_listed = 20;
    throw InputError(fmt::format(
        "{} is {} in no row. It holds {}.", column.column->label, in_quotes(name),
        fmt::join(std::span(groups.names).first(std::min(most_listed, groups.names.size())),
                  ", ")));
}

std::vector<std::string> few_values(ColumnRef column, std::size_t most) {
    std::set<std::string> keys;
    std::vector<std::string> values;
    for (const int row : column.table->rows) {
        const std::string_view text = column.table->sheet.text(row, column.column->index);
        if (is_no_name(text, true) || !keys.insert(id_key(text, false)).second) continue;
        if (values.size() == most) return {};
        values.push_back(one_line(text));
    }
    return values;
}

ChosenRows choose_rows(const Tables& tables, std::span<const ColumnRef> columns,
                       const TableAnswers& answers) {
    ChosenRows chosen{std::vector<bool>(columns.front().table->rows.size(), true)};
    choose_visible_rows(chosen, columns, answers.hidden_rows);
    for (const RowChoice& choice : answers.rows) {
        // Found together, they are on one sheet if they can be.
        const auto found =
            find_columns(tables, std::vector{full_label(tables, columns.front()), choice.column});
        require_matching_rows(found);
        chosen.settled.push_back(found.back());
        if (choice.value) {
            choose_by_value(chosen, found.back(), *choice.value);
        } else {
            chosen.sentences.push_back(
                fmt::format("Rows count together whatever their {}.", found.back().column->label));
        }
    }
    return chosen;
}

}  // namespace ezmap
