#include <algorithm>
#include <array>

#include "viewer/follow_up/eye_view.hpp"
#include "viewer/ui/keys.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

struct Nudge {
    const char* name;
    ImGuiKey key;
    Point shift;
    double turn = 0;
};

constexpr std::array nudges{
    Nudge{"Left", ImGuiKey_LeftArrow, {-1, 0}}, Nudge{"Right", ImGuiKey_RightArrow, {1, 0}},
    Nudge{"Up", ImGuiKey_UpArrow, {0, -1}},     Nudge{"Down", ImGuiKey_DownArrow, {0, 1}},
    Nudge{"Turn left", ImGuiKey_Comma, {}, -1}, Nudge{"Turn right", ImGuiKey_Period, {}, 1}};
constexpr double fine_mm = 0.02;
constexpr double fine_degrees = 0.2;

void draw_nudges(Page& page, ScanId visit, int& coarse) {
    const std::array<std::string, 2> steps{"Steps of 0.02 mm, 0.2°", "Steps of 0.2 mm, 2°"};
    const float width = ImGui::GetContentRegionAvail().x;
    ui::combo("Step", coarse, steps, width);
    const double size = coarse != 0 ? 10 : 1;
    for (std::size_t index = 0; index < nudges.size(); ++index) {
        const Nudge& nudge = nudges.at(index);
        if (index % 2 == 1) ImGui::SameLine();
        const bool pressed =
            ImGui::Button(nudge.name, {(width - ImGui::GetStyle().ItemSpacing.x) / 2, 0});
        if (ui::shortcut(nudge.key, nudge.turn == 0 ? "Move the visit" : "Turn the visit", true) ||
            pressed) {
            page.send([visit, nudge, size](Session& s) {
                s.follow_up.nudge(visit, nudge.shift * (size * fine_mm),
                                  nudge.turn * size * fine_degrees);
            });
        }
    }
}

}  // namespace

void draw_alignment_check(Page& page, const FollowUp& follow_up, EyeView& view) {
    const Visit& visit = *placed_visit(follow_up, view.aligning);
    const ScanId id = visit.scan;
    ui::begin_panel("alignment");
    const float room = ImGui::GetContentRegionAvail().x;
    view.map_plot.draw({room - std::min(ui::em(14), 0.4F * room), 0});
    ImGui::SameLine(0, ui::em());
    ImGui::BeginChild("nudges");
    ImGui::AlignTextToFramePadding();
    ui::heading("Alignment");
    ui::text(alignment_text(follow_up, visit));
    if (visit.placement->is_mismatch() || visit.placement->is_unconfirmed) {
        ui::warning(visit.placement->is_unconfirmed
                        ? "Without both infrared images, nothing shows that this is the baseline's "
                          "eye, so it is left out until you confirm it."
                        : "The vessels do not match, so this visit is left out. It may be of "
                          "another eye, or its "
                          "image too poor. If you align it by hand, it counts.");
        if (ImGui::Button("It is the same eye"))
            page.send([id](Session& s) { s.follow_up.nudge(id, {}, 0); });
    }
    ImGui::Separator();
    draw_nudges(page, id, view.coarse_steps);
    ImGui::BeginDisabled(visit.placement->basis != Alignment::Basis::manual);
    if (ImGui::Button("Align automatically", {-1, 0})) {
        page.send([id](Session& s) { s.follow_up.align_automatically(id); });
    }
    ImGui::EndDisabled();
    ImGui::Separator();
    if (ui::primary_button("Done", {-1, 0}) ||
        ui::shortcut(ImGuiKey_Escape, "End the check of alignment"))
        view.aligning = {};
    ImGui::EndChild();
    ui::end_panel();
}

}  // namespace ezmap
