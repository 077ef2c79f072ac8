#include "intake/manifest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "formats/common/text.hpp"
#include "formats/table/cell_text.hpp"
#include "formats/table/row_groups.hpp"

namespace ezmap {
namespace {

bool is_path_column(const Column& column) { return name_key(column.name) == "path"; }

bool has_paths(const Table& table) { return std::ranges::any_of(table.columns, is_path_column); }

[[noreturn]] void refuse_row(int number, std::string_view cause) {
    throw InputError(fmt::format("Row {}: {}.", number, cause));
}

class ManifestReader {
public:
    explicit ManifestReader(const Table& table) : table_(table), rows_(table.rows.size()) {
        for (std::size_t row = 0; row < rows_.size(); ++row)
            rows_[row].number = table.row_number(row);
    }

    /// False for a column that a manifest does not have.
    bool read(const Column& column) {
        const ColumnRef ref{&table_, &column};
        std::string key = name_key(column.name);
        if (name_key(column.title) == "axiallength") key = "axiallengthmm";
        if (key == "path") {
            read_paths(column);
        } else if (is_any_of(key, {"series", "patient", "visit", "arm"})) {
            read_names(ref, key);
        } else if (key == "eye") {
            read_eyes(column);
        } else if (key == "date") {
            read_visit_dates(ref);
        } else if (key == "axiallengthmm") {
            read_axial_lengths(ref);
        } else {
            return false;
        }
        if (!keys_.insert(key).second)
            throw InputError(fmt::format("Two columns are called {}.", column.name));
        return true;
    }

    std::vector<ManifestRow> take_rows() { return std::move(rows_); }

private:
    [[nodiscard]] std::string_view text(std::size_t row, const Column& column) const {
        return table_.sheet.text(table_.rows[row], column.index);
    }

    void read_paths(const Column& column) {
        for (std::size_t row = 0; row < rows_.size(); ++row) {
            std::string_view path = text(row, column);
            // As Windows copies a path.
            if (path.size() > 2 && path.starts_with('"') && path.ends_with('"'))
                path = path.substr(1, path.size() - 2);
            if (path.empty()) refuse_row(rows_[row].number, "it has no path");
            rows_[row].path = plain_path(std::string(path));
        }
    }

    /// "rp1" is "RP1", as first written.
    void read_names(ColumnRef column, std::string_view key) {
        const RowGroups groups = group_rows({&column, 1});
        for (std::size_t row = 0; row < rows_.size(); ++row) {
            ManifestRow& into = rows_[row];
            std::string& name = key == "series"    ? into.series
                                : key == "patient" ? into.patient
                                : key == "visit"   ? into.visit.name
                                                   : into.visit.arm;
            if (const auto group = groups.group_of_row[row]) name = groups.names[*group];
        }
    }

    void read_eyes(const Column& column) {
        for (std::size_t row = 0; row < rows_.size(); ++row) {
            const std::string_view written = text(row, column);
            if (means_missing(written)) continue;
            rows_[row].entered.eye = eye_named(written);
            if (rows_[row].entered.eye != Eye::unknown) continue;
            refuse_row(rows_[row].number,
                       fmt::format("the eye is \"{}\". Write OD or OS, or nothing",
                                   shortened(written, 40)));
        }
    }

    void read_visit_dates(ColumnRef column) try {
        const std::vector<std::optional<Date>> dates = read_dates(column, {});
        for (std::size_t row = 0; row < rows_.size(); ++row) {
            const std::string_view written = text(row, *column.column);
            rows_[row].entered.date = dates[row];
            if (dates[row] || means_missing(written)) continue;
            refuse_row(rows_[row].number,
                       fmt::format("\"{}\" is no date. Write it as in 2024-01-31",
                                   shortened(written, 40)));
        }
    } catch (const TableQuestion& question) {
        throw InputError(fmt::format("{} Write the dates as in 2024-01-31.", question.what()));
    }

    void read_axial_lengths(ColumnRef column) {
        // No eye is a thousand millimetres long, so either mark is the decimal one.
        const ColumnValues points = read_numbers(column, {.decimal_mark = DecimalMark::point});
        const ColumnValues commas = read_numbers(column, {.decimal_mark = DecimalMark::comma});
        if (!points.unit.empty() && points.unit != "mm")
            throw InputError(fmt::format("Give the axial length in mm, not {}.", points.unit));
        for (std::size_t row = 0; row < rows_.size(); ++row) {
            const CellValue::State state = points.cells[row].state;
            if (state == CellValue::State::missing) continue;
            if (state != CellValue::State::known) refuse_row(rows_[row].number, points.fault(row));
            rows_[row].entered.axial_length_mm =
                std::min(points.cells[row].value, commas.cells[row].value);
        }
    }

    const Table& table_;
    std::vector<ManifestRow> rows_;
    std::set<std::string> keys_;
};

/// Whether one ends with all the parts of the other.
bool end_alike(const std::string& a, const std::string& b) {
    const std::string first = '/' + lower_case(a);
    const std::string second = '/' + lower_case(b);
    return first.ends_with(second) || second.ends_with(first);
}

}  // namespace

std::string plain_path(std::string path) {
    std::ranges::replace(path, '\\', '/');
    path = std::filesystem::path(path).lexically_normal().string();
    if (path.size() > 1 && path.ends_with('/')) path.pop_back();
    return path;
}

bool is_manifest(const Tables& tables) { return std::ranges::any_of(tables, has_paths); }

Manifest read_manifest(const Tables& tables, std::string path) {
    const auto count = std::ranges::count_if(tables, has_paths);
    if (count == 0) throw InputError("A manifest needs a column called path.");
    if (count > 1) throw InputError("Several sheets have a column called path. Keep one.");
    const Table& table = *std::ranges::find_if(tables, has_paths);
    if (!table.left_out.empty())
        refuse_row(table.left_out.front().number, table.left_out.front().reason);
    if (table.rows.empty()) throw InputError("The manifest lists no scan.");

    Manifest manifest{std::move(path)};
    ManifestReader reader(table);
    for (const Column& column : table.columns) {
        if (!reader.read(column)) manifest.unused_columns.push_back(column.name);
    }
    manifest.rows = reader.take_rows();
    return manifest;
}

void locate_rows(Manifest& manifest, std::span<const std::string> files) {
    std::map<std::string, std::set<std::string>> by_last_part;
    for (const std::string& file : files) {
        for (std::string path = plain_path(file); !path.empty();) {
            if (!by_last_part[lower_case(file_name_of(path))].insert(path).second) break;
            path.resize(std::max<std::size_t>(folder_of(path).size(), 1) - 1);
        }
    }
    for (ManifestRow& row : manifest.rows) {
        const std::set<std::string>& named = by_last_part[lower_case(file_name_of(row.path))];
        const std::string from_table = plain_path(std::string(folder_of(manifest.path)) + row.path);
        if (named.contains(from_table)) {
            row.path = from_table;
            continue;
        }
        if (named.contains(row.path)) continue;
        std::vector<std::string> alike;
        std::ranges::copy_if(named, std::back_inserter(alike),
                             [&](const std::string& path) { return end_alike(path, row.path); });
        if (alike.size() == 1) {
            row.path = alike.front();
        } else {
            row.place = alike.empty() ? ManifestRow::Place::absent : ManifestRow::Place::ambiguous;
        }
    }
}

}  // namespace ezmap
