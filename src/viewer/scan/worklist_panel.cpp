// What a masked reader has in place of the results.

#include "viewer/scan/parts.hpp"
#include "viewer/ui/keys.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

void sign_off(Page& page) {
    if (!page.session.worklist.is_empty_blank()) {
        page.send([](Session& s) { s.worklist.sign_off_and_go_on(); });
        return;
    }
    const auto sign = [](Session& s, const std::string&) { s.worklist.sign_off_and_go_on(true); };
    page.ask({.title = "Has this scan no EZ?",
              .explanation = "You have marked none, and a signed grading cannot be changed.",
              .answers = {{"Go on grading", [](Session&, const std::string&) {}},
                          {"Sign it as without EZ", sign}},
              .can_cancel = false});
}

void draw_close_button(Page& page) {
    ui::same_line_if_room(ui::button_width("Close the package"));
    if (!ImGui::Button("Close the package")) return;
    const auto close = [](Session& s, const std::string&) { s.worklist.close_package(); };
    if (!page.session.has_unsaved_work()) {
        page.send([close](Session& s) { close(s, ""); });
        return;
    }
    page.ask(
        {.title = "Close the package?",
         .explanation = "It has readings that no saved file is known to hold.",
         .answers = {{"Keep it open", [](Session&, const std::string&) {}}, {"Close it", close}},
         .can_cancel = false});
}

}  // namespace

bool draw_worklist(Page& page) {
    const Session& session = page.session;
    const MaskedWorklist& worklist = session.worklist;
    const std::string place = worklist.place();
    if (place.empty()) return false;
    ui::muted("Masked worklist of " + session.reader());
    ui::text("Scan " + place, 0, ui::fonts().large);
    if (const auto comment = worklist.comment()) {
        ui::warning("Returned to you" + (comment->empty() ? "." : ": " + *comment));
    } else if (const std::string why = worklist.why_not_masked(); !why.empty()) {
        ui::warning("This grading is recorded as not masked: " + why + ".");
    } else {
        ui::text(
            worklist.is_package()
                ? "The order is shuffled. Save at any time, and open that file to go on."
                : "The order is shuffled. Names, dates, numbers and other gradings stay hidden "
                  "until you leave the worklist.");
    }
    ImGui::Spacing();
    const bool keyed =
        ui::shortcut(ImGuiMod_Ctrl | ImGuiKey_Enter, "Sign off, and go to the next scan");
    ImGui::BeginDisabled(session.desk.stroke() != nullptr);
    if (ui::primary_button("Sign off and next") || (keyed && !session.desk.stroke()))
        sign_off(page);
    ui::same_line_if_room(ui::button_width("Later"));
    if (ImGui::Button("Later")) page.send([](Session& s) { s.worklist.put_off(); });
    ui::tooltip("Keeps your changes, and brings this scan back at the end.");
    if (worklist.is_package()) {
        draw_close_button(page);
    } else {
        ui::same_line_if_room(ui::button_width("Leave the worklist"));
        if (ImGui::Button("Leave the worklist")) page.send([](Session& s) { s.worklist.leave(); });
        ui::tooltip("What you have not signed then no longer counts as masked.");
    }
    ImGui::EndDisabled();
    return true;
}

bool draw_package_end(Page& page, bool& save_dialog_open) {
    const std::string text = page.session.worklist.package_text();
    if (text.empty()) return false;
    ui::heading(text);
    ImGui::BeginDisabled(page.session.saving.stage() != Saving::Stage::idle);
    if (ui::primary_button("Save the package…")) save_dialog_open = true;
    draw_close_button(page);
    ImGui::EndDisabled();
    return true;
}

}  // namespace ezmap
