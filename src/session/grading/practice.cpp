#include "session/grading/practice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "measure/ez/overlap.hpp"
#include "measure/measurements.hpp"
#include "queue/simulated_file.hpp"
#include "report/agreement/agreement_plots.hpp"
#include "session/workspace.hpp"

namespace ezmap {
namespace {

const NamedGrading* truth_of(const StudyScan& scan) {
    const auto found = std::ranges::find(scan.gradings, GradingOrigin::Kind::simulation,
                                         [](const NamedGrading& each) { return each.origin.kind; });
    return found == scan.gradings.end() ? nullptr : &*found;
}

}  // namespace

Practice::Stage Practice::stage() const {
    return stage_ == Stage::opening || workspace_.selected == scan_ ? stage_ : Stage::off;
}

Plot Practice::bland_altman() const {
    const Comparison comparison{
        .quantity = "EZ area", .unit = "mm²", .reference = "truth", .methods = {{"You", results_}}};
    return agreement_plots(analyse_agreement(comparison), false).front();
}

void Practice::open_next_case() {
    constexpr unsigned first_numbers = 1'000'000;
    if (workspace_.masked()) return;
    if (number_ == 0) number_ = static_cast<int>(std::random_device()() % first_numbers);
    stage_ = Stage::opening;
    workspace_.masking = Workspace::Masking::preparing;
    workspace_.screen = Screen::scan;
    workspace_.notices.clear();
    workspace_.queue.open({practice_file(++number_)});
}

void Practice::reveal() {
    if (stage_ != Stage::grading) return;
    const Study& study = workspace_.study;
    workspace_.compared = truth_of(study.scan(scan_))->id;
    const Measurements& own = study.measurements(scan_, workspace_.editor.shown(scan_)->id);
    const Measurements& truth = study.measurements(scan_, workspace_.compared);
    results_.push_back({.name = fmt::format("Case {}", results_.size() + 1),
                        .key = results_.size(),
                        .values = {own.ez_area_mm2.value_or(0), truth.ez_area_mm2.value_or(0)},
                        .dice = dice(own.map, truth.map),
                        .reference_area_mm2 = truth.ez_area_mm2});
    stage_ = Stage::revealed;
    workspace_.masking = Workspace::Masking::off;
    desk_.take_up(Tool::ends);
}

void Practice::end() {
    if (stage_ == Stage::opening || stage_ == Stage::grading) {
        workspace_.masking = Workspace::Masking::off;
    }
    stage_ = Stage::off;
}

void Practice::advance() {
    if (stage_ != Stage::opening) return;
    AnalysisQueue& queue = workspace_.queue;
    const auto& scans = workspace_.study.scans();
    const auto scan = std::ranges::find(scans, practice_file(number_).path,
                                        [](const StudyScan& each) { return each.info.source; });
    // The user has cancelled it, or it has failed.
    if (scan == scans.end() ? !queue.busy()
                            : queue.status(scan->id).state == AnalysisQueue::State::failed) {
        end();
    }
    if (stage_ == Stage::off || scan == scans.end()) return;
    workspace_.select(scan->id);
    if (!truth_of(*scan) || !queue.has_pixels(scan->id)) return;
    scan_ = scan->id;
    stage_ = Stage::grading;
    workspace_.editor.show(scan_, workspace_.study.begin_blank(scan_, nullptr));
    workspace_.centre_cursor();
    workspace_.masking = Workspace::Masking::on;
    desk_.take_up(Tool::present);
}

}  // namespace ezmap
