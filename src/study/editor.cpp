#include "study/editor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "study/changes/changes.hpp"
#include "study/parts.hpp"
#include "study/readers.hpp"

namespace ezmap {
namespace {

bool differs_at(const GradedBScan& a, const GradedBScan& b, int column) {
    const auto moved = [&](Line line) {
        const float x = a.line(line)[column];
        const float y = b.line(line)[column];
        return x != y && !(std::isnan(x) && std::isnan(y));
    };
    return a.ez[column] != b.ez[column] || std::ranges::any_of(all_lines, moved) ||
           (!a.ez_probability.empty() && a.ez_probability[column] != b.ez_probability[column]);
}

/// Swaps all of `part` with as much of `whole`, from `first` on.
void swap_stretch(GradedBScan& part, GradedBScan& whole, int first) {
    const auto swap = [first](auto& few, auto& all) {
        if (!few.empty()) std::swap_ranges(few.begin(), few.end(), all.begin() + first);
    };
    for (const Line line : all_lines) swap(part.line(line), whole.line(line));
    swap(part.ez, whole.ez);
    swap(part.ez_probability, whole.ez_probability);
}

}  // namespace

const NamedGrading* Editor::shown(ScanId scan) const {
    const StudyScan* found = study_->find(scan);
    if (found == nullptr) return nullptr;
    const auto last = shown_.find(scan);
    if (const NamedGrading* chosen = last == shown_.end() ? nullptr : found->find(last->second)) {
        return chosen;
    }
    if (found->grading_of_record()) return found->grading_of_record();
    if (found->held_back()) return found->held_back();
    const auto any = std::ranges::find_if(found->gradings, [](const NamedGrading& each) {
        return each.origin.kind == GradingOrigin::Kind::model ||
               each.origin.kind == GradingOrigin::Kind::reader;
    });
    return any == found->gradings.end() ? nullptr : &*any;
}

bool Editor::can_edit(ScanId scan) const {
    const NamedGrading* grading = shown(scan);
    return grading != nullptr && !grading->partial && !study_->is_locked() &&
           study_->fetch_content(scan, grading->id);
}

std::shared_ptr<const Grading> Editor::starting_point(ScanId scan) const {
    if (!can_edit(scan)) return nullptr;
    const NamedGrading* parent = study_->scan(scan).find(shown(scan)->parent);
    // A method's result may have been made again since.
    if (parent && is_by_person(*parent) && study_->fetch_content(scan, parent->id)) {
        std::ignore = study_->content(scan, parent->id);
        return parent->cache->content;
    }
    std::ignore = study_->content(scan, shown(scan)->id);
    return shown(scan)->cache->base;
}

bool Editor::stroke_is_alive() const {
    const StudyScan* scan = stroke_ ? study_->find(stroke_->scan) : nullptr;
    const NamedGrading* grading = scan ? scan->find(stroke_->grading) : nullptr;
    return grading != nullptr && grading->kept.change == stroke_->change;
}

void Editor::preview(ScanId scan, const Edit& edit) {
    if (stroke_ && (stroke_->scan != scan || !stroke_is_alive())) cancel();
    StudyChanges changes(*study_);
    if (!stroke_) {
        if (!can_edit(scan)) return;
        Stroke stroke{scan, shown(scan)->id};
        stroke.value_before = changes.value_text(scan, stroke.grading);
        if (!is_open_to_reader(*study_, *shown(scan))) {
            stroke.shown_before = shown_[scan];
            stroke.grading = study_->begin_copy(scan, stroke.grading);
            stroke.is_copy = true;
        }
        show(scan, stroke.grading);
        stroke.change = shown(scan)->kept.change;
        stroke.before = study_->content(scan, stroke.grading);
        stroke_ = std::move(stroke);
    }
    changes.change(scan, stroke_->grading, [&](Grading& grading) {
        grading = stroke_->before;
        edit(grading);
    });
}

void Editor::record(ScanId scan, GradingId id, const std::string& what, const std::string& before) {
    StudyChanges(*study_).commit(scan, id, what, before);
    histories_[id].change = study_->grading(scan, id).kept.change;
}

bool Editor::commit(const std::string& what) {
    if (!stroke_is_alive()) {
        stroke_.reset();
        return false;
    }
    const Grading& now = study_->content(stroke_->scan, stroke_->grading);
    Step step{what, {}, stroke_->before.fovea};
    for (int bscan = 0; bscan < now.bscan_count(); ++bscan) {
        GradedBScan& before = stroke_->before.bscans[bscan];
        const GradedBScan& after = now.bscans[bscan];
        int first = 0;
        int end = now.width();
        while (first < end && !differs_at(before, after, first)) ++first;
        while (first < end && !differs_at(before, after, end - 1)) --end;
        if (first == end) continue;
        Patch patch{bscan, first, GradedBScan(end - first, EzState::absent)};
        if (!before.ez_probability.empty()) patch.content.ez_probability.resize(end - first);
        swap_stretch(patch.content, before, first);
        step.patches.push_back(std::move(patch));
    }
    if (step.patches.empty() && step.fovea == now.fovea) {
        cancel();
        return false;
    }
    if (!step.patches.empty()) {
        const int first = step.patches.front().bscan + 1;
        const int last = step.patches.back().bscan + 1;
        step.what += first == last ? fmt::format(" in B-scan {}", first)
                                   : fmt::format(" in B-scans {} to {}", first, last);
    }
    History& history = histories_[stroke_->grading];
    if (history.change != stroke_->change) history = {};
    record(stroke_->scan, stroke_->grading, step.what, stroke_->value_before);
    history.done.push_back(std::move(step));
    history.undone.clear();
    stroke_.reset();
    return true;
}

void Editor::cancel() {
    if (stroke_is_alive()) {
        if (stroke_->is_copy) {
            study_->discard(stroke_->scan, stroke_->grading);
            show(stroke_->scan, stroke_->shown_before);
        } else {
            StudyChanges changes(*study_);
            changes.change(stroke_->scan, stroke_->grading,
                           [&](Grading& grading) { grading = std::move(stroke_->before); });
            changes.end_unchanged(stroke_->scan, stroke_->grading);
        }
    }
    stroke_.reset();
}

bool Editor::apply(ScanId scan, const std::string& what, const Edit& edit) {
    if (stroke_) return false;
    preview(scan, edit);
    return commit(what);
}

const Editor::History* Editor::history_of(ScanId scan) const {
    if (stroke_ || !can_edit(scan)) return nullptr;
    const NamedGrading& grading = *shown(scan);
    const auto found = histories_.find(grading.id);
    const bool holds = found != histories_.end() && found->second.change == grading.kept.change;
    return holds && is_open_to_reader(*study_, grading) ? &found->second : nullptr;
}

bool Editor::can_undo(ScanId scan) const {
    const History* history = history_of(scan);
    return history != nullptr && !history->done.empty();
}

bool Editor::can_redo(ScanId scan) const {
    const History* history = history_of(scan);
    return history != nullptr && !history->undone.empty();
}

std::optional<int> Editor::undo(ScanId scan) {
    return can_undo(scan) ? take_step(scan, false) : std::nullopt;
}

std::optional<int> Editor::redo(ScanId scan) {
    return can_redo(scan) ? take_step(scan, true) : std::nullopt;
}

std::optional<int> Editor::take_step(ScanId scan, bool forward) {
    const GradingId id = shown(scan)->id;
    StudyChanges changes(*study_);
    const std::string value_before = changes.value_text(scan, id);
    History& history = histories_.at(id);
    std::vector<Step>& from = forward ? history.undone : history.done;
    Step& step = (forward ? history.done : history.undone).emplace_back(std::move(from.back()));
    from.pop_back();
    changes.change(scan, id, [&](Grading& grading) {
        for (Patch& patch : step.patches) {
            swap_stretch(patch.content, grading.bscans[patch.bscan], patch.first);
        }
        std::swap(step.fovea, grading.fovea);
    });
    record(scan, id, (forward ? "Redid: " : "Undid: ") + step.what, value_before);
    if (step.patches.empty()) return std::nullopt;
    return step.patches[step.patches.size() / 2].bscan;
}

}  // namespace ezmap
