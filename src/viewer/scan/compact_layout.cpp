// The Scan screen where its three panels do not fit: large text, or a small window. The B-scan
// keeps a place of its own for as long as there is any, and nothing ever scrolls it away.

#include <algorithm>
#include <cmath>

#include "queue/simulated_file.hpp"
#include "simulate/teaching_cases.hpp"
#include "viewer/scan/parts.hpp"
#include "viewer/ui/controls.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

using Shown = CompactLayout::Part;

void draw_choice(const char* name, const char* spoken_name, Shown part, Shown& shown) {
    if (ui::toggle_button(name, shown == part)) shown = part;
    ui::announce_name(spoken_name);
}

void draw_part(Page& page, const ScanView& scan, ScanScreen& screen, Shown part, ImVec2 size) {
    ui::begin_panel(part == Shown::bscan ? "bscan"
                    : part == Shown::map ? "map"
                                         : "side",
                    size, part == Shown::side);
    if (part == Shown::bscan) {
        draw_bscan_panel(page, scan, screen.bscan, screen.tour);
    } else if (part == Shown::map) {
        draw_map_panel(page, scan, screen.map);
    } else {
        const auto visit = teaching_visit(scan.info);
        if (visit && scan.whole && is_low_window() && !screen.tour.step)
            ui::muted(visit->of->description);
        draw_side_panel(page, scan, screen);
    }
    ui::end_panel();
}

/// One of the parts, under the buttons that choose it.
void draw_chosen_part(Page& page, const ScanView& scan, ScanScreen& screen, ImVec2 size,
                      bool offers_bscan) {
    Shown& chosen = offers_bscan ? screen.compact.alone : screen.compact.beside_bscan;
    ImGui::BeginChild("parts", size, 0,
                      ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    ui::push_slim_frames();
    if (offers_bscan) {
        draw_choice("B-scan", "Show the B-scan", Shown::bscan, chosen);
        ImGui::SameLine();
    }
    draw_choice("Panel", "Show the panel", Shown::side, chosen);
    ImGui::SameLine();
    draw_choice("Map", "Show the map", Shown::map, chosen);
    ImGui::PopStyleVar();
    if (chosen != Shown::map) screen.map.surface_box.reset();
    draw_part(page, scan, screen, chosen, {});
    ImGui::EndChild();
}

}  // namespace

bool draw_compact_layout(Page& page, const ScanView& scan, ScanScreen& screen) {
    const ImVec2 room = ImGui::GetContentRegionAvail();
    const float row = ImGui::GetFrameHeightWithSpacing();
    if (room.x >= ui::em(44) && room.y >= ui::em(13) + 4 * row) return false;

    // A tour or a practice case begins with what the panel says.
    const bool has_task = screen.tour.step || page.session.is_masked();
    if (!std::exchange(screen.compact.had_task, has_task) && has_task)
        screen.compact.alone = screen.compact.beside_bscan = Shown::side;

    const float gap = ImGui::GetStyle().ItemSpacing.y;
    if (room.y >= ui::em(16) + 4 * row) {
        const float bscan_height = std::floor(std::max(ui::em(8) + 3 * row, 0.5F * room.y));
        draw_chosen_part(page, scan, screen, {0, room.y - bscan_height - gap}, false);
        draw_part(page, scan, screen, Shown::bscan, {});
    } else if (room.x >= ui::em(37)) {
        const float width = std::floor(std::max(ui::em(14), 0.35F * room.x));
        draw_part(page, scan, screen, Shown::bscan, {room.x - width - gap, 0});
        ImGui::SameLine(0, gap);
        draw_chosen_part(page, scan, screen, {}, false);
    } else {
        draw_chosen_part(page, scan, screen, {}, true);
    }
    return true;
}

}  // namespace ezmap
