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

    // A B-scan as wide as the screen needs a sixth of that in height, and the map takes the rest.
    const float top_fraction = screen.top_fraction.value_or(
        std::clamp(1 - (room.x / 6 + ui::em(5)) / room.y, 0.5F, 0.68F));
    const float top_height = std::floor(room.y * top_fraction);
    const float side_width = std::clamp(0.3F * room.x, ui::em(22), ui::em(32));
    const float square_map = std::max(ui::em(24), 1.1F * top_height - ui::em(2));
    const auto trend = page.session.patient.trend();
    const float spare = room.x - square_map - side_width;
    const bool has_sectors = scan.whole && ScanGeometry(scan.info).has_area();
    const bool has_third = trend ? spare > ui::em(17) : has_sectors && spare > ui::em(40);
    const float map_fraction = screen.map_fraction.value_or(
        has_third ? square_map / room.x : std::max(0.45F, 1 - side_width / room.x));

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
        if (trend) {
            draw_trend(page, scan, screen);
        } else {
            draw_sector_table(page, scan, screen);
        }
        ui::end_panel();
    }
    draw_splitter("top", ImGuiDir_Down, screen.top_fraction, top_fraction, room.y, room.x);

    ui::begin_panel("bscan", {0, bottom_y - ImGui::GetCursorPosY()}, false);
    draw_bscan_panel(page, scan, screen.bscan, screen.tour);
    ui::end_panel();
}

}  // namespace ezmap
