#include "session/grading/desk.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "scan/error.hpp"
#include "session/workspace.hpp"

namespace ezmap {
namespace {

/// Where the line to be drawn lies at the cursor, or else the nearest line that is there.
double starting_row(const Workspace& workspace, Line drawn) {
    const ScanId scan = workspace.selected;
    const GradedBScan& graded =
        workspace.study.content(scan, workspace.editor.shown(scan)->id).bscans[workspace.bscan()];
    const auto column = static_cast<int>(workspace.cursor.column);
    for (const Line line : {drawn, Line::prpe, Line::bm, Line::dinl, Line::ilm}) {
        if (!std::isnan(graded.line(line)[column])) return graded.line(line)[column];
    }
    return workspace.scan()->info.height / 2.;
}

}  // namespace

Desk::Desk(Workspace& workspace) : tools(workspace.editor), workspace_(workspace) {}

bool Desk::can_edit() const {
    return workspace_.scan() && workspace_.masking != Workspace::Masking::preparing &&
           workspace_.editor.can_edit(workspace_.selected);
}

bool Desk::can_undo() const {
    return can_edit() && workspace_.editor.can_undo(workspace_.selected);
}
bool Desk::can_redo() const {
    return can_edit() && workspace_.editor.can_redo(workspace_.selected);
}

const Desk::Walk* Desk::walk() const {
    return workspace_.scan() && walk_.scan == workspace_.selected ? &walk_ : nullptr;
}

void Desk::take_up(Tool tool, const std::string& announcement) {
    tools.tool = tool;
    ++tools_taken_;
    if (!announcement.empty()) workspace_.announcement = announcement;
}

void Desk::press(const Pointer& pointer, bool by_keyboard) {
    if (!can_edit()) return;
    const ScanId scan = workspace_.selected;
    tools.press(scan, pointer, &workspace_.queue.pixels(scan).bscans[workspace_.bscan()].image);
    stroke_ = {scan, pointer, by_keyboard};
}

void Desk::drag(const Pointer& pointer) {
    if (!tools.is_dragging()) return;
    stroke_.pointer = pointer;
    tools.drag(pointer);
}

void Desk::press_at_cursor() {
    if (!can_edit()) return;
    Pointer pointer{.surface = tools.tool == Tool::lasso ? Surface::map : Surface::bscan,
                    .at = workspace_.cursor,
                    .row = starting_row(workspace_, tools.line),
                    .reach_columns = 1. * workspace_.scan()->info.width};
    if (const auto end = tools.end_near(workspace_.selected, pointer);
        end && tools.tool == Tool::ends) {
        workspace_.move_cursor({pointer.at.bscan, 1. * end->column()});
        pointer.at = workspace_.cursor;
    }
    press(pointer, true);
    if (tools.tool == Tool::region || tools.tool == Tool::fovea) tools.release();
    if (!tools.is_dragging()) return;
    workspace_.announcement = "Arrow keys draw. Enter keeps it, Escape drops it.";
}

void Desk::follow_cursor() {
    if (!stroke() || !stroke_.by_keyboard) return;
    Pointer pointer = stroke_.pointer;
    if (pointer.surface == Surface::bscan) workspace_.cursor.bscan = pointer.at.bscan;
    pointer.at = workspace_.cursor;
    drag(pointer);
}

bool Desk::raise_pen(int rows) {
    if (!stroke() || stroke_.pointer.surface != Surface::bscan) return false;
    if (stroke_.by_keyboard) stroke_.pointer.row -= rows;
    follow_cursor();
    return true;
}

void Desk::end_abandoned_stroke() {
    if (stroke_.scan != workspace_.selected || workspace_.screen != Screen::scan) tools.release();
}

void Desk::go_to_bscan(std::optional<int> bscan) {
    if (bscan) workspace_.move_cursor({1. * *bscan, workspace_.cursor.column});
}

void Desk::undo() {
    if (can_undo()) go_to_bscan(workspace_.editor.undo(workspace_.selected));
}

void Desk::redo() {
    if (can_redo()) go_to_bscan(workspace_.editor.redo(workspace_.selected));
}

void Desk::start_walk(ReviewOrder order) {
    if (!can_edit()) return;
    const ScanId scan = workspace_.selected;
    walk_ = {scan, review_order(workspace_.study, scan, workspace_.editor.shown(scan)->id, order)};
    step_walk(0);
}

void Desk::step_walk(int steps) {
    if (!walk()) return;
    walk_.position = std::clamp(walk_.position + steps, 0, static_cast<int>(walk_.order.size()));
    if (walk_.is_through()) {
        workspace_.announcement = "Every B-scan is reviewed.";
        return;
    }
    go_to_bscan(walk_.order[walk_.position]);
    workspace_.announcement = fmt::format("B-scan {}.", workspace_.bscan() + 1);
}

ScanId Desk::scan_with(GradingId id) const {
    const StudyScan& scan = workspace_.visible_scan();
    if (!scan.find(id)) throw InputError("That grading is no longer on screen.");
    return scan.id;
}

void Desk::begin_blank() {
    const ScanId scan = workspace_.visible_scan().id;
    workspace_.editor.show(scan,
                           workspace_.study.begin_blank(scan, &workspace_.queue.pixels(scan)));
    take_up(Tool::present);
}

void Desk::choose_record(GradingId id) {
    workspace_.study.choose_record(scan_with(id), id);
    workspace_.announcement = "It is now the grading of record.";
}

void Desk::sign_off(GradingId id, bool even_without_ez) {
    const ScanId scan = scan_with(id);
    workspace_.editor.show(scan, workspace_.study.sign_off(scan, id, even_without_ez));
}

void Desk::review(GradingId id, bool approved, const std::string& comment) {
    workspace_.study.review(scan_with(id), id, approved, comment);
}

void Desk::rename(GradingId id, const std::string& name) {
    workspace_.study.rename_grading(scan_with(id), id, name);
}

void Desk::erase(GradingId id) { workspace_.study.delete_grading(scan_with(id), id); }

}  // namespace ezmap
