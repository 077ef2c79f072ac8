#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "session/results/following.hpp"
#include "study/follow_up/trial_plan.hpp"

namespace ezmap {

/// What follows from many eyes' values beyond each one's rate: a mixed model, and a trial's size.
class Modelling {
public:
    enum class View : std::uint8_t { rates, model, trial };

    struct Choices {
        View view = View::rates;
        CohortPlan plan;  ///< The study's, or the table's own.
        /// Measures that stand beside the one that is followed.
        std::vector<ColumnRef> more_values;

        friend bool operator==(const Choices&, const Choices&) = default;
    };

    Modelling(Workspace& workspace, const Following& following, const OpenTable& table)
        : workspace_(workspace), following_(following), table_(table) {}

    [[nodiscard]] Choices choices() const;
    /// The chosen one, if there are eyes enough for a choice.
    [[nodiscard]] View view() const;
    [[nodiscard]] bool is_offered() const;
    [[nodiscard]] const std::vector<std::string>& groups() const { return groups_; }

    /// These are null unless they are of things as they are now. The findings have their plots.
    [[nodiscard]] const Findings* findings() const;
    [[nodiscard]] const CohortModel* model() const;
    [[nodiscard]] const TableProblem* problem() const;
    /// Changes with the findings.
    [[nodiscard]] int serial() const { return serial_; }

    /// Of the view, which may be the rates.
    [[nodiscard]] ScreenText text() const;
    [[nodiscard]] Download report() const;
    [[nodiscard]] Download csv() const;
    /// What the report's R lines read.
    [[nodiscard]] Download values() const;

    /// A trial that makes no sense gives a `problem`, and never enters the study.
    void set_choices(Choices choices);
    void advance();

private:
    [[nodiscard]] bool is_final() const;
    [[nodiscard]] const Cohort& finished_cohort() const;
    void analyse(const Cohort& cohort, const Choices& chosen);

    Workspace& workspace_;
    const Following& following_;
    const OpenTable& table_;
    Choices choices_;  ///< With the table's plan.
    std::optional<TrialPlan> unsound_trial_;
    int table_serial_ = 0;
    int cohort_serial_ = 0;
    std::vector<std::string> groups_;

    std::optional<Choices> made_from_;
    std::optional<CohortModel> model_;
    std::optional<PlannedTrial> trial_;
    std::optional<TableProblem> problem_;
    Findings findings_;
    int serial_ = 0;
};

}  // namespace ezmap
