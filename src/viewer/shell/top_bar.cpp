#include <imgui_internal.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

#include "simulate/teaching_cases.hpp"
#include "viewer/browser/browser.hpp"
#include "viewer/shell/shell.hpp"
#include "viewer/ui/controls.hpp"
#include "viewer/ui/keys.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

using Tab = ScreenTab;

constexpr std::array tabs{Tab{Screen::scan, "Scan"},           Tab{Screen::patient, "Patient"},
                          Tab{Screen::cohort, "Cohort"},       Tab{Screen::follow_up, "Follow-up"},
                          Tab{Screen::agreement, "Agreement"}, Tab{Screen::trial, "Trial"}};

/// Closer together and without the name, the bar still takes one line at a projector's size.
bool is_tight() { return ImGui::GetIO().DisplaySize.x < ui::em(70); }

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
    const bool has_scan = !page.session.study().scans().empty();
    if (ImGui::MenuItem("Microperimetry…", nullptr, false, has_scan))
        page.send([](Session& s) { s.overlays.intake.pick_examinations(); });
    if (ImGui::MenuItem("Fundus picture…", nullptr, false, has_scan))
        page.send([](Session& s) { s.overlays.intake.pick_picture(); });
    if (ImGui::MenuItem("Close this scan", nullptr, false, !page.session.study().scans().empty())) {
        close_scan(page);
    }
    ImGui::SeparatorText("Simulated eyes");
    for (const TeachingCase& each : teaching_cases()) {
        if (ImGui::MenuItem(std::string(each.title).c_str()))
            page.send([name = each.name](Session& s) { s.opening.open_simulated(name); });
    }
    if (page.session.overlays.intake.can_simulate() &&
        ImGui::MenuItem("Its simulated microperimetry"))
        page.send([](Session& s) { s.overlays.intake.simulate(); });
    ImGui::EndPopup();
}

void draw_tabs(Page& page) {
    ImGui::BeginDisabled(page.session.is_masked());
    for (const Tab& tab : tabs) {
        if (tab.screen == Screen::trial && !page.session.trial.in_use() && !page.session.trial.form)
            continue;
        ImGui::SameLine(0, tab.screen == Screen::scan && !is_tight() ? ui::em() : ui::em(0.125F));
        if (ImGui::GetContentRegionAvail().x < ui::button_width(tab.name)) ImGui::NewLine();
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
    ImGui::Dummy({ui::em(0.75F), ImGui::GetFrameHeight()});
    // Where the words would cost a line, only a doubt is spelled out.
    if (!runtime.locked() || ImGui::GetIO().DisplaySize.x >= ui::em(30)) {
        // Never wrapped: the bar is laid out by its width.
        ImGui::SameLine();
        ImGui::AlignTextToFramePadding();
        ImGui::TextColored(ImGui::ColorConvertU32ToFloat4(colour), "%s", runtime.privacy_text());
    }
    ui::announce_as_text(runtime.privacy_text());
    if (runtime.loading()) return;
    ui::tooltip(
        runtime.locked()
            ? "The browser has confirmed that it refuses this page and its workers every "
              "network request."
            : "EZMap sends nothing, but this browser did not confirm that it enforces that.");
}

void draw_update_button() {
    if (ImGui::Button("Update and reload")) browser::apply_update();
    ui::tooltip("A new version is ready. This one keeps working until you choose it.");
}

void draw_view_menu(Page& page, Settings& settings) {
    if (!ui::begin_menu_button("View")) return;
    draw_settings_menu(page, settings);
    ImGui::EndPopup();
}

/// At the right of this line or the next, by the widths of the last frame. What no line holds
/// flows.
void draw_right_side(Page& page, Shell& shell) {
    std::vector<std::function<void()>> parts{[&] { draw_export_button(page, shell); },
                                             [&] { draw_save_button(page, shell.save_open); },
                                             [&] { draw_reader_menu(page); },
                                             [&] { draw_view_menu(page, shell.settings); },
                                             [&] { draw_help_menu(page, shell); },
                                             [&] { draw_privacy_badge(page.session.runtime); }};
    if (page.session.runtime.update_ready) parts.insert(parts.begin(), draw_update_button);
    std::vector<float>& widths = shell.top_right_widths;
    widths.resize(parts.size());
    const float gaps = ImGui::GetStyle().ItemSpacing.x * static_cast<float>(parts.size());
    const float total = std::accumulate(widths.begin(), widths.end(), gaps);
    const bool is_on_first_line = ImGui::GetItemRectMin().y < ImGui::GetFrameHeight();
    const bool fits_a_line = total <= ImGui::GetContentRegionMax().x - ui::em(0.375F);
    ui::same_line_if_room(is_on_first_line && fits_a_line ? total : widths.front());
    ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), ImGui::GetContentRegionMax().x - total));
    for (std::size_t index = 0; index < parts.size(); ++index) {
        if (index > 0) ui::same_line_if_room(widths[index]);
        ImGui::BeginGroup();
        parts[index]();
        ImGui::EndGroup();
        const float width = ImGui::GetItemRectSize().x;
        if (std::abs(std::exchange(widths[index], width) - width) > 1) browser::request_frame();
    }
}

}  // namespace

std::span<const ScreenTab> screen_tabs() { return tabs; }

void draw_top_bar(Page& page, Shell& shell) {
    const ImGuiStyle& style = ImGui::GetStyle();
    const ImVec2 shrink{is_tight() ? 0.6F : 1, 1};
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, ImFloor(style.FramePadding * shrink));
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImFloor(style.ItemSpacing * shrink));
    if (!is_tight()) {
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
    draw_right_side(page, shell);
    ImGui::PopStyleVar(2);
}

}  // namespace ezmap
