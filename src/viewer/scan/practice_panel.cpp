// What a student has in place of the results.

#include <fmt/format.h>

#include <algorithm>

#include "viewer/scan/parts.hpp"
#include "viewer/ui/controls.hpp"
#include "viewer/ui/flowing_button.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

/// `is_new` here and below: the panel has just changed under the button that was pressed. Its
/// heading then takes the focus, so that it is read, and a second Enter does nothing.
void draw_task(Page& page, bool is_new) {
    const Scores& scores = page.session.practice.scores();
    ui::text(fmt::format("Case {}", scores.cases.size() + 1), 0, ui::fonts().large);
    if (is_new) ui::take_focus();
    ui::text(
        "The EZ is the thin bright band just above the thick one. Drag along the B-scan as far as "
        "you can see it.");
    ui::text(
        "The wheel, the up and down keys or the arrow buttons change B-scan. Marking every third "
        "or so is enough if you press Interpolate after each.");
    ImGui::Spacing();
    if (ui::primary_button("Show the truth")) page.send([](Session& s) { s.practice.reveal(); });
}

void draw_score(Page& page, const Score& score, bool is_new) {
    ui::heading(score_text(score));
    if (is_new) ui::take_focus();
    if (ui::primary_button("Next case")) page.send([](Session& s) { s.practice.open_next_case(); });
}

void ask_to_save(Page& page) {
    const auto save = [&page](const Session& /*session*/, const std::string& name) {
        page.download([name](const Session& s) { return s.practice.file(name); });
    };
    page.ask({.title = "Save your scores",
              .explanation = "The file holds this name and what you marked. Your teacher drops the "
                             "class's files on this page.",
              .field = "Your name",
              .text = page.session.reader(),
              .answers = {{"Save the file", save}}});
}

void ask_to_start_over(Page& page) {
    const auto start_over = [](Session& s, const std::string&) { s.practice.start_over(); };
    page.ask({.title = "Start over?",
              .explanation = "Your scores go, and the set begins again with its first eye.",
              .answers = {{"Start over", start_over}}});
}

void draw_buttons(Page& page) {
    if (!page.session.practice.scores().cases.empty()) {
        if (ui::flowing_button("Save my scores…")) ask_to_save(page);
        if (ui::flowing_button("Start over…")) ask_to_start_over(page);
    }
    if (ui::flowing_button("End practice")) page.send([](Session& s) { s.practice.end(); });
    if (page.session.reader().empty())
        ui::tooltip("Your scores go too, so that the next student starts afresh.");
    ui::same_line_if_room(ui::button_width("Link copied"));
    draw_copy_link(page);
}

void draw_scores(Page& page, PracticePanel& panel, const Score& shown) {
    const Practice& practice = page.session.practice;
    const Scores& scores = practice.scores();
    const auto revisit = [&](int number) {
        page.send([number](Session& s) { s.practice.revisit(number); });
    };
    if (scores.cases.size() < 2) {
        ui::muted(
            "Dice is the overlap of your map and the true one, from 0 to 1. The map shows what you "
            "missed and what you added, and the B-scans show the true lines, dashed. After a "
            "second case, your Bland-Altman plot shows whether you tend to find too much or too "
            "little.");
        return;
    }
    const std::string plotted = fmt::format("{} {}", scores.attempt, scores.cases.size());
    if (std::exchange(panel.plotted, plotted) != plotted) {
        panel.bland_altman.show(practice.bland_altman());
        panel.names.clear();
        for (const Score& score : scores.cases)
            panel.names.push_back(fmt::format("Case {}: {:.2f}", score.number, score.dice()));
    }
    ui::label("Your Dice", ui::palette().muted);
    for (const Score& score : scores.cases) {
        const char* name = panel.names.at(score.number - 1).c_str();
        ui::same_line_if_room(ui::button_width(name));
        ImGui::BeginDisabled(!practice.can_revisit(score.number));
        if (ui::toggle_button(name, &score == &shown)) revisit(score.number);
        ImGui::EndDisabled();
    }
    const float height = ImGui::GetContentRegionAvail().y - ImGui::GetTextLineHeightWithSpacing();
    const auto click = panel.bland_altman.draw(
        {0, std::max(height, ui::em(13))},
        {.describe = [&](ui::PlotItem point) { return panel.names.at(point.item); },
         .points_open = true,
         .captions = false});
    if (click.item) revisit(click.item->item + 1);
}

}  // namespace

bool draw_practice(Page& page, PracticePanel& panel) {
    const Practice& practice = page.session.practice;
    const Practice::Stage stage = practice.stage();
    const bool is_new = std::exchange(panel.drawn_stage, stage) != stage;
    if (stage == Practice::Stage::off) return false;
    if (is_new) ImGui::SetScrollY(0);
    const Score* score = practice.shown();
    if (score) {
        draw_score(page, *score, is_new);
    } else {
        draw_task(page, is_new);
    }
    draw_buttons(page);
    if (score) draw_scores(page, panel, *score);
    ui::muted("Simulated eyes of set " + practice.scores().set);
    return true;
}

}  // namespace ezmap
