#include "viewer/scan/scan_screen.hpp"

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
                               SideTab{"Details", draw_scan_details}};

}  // namespace

void draw_side_panel(Page& page, const ScanView& scan, ScanScreen& screen) {
    if (draw_worklist(page) || draw_practice(page, screen.practice) || !scan.whole ||
        draw_tour(page, scan, screen.tour))
        return;
    for (int index = 0; index < std::ssize(side_tabs); ++index) {
        const char* name = side_tabs.at(index).name;
        if (index > 0) ui::same_line_if_room(ui::button_width(name));
        if (ui::toggle_button(name, index == screen.side_tab)) screen.side_tab = index;
    }
    const SideTab& tab = side_tabs.at(screen.side_tab);
    ImGui::BeginChild(tab.name);
    tab.draw(page, scan, screen);
    ImGui::EndChild();
}

void draw_scan_screen(Page& page, const ScanView& scan, ScanScreen& screen) {
    end_tour_elsewhere(page.session, scan, screen.tour);
    if (draw_compact_layout(page, scan, screen)) return;
    const ImVec2 room = ImGui::GetContentRegionAvail();
    const float bottom_y = ImGui::GetCursorPosY() + room.y;
    const float top_height = std::floor(room.y * screen.top_fraction);
    ui::begin_panel("map", {std::floor(room.x * screen.map_fraction), top_height}, false);
    draw_map_panel(page, scan, screen.map);
    ui::end_panel();
    ui::splitter("map", ImGuiDir_Right, screen.map_fraction, room.x, top_height);

    ui::begin_panel("side", {0, top_height});
    draw_side_panel(page, scan, screen);
    ui::end_panel();
    ui::splitter("top", ImGuiDir_Down, screen.top_fraction, room.y, room.x);

    ui::begin_panel("bscan", {0, bottom_y - ImGui::GetCursorPosY()}, false);
    draw_bscan_panel(page, scan, screen.bscan, screen.tour);
    ui::end_panel();
}

}  // namespace ezmap
