#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "report/drawing/findings.hpp"
#include "session/download.hpp"
#include "session/opening/open_table.hpp"
#include "session/screen.hpp"
#include "study/agreement/analysis.hpp"
#include "study/plan.hpp"

namespace ezmap {

class Budget;

inline constexpr const char* agreement_invitation =
    "Agreement needs two gradings of the same scans: correct a scan on the Scan screen, open files "
    "that hold a grader's lines, or open each reader's study file.";

/// Agreement between the open scans' gradings, or between columns of the open table.
class Comparing {
public:
    struct Result {
        Agreement agreement;
        GradingsToCompare gradings;
        const Table* table = nullptr;  ///< Null for scans.
        bool log_axis = true;
        Findings findings;  ///< With the plots.
        std::string json;
    };
    struct MethodColumns {
        std::optional<ColumnRef> value;
        std::optional<ColumnRef> sd;
        std::optional<ColumnRef> dice;

        friend bool operator==(const MethodColumns&, const MethodColumns&) = default;
    };
    struct Columns {
        std::vector<MethodColumns> methods;
        std::optional<ColumnRef> reference;
        std::optional<ColumnRef> patient;

        friend bool operator==(const Columns&, const Columns&) = default;
    };

    Comparing(Workspace& workspace, const OpenTable& table)
        : workspace_(workspace), table_(table) {}

    /// The study's, with the gradings that it comes to, or the table's own.
    [[nodiscard]] AgreementPlan plan() const;
    [[nodiscard]] const Columns& columns() const { return columns_; }

    /// Whether the result is of things as they are now.
    [[nodiscard]] bool is_final() const { return made_from_ == inputs(); }
    /// Null unless it is final, or merely lacks scans that are being analysed.
    [[nodiscard]] const Result* result() const;
    [[nodiscard]] const TableProblem* problem() const;
    /// Changes with the result.
    [[nodiscard]] int serial() const { return serial_; }
    [[nodiscard]] ScreenText text() const;
    /// A point of the result's plots.
    [[nodiscard]] std::string describe(int method, int item) const;

    [[nodiscard]] Download report() const;
    [[nodiscard]] Download csv() const;

    void set_plan(AgreementPlan plan);
    void set_columns(Columns columns) { columns_ = std::move(columns); }
    /// Shows the point's two gradings over each other on the Scan screen.
    void look_at(int method, int item);

    void advance(Budget& budget);

private:
    using Inputs = std::tuple<std::uint64_t, int, AgreementPlan, Columns>;

    [[nodiscard]] Inputs inputs() const;
    [[nodiscard]] const Result& final_result() const;
    [[nodiscard]] ColumnsToCompare chosen_columns() const;
    bool prepare(const GradingsToCompare& gradings, Budget& budget);
    void analyse(Comparison comparison);

    Workspace& workspace_;
    const OpenTable& table_;
    AgreementPlan table_plan_;
    Columns columns_;
    int table_serial_ = 0;

    /// How many scans are ready, of the study at that revision.
    std::pair<std::uint64_t, std::size_t> prepared_;
    std::optional<Inputs> made_from_;
    std::optional<Result> result_;
    std::optional<TableProblem> problem_;
    int serial_ = 0;
};

}  // namespace ezmap
