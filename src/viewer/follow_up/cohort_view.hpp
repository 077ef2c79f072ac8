#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "report/drawing/findings.hpp"
#include "study/follow_up/rates.hpp"
#include "viewer/shell/screen_text.hpp"
#include "viewer/ui/plot_view.hpp"

namespace ezmap {

/// Many eyes' rates: their mean, a plot of all, a plot of one, and a table.
class CohortView {
public:
    using NameOf = std::function<std::string(int eye)>;

    explicit CohortView(Cohort cohort);

    [[nodiscard]] const Cohort& cohort() const { return cohort_; }
    [[nodiscard]] int chosen_eye() const { return chosen_; }
    [[nodiscard]] ScreenText text() const;

    void draw(const NameOf& name_of);
    void draw_save_buttons() const;

private:
    void draw_rates(const NameOf& name_of);
    void sort_rates(int column, bool descending);

    Cohort cohort_;
    Findings summary_;
    ui::PlotView all_eyes_;
    ui::PlotView one_eye_;
    std::vector<int> order_;
    int chosen_ = 0;
    bool scrolls_to_chosen_ = false;
    std::optional<int> plotted_;
};

}  // namespace ezmap
