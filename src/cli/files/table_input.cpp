#include "cli/files/table_input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "cli/console.hpp"
#include "cli/files/disk.hpp"
#include "formats/common/text.hpp"
#include "formats/disk_files.hpp"
#include "formats/file_kind.hpp"
#include "formats/table/cell_text.hpp"
#include "report/drawing/plot_svg.hpp"

namespace ezmap {
namespace {

std::string options_answering(const TableQuestion& question) {
    if (question.topic == TableQuestion::Topic::rows) {
        return fmt::format(
            R"(--where "{0}={1}", or count all together with --pool "{0}". If it names the eye, add it to --id)",
            question.rows.column, question.rows.values.front());
    }
    constexpr std::array answers{
        "--decimal point or --decimal comma", "--dates day-first or --dates month-first",
        "--time-unit years, months, weeks or days", "--hidden-rows skip or --hidden-rows include"};
    return answers.at(static_cast<std::size_t>(question.topic));
}

}  // namespace

std::vector<Option> TableInput::options(const std::vector<Option>& own) {
    std::vector<Option> all{
        {"table", "TABLE", "A CSV, TSV or .xlsx file, or a study file", &path_, true}};
    all.insert(all.end(), own.begin(), own.end());
    all.insert(all.end(),
               {{"--sheet", "NAME", "The workbook's sheet, where a column is on several", &sheet_},
                {"--unit", "UNIT",
                 "The results' unit, such as um, and that of columns that name none", &unit_},
                {"--decimal",
                 "MARK",
                 "The decimal mark, where 1,234 could be either",
                 &decimal_,
                 false,
                 {"point", "comma"}},
                {"--where", "COLUMN=VALUE",
                 "Use only these rows, such as Grader=A. Repeat it for several columns", &wheres_},
                {"--pool", "COLUMN",
                 "Let rows count together though this column, such as Grader, differs", &pooled_},
                {"--hidden-rows",
                 "CHOICE",
                 "What to do with a workbook's hidden or filtered rows",
                 &hidden_rows_,
                 false,
                 {"skip", "include"}},
                {"--include-lower-bounds", "", "Use values marked ≥ as if they were exact",
                 &include_lower_bounds_},
                {"--out", "DIR", "Write a report, the plots as SVG, and a CSV", &out_},
                {"--json", "", "Print one JSON object a line", &json_}});
    return all;
}

int TableInput::run(const std::function<void()>& analyse) const {
    if (writes_files()) require_writable_folder(out_);
    try {
        analyse();
        return exit_done;
    } catch (const TableQuestion& question) {
        print_failure(
            path_,
            fmt::format("{} Say which with {}.", question.what(), options_answering(question)),
            json_);
    } catch (const InputError& error) {
        print_failure(path_, error.what(), json_);
    }
    return exit_input_failed;
}

std::optional<StudyWithImages> TableInput::read_study() const {
    if (kind_of({path_, file_source(path_)}) != FileKind::study) return std::nullopt;
    if (!(sheet_ + unit_ + decimal_ + hidden_rows_).empty() || !wheres_.empty() || !pooled_.empty())
        throw UsageError(
            "--sheet, --unit, --decimal, --where, --pool and --hidden-rows are for a table.");
    StudyWithImages content;
    content.open(path_);
    print_disputes(content.study);
    return content;
}

Tables TableInput::read() const {
    Tables tables = read_tables({path_, file_source(path_)});
    if (sheet_.empty()) return tables;
    std::string names;
    for (const Table& table : tables)
        names += fmt::format("{}\"{}\"", names.empty() ? "" : ", ", table.sheet.name);
    std::erase_if(
        tables, [&](const Table& table) { return name_key(table.sheet.name) != name_key(sheet_); });
    if (tables.empty()) {
        throw InputError(names == "\"\""
                             ? "Only a workbook has sheets."
                             : fmt::format("No sheet with numbers is named \"{}\". Choose from {}.",
                                           sheet_, names));
    }
    return tables;
}

TableOptions TableInput::table_options() const {
    TableOptions options{.include_lower_bounds = include_lower_bounds_};
    if (!unit_.empty()) options.unit = unit_;
    if (!decimal_.empty())
        options.answers.decimal_mark =
            decimal_ == "comma" ? DecimalMark::comma : DecimalMark::point;
    if (!hidden_rows_.empty())
        options.answers.hidden_rows =
            hidden_rows_ == "skip" ? HiddenRows::leave_out : HiddenRows::include;
    for (const std::string& where : wheres_) {
        const std::size_t equals = where.rfind('=');
        if (equals == std::string::npos)
            throw UsageError("--where takes COLUMN=VALUE, such as Grader=A.");
        options.answers.rows.push_back(
            {where.substr(0, equals), std::string(trimmed(where.substr(equals + 1)))});
    }
    for (const std::string& column : pooled_) options.answers.rows.push_back({column});
    return options;
}

void TableInput::write_files(const std::string& name, const Findings& findings,
                             const std::string& csv, const std::string& values_csv) const {
    const std::string stem = out_ + "/" + name;
    std::error_code ignored;
    for (const std::string& csv_path : {stem + ".csv", stem + ".values.csv"}) {
        if (std::filesystem::equivalent(csv_path, path_, ignored))
            throw UsageError(fmt::format(
                "--out would write {} over the table. Choose another folder.", csv_path));
    }
    // If this fails, so does the first write, and that names the cause.
    std::filesystem::create_directories(out_, ignored);
    write_file(stem + ".report.html", findings_html(findings));
    write_csv(stem + ".csv", csv);
    if (!values_csv.empty()) write_csv(stem + ".values.csv", values_csv);
    for (const Plot& plot : findings.plots)
        write_file(fmt::format("{}.{}.svg", stem, plot.file_stem), plot_svg(plot));
}

std::vector<std::string> split_column_names(const Tables& tables,
                                            const std::vector<std::string>& lists) {
    std::vector<std::string> names;
    for (const std::string& list : lists) {
        const bool is_one = std::ranges::any_of(tables, [&](const Table& table) {
            return std::ranges::count(table.columns, list, &Column::name) > 0;
        });
        for (const std::string_view name : split(list, is_one ? "" : ",")) names.emplace_back(name);
    }
    return names;
}

std::vector<std::vector<ColumnRef>> find_column_lists(
    const Tables& tables, const std::vector<std::vector<std::string>>& lists) {
    std::vector<std::string> names;
    for (const auto& list : lists) names.insert(names.end(), list.begin(), list.end());
    const std::vector<ColumnRef> found = find_columns(tables, names);
    std::vector<std::vector<ColumnRef>> columns;
    auto next = found.begin();
    for (const auto& list : lists) {
        columns.emplace_back(next, next + std::ssize(list));
        next += std::ssize(list);
    }
    return columns;
}

}  // namespace ezmap
