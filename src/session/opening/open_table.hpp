#pragma once

#include <functional>
#include <optional>
#include <string>

#include "study/agreement/column_guess.hpp"
#include "study/agreement/table_comparison.hpp"

namespace ezmap {

struct Workspace;

/// The table that Agreement and Follow-up can analyse in place of the open scans.
class OpenTable {
public:
    explicit OpenTable(Workspace& workspace) : workspace_(workspace) {}

    /// Whether the screens analyse it, and not the scans.
    [[nodiscard]] bool in_use() const;
    /// Empty unless one is open.
    [[nodiscard]] std::string title() const;
    [[nodiscard]] const Tables& tables() const { return tables_; }
    [[nodiscard]] const ColumnGuess& guess() const { return guess_; }
    [[nodiscard]] const TableOptions& options() const { return options_; }
    /// Changes with `tables`, after which no ColumnRef holds.
    [[nodiscard]] int serial() const { return serial_; }
    /// Changes with those and with the options.
    [[nodiscard]] int revision() const { return revision_; }

    /// Goes to the screen that suits it. The source is empty for pasted cells.
    void adopt(std::string source, Tables tables);
    void set_chosen(bool chosen) { chosen_ = chosen; }
    void set_options(TableOptions options);

private:
    Workspace& workspace_;
    std::string source_;
    Tables tables_;
    ColumnGuess guess_;
    TableOptions options_;
    int serial_ = 0;
    int revision_ = 0;
    bool chosen_ = false;
};

/// Why an analysis gave nothing.
struct TableProblem {
    std::string text;
    std::optional<TableQuestion::Topic> question;
    RowChoice rows;  ///< For that topic.
};

/// Calls `analyse`, and returns what it found wrong with its data or with the choices.
std::optional<TableProblem> try_analysis(const std::function<void()>& analyse);

}  // namespace ezmap
