#include "session/teaching/practice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <random>

#include "formats/common/text.hpp"
#include "measure/measurements.hpp"
#include "queue/simulated_file.hpp"
#include "report/agreement/agreement_plots.hpp"
#include "scan/error.hpp"
#include "session/workspace.hpp"

namespace ezmap {
namespace {

const NamedGrading* truth_of(const StudyScan& scan) {
    const auto found = std::ranges::find(scan.gradings, GradingOrigin::Kind::simulation,
                                         [](const NamedGrading& each) { return each.origin.kind; });
    return found == scan.gradings.end() ? nullptr : &*found;
}

/// By FNV-1a of the set's name. Links that teachers have handed out depend on this staying.
FileRef file_of(std::string_view set, std::size_t number) {
    std::uint32_t hash = 2166136261U;
    for (const unsigned char letter : set) hash = (hash ^ letter) * 16777619U;
    return practice_file(static_cast<int>(hash % 1'000'000 * 1000 + number));
}

/// Of that set, or without one of a new one.
Scores no_scores(const std::string& set) {
    std::random_device random;
    return {.set = set.empty() ? std::to_string(100'000 + random() % 900'000) : set,
            .attempt = fmt::format("{:08x}{:08x}", random(), random())};
}

}  // namespace

std::string score_text(const Score& score) {
    return fmt::format("Case {}: Dice {:.2f}. You found {:.2f} mm²; the truth is {:.2f} mm².",
                       score.number, score.dice(), score.area_mm2, score.true_area_mm2);
}

const Practice::Attempt& Practice::attempt() const {
    static const Attempt none;
    const auto found = attempts_.find(workspace_.study.reader());
    return found == attempts_.end() ? none : found->second;
}

const Scores& Practice::scores() const { return attempt().scores; }

const Score* Practice::shown() const {
    const auto& [scores, gradings] = attempt();
    const auto found = std::ranges::find(gradings, workspace_.selected, &Graded::scan);
    if (stage_ != Stage::revealed || workspace_.masked() || found == gradings.end()) return nullptr;
    return &scores.cases.at(found - gradings.begin());
}

Practice::Stage Practice::stage() const {
    return stage_ == Stage::revealed && !shown() ? Stage::off : stage_;
}

bool Practice::can_revisit(int number) const {
    const std::vector<Graded>& gradings = attempt().gradings;
    if (number < 1 || number > std::ssize(gradings)) return false;
    const StudyScan* scan = workspace_.visible().find(gradings[number - 1].scan);
    return scan && scan->find(gradings[number - 1].grading) && truth_of(*scan);
}

Plot Practice::bland_altman() const {
    ComparedMethod own{.name = "You"};
    for (const Score& score : scores().cases)
        own.items.push_back({.values = {score.area_mm2, score.true_area_mm2}});
    const Comparison comparison{
        .quantity = "EZ area", .unit = "mm²", .reference = "truth", .methods = {own}};
    return agreement_plots(analyse_agreement(comparison), false).front();
}

Download Practice::file(std::string_view student) const {
    Scores named = scores();
    named.student = trimmed(student);
    if (named.student.empty()) throw InputError("Enter a name, so that your teacher knows you.");
    std::string stem = "practice-" + named.student;
    std::ranges::replace_if(
        stem, [](unsigned char letter) { return letter < 128 && !std::isalnum(letter); }, '-');
    return {fmt::format("{}.{}", stem, scores_extension), "application/octet-stream",
            scores_file(named)};
}

void Practice::choose_set(std::string_view name) { set_ = lower_case(trimmed(name)); }

std::optional<ScanId> Practice::scan_of_next_case() const {
    const std::string path = file_of(scores().set, scores().cases.size() + 1).path;
    for (const StudyScan& scan : workspace_.study.scans()) {
        if (scan.info.source == path && workspace_.queue.files_of(scan.id)) return scan.id;
    }
    return std::nullopt;
}

void Practice::open_next_case() {
    if (workspace_.masked()) return;
    if (workspace_.study.protocol() || workspace_.study.is_locked())
        throw InputError("Practice eyes would join this trial. Practise in another tab.");
    Attempt& own = attempts_[workspace_.study.reader()];
    if (own.scores.set.empty()) own = {no_scores(set_)};
    if (own.scores.cases.size() == most_practice_cases)
        throw InputError("That was the last eye of this set. Save your scores.");
    stage_ = Stage::opening;
    workspace_.masking = Workspace::Masking::preparing;
    workspace_.screen = Screen::scan;
    workspace_.notices.clear();
    // An earlier student at this computer may have had the same eye.
    if (!scan_of_next_case())
        workspace_.queue.open({file_of(own.scores.set, own.scores.cases.size() + 1)});
}

void Practice::reveal() {
    if (stage_ != Stage::grading) return;
    desk_.tools.release();
    const Study& study = workspace_.study;
    const GradingId grading = workspace_.editor.shown(scan_)->id;
    const Measurements& marked = study.measurements(scan_, grading);
    const Measurements& truth = study.measurements(scan_, truth_of(study.scan(scan_))->id);
    if (marked.ez_area_mm2.value_or(0) <= 0)
        throw InputError("Mark the EZ first: every practice eye has some. Nothing was scored.");
    Attempt& own = attempts_.at(study.reader());
    const int number = static_cast<int>(own.gradings.size()) + 1;
    own.scores.cases.push_back({.number = number,
                                .area_mm2 = *marked.ez_area_mm2,
                                .true_area_mm2 = *truth.ez_area_mm2,
                                .bscans = truth.map.bscans,
                                .width = truth.map.width,
                                .marked = edges_of(marked.map),
                                .truth = edges_of(truth.map)});
    own.gradings.push_back({scan_, grading});
    unmask();
    workspace_.notices.clear();
    desk_.take_up(Tool::ends);
    revisit(number);
}

void Practice::revisit(int number) {
    if (!can_revisit(number)) return;
    const auto [scan, grading] = attempt().gradings[number - 1];
    stage_ = Stage::revealed;
    workspace_.select(scan);
    workspace_.editor.show(scan, grading);
    workspace_.compared = truth_of(workspace_.study.scan(scan))->id;
    workspace_.announcement = score_text(scores().cases[number - 1]);
}

void Practice::unmask() {
    if (stage_ == Stage::opening || stage_ == Stage::grading)
        workspace_.masking = Workspace::Masking::off;
    stage_ = Stage::off;
}

void Practice::start_over() {
    unmask();
    attempts_[workspace_.study.reader()] = {no_scores(scores().set)};
    open_next_case();
}

void Practice::end() {
    unmask();
    if (workspace_.study.reader().empty()) attempts_.erase("");
    workspace_.announcement = "Practice has ended.";
}

void Practice::advance() {
    const auto is_another_students = [&](const auto& named) {
        const NamedGrading* on_screen = workspace_.editor.shown(workspace_.selected);
        return on_screen && named.first != workspace_.study.reader() &&
               std::ranges::count(named.second.gradings, on_screen->id, &Graded::grading) > 0;
    };
    // The list of scans leads to an earlier case as well, and so does a change of student.
    if (shown() && workspace_.scan() &&
        (!workspace_.scan()->find(workspace_.compared) ||
         std::ranges::any_of(attempts_, is_another_students))) {
        revisit(shown()->number);
    }
    if (stage_ != Stage::opening) return;
    AnalysisQueue& queue = workspace_.queue;
    const std::optional<ScanId> scan = scan_of_next_case();
    // The user has cancelled it, or it has failed.
    if (scan ? queue.status(*scan).state == AnalysisQueue::State::failed : !queue.busy()) unmask();
    if (stage_ == Stage::off || !scan) return;
    workspace_.select(*scan);
    if (!queue.has_pixels(*scan) || !truth_of(workspace_.study.scan(*scan))) return;
    scan_ = *scan;
    stage_ = Stage::grading;
    workspace_.editor.show(scan_, workspace_.study.begin_blank(scan_, nullptr));
    workspace_.centre_cursor();
    workspace_.masking = Workspace::Masking::on;
    desk_.take_up(Tool::present, fmt::format("Case {}. Mark the EZ, then choose Show the truth.",
                                             scores().cases.size() + 1));
}

}  // namespace ezmap
