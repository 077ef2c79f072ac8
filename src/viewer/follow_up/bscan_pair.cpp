#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "measure/measurements.hpp"
#include "report/follow_up/follow_up_maps.hpp"
#include "viewer/follow_up/eye_view.hpp"
#include "viewer/ui/keys.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

/// Where a point of a visit's scan lies on the baseline.
Point on_baseline(const Study& study, const Visit& visit, ScanPoint point) {
    return visit.placement->baseline_from_visit(
        ScanGeometry(study.scan(visit.scan).info).position_mm(point));
}

/// The earlier visit's B-scan nearest to the cursor, and the later one's nearest to that.
std::array<std::optional<ScanPoint>, 2> cuts_of(const Study& study, const FollowUp& follow_up,
                                                const EyeView& view) {
    std::array<std::optional<ScanPoint>, 2> cuts;
    Point place_mm = view.cursor_mm.value_or(follow_up.fovea_mm);
    for (std::size_t side = 0; side < 2; ++side) {
        const Visit* visit = view.pair(follow_up).at(side);
        auto& cut = cuts.at(side);
        if (visit) cut = matching_point(study, *visit, place_mm);
        if (!cut) continue;
        cut->bscan = std::round(cut->bscan);
        place_mm = on_baseline(study, *visit, *cut);
    }
    return cuts;
}

/// Returns the B-scans to step by.
int draw_side(const Session& session, const Visit& visit, EyeView& view, std::size_t side,
              ScanPoint cut, const std::string& remark, ImVec2 size) {
    const ScanView scan = session.visit(visit.scan);
    const int bscan = static_cast<int>(cut.bscan);
    const ui::Pane pane =
        begin_bscan_pane(session, scan, bscan, view.bscan_views.at(side),
                         side == 0 ? "Earlier B-scan" : "Later B-scan", size, true);
    if (const Measurements* measured = scan.measured()) {
        draw_lines(pane, scan.shown->content->bscans[bscan], measured->map.row(bscan));
        draw_ez_bar(pane, measured->map.row(bscan));
    }
    const float x = pane.on_screen({cut.column, 0}).x;
    ImGui::GetWindowDrawList()->AddLine({x, pane.min.y}, {x, pane.max.y},
                                        (ui::image_cursor & 0xffffffU) | 0x90000000U);
    draw_bscan_scale(pane, scan.info);
    ui::caption(pane.min + ImVec2(ui::em(0.375F), ui::em(0.375F)), {0, 0},
                fmt::format("{} · {} · B-scan {} of {}{}", visit.title, visit.grading, bscan + 1,
                            scan.info.bscans, remark));
    ui::end_pane();
    if (pane.clicked) {
        view.cursor_mm =
            on_baseline(session.study(), visit,
                        {cut.bscan, std::clamp(pane.pointer.x, 0.5, scan.info.width - 0.5)});
    }
    return pane.wheel_steps;
}

void step_bscans(const Study& study, const Visit& visit, EyeView& view, ScanPoint cut, int steps) {
    const ScanInfo& info = study.scan(visit.scan).info;
    const bool first_is_lowest =
        on_baseline(study, visit, {0, 0}).y > on_baseline(study, visit, {1, 0}).y;
    cut.bscan = std::clamp(cut.bscan + (first_is_lowest ? steps : -steps), 0., info.bscans - 1.);
    view.cursor_mm = on_baseline(study, visit, cut);
}

}  // namespace

std::vector<Series> bscan_marks(const Study& study, const FollowUp& follow_up,
                                const EyeView& view) {
    std::vector<Series> marks;
    const Affine to_plot = baseline_from_plot(follow_up).inverse();
    const auto cuts = cuts_of(study, follow_up, view);
    for (std::size_t side = 0; side < 2; ++side) {
        if (!cuts.at(side)) continue;
        const Visit& visit = *view.pair(follow_up).at(side);
        const Ink ink = visit_ink(&visit - follow_up.visits.data(), follow_up.visits.size());
        const auto at = [&](double column) {
            return to_plot(on_baseline(study, visit, {cuts.at(side)->bscan, column}));
        };
        marks.push_back(
            {Series::Kind::dashes, ink, {at(0), at(study.scan(visit.scan).info.width)}});
        marks.push_back({Series::Kind::points, ink, {at(cuts.at(side)->column)}});
    }
    return marks;
}

void draw_bscan_pair(const Session& session, const FollowUp& follow_up, EyeView& view) {
    const Study& study = session.study();
    const auto pair = view.pair(follow_up);
    if (!pair[0]) {
        ui::muted("Matching B-scans need scans with a known scale.");
        return;
    }
    const auto cuts = cuts_of(study, follow_up, view);
    std::string apart;
    if (cuts[0] && cuts[1] && pair[0] != pair[1]) {
        const Point between =
            on_baseline(study, *pair[1], *cuts[1]) - on_baseline(study, *pair[0], *cuts[0]);
        apart = fmt::format(", {:.0f} µm away at the cursor", 1000 * length(between));
    }
    const ImVec2 room = ImGui::GetContentRegionAvail();
    const ImVec2 size{std::floor((room.x - ImGui::GetStyle().ItemSpacing.x) / 2),
                      std::max(ui::em(4), room.y)};
    int steps = ui::shortcut(ImGuiKey_UpArrow, "Next or previous B-scan", true) -
                ui::shortcut(ImGuiKey_DownArrow, "Next or previous B-scan", true);
    for (std::size_t side = 0; side < 2; ++side) {
        if (side > 0) ImGui::SameLine();
        ImGui::BeginChild(side == 0 ? "earlier" : "later", size, 0,
                          ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
        if (cuts.at(side)) {
            steps += draw_side(session, *pair.at(side), view, side, *cuts.at(side),
                               side == 1 ? apart : "", size);
        } else {
            ui::muted(fmt::format(
                "The scan of {} does not reach here. Click the map nearer to the fovea.",
                pair.at(side)->title));
        }
        ImGui::EndChild();
    }
    if (steps != 0 && cuts[0]) step_bscans(study, *pair[0], view, *cuts[0], steps);
}

}  // namespace ezmap
