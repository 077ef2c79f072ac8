#include <fmt/format.h>

#include <cmath>

#include "viewer/shell/shell.hpp"
#include "viewer/ui/controls.hpp"
#include "viewer/ui/keys.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

using Stage = Saving::Stage;

/// Returns whether the saving begins.
bool draw_choices(Page& page) {
    const Saving& saving = page.session.saving;
    ui::text(
        "One file holds every open scan's gradings, entered values and record of changes. Open it "
        "here to go on, or send it to another reader.");
    ImGui::BeginDisabled(saving.image_bytes() == 0);
    if (bool on = saving.with_images(); ImGui::Checkbox("Include the images", &on)) {
        page.send([on](Session& s) { s.saving.images_chosen = on; });
    }
    ImGui::EndDisabled();
    ImGui::SameLine();
    ui::label(fmt::format("about {:.0f} MB more", std::ceil(saving.image_bytes() / 1e6)),
              ui::palette().muted);
    ui::muted(
        "Without them it still shows every map and number, and finds its scans again when you open "
        "them.");
    if (bool on = saving.with_identities; ui::checkbox(identities_choice, on)) {
        page.send([on](Session& s) { s.saving.with_identities = on; });
    }
    ImGui::Spacing();
    const bool begins = ui::primary_button("Save the study");
    ui::prefer_focus();
    return begins;
}

/// It holds off edits while the images are read.
void draw_progress(Page& page) {
    const Saving& saving = page.session.saving;
    const bool wanted = saving.stage() == Stage::images || saving.stage() == Stage::needs_click;
    bool open = wanted;
    if (!ui::begin_dialog("Saving the study", open, ui::em(32))) return;
    if (saving.stage() == Stage::needs_click) {
        ui::text("The study file is ready.");
        if (ui::primary_button("Choose where to save it…")) {
            page.send([](Session& s) { s.saving.choose_place(); });
        }
        ImGui::SameLine();
    } else {
        ui::text(saving.progress_text());
    }
    if (ImGui::Button("Cancel") || (wanted && !open))
        page.send([](Session& s) { s.saving.cancel(); });
    ImGui::EndPopup();
}

}  // namespace

void draw_save_button(Page& page, bool& dialog_open) {
    const Session& session = page.session;
    const bool possible = session.saving.is_possible() && session.saving.stage() == Stage::idle;
    const bool unsaved = session.has_unsaved_work();
    ImGui::BeginDisabled(!possible);
    if (unsaved ? ui::primary_button("Save") : ui::toggle_button("Save", false)) dialog_open = true;
    ImGui::EndDisabled();
    ui::tooltip(unsaved ? "There are changes that no study file is known to hold. (Ctrl+S)"
                        : "Save a study file. (Ctrl+S)");
    bool begins = false;
    if (ui::shortcut(ImGuiMod_Ctrl | ImGuiKey_S, "Save the study") && possible &&
        !session.desk.stroke()) {
        begins = session.saving.has_saved();
        dialog_open = !begins;
    }
    if (ui::begin_dialog("Save a study file", dialog_open, ui::em(32))) {
        begins |= draw_choices(page);
        ImGui::SameLine();
        if (ImGui::Button("Cancel") || begins) dialog_open = false;
        ImGui::EndPopup();
    }
    if (begins) page.send([](Session& s) { s.saving.begin(); });
    draw_progress(page);
}

}  // namespace ezmap
