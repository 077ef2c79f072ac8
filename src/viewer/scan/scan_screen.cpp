#include "viewer/scan/scan_screen.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "viewer/scan/parts.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

struct SideTab {
    const char* name;
    void (*draw)(Page&, const ScanView&, ScanScreen&);
};

constexpr std::array side_tabs{SideTab{"Results", draw_results}, SideTab{"Gradings", draw_gradings},
                               SideTab{"Sectors", draw_sector_table},
                               SideTab{"Details", draw_scan_details},
                               SideTab{"Function", draw_function}};

/// Leaves `fraction` alone until the user drags it.
void draw_splitter(const char* id, ImGuiDir direction, std::optional<float>& fraction, float now,
                   float total, float length) {
    float dragged = now;
    ui::splitter(id, direction, dragged, total, length);
    if (dragged != now) fraction = dragged;
}

}  // namespace

void draw_side_panel(Page& page, const ScanView& scan, ScanScreen& screen) {
    if (draw_adjudication(page, scan)) return;
    if (draw_worklist(page) || draw_practice(page, screen.practice) || !scan.whole ||
        draw_tour(page, scan, screen.tour))
        return;
    // The last tab is there only for a scan that has something to show in it.
    const Overlaying& overlays = page.session.overlays;
    const int tabs = static_cast<int>(side_tabs.size()) - (overlays.has_any() ? 0 : 1);
    if (std::exchange(screen.function.arrivals_seen, overlays.arrivals()) != overlays.arrivals())
        screen.side_tab = static_cast<int>(side_tabs.size()) - 1;
    if (screen.side_tab >= tabs) screen.side_tab = 0;
    const bool is_narrow = ImGui::GetContentRegionAvail().x < ui::em(18);
    if (is_narrow) ui::push_slim_frames();
    for (int index = 0; index < tabs; ++index) {
        const char* name = side_tabs.at(index).name;
        if (index > 0) ui::same_line_if_room(ui::button_width(name));
        if (ui::toggle_button(name, index == screen.side_tab)) screen.side_tab = index;
    }
    if (is_narrow) ImGui::PopStyleVar();
    const SideTab& tab = side_tabs.at(screen.side_tab);
    ImGui::BeginChild(tab.name);
    tab.draw(page, scan, screen);
    ImGui::EndChild();
}

void draw_scan_screen(Page& page, const ScanView& scan, ScanScreen& screen) {
    if (draw_match_check(page, scan, screen.function.match)) return;
    end_tour_elsewhere(page.session, scan, screen.tour);
    screen.trend_stands_apart = false;
    if (draw_compact_layout(page, scan, screen)) return;
    const ImVec2 room = ImGui::GetContentRegionAvail();
    const float bottom_y = ImGui::GetCursorPosY() + room.y;

    // A B-scan as wide as the screen needs under a fifth of that in height. The map takes the rest.
    // In an upright window the map is bound by its width, and could not use more.
    const float toolbars = 2.5F * ImGui::GetFrameHeightWithSpacing();
    const float most_fraction = std::clamp(0.6F * room.x / room.y, 0.5F, 0.68F);
    const float top_fraction = screen.top_fraction.value_or(
        std::clamp(1 - (room.x / 5.5F + toolbars) / room.y, 0.44F, most_fraction));
    const float top_height = std::floor(room.y * top_fraction);
    const float side_width = std::min(ui::em(26), 0.55F * room.x);
    const float whole_map = std::max(ui::em(23), 1.15F * top_height - ui::em(2));
    // The trend stands under the results in a high window, and beside them in a low one.
    const bool is_high = top_height > ui::em(35);
    const bool has_third =
        !is_high && page.session.patient.trend() && room.x - whole_map - side_width > ui::em(17);
    const float widest_map = room.x - side_width;
    const float map_fraction = screen.map_fraction.value_or(
        std::min(widest_map, has_third || is_high ? whole_map : 1.5F * whole_map) / room.x);

    ui::begin_panel("map", {std::floor(room.x * map_fraction), top_height}, false);
    draw_map_panel(page, scan, screen.map);
    ui::end_panel();
    draw_splitter("map", ImGuiDir_Right, screen.map_fraction, map_fraction, room.x, top_height);

    const bool third_fits = has_third && ImGui::GetContentRegionAvail().x > side_width + ui::em(15);
    screen.trend_stands_apart = third_fits;
    ui::begin_panel("side", {third_fits ? side_width : 0, top_height});
    draw_side_panel(page, scan, screen);
    ui::end_panel();
    if (third_fits) {
        ImGui::SameLine(0, ui::splitter_size());
        ui::begin_panel("third", {0, top_height});
        draw_trend(page, scan, screen);
        ui::end_panel();
    }
    draw_splitter("top", ImGuiDir_Down, screen.top_fraction, top_fraction, room.y, room.x);

    ui::begin_panel("bscan", {0, bottom_y - ImGui::GetCursorPosY()}, false);
    draw_bscan_panel(page, scan, screen.bscan, screen.tour);
    ui::end_panel();
}

}  // namespace ezmap
