#include <algorithm>

#include "viewer/browser/browser.hpp"
#include "viewer/shell/shell.hpp"
#include "viewer/ui/keys.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

void draw_keys(bool& keys_open) {
    ui::describe_input("Tab, Enter", "Reach and work any control");
    ui::describe_input("Arrows, PageUp, PageDown", "Move in a menu or dialog, or scroll a panel");
    ui::describe_input("?", "This list");
    if (ui::typed('?')) keys_open = true;
    if (!ui::begin_dialog("Keys", keys_open, ui::em(36))) return;
    if (ImGui::Button("Close")) keys_open = false;
    if (ImGui::BeginTable("keys", 2, ImGuiTableFlags_RowBg)) {
        ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthFixed,
                                std::min(ui::em(12), 0.4F * ImGui::GetWindowWidth()));
        ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthStretch);
        for (const auto& [keys, action] : ui::key_help()) {
            ImGui::TableNextColumn();
            ui::heading(keys);
            ImGui::TableNextColumn();
            ui::text(action);
        }
        ImGui::EndTable();
    }
    ImGui::EndPopup();
}

void draw_about(Page& page, bool& about_open) {
    const Runtime& runtime = page.session.runtime;
    if (!ui::begin_dialog("About EZMap " EZMAP_VERSION, about_open, ui::em(32))) return;
    ui::text("Research software, and no medical device. Check every result against the B-scans.");
    ui::text(runtime.offline ? "This version is stored on this device, and opens without a network."
                             : "This page is not stored for offline use: that needs HTTPS, and a "
                               "browser that allows service workers.");
    if (!runtime.gpu_failure.empty()) ui::warning("WebGPU failed: " + runtime.gpu_failure);
    ui::muted("MIT licence. The file NOTICE, beside this page, credits libraries and data.");
    if (!runtime.self_test.empty()) ui::heading(runtime.self_test);
    ImGui::BeginDisabled(runtime.loading());
    if (ImGui::Button("Run the self-test")) {
        page.send([](Session& s) { s.runtime.self_test = "Running…"; });
        browser::run_self_test();
    }
    ImGui::EndDisabled();
    ui::tooltip("Times WebAssembly and WebGPU on this machine, and checks that they agree.");
    ImGui::SameLine();
    if (ImGui::Button("Close")) about_open = false;
    ImGui::EndPopup();
}

}  // namespace

void draw_help_menu(Page& page, Shell& shell) {
    if (!ui::begin_menu_button("Help")) return;
    if (ImGui::MenuItem("Guided tour", nullptr, false, !page.session.is_masked()))
        start_tour(page, shell.scan);
    if (ImGui::MenuItem("Keys", "?")) shell.keys_open = true;
    if (ImGui::MenuItem("About and self-test")) shell.about_open = true;
    ImGui::EndPopup();
}

void draw_help_dialogs(Page& page, Shell& shell) {
    draw_keys(shell.keys_open);
    draw_about(page, shell.about_open);
}

}  // namespace ezmap
