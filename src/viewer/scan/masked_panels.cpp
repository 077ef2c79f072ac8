// What a masked reader has in place of the results: the worklist, or practice.

#include <fmt/format.h>

#include <algorithm>

#include "viewer/scan/parts.hpp"
#include "viewer/ui/keys.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

void draw_task(Page& page) {
    ui::muted("Practice on a simulated eye");
    ui::text(fmt::format("Case {}", page.session.practice.results().size() + 1), 0,
             ui::fonts().large);
    ui::text(
        "The EZ is the thin bright band just above the thick one. Drag along the B-scan as far as "
        "you can see it.");
    ui::text(
        "The wheel or the up and down keys change B-scan. Marking every third or so is enough if "
        "you press Interpolate after each.");
    ImGui::Spacing();
    if (ui::primary_button("Show the truth###go on"))
        page.send([](Session& s) { s.practice.reveal(); });
}

void draw_result(Page& page, PracticePanel& panel) {
    const auto& results = page.session.practice.results();
    const ComparedItem& last = results.back();
    ui::heading(fmt::format("{}: Dice {:.2f}. You found {:.2f} mm²; the truth is {:.2f} mm².",
                            last.name, last.dice.value_or(0), last.values.a, last.values.b));
    if (results.size() < 2) {
        ui::muted(
            "Dice is the overlap of your map and the true one, from 0 to 1. The map shows what you "
            "missed and what you added, and the B-scans show the true lines, dashed. After a "
            "second case, your Bland-Altman plot shows whether you tend to find too much or too "
            "little.");
    } else {
        if (std::exchange(panel.cases_plotted, results.size()) != results.size()) {
            panel.bland_altman.show(page.session.practice.bland_altman());
        }
        const auto name_case = [&](ui::PlotItem point) { return results.at(point.item).name; };
        const float height = ImGui::GetContentRegionAvail().y - ImGui::GetFrameHeightWithSpacing();
        panel.bland_altman.draw({0, std::max(height, ui::em(12))},
                                {.describe = name_case, .captions = false});
    }
    if (ui::primary_button("Next case###go on")) {
        page.send([](Session& s) { s.practice.open_next_case(); });
    }
}

}  // namespace

bool draw_practice(Page& page, PracticePanel& panel) {
    const Practice::Stage stage = page.session.practice.stage();
    if (stage == Practice::Stage::off) return false;
    if (stage == Practice::Stage::revealed) {
        draw_result(page, panel);
    } else {
        draw_task(page);
    }
    ImGui::SameLine();
    if (ImGui::Button("End practice")) page.send([](Session& s) { s.practice.end(); });
    return true;
}

}  // namespace ezmap
