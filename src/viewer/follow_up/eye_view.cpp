#include "viewer/follow_up/eye_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/follow_up/follow_up_findings.hpp"
#include "report/follow_up/follow_up_maps.hpp"
#include "report/follow_up/follow_up_plots.hpp"
#include "report/tables/statistics_json.hpp"
#include "viewer/follow_up/eye_follower.hpp"
#include "viewer/ui/findings_view.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

using Map = EyeView::Map;

float top_fraction = 0.6F;
float plot_fraction = 0.47F;

Plot map_of(Workspace& workspace, const EyeView& view, Map map) {
    const FollowUp& follow_up = view.follow_up;
    const PlacedImage fundus =
        follow_up.baseline ? placed_fundus(workspace, *follow_up.baseline) : PlacedImage{};
    if (map == Map::outlines) return outlines_plot(follow_up, fundus);
    if (map == Map::loss) return change_plot(follow_up, fundus, view.pair()[0], view.pair()[1]);
    return alignment_plot(follow_up, fundus, *view.placed(view.aligning),
                          placed_fundus(workspace, view.aligning));
}

void update_map(Workspace& workspace, EyeView& view) {
    const Map map = view.placed(view.aligning) ? Map::alignment : view.map;
    const auto has_fundus = [&](ScanId scan) {
        return view.placed(scan) && workspace.queue.has_fundus(scan);
    };
    const auto [from, to] = view.chosen_pair;
    const std::uint64_t key = gl::key_of(
        map, from.value_or(ScanId{}), to.value_or(ScanId{}), view.aligning,
        has_fundus(view.follow_up.baseline.value_or(ScanId{})), has_fundus(view.aligning));
    if (std::exchange(view.map_key, key) != key) view.map_plot.show(map_of(workspace, view, map));
}

void draw_time_plot(Workspace& workspace, EyeView& view) {
    const FollowUp& follow_up = view.follow_up;
    const auto describe = [&](ui::PlotItem point) {
        return observation_text(follow_up.kind, follow_up.series.observations[point.item]) +
               "\nClick to open this scan";
    };
    // The saved plot's title has the patient's pseudonym, and the screen their own number.
    const auto draw_title = [&] {
        ImGui::AlignTextToFramePadding();
        ui::heading(follow_up.simulated ? "EZ area over time (simulated eye)"
                                        : "EZ area over time");
    };
    if (const auto point = view.time_plot
                               .draw({}, {.describe = describe,
                                          .points_open = true,
                                          .captions = false,
                                          .draw_title = draw_title})
                               .item) {
        open_visit(workspace, follow_up.compared_visits()[point->item]->scan);
    }
}

void draw_map(const Workspace& workspace, EyeView& view) {
    const auto draw_tabs = [&] {
        if (ui::toggle_button("Outlines", view.map == Map::outlines)) view.map = Map::outlines;
        ImGui::SameLine();
        if (ui::toggle_button("What was lost", view.map == Map::loss)) view.map = Map::loss;
    };
    const ui::PlotOptions options{
        .captions = false,
        .draw_title = draw_tabs,
        .marks = view.shows_bscans ? bscan_marks(workspace.study, view) : std::vector<Series>()};
    if (const auto at = view.map_plot.draw({}, options).at) {
        view.cursor_mm = baseline_from_plot(view.follow_up)(*at);
        view.shows_bscans = true;
    }
}

void draw_pair_choice(EyeView& view) {
    std::vector<const Visit*> placed;
    std::vector<std::string> titles;
    for (const Visit& visit : view.follow_up.visits) {
        if (!visit.placement) continue;
        placed.push_back(&visit);
        titles.push_back(visit.title);
    }
    if (placed.size() < 2) return;
    const auto pair = view.pair();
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

void draw_visits(Workspace& workspace, EyeView& view, std::set<ScanId>& unticked) {
    if (ui::toggle_button("Visits", !view.shows_bscans)) view.shows_bscans = false;
    ImGui::SameLine();
    if (ui::toggle_button("B-scans", view.shows_bscans)) view.shows_bscans = true;
    ImGui::SameLine(0, ui::em());
    draw_add_visit_menu(workspace, view.follow_up.eye);
    if (view.shows_bscans || view.map == Map::loss) draw_pair_choice(view);
    if (view.shows_bscans) {
        draw_bscan_pair(workspace, view);
    } else {
        draw_visit_table(workspace, view, unticked);
    }
}

void draw_rate(const std::optional<Estimate>& rate, int decimals, const char* unit, ImFont* font) {
    if (!rate) return;
    ui::text(fmt::format("{} {} a year", decimal_text(rate->value, decimals), unit), 0, font);
    if (!rate->ci) return;
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() - ui::em(0.35F));
    ui::muted(fmt::format("95 % interval {} to {}", decimal_text(rate->ci->low, decimals),
                          decimal_text(rate->ci->high, decimals)));
}

}  // namespace

void EyeView::show(FollowUp of_eye) {
    if (of_eye.baseline != follow_up.baseline) cursor_mm.reset();
    follow_up = std::move(of_eye);
    findings = follow_up_findings(follow_up);
    Plot plot = ezmap::time_plot(follow_up.kind, follow_up.series);
    if (follow_up.simulated) plot.captions.emplace_back("Simulated eye.");
    time_plot.show(std::move(plot));
    map_key = 0;
    if (!placed(aligning) || aligning == follow_up.baseline) aligning = {};
}

const Visit* EyeView::placed(ScanId scan) const {
    const auto found = std::ranges::find(follow_up.visits, scan, &Visit::scan);
    return found != follow_up.visits.end() && found->placement ? &*found : nullptr;
}

std::array<const Visit*, 2> EyeView::pair() const {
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
        if (const Visit* chosen = placed(chosen_pair.at(side).value_or(ScanId{})))
            visits.at(side) = chosen;
    }
    std::ranges::sort(visits);
    return visits;
}

ScreenText EyeView::text() const {
    ScreenText text{.sentences = findings.notes,
                    .json = eye_json(follow_up.kind, follow_up.series)};
    text.sentences.insert(text.sentences.begin(), findings.lead);
    return text;
}

void open_visit(Workspace& workspace, ScanId scan) {
    workspace.select(scan);
    workspace.screen = Screen::scan;
}

void draw_verdict(const EyeView& view) {
    const SeriesKind& kind = view.follow_up.kind;
    const Progression& fit = view.follow_up.series.fit;
    if (const auto change = judge_change(fit, kind.noise)) {
        ui::text(verdict_headline(kind, fit),
                 change == AreaChange::within_noise ? 0 : ui::palette().warning,
                 ui::fonts().strong);
    }
    draw_rate(fit.percent_per_year(), 1, "%", ui::fonts().large);
    draw_rate(fit.slope_per_year(), rate_decimals(fit.slope_per_year(), kind.unit), "mm²",
              ui::fonts().strong);
    ui::text(verdict_text(kind, fit));
    ui::draw_notes(view.findings);
}

void draw_eye_save_buttons(Workspace& workspace, const EyeView& view, bool enabled) {
    const auto report = [&] {
        Findings findings = view.findings;
        findings.plots = {view.time_plot.plot(), map_of(workspace, view, Map::outlines),
                          map_of(workspace, view, Map::loss)};
        return findings;
    };
    ui::draw_save_buttons("follow-up", enabled, report, [&] { return visits_csv(view.follow_up); });
}

void draw_eye(Workspace& workspace, EyeView& view, std::set<ScanId>& unticked) {
    update_map(workspace, view);
    if (view.placed(view.aligning)) {
        draw_alignment_check(workspace, view);
        return;
    }
    ImGui::BeginChild("eye");
    const ImVec2 room = ImGui::GetContentRegionAvail();
    // With large text the panels keep a useful size, and the screen scrolls.
    const float height = std::max(room.y, ui::em(24));
    const float top_height = std::floor(height * top_fraction);
    const bool side_by_side = room.x > ui::em(34);
    ui::begin_panel("time", {side_by_side ? std::floor(room.x * plot_fraction) : 0, top_height});
    draw_time_plot(workspace, view);
    ui::end_panel();
    if (side_by_side) ui::splitter("time", ImGuiDir_Right, plot_fraction, room.x, top_height);
    ui::begin_panel("maps", {0, top_height});
    draw_map(workspace, view);
    ui::end_panel();
    ui::splitter("plots", ImGuiDir_Down, top_fraction, height, room.x);
    ui::begin_panel("visits", {0, height - top_height - ui::splitter_size()});
    draw_visits(workspace, view, unticked);
    ui::end_panel();
    ImGui::EndChild();
}

}  // namespace ezmap
