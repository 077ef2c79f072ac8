#pragma once

#include <map>
#include <string>
#include <vector>

#include "viewer/common/page.hpp"
#include "viewer/ui/plot_view.hpp"

namespace ezmap {

/// A cohort's mixed model, or the trial that is planned from it, under a row of their choices.
class ModelView {
public:
    /// The tabs, and whichever of the two is chosen. Returns false if the rates are.
    bool draw(Page& page);

private:
    void draw_trial_choices(const Page& page, Modelling::Choices& choices);
    void draw_number(const char* name, const char* unit, double& value);
    void draw_findings(const Page& page, const Findings& findings);

    std::map<std::string, std::string> typed_;
    std::vector<ui::PlotView> plots_;
    int plotted_serial_ = 0;
};

}  // namespace ezmap
