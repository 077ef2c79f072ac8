#pragma once

#include <optional>
#include <vector>

#include "report/drawing/findings.hpp"
#include "study/follow_up/rates.hpp"
#include "viewer/ui/plot_view.hpp"

namespace ezmap {

/// Many eyes' rates: their mean, a plot of all, a plot of one, and a table.
class CohortView {
public:
    [[nodiscard]] int chosen_eye() const { return chosen_; }

    /// Before the first `draw` of each cohort.
    void show(const Cohort& cohort);
    void draw(const Cohort& cohort, const Findings& summary);

private:
    void draw_rates(const Cohort& cohort);

    ui::PlotView all_eyes_;
    ui::PlotView one_eye_;
    std::vector<int> order_;
    int chosen_ = 0;
    bool scrolls_to_chosen_ = false;
    std::optional<int> plotted_;
};

}  // namespace ezmap
