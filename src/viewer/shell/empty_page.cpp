#include <algorithm>
#include <string>
#include <string_view>

#include "simulate/teaching_cases.hpp"
#include "viewer/browser/browser.hpp"
#include "viewer/shell/shell.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

/// Returns whether it was chosen.
bool draw_offer(std::string_view title, std::string_view description) {
    ImGui::TableNextColumn();
    const bool chosen = ImGui::Button(std::string(title).c_str(), {ui::em(12), 0});
    ImGui::TableNextColumn();
    ImGui::AlignTextToFramePadding();
    ui::muted(description);
    return chosen;
}

void draw_gallery(Page& page, Shell& shell) {
    ui::heading("Simulated cases");
    if (!ImGui::BeginTable("cases", 2)) return;
    ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthFixed, ui::em(12));
    ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthStretch);
    for (const TeachingCase& each : teaching_cases()) {
        if (draw_offer(each.title, each.description))
            page.send([name = each.name](Session& s) { s.opening.open_simulated(name); });
    }
    if (draw_offer("Take the tour", "The retina's layers, and how B-scans become an area.")) {
        start_tour(page, shell.scan);
    }
    if (draw_offer("Practise grading",
                   "Grade new eyes yourself, then see the truth and your Dice.")) {
        page.send([](Session& s) { s.practice.open_next_case(); });
    }
    ImGui::EndTable();
}

}  // namespace

void draw_empty_page(Page& page, Shell& shell) {
    ui::begin_panel("empty");
    const ImVec2 room = ImGui::GetContentRegionAvail();
    const float width = std::min(room.x, ui::em(42));
    ImGui::SetCursorPos(ImGui::GetCursorPos() +
                        ImVec2((room.x - width) / 2, std::max(0.F, (room.y - ui::em(34)) / 2)));
    ImGui::BeginChild("column", {width, 0}, ImGuiChildFlags_AutoResizeY);
    ui::text("Drop an OCT scan here", 0, ui::fonts().large);
    ui::text(
        "EZMap traces five retinal lines and measures the ellipsoid zone (EZ), in this browser. "
        "Drop a file, all the files of an export, or a folder of scans.");
    ui::muted(
        "Heidelberg XML export, .vol and .e2e · DICOM · Topcon .fda and .fds · Cirrus .img · "
        "Optovue · Bioptigen · NIfTI, NRRD, MetaImage, .npy and .mat · TIFF, PNG or JPEG B-scans · "
        ".zip of any of these · .ezmap study "
        "files");
    ImGui::Dummy({0, ui::em(0.5F)});

    const ImVec2 size{ui::em(12), ui::em(2.25F)};
    if (ui::primary_button("Choose files…", size)) browser::pick_scans(false);
    ui::same_line_if_room(size.x);
    if (ImGui::Button("Choose a folder…", size)) browser::pick_scans(true);
    ui::same_line_if_room(size.x);
    if (ImGui::Button("Try a simulated eye", size))
        page.send([](Session& s) { s.opening.open_simulated("moderate"); });
    ImGui::Dummy({0, ui::em(1.25F)});
    draw_gallery(page, shell);
    ImGui::EndChild();
    ui::end_panel();
}

}  // namespace ezmap
