#include "viewer/grading/practice_panel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "measure/ez/overlap.hpp"
#include "measure/measurements.hpp"
#include "queue/simulated_file.hpp"
#include "report/agreement/agreement_plots.hpp"
#include "study/readers.hpp"
#include "viewer/grading/desk.hpp"
#include "viewer/grading/prompts.hpp"
#include "viewer/ui/plot_view.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

enum class Stage : std::uint8_t { off, opening, grading, revealed };

struct Practice {
    Stage stage = Stage::off;
    int number = 0;
    ScanId scan{};
    /// As each case stood when its truth was shown.
    std::vector<ComparedItem> results;
    ui::PlotView bland_altman;
};

Practice practice;

const NamedGrading* truth_of(const StudyScan& scan) {
    const auto found =
        std::ranges::find(scan.gradings, GradingOrigin::Kind::simulation,
                          [](const NamedGrading& each) { return each.grading.origin.kind; });
    return found == scan.gradings.end() ? nullptr : &*found;
}

void open_next_case(Workspace& workspace) {
    practice.stage = Stage::opening;
    workspace.masked = true;
    workspace.screen = Screen::scan;
    workspace.queue.open({practice_file(++practice.number)});
}

void end_practice(Workspace& workspace) {
    practice.stage = Stage::off;
    workspace.masked = false;
}

void reveal(Workspace& workspace) {
    const StudyScan& scan = workspace.study.scan(practice.scan);
    desk().compared = truth_of(scan)->id;
    const Measurements& own = workspace.study.measurements(scan.id, scan.shown);
    const Measurements& truth = workspace.study.measurements(scan.id, desk().compared);
    practice.results.push_back(
        {.name = fmt::format("Case {}", practice.results.size() + 1),
         .key = practice.results.size(),
         .values = {own.ez_area_mm2.value_or(0), truth.ez_area_mm2.value_or(0)},
         .dice = dice(own.map, truth.map),
         .reference_area_mm2 = truth.ez_area_mm2});
    const Comparison comparison{.quantity = "EZ area",
                                .unit = "mm²",
                                .reference = "truth",
                                .methods = {{"You", practice.results}}};
    practice.bland_altman.show(agreement_plots(analyse_agreement(comparison), false).front());
    practice.stage = Stage::revealed;
    workspace.masked = false;
    desk().take_up(Tool::ends);
}

void draw_task(Workspace& workspace) {
    ui::muted("Practice on a simulated eye");
    ui::text(fmt::format("Case {}", practice.results.size() + 1), 0, ui::fonts().large);
    ui::text(
        "The EZ is the thin bright band just above the thick one. Drag along the B-scan as far as "
        "you can see it.");
    ui::text(
        "The wheel or the up and down keys change B-scan. Marking every third or so is enough if "
        "you press Interpolate after each.");
    ImGui::Spacing();
    if (ui::primary_button("Show the truth###go on"))
        attempt(workspace, [&workspace] { reveal(workspace); });
}

void draw_result(Workspace& workspace) {
    const ComparedItem& last = practice.results.back();
    ui::heading(fmt::format("{}: Dice {:.2f}. You found {:.2f} mm²; the truth is {:.2f} mm².",
                            last.name, last.dice.value_or(0), last.values.a, last.values.b));
    if (practice.results.size() < 2) {
        ui::muted(
            "Dice is the overlap of your map and the true one, from 0 to 1. The map shows what you "
            "missed and what you added, and the B-scans show the true lines, dashed. After a "
            "second case, your "
            "Bland-Altman plot shows whether you tend to find too much or too little.");
    } else {
        const auto name_case = [](ui::PlotItem point) {
            return practice.results.at(point.item).name;
        };
        const float height = ImGui::GetContentRegionAvail().y - ImGui::GetFrameHeightWithSpacing();
        practice.bland_altman.draw({0, std::max(height, ui::em(12))},
                                   {.describe = name_case, .captions = false});
    }
    if (ui::primary_button("Next case###go on"))
        attempt(workspace, [&workspace] { open_next_case(workspace); });
}

}  // namespace

void start_practice(Workspace& workspace) {
    constexpr unsigned first_numbers = 1'000'000;
    if (practice.number == 0)
        practice.number = static_cast<int>(std::random_device()() % first_numbers);
    workspace.notices.clear();
    open_next_case(workspace);
}

bool practice_waits(Workspace& workspace) {
    if (practice.stage != Stage::opening) return false;
    const std::string path = practice_file(practice.number).path;
    const auto& scans = workspace.study.scans();
    const auto scan =
        std::ranges::find(scans, path, [](const StudyScan& each) { return each.info.source; });
    if (scan != scans.end()) workspace.select(scan->id);
    const bool ready =
        scan != scans.end() && truth_of(*scan) && workspace.queue.has_pixels(scan->id);
    if (!ready) {
        // The user has cancelled it, or it has failed.
        if (scan == scans.end()
                ? !workspace.queue.busy()
                : workspace.queue.status(scan->id).state == AnalysisQueue::State::failed) {
            end_practice(workspace);
        }
        return practice.stage == Stage::opening;
    }
    practice.scan = scan->id;
    practice.stage = Stage::grading;
    add_blank(workspace.study, scan->id, nullptr);
    workspace.centre_cursor();
    desk().take_up(Tool::present);
    return false;
}

bool draw_practice(Workspace& workspace) {
    if (practice.stage == Stage::off || workspace.selected != practice.scan) return false;
    if (practice.stage == Stage::grading) {
        draw_task(workspace);
    } else {
        draw_result(workspace);
    }
    ImGui::SameLine();
    if (ImGui::Button("End practice"))
        attempt(workspace, [&workspace] { end_practice(workspace); });
    return true;
}

}  // namespace ezmap
