#include <fmt/format.h>

#include <array>

#include "viewer/scan/parts.hpp"
#include "viewer/ui/keys.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

struct Action {
    const char* name;
    ImGuiKeyChord keys;
    const char* keys_text;
    void (*apply)(Tools&, ScanId, int bscan);
    bool repeats = false;
};

template <Side Which, int Steps>
void nudge(Tools& tools, ScanId scan, int bscan) {
    tools.nudge_end(scan, bscan, Which, Steps);
}

template <EzState State>
void mark_whole(Tools& tools, ScanId scan, int bscan) {
    tools.mark_whole(scan, bscan, State);
}

constexpr std::array actions{
    Action{"No EZ in this B-scan", ImGuiKey_Delete, "Delete", mark_whole<EzState::absent>},
    Action{"This B-scan is ungradable", ImGuiMod_Shift | ImGuiKey_U, "Shift+U",
           mark_whole<EzState::ungradable>},
    Action{"Copy the EZ from the B-scan nearer the fovea", ImGuiKey_C, "C",
           [](Tools& tools, ScanId scan, int bscan) { tools.copy_from_neighbour(scan, bscan); }},
    Action{"Move the EZ's left end left", ImGuiKey_Q, "Q", nudge<Side::left, -1>, true},
    Action{"Move the EZ's left end right", ImGuiKey_W, "W", nudge<Side::left, 1>, true},
    Action{"Move the EZ's right end left", ImGuiKey_O, "O", nudge<Side::right, -1>, true},
    Action{"Move the EZ's right end right", ImGuiKey_P, "P", nudge<Side::right, 1>, true}};

void draw_action_menu(Page& page) {
    const Action* chosen = nullptr;
    for (const Action& action : actions) {
        if (ui::shortcut(action.keys, action.name, action.repeats)) chosen = &action;
    }
    // It is the key that a Mac calls Delete.
    if (ui::shortcut(ImGuiKey_Backspace, actions[0].name)) chosen = actions.data();
    ui::same_line_if_room(ui::button_width("This B-scan…"));
    if (ui::begin_menu_button("This B-scan…")) {
        for (const Action& action : actions) {
            if (ImGui::MenuItem(action.name, action.keys_text)) chosen = &action;
        }
        ImGui::EndPopup();
    }
    if (!chosen || page.session.desk.stroke()) return;
    page.send([chosen](Session& s) { chosen->apply(s.desk.tools, s.selected(), s.bscan()); });
}

void draw_interpolation(Page& page) {
    const auto span = page.session.desk.tools.interpolation_span(page.session.selected());
    const std::string name =
        span ? fmt::format("Interpolate {} to {}###blend", span->first + 1, span->second + 1)
             : "Interpolate###blend";
    ui::same_line_if_room(ui::button_width(name.c_str()));
    ImGui::BeginDisabled(!span);
    const bool clicked = ui::toggle_button(name.c_str(), false);
    ImGui::EndDisabled();
    ui::tooltip(
        "Interpolate (I)\nCorrect two B-scans that lie apart, then fill in those between them.");
    if (ui::shortcut(ImGuiKey_I, "Interpolate between the last two corrected B-scans") || clicked) {
        page.send([](Session& s) { s.desk.tools.interpolate_span(s.selected()); });
    }
}

void step_walk(Page& page, int steps) {
    page.send([steps](Session& s) { s.desk.step_walk(steps); });
}

void start_walk(Page& page, ReviewOrder order) {
    page.send([order](Session& s) { s.desk.start_walk(order); });
}

void follow_review_keys(Page& page) {
    const auto either = [](ImGuiKeyChord one, ImGuiKeyChord other, const char* action) {
        const bool first = ui::shortcut(one, action, true);
        return ui::shortcut(other, action, true) || first;
    };
    const bool outward = ui::shortcut(ImGuiKey_R, "Review from the fovea outward, or stop");
    const bool doubtful =
        ui::shortcut(ImGuiMod_Shift | ImGuiKey_R, "Review the least certain B-scans first");
    const int step = either(ImGuiKey_Space, ImGuiKey_N, "Review: next B-scan") -
                     either(ImGuiMod_Shift | ImGuiKey_Space, ImGuiKey_B, "Review: back");
    const bool walking = page.session.desk.walk() != nullptr;
    if (walking && !page.session.desk.walk()->is_through()) ui::claim_key(ImGuiKey_Space);
    if (page.session.desk.stroke()) return;
    if (walking && outward) {
        page.send([](Session& s) { s.desk.stop_walk(); });
    } else if (doubtful || outward || (!walking && step > 0)) {
        start_walk(page, doubtful ? ReviewOrder::least_certain : ReviewOrder::from_fovea);
    } else if (walking && step != 0) {
        step_walk(page, step);
    }
}

void align_right(float width) {
    ui::same_line_if_room(width + ui::em(0.25F));
    ImGui::SetCursorPosX(ImGui::GetContentRegionMax().x - width - ui::em(0.25F));
}

void draw_review_menu(Page& page) {
    align_right(ui::button_width("Review B-scans…"));
    if (!ui::begin_menu_button("Review B-scans…")) return;
    if (ImGui::MenuItem("From the fovea outward", "R")) start_walk(page, ReviewOrder::from_fovea);
    if (ImGui::MenuItem("Least certain first", "Shift+R"))
        start_walk(page, ReviewOrder::least_certain);
    ImGui::EndPopup();
}

void draw_walk(Page& page, const Desk::Walk& walk) {
    const std::string progress =
        walk.is_through() ? fmt::format("All {} reviewed", walk.order.size())
                          : fmt::format("Review {} of {}", walk.position + 1, walk.order.size());
    const ImVec2 next_size{ui::em(7), 0};
    align_right(ImGui::CalcTextSize(progress.c_str()).x + ui::button_width("Back") + next_size.x +
                ui::button_width("Stop") + 3 * ImGui::GetStyle().ItemSpacing.x);
    ui::label(progress, walk.is_through() ? ui::palette().good : 0);
    ImGui::SameLine();
    if (ImGui::Button("Back")) step_walk(page, -1);
    ImGui::SameLine();
    ImGui::BeginDisabled(walk.is_through());
    if (ui::primary_button("Next (Space)", next_size)) step_walk(page, 1);
    ImGui::EndDisabled();
    ImGui::SameLine();
    if (ImGui::Button("Stop")) page.send([](Session& s) { s.desk.stop_walk(); });
}

}  // namespace

void draw_bscan_actions(Page& page) {
    follow_review_keys(page);
    ImGui::BeginDisabled(!page.session.desk.can_edit());
    draw_action_menu(page);
    draw_interpolation(page);
    if (const Desk::Walk* walk = page.session.desk.walk()) {
        draw_walk(page, *walk);
    } else {
        draw_review_menu(page);
    }
    ImGui::EndDisabled();
}

}  // namespace ezmap
