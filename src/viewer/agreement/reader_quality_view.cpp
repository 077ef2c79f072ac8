#include <algorithm>

#include "viewer/agreement/agreement_screen.hpp"
#include "viewer/ui/findings_view.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {

void draw_quality_switch(Page& page) {
    const ReadingCentre& trial = page.session.trial;
    if (!trial.offers_quality() || page.session.table.in_use()) return;
    const auto show = [&](bool on) { page.send([on](Session& s) { s.trial.shows_quality = on; }); };
    if (ui::toggle_button("Two gradings", !trial.shows_quality)) show(false);
    ui::same_line_if_room(ui::button_width("Readers' quality"));
    if (ui::toggle_button("Readers' quality", trial.shows_quality)) show(true);
}

bool draw_reader_quality(Page& page, AgreementScreen& screen) {
    const ReadingCentre& trial = page.session.trial;
    if (!trial.shows_quality || !trial.offers_quality() || page.session.table.in_use())
        return false;
    const Findings* findings = trial.quality();
    ui::begin_choices();
    draw_quality_switch(page);
    ImGui::Separator();
    draw_save_buttons(
        page, findings != nullptr, [](const Session& s) { return s.trial.quality_report(); },
        [](const Session& s) { return s.trial.quality_csv(); });
    ui::end_choices();
    ui::begin_panel("quality");
    if (findings) {
        if (std::exchange(screen.quality_serial, trial.quality_serial()) !=
            trial.quality_serial()) {
            screen.quality_plots =
                std::vector<ui::PlotView>(findings->plots.begin(), findings->plots.end());
        }
        ui::heading(findings->lead);
        ui::draw_notes(*findings);
        // A table goes beside whatever came before it.
        ImGui::Dummy({ImGui::GetContentRegionAvail().x, 0});
        std::ranges::for_each(findings->tables, ui::draw_text_table);
        for (ui::PlotView& plot : screen.quality_plots) {
            plot.draw(ui::plot_card_size(0.5F * ImGui::GetWindowHeight()), {});
        }
        ui::draw_footnotes(*findings);
    } else {
        ui::muted("Measuring…");
    }
    ui::end_panel();
    return true;
}

}  // namespace ezmap
