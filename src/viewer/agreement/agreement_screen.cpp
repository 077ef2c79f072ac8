#include "viewer/agreement/agreement_screen.hpp"

#include <algorithm>

#include "viewer/common/table_choices.hpp"
#include "viewer/ui/findings_view.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

void draw_findings(Page& page, const Comparing::Result& result, AgreementScreen& screen) {
    const Comparing& comparing = page.session.agreement;
    const Findings& findings = result.findings;
    if (std::exchange(screen.plotted_serial, comparing.serial()) != comparing.serial()) {
        screen.plots = std::vector<ui::PlotView>(findings.plots.begin(), findings.plots.end());
    }
    if (!result.table && page.session.analysis()) {
        ui::warning("Scans are still being analysed, so these results will change.");
    }
    ui::heading(findings.lead);
    ui::draw_notes(findings);
    const ui::PlotOptions options{
        .describe =
            [&](ui::PlotItem point) { return comparing.describe(point.source, point.item); },
        .points_open = !result.table};
    const ImVec2 size = ui::plot_card_size(0.72F * ImGui::GetWindowHeight());
    for (ui::PlotView& plot : screen.plots) {
        if (&plot != screen.plots.data()) ui::flow(size.x);
        if (const auto point = plot.draw(size, options).item) {
            page.send([point](Session& s) { s.agreement.look_at(point->source, point->item); });
        }
    }
    std::ranges::for_each(findings.tables, ui::draw_text_table);
    ui::draw_footnotes(findings);
}

}  // namespace

void draw_agreement_screen(Page& page, AgreementScreen& screen) {
    if (draw_reader_quality(page, screen)) return;
    const Comparing& comparing = page.session.agreement;
    if (!page.session.study().scans().empty() || page.session.table.in_use()) {
        ui::begin_choices();
        draw_source_choice(page);
        draw_quality_switch(page);
        draw_agreement_choices(page, screen);
        ImGui::Separator();
        draw_save_buttons(
            page, comparing.result() && comparing.is_final(),
            [](const Session& s) { return s.agreement.report(); },
            [](const Session& s) { return s.agreement.csv(); });
        ui::end_choices();
    }
    ui::begin_panel("agreement");
    if (comparing.result()) {
        draw_findings(page, *comparing.result(), screen);
    } else if (comparing.problem()) {
        draw_problem(page, *comparing.problem());
    } else if (comparing.is_final()) {
        draw_invitation(page, "Do two graders agree?", agreement_invitation);
    } else {
        ui::muted("Measuring…");
    }
    ui::end_panel();
}

}  // namespace ezmap
