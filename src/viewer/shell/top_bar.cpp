#include <algorithm>
#include <array>

#include "simulate/teaching_cases.hpp"
#include "viewer/browser/browser.hpp"
#include "viewer/shell/shell.hpp"
#include "viewer/ui/keys.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

struct Tab {
    Screen screen;
    const char* name;
};

constexpr std::array tabs{Tab{Screen::scan, "Scan"}, Tab{Screen::patient, "Patient"},
                          Tab{Screen::cohort, "Cohort"}, Tab{Screen::follow_up, "Follow-up"},
                          Tab{Screen::agreement, "Agreement"}};

void close_scan(Page& page) {
    const ScanId id = page.session.selected();
    if (!page.session.has_unsaved_work_on(id)) {
        page.send([id](Session& s) { s.close(id); });
        return;
    }
    page.ask(
        {.title = "Close this scan?",
         .explanation = "It has changes that are not saved in a study file.",
         .answers = {{"Keep it open", [](Session&, const std::string&) {}},
                     {"Close and discard", [id](Session& s, const std::string&) { s.close(id); }}},
         .can_cancel = false});
}

void draw_open_menu(Page& page) {
    if (ui::shortcut(ImGuiMod_Ctrl | ImGuiKey_O, "Open files")) browser::pick_scans(false);
    if (!ui::begin_menu_button("Open")) return;
    if (ImGui::MenuItem("Files…", "Ctrl+O")) browser::pick_scans(false);
    if (ImGui::MenuItem("Folder…")) browser::pick_scans(true);
    if (ImGui::MenuItem("Close this scan", nullptr, false, !page.session.study().scans().empty())) {
        close_scan(page);
    }
    ImGui::SeparatorText("Simulated eyes");
    for (const TeachingCase& each : teaching_cases()) {
        if (ImGui::MenuItem(std::string(each.title).c_str()))
            page.send([name = each.name](Session& s) { s.opening.open_simulated(name); });
    }
    ImGui::EndPopup();
}

void draw_tabs(Page& page) {
    ImGui::BeginDisabled(page.session.is_masked());
    for (const Tab& tab : tabs) {
        ImGui::SameLine(0, tab.screen == Screen::scan ? ui::em() : ui::em(0.125F));
        if (ui::toggle_button(tab.name, page.session.screen() == tab.screen))
            page.send([screen = tab.screen](Session& s) { s.show(screen); });
    }
    ImGui::EndDisabled();
}

void draw_privacy_badge(const Runtime& runtime) {
    const ui::Palette& colours = ui::palette();
    const ImU32 colour = runtime.locked()    ? colours.good
                         : runtime.loading() ? colours.muted
                                             : colours.error;
    const ImVec2 centre =
        ImGui::GetCursorScreenPos() + ImVec2(ui::em(0.5F), ImGui::GetFrameHeight() / 2);
    ImGui::GetWindowDrawList()->AddCircleFilled(centre, ui::em(0.28F), colour);
    ImGui::Dummy({ui::em(0.75F), 1});
    ImGui::SameLine();
    ui::label(runtime.privacy_text(), colour);
    if (runtime.loading()) return;
    ui::tooltip(
        runtime.locked()
            ? "The browser has confirmed that it refuses this page and its workers every "
              "network request."
            : "EZMap sends nothing, but this browser did not confirm that it enforces that.");
}

void draw_right_side(Page& page, Shell& shell) {
    if (page.session.runtime.update_ready) {
        if (ImGui::Button("Update and reload")) browser::apply_update();
        ui::tooltip("A new version is ready. This one keeps working until you choose it.");
        ImGui::SameLine();
    }
    draw_export_button(page, shell);
    ImGui::SameLine();
    draw_save_button(page, shell.save_open);
    ImGui::SameLine();
    draw_reader_menu(page);
    ImGui::SameLine();
    if (ui::begin_menu_button("View")) {
        draw_settings_menu(page, shell.settings);
        ImGui::EndPopup();
    }
    ImGui::SameLine();
    draw_help_menu(page, shell);
    ImGui::SameLine();
    draw_privacy_badge(page.session.runtime);
}

}  // namespace

void draw_top_bar(Page& page, Shell& shell) {
    // Closer together and without the name, it still takes one line at a projector's size.
    const bool tight = ImGui::GetIO().DisplaySize.x < ui::em(66);
    const ImGuiStyle& style = ImGui::GetStyle();
    const ImVec2 shrink{tight ? 0.6F : 1, 1};
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, style.FramePadding * shrink);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, style.ItemSpacing * shrink);
    if (!tight) {
        ImGui::SetCursorPosX(ui::em(1.125F));
        ImGui::PushFont(ui::fonts().strong);
        ui::label("EZMap", ui::palette().accent);
        ImGui::PopFont();
        ImGui::SameLine(0, ui::em());
    }
    draw_open_menu(page);

    ImGui::SameLine();
    draw_method_menu(page);
    draw_tabs(page);

    // Right-aligned by the width that it had in the last frame.
    float& right_width = shell.top_right_width;
    ui::same_line_if_room(right_width);
    ImGui::SetCursorPosX(ImGui::GetContentRegionMax().x - right_width - ui::em(0.5F));
    ImGui::BeginGroup();
    draw_right_side(page, shell);
    ImGui::EndGroup();
    ImGui::PopStyleVar(2);
    const float width = ImGui::GetItemRectSize().x;
    if (std::exchange(right_width, width) != width) browser::request_frame();
}

}  // namespace ezmap
