#include "study/tools.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "measure/measurements.hpp"
#include "study/snap.hpp"

namespace ezmap {
namespace {

constexpr double nudge_mm = 0.025;
constexpr double first_run_mm = 0.5;

int nearest(double position) { return static_cast<int>(std::lround(position)); }
int column_of(const Pointer& pointer) { return static_cast<int>(std::floor(pointer.at.column)); }

const Measurements& measured(const Editor& editor, ScanId scan) {
    return editor.study().measurements(scan, editor.shown(scan)->id);
}

int columns_for(const Study& study, ScanId scan, double length_mm) {
    return std::max(1, nearest(length_mm / ScanGeometry(study.scan(scan).info).column_mm()));
}

EzState state_marked_by(Tool tool) {
    if (tool == Tool::absent) return EzState::absent;
    return tool == Tool::ungradable ? EzState::ungradable : EzState::present;
}

std::string marking_text(EzState state) {
    if (state == EzState::ungradable) return "Marked ungradable";
    return state == EzState::present ? "Marked EZ present" : "Marked EZ absent";
}

EzState lasso_state(const Pointer& pointer, bool erases) {
    return pointer.inverted != erases ? EzState::absent : EzState::present;
}

}  // namespace

std::optional<EzEnd> Tools::end_near(ScanId scan, const Pointer& pointer) const {
    if (pointer.surface != Surface::bscan || !editor_->can_edit(scan)) return std::nullopt;
    const EzMap& map = measured(*editor_, scan).map;
    std::optional<EzEnd> found;
    double reach = pointer.reach_columns;
    for (const Columns run : stretches_of(map.row(nearest(pointer.at.bscan)), EzState::present)) {
        for (const EzEnd end : {EzEnd{run, Side::left}, EzEnd{run, Side::right}}) {
            const double away = std::abs(end.column() - pointer.at.column);
            if (away > reach) continue;
            reach = away;
            found = end;
        }
    }
    return found;
}

bool Tools::claims(ScanId scan, const Pointer& pointer) const {
    if (!editor_->can_edit(scan)) return false;
    const ScanInfo& info = editor_->study().scan(scan).info;
    const bool on_map = pointer.surface == Surface::map;
    const int bscan = nearest(pointer.at.bscan);
    const bool on_a_bscan = bscan >= 0 && bscan < info.bscans;
    if (!on_map && !on_a_bscan) return false;
    switch (tool) {
        case Tool::ends:
            return end_near(scan, pointer).has_value();
        case Tool::line:
            return !on_map;
        case Tool::lasso:
            return on_map && ScanGeometry(info).has_map();
        case Tool::region:
            if (!ScanGeometry(info).has_map()) return false;
            [[fallthrough]];
        case Tool::fovea:
            return on_a_bscan && pointer.at.column >= 0 && pointer.at.column < info.width;
        default:
            return !on_map || ScanGeometry(info).has_map();
    }
}

void Tools::press(ScanId scan, const Pointer& pointer, const Image* image) {
    if (gesture_ || !claims(scan, pointer)) return;
    gesture_ = Gesture{scan, tool, pointer, pointer, {}, end_near(scan, pointer)};
    if (tool == Tool::region) gesture_->measured = measured(*editor_, scan).map;
    if (tool == Tool::line && image != nullptr) gesture_->image = *image;
    drag(pointer);
}

void Tools::drag(const Pointer& pointer) {
    if (!gesture_) return;
    if (!editor_->can_edit(gesture_->scan)) {
        cancel();
        return;
    }
    const bool on_map = gesture_->start.surface == Surface::map;
    const Point point =
        on_map ? ScanGeometry(editor_->study().scan(gesture_->scan).info).position_mm(pointer.at)
               : Point{pointer.at.column, pointer.row};
    if (!gesture_->path.empty() && gesture_->path.back() == point &&
        gesture_->now.inverted == pointer.inverted) {
        return;
    }
    gesture_->path.push_back(point);
    gesture_->now = pointer;
    // The stroke stays on its B-scan, even if the view moves on to another.
    if (!on_map) gesture_->now.at.bscan = gesture_->start.at.bscan;
    editor_->preview(gesture_->scan, [this](Grading& grading) { edit(grading); });
}

void Tools::edit(Grading& grading) const {
    const Gesture& gesture = *gesture_;
    const ScanInfo& info = editor_->study().scan(gesture.scan).info;
    const int bscan = nearest(gesture.start.at.bscan);
    const double from = gesture.start.at.column;
    const double to = gesture.now.at.column;
    switch (gesture.tool) {
        case Tool::ends:
            move_end(grading.bscans[bscan], gesture.end->run, gesture.end->side,
                     gesture.end->column() + nearest(to - from));
            break;
        case Tool::line: {
            Trace trace = trace_through(gesture.path, info.width, info.height);
            if (snaps != gesture.now.inverted) {
                trace = snapped(std::move(trace), line, gesture.image, info.um_deep);
            }
            draw_line(grading.bscans[bscan], line, trace);
            break;
        }
        case Tool::lasso:
            lasso(grading, ScanGeometry(info), gesture.path,
                  lasso_state(gesture.now, lasso_erases));
            break;
        case Tool::region:
            toggle_region(grading, gesture.measured, bscan, column_of(gesture.start));
            break;
        case Tool::fovea:
            grading.fovea = {std::clamp<double>(gesture.now.at.bscan, 0, info.bscans - 1),
                             std::clamp<double>(to, 0.5, info.width - 0.5)};
            break;
        default:
            if (gesture.start.surface == Surface::map) {
                brush(grading, ScanGeometry(info), gesture.path, brush_radius_mm,
                      state_marked_by(gesture.tool));
            } else {
                mark(grading.bscans[bscan],
                     {nearest(std::min(from, to)), nearest(std::max(from, to))},
                     state_marked_by(gesture.tool));
            }
    }
}

void Tools::release() {
    if (!gesture_) return;
    const Tool used = gesture_->tool;
    std::string what = marking_text(used == Tool::lasso ? lasso_state(gesture_->now, lasso_erases)
                                                        : state_marked_by(used));
    if (used == Tool::ends) what = "Moved an end of the EZ";
    if (used == Tool::line) what = fmt::format("Redrew {}", name_of(line));
    if (used == Tool::fovea) what = "Moved the fovea";
    const int bscan = nearest(gesture_->start.at.bscan);
    if (used == Tool::region) {
        const EzState was = gesture_->measured.row(bscan)[column_of(gesture_->start)];
        what = was == EzState::present ? "Dropped a region" : "Kept a region";
    }
    if (editor_->commit(what) && gesture_->start.surface == Surface::bscan && used != Tool::fovea &&
        used != Tool::region) {
        remember_corrected(gesture_->scan, bscan);
    }
    gesture_.reset();
}

void Tools::cancel() {
    editor_->cancel();
    gesture_.reset();
}

std::span<const Point> Tools::path() const {
    return gesture_ ? std::span<const Point>(gesture_->path) : std::span<const Point>();
}

void Tools::nudge_end(ScanId scan, int bscan, Side side, int steps) {
    if (!editor_->can_edit(scan)) return;
    const Study& study = editor_->study();
    const std::vector<Columns> runs =
        stretches_of(measured(*editor_, scan).map.row(bscan), EzState::present);
    if (runs.empty()) return;
    const EzEnd end{side == Side::left ? runs.front() : runs.back(), side};
    const int column = end.column() + steps * columns_for(study, scan, nudge_mm);
    if (editor_->apply(scan, "Moved an end of the EZ", [&](Grading& grading) {
            move_end(grading.bscans[bscan], end.run, side, column);
        })) {
        remember_corrected(scan, bscan);
    }
}

void Tools::mark_whole(ScanId scan, int bscan, EzState state) {
    if (!editor_->can_edit(scan)) return;
    editor_->apply(scan, marking_text(state), [&](Grading& grading) {
        mark(grading.bscans[bscan], {0, grading.width()}, state);
    });
    remember_corrected(scan, bscan);
}

void Tools::copy_from_neighbour(ScanId scan, int bscan) {
    if (!editor_->can_edit(scan)) return;
    const Study& study = editor_->study();
    const Measurements& now = measured(*editor_, scan);
    const ScanPoint fovea = now.fovea.value_or(ScanPoint{1.0 * bscan, now.map.width / 2.0});
    const int neighbour = std::clamp(nearest(fovea.bscan), bscan - 1, bscan + 1);
    std::vector<Columns> runs = stretches_of(now.map.row(neighbour), EzState::present);
    if (neighbour == bscan && runs.empty()) {
        const int half = columns_for(study, scan, first_run_mm / 2);
        runs.push_back({nearest(fovea.column) - half, nearest(fovea.column) + half});
    }
    editor_->apply(scan, "Copied the EZ's extent", [&](Grading& grading) {
        int done = 0;
        for (const Columns run : runs) {
            mark(grading.bscans[bscan], {done, run.first}, EzState::absent);
            mark(grading.bscans[bscan], run, EzState::present);
            done = run.end;
        }
        mark(grading.bscans[bscan], {done, grading.width()}, EzState::absent);
    });
    remember_corrected(scan, bscan);
}

void Tools::remember_corrected(ScanId scan, int bscan) {
    const GradingId shown = editor_->shown(scan)->id;
    if (std::exchange(corrected_in_, shown) != shown) corrected_bscans_.clear();
    std::erase(corrected_bscans_, bscan);
    corrected_bscans_.push_back(bscan);
}

std::optional<std::pair<int, int>> Tools::interpolation_span(ScanId scan) const {
    if (!editor_->can_edit(scan) || corrected_bscans_.size() < 2) return std::nullopt;
    const StudyScan& open = editor_->study().scan(scan);
    if (editor_->shown(scan)->id != corrected_in_ || !ScanGeometry(open.info).has_map())
        return std::nullopt;
    // From the latest towards the one before, but never across another corrected B-scan.
    const int latest = corrected_bscans_.back();
    int other = *(corrected_bscans_.end() - 2);
    for (const int bscan : corrected_bscans_) {
        if ((bscan - latest) * (bscan - other) < 0) other = bscan;
    }
    if (std::abs(latest - other) < 2) return std::nullopt;
    return std::pair(std::min(latest, other), std::max(latest, other));
}

void Tools::interpolate_span(ScanId scan) {
    const auto span = interpolation_span(scan);
    if (!span) return;
    editor_->apply(scan, "Interpolated", [&](Grading& grading) {
        interpolate(grading, span->first, span->second, editor_->starting_point(scan).get());
    });
}

}  // namespace ezmap
