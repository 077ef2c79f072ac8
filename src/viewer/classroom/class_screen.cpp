#include "viewer/classroom/class_screen.hpp"

#include <algorithm>

#include "viewer/ui/findings_view.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {

void draw_class_screen(Page& page, ClassScreen& screen) {
    const Classroom& classroom = page.session.classroom;
    const Findings& findings = *classroom.findings();
    if (std::exchange(screen.plotted_serial, classroom.serial()) != classroom.serial())
        screen.plots = std::vector<ui::PlotView>(findings.plots.begin(), findings.plots.end());

    ui::begin_panel("class");
    draw_save_buttons(
        page, true, [](const Session& s) { return s.classroom.report(); },
        [](const Session& s) { return s.classroom.csv(); });
    ui::same_line_if_room(ui::button_width("Close the class"));
    if (ImGui::Button("Close the class")) page.send([](Session& s) { s.classroom.close(); });
    ui::heading(findings.lead);
    ui::draw_notes(findings);
    const ui::PlotOptions options{
        .describe = [&](ui::PlotItem point) { return classroom.describe(point.item); }};
    const ImVec2 size = ui::plot_card_size(0.72F * ImGui::GetWindowHeight());
    for (ui::PlotView& plot : screen.plots) {
        if (&plot != screen.plots.data()) ui::flow(size.x);
        plot.draw(size, options);
    }
    std::ranges::for_each(findings.tables, ui::draw_text_table);
    ui::draw_footnotes(findings);
    ui::end_panel();
}

}  // namespace ezmap
