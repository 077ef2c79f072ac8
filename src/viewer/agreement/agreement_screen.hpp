#pragma once

#include <vector>

#include "viewer/common/page.hpp"
#include "viewer/ui/plot_view.hpp"

namespace ezmap {

struct AgreementScreen {
    std::vector<ui::PlotView> plots;
    int plotted_serial = 0;
    bool offers_sd_and_dice = false;
};

void draw_agreement_screen(Page& page, AgreementScreen& screen);

/// What is compared, and how it is shown.
void draw_agreement_choices(Page& page, AgreementScreen& screen);

}  // namespace ezmap
