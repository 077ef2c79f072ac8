#pragma once

#include <vector>

#include "viewer/common/page.hpp"
#include "viewer/ui/plot_view.hpp"

namespace ezmap {

struct AgreementScreen {
    std::vector<ui::PlotView> plots;
    int plotted_serial = 0;
    bool offers_sd_and_dice = false;
    std::vector<ui::PlotView> quality_plots;
    int quality_serial = 0;
};

void draw_agreement_screen(Page& page, AgreementScreen& screen);

/// What is compared, and how it is shown.
void draw_agreement_choices(Page& page, AgreementScreen& screen);

/// Both draw nothing unless the study has masked readings. The second takes the whole screen while
/// it is chosen, and returns whether it does.
void draw_quality_switch(Page& page);
bool draw_reader_quality(Page& page, AgreementScreen& screen);

}  // namespace ezmap
