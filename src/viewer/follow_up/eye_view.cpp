#include "viewer/follow_up/eye_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/follow_up/follow_up_maps.hpp"
#include "report/follow_up/follow_up_plots.hpp"
#include "viewer/ui/findings_view.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

using Map = EyeView::Map;

void update_map(const Session& session, const FollowUp& follow_up, EyeView& view) {
    const Visit* aligning = placed_visit(follow_up, view.aligning);
    const Map map = aligning ? Map::alignment : view.map;
    const auto [from, to] = view.pair(follow_up);
    if (map == Map::thickness && !fetch_lines(session.study(), from, to)) return;
    const std::uint64_t key =
        gl::key_of(map, view.chosen_pair[0], view.chosen_pair[1], view.aligning,
                   follow_up.baseline && session.has_fundus(*follow_up.baseline),
                   aligning && session.has_fundus(view.aligning));
    if (std::exchange(view.map_key, key) == key) return;
    const PlacedImage fundus = session.follow_up.placed_fundus(follow_up.baseline);
    if (aligning) {
        view.map_plot.show(alignment_plot(follow_up, fundus, *aligning,
                                          session.follow_up.placed_fundus(view.aligning)));
    } else if (map == Map::thickness) {
        view.map_plot.show(thickness_change_plot(session.study(), follow_up, fundus, from, to));
    } else {
        view.map_plot.show(map == Map::loss ? change_plot(follow_up, fundus, from, to)
                                            : outlines_plot(follow_up, fundus));
    }
}

void draw_time_plot(Page& page, const FollowUp& follow_up, EyeView& view) {
    const auto describe = [&](ui::PlotItem point) {
        return observation_text(follow_up.kind, follow_up.series.observations[point.item]) +
               "\nClick to open this scan";
    };
    const auto draw_title = [&] {
        ImGui::AlignTextToFramePadding();
        ui::heading(follow_up.kind.quantity + " over time" +
                    (follow_up.simulated ? " (simulated eye)" : ""));
    };
    if (const auto point = view.time_plot
                               .draw({}, {.describe = describe,
                                          .points_open = true,
                                          .captions = false,
                                          .draw_title = draw_title})
                               .item) {
        page.send(
            [id = follow_up.compared_visits()[point->item]->scan](Session& s) { s.open_scan(id); });
    }
}

void draw_map(const Study& study, const FollowUp& follow_up, EyeView& view) {
    const auto draw_tabs = [&] {
        if (ui::toggle_button("Outlines", view.map == Map::outlines)) view.map = Map::outlines;
        ImGui::SameLine();
        if (ui::toggle_button("What was lost", view.map == Map::loss)) view.map = Map::loss;
        ui::same_line_if_room(ui::button_width("Thickness"));
        if (ui::toggle_button("Thickness", view.map == Map::thickness)) view.map = Map::thickness;
        ui::tooltip("Where the retina has swollen or thinned between two visits.");
    };
    const ui::PlotOptions options{
        .captions = false,
        .draw_title = draw_tabs,
        .marks = view.shows_bscans ? bscan_marks(study, follow_up, view) : std::vector<Series>()};
    if (const auto at = view.map_plot.draw({}, options).at) {
        view.cursor_mm = baseline_from_plot(follow_up)(*at);
        view.shows_bscans = true;
    }
}

void draw_pair_choice(const FollowUp& follow_up, EyeView& view) {
    std::vector<const Visit*> placed;
    std::vector<std::string> titles;
    for (const Visit& visit : follow_up.visits) {
        if (!visit.placement) continue;
        placed.push_back(&visit);
        titles.push_back(visit.title);
    }
    if (placed.size() < 2) return;
    const auto pair = view.pair(follow_up);
    for (std::size_t side = 0; side < 2; ++side) {
        const char* name = side == 0 ? "From" : "to";
        ui::same_line_if_room(ui::em(11));
        ui::label(name, ui::palette().muted);
        ImGui::SameLine();
        int index = static_cast<int>(std::ranges::find(placed, pair.at(side)) - placed.begin());
        if (!ui::combo(name, index, titles, ui::em(8))) continue;
        view.chosen_pair = {pair[0]->scan, pair[1]->scan};
        view.chosen_pair.at(side) = placed[index]->scan;
    }
}

void draw_visits(Page& page, const Following::OneEye& eye, EyeView& view) {
    if (ui::toggle_button("Visits", !view.shows_bscans)) view.shows_bscans = false;
    ImGui::SameLine();
    if (ui::toggle_button("B-scans", view.shows_bscans)) view.shows_bscans = true;
    ImGui::SameLine(0, ui::em());
    draw_add_visit_menu(page, eye.follow_up.eye);
    if (view.shows_bscans || view.map != Map::outlines) draw_pair_choice(eye.follow_up, view);
    if (view.shows_bscans) {
        draw_bscan_pair(page.session, eye.follow_up, view);
    } else {
        draw_visit_table(page, eye, view);
    }
}

void draw_rate(const std::optional<Estimate>& rate, int decimals, const std::string& unit,
               ImFont* font) {
    if (!rate) return;
    ui::text(before_unit(decimal_text(rate->value, decimals), unit) + " a year", 0, font);
    if (!rate->ci) return;
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() - ui::em(0.35F));
    ui::muted(fmt::format("95 % interval {} to {}", decimal_text(rate->ci->low, decimals),
                          decimal_text(rate->ci->high, decimals)));
}

}  // namespace

void EyeView::show(const Following::OneEye& eye) {
    if (std::exchange(baseline, eye.follow_up.baseline) != eye.follow_up.baseline)
        cursor_mm.reset();
    time_plot.show(eye.time_plot);
    map_key = 0;
    if (!placed_visit(eye.follow_up, aligning) || aligning == baseline) aligning = {};
}

VisitPair EyeView::pair(const FollowUp& follow_up) const {
    std::vector<const Visit*> usual = follow_up.compared_visits();
    if (usual.size() < 2) {
        usual.clear();
        for (const Visit& visit : follow_up.visits) {
            if (visit.placement) usual.push_back(&visit);
        }
    }
    if (usual.empty()) return {};
    std::array visits{usual.front(), usual.back()};
    for (std::size_t side = 0; side < 2; ++side) {
        if (const Visit* chosen = placed_visit(follow_up, chosen_pair.at(side)))
            visits.at(side) = chosen;
    }
    std::ranges::sort(visits);
    return visits;
}

void draw_verdict(Page& page, const Following::OneEye& eye) {
    const FollowUp& follow_up = eye.follow_up;
    const SeriesKind& kind = follow_up.kind;
    const Progression& fit = follow_up.series.fit;
    if (const auto verdict = judge(kind, fit)) {
        ui::text(verdict_headline(kind, fit),
                 verdict->change == Change::within_noise ? 0 : ui::palette().warning,
                 ui::fonts().strong);
    }
    draw_rate(fit.percent_per_year(), 1, "%", ui::fonts().large);
    draw_rate(fit.slope_per_year(), rate_decimals(fit.slope_per_year(), kind.unit), kind.unit,
              ui::fonts().strong);
    ui::text(verdict_text(kind, fit));
    if (const std::string typical = typical_text(kind, fit); !typical.empty()) ui::muted(typical);
    if (!follow_up.stand_in.empty() &&
        ImGui::Button(("Follow " + require_followed(follow_up.stand_in).label).c_str())) {
        RatePlan plan = page.session.follow_up.plan();
        plan.measure = follow_up.stand_in;
        page.send([plan](Session& s) { s.follow_up.set_plan(plan); });
    }
    ui::draw_notes(eye.findings);
    if (std::ranges::count(follow_up.visits, unconfirmed_reason, &Visit::left_out) > 0) {
        if (ImGui::Button("They are all this eye"))
            page.send([](Session& s) { s.follow_up.confirm_visits(); });
        ui::tooltip("Compare their B-scans first. Check, in the table, confirms one visit.");
    }
}

void draw_eye(Page& page, const Following::OneEye& eye, EyeView& view) {
    update_map(page.session, eye.follow_up, view);
    if (placed_visit(eye.follow_up, view.aligning)) {
        draw_alignment_check(page, eye.follow_up, view);
        return;
    }
    ImGui::BeginChild("eye");
    const ImVec2 room = ImGui::GetContentRegionAvail();
    // With large text the panels keep a useful size, and the screen scrolls.
    const float height = std::max(room.y, ui::em(24));
    const float top_height = std::floor(height * view.top_fraction);
    const bool side_by_side = room.x > ui::em(34);
    ui::begin_panel("time",
                    {side_by_side ? std::floor(room.x * view.plot_fraction) : 0, top_height});
    draw_time_plot(page, eye.follow_up, view);
    ui::end_panel();
    if (side_by_side) ui::splitter("time", ImGuiDir_Right, view.plot_fraction, room.x, top_height);
    ui::begin_panel("maps", {0, top_height});
    draw_map(page.session.study(), eye.follow_up, view);
    ui::end_panel();
    ui::splitter("plots", ImGuiDir_Down, view.top_fraction, height, room.x);
    ui::begin_panel("visits", {0, height - top_height - ui::splitter_size()});
    draw_visits(page, eye, view);
    ui::end_panel();
    ImGui::EndChild();
}

}  // namespace ezmap
