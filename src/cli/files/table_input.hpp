#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "cli/files/study_files.hpp"
#include "report/drawing/findings.hpp"
#include "study/agreement/table_comparison.hpp"

namespace ezmap {

/// What `agree`, `progress` and `plan` share: the table, how to read it, and where results go.
class TableInput {
public:
    /// The command's own options go between the table and the rest.
    std::vector<Option> options(const std::vector<Option>& own);

    /// Runs an analysis, and reports bad input as this table's. Returns the exit status.
    [[nodiscard]] int run(const std::function<void()>& analyse) const;

    /// Empty if the file is a table.
    [[nodiscard]] std::optional<StudyWithImages> read_study() const;
    [[nodiscard]] Tables read() const;
    [[nodiscard]] TableOptions table_options() const;
    [[nodiscard]] bool json() const { return json_; }
    [[nodiscard]] bool writes_files() const { return !out_.empty(); }

    /// Writes NAME.report.html, NAME.csv, each plot's SVG and any NAME.values.csv into the folder
    /// of `--out`.
    void write_files(const std::string& name, const Findings& findings, const std::string& csv,
                     const std::string& values_csv = "") const;

private:
    std::string path_;
    std::string sheet_;
    std::string unit_;
    std::string decimal_;
    std::string hidden_rows_;
    std::vector<std::string> wheres_;
    std::vector<std::string> pooled_;
    std::string out_;
    bool include_lower_bounds_ = false;
    bool json_ = false;
};

/// "patient,eye" is two names, unless a column is called just that.
std::vector<std::string> split_column_names(const Tables& tables,
                                            const std::vector<std::string>& lists);

/// Each list of names as columns. They are found together, since one may settle another's sheet.
std::vector<std::vector<ColumnRef>> find_column_lists(
    const Tables& tables, const std::vector<std::vector<std::string>>& lists);

}  // namespace ezmap
