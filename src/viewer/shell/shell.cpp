#include "viewer/shell/shell.hpp"

#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

/// Where the text is large for the window, buttons step through the scans, and Cohort lists them.
bool has_room_for_list() { return ImGui::GetContentRegionAvail().x > ui::em(58); }

/// Returns whether it is drawn.
bool draw_list_beside(Page& page, Shell& shell) {
    if (page.session.list.rows().empty() || !has_room_for_list()) return false;
    float& fraction = shell.list_fraction;
    const ImVec2 room = ImGui::GetContentRegionAvail();
    ui::begin_panel("list", {std::max(ui::em(11), room.x * fraction), 0});
    draw_scan_list(page, shell.listed_selection);
    ui::end_panel();
    ui::splitter("list", ImGuiDir_Right, fraction, room.x, room.y);
    return true;
}

void draw_screen(Page& page, Shell& shell) {
    const Session& session = page.session;
    if (session.screen() == Screen::follow_up) draw_case_heading(page);
    if (session.screen() == Screen::agreement && session.classroom.findings()) {
        draw_class_screen(page, shell.classroom);
    } else if (session.screen() == Screen::agreement) {
        draw_agreement_screen(page, shell.agreement);
    } else if (session.screen() == Screen::trial) {
        draw_trial_screen(page, shell.trial);
    } else if (session.screen() == Screen::follow_up) {
        draw_follow_up_screen(page, shell.follow_up);
    } else if (session.screen() == Screen::cohort && !session.list.rows().empty()) {
        draw_cohort_screen(page, shell.cohort);
    } else if (session.screen() == Screen::patient && session.study().find(session.selected())) {
        draw_list_beside(page, shell);
        draw_patient_screen(page, shell.patient);
    } else if (const std::optional<ScanView> scan = session.scan()) {
        const bool is_listed = draw_list_beside(page, shell);
        ImGui::BeginChild("scan");
        draw_scan_heading(page, *scan, is_listed);
        draw_scan_screen(page, *scan, shell.scan);
        ImGui::EndChild();
    } else if (session.is_masked()) {
        ui::begin_panel("waiting");
        if (!draw_package_end(page, shell.save_open)) ui::muted("Preparing the next scan…");
        ui::end_panel();
    } else {
        draw_empty_page(page, shell);
    }
}

}  // namespace

void draw_shell(Page& page, Shell& shell) {
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {ui::em(0.375F), ui::em(0.375F)});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
    ImGui::Begin("EZMap", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollWithMouse |
                     ImGuiWindowFlags_NoBringToFrontOnFocus);
    ImGui::PopStyleVar(2);

    draw_top_bar(page, shell);
    draw_notices(page, shell.messages_open);
    ImGui::BeginChild("screen", {0, -status_bar_height(page.session)});
    draw_screen(page, shell);
    ImGui::EndChild();

    draw_status_bar(page, shell);
    page.draw_prompt();
    draw_help_dialogs(page, shell);
    shell.address.follow(page, shell.scan.map);
    ImGui::End();
}

}  // namespace ezmap
