// What a masked reader has in place of the results: the worklist.

#include "viewer/scan/parts.hpp"
#include "viewer/ui/keys.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {

bool draw_worklist(Page& page) {
    const Session& session = page.session;
    const std::string place = session.worklist.place();
    if (place.empty()) return false;
    ui::muted("Masked worklist of " + session.reader());
    ui::text("Scan " + place, 0, ui::fonts().large);
    ui::text(
        "The order is shuffled. Names, dates, numbers and other gradings stay hidden until you "
        "leave the worklist.");
    ImGui::Spacing();
    const bool keyed =
        ui::shortcut(ImGuiMod_Ctrl | ImGuiKey_Enter, "Sign off, and go to the next scan");
    ImGui::BeginDisabled(session.desk.stroke() != nullptr);
    if (ui::primary_button("Sign off and next") || (keyed && !session.desk.stroke())) {
        page.send([](Session& s) { s.worklist.sign_off_and_go_on(); });
    }
    ui::same_line_if_room(ui::button_width("Later"));
    if (ImGui::Button("Later")) page.send([](Session& s) { s.worklist.put_off(); });
    ui::tooltip("Keeps your changes, and brings this scan back at the end.");
    ui::same_line_if_room(ui::button_width("Leave the worklist"));
    if (ImGui::Button("Leave the worklist")) page.send([](Session& s) { s.worklist.leave(); });
    ImGui::EndDisabled();
    return true;
}

}  // namespace ezmap
