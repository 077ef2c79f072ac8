#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/map_as_drawn.hpp"
#include "viewer/scan/parts.hpp"
#include "viewer/scan/strokes.hpp"
#include "viewer/ui/controls.hpp"
#include "viewer/ui/keys.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

void follow_keys(Page& page, const ScanView& scan, BScanView& view) {
    const ScanPoint cursor = page.session.cursor();
    const auto pair = [](ImGuiKeyChord plus, ImGuiKeyChord minus, const char* action) {
        return ui::shortcut(plus, action, true) - ui::shortcut(minus, action, true);
    };
    const int up = pair(ImGuiKey_UpArrow, ImGuiKey_DownArrow, "Change B-scan");
    ui::describe_input("wheel", "Change B-scan");
    if (up != 0) page.send([up](Session& s) { s.step_up(up); });

    const char* along = "Move the cursor along the B-scan";
    const int right =
        pair(ImGuiKey_RightArrow, ImGuiKey_LeftArrow, along) * std::max(1, scan.info.width / 100) +
        pair(ImGuiMod_Shift | ImGuiKey_RightArrow, ImGuiMod_Shift | ImGuiKey_LeftArrow,
             "Move it by one A-scan");
    if (right != 0)
        page.send(
            [right](Session& s) { s.move_cursor({s.cursor().bscan, s.cursor().column + right}); });

    const Measurements* measured = scan.measured();
    if (ui::shortcut(ImGuiKey_Home, "Go to the fovea") && measured && measured->fovea) {
        page.send([fovea = *measured->fovea](Session& s) { s.move_cursor(fovea); });
    }
    ui::describe_input("+, -", "Zoom");
    if (const int in = ui::typed('+') - ui::typed('-'); in != 0) {
        view.pan_zoom.zoom = std::clamp(view.pan_zoom.zoom * std::pow(1.5, in), 1., 40.);
        const double off_centre = cursor.column - scan.info.width / 2.;
        view.pan_zoom.shift.x = off_centre * (1 - 1 / view.pan_zoom.zoom);
    }
}

void draw_view_buttons(const ScanInfo& info, BScanPanel& panel) {
    auto& [view, shows_lines, caliper] = panel;
    if (ui::toggle_button("Lines", shows_lines) ||
        ui::shortcut(ImGuiKey_H, "Hide or show the lines")) {
        shows_lines = !shows_lines;
    }
    ui::same_line_if_room(ui::button_width("Caliper"));
    caliper.draw_button("Caliper", info.um_across && info.um_deep);
    ui::same_line_if_room(ui::button_width("Fit"));
    if (ui::toggle_button("Fit", false) ||
        ui::shortcut(ImGuiKey_0, "Reset zoom, window and level")) {
        view.pan_zoom = {};
        view.level = 0.5F;
        view.window = 1;
    }
}

void draw_toolbar(Page& page, const ScanInfo& info, BScanPanel& panel) {
    ImGui::SetCursorPosX(ui::em(0.25F));
    const int shown = page.session.bscan() + 1;
    int number = shown - ui::arrow_button("Previous B-scan", ImGuiDir_Left, shown > 1);
    ImGui::SameLine(0, ui::em(0.125F));
    if (ImGui::GetWindowWidth() > ui::em(32)) {
        ui::slider("B-scan number", number, info.bscans, ui::em(4.5F), std::to_string(shown),
                   false);
        ImGui::SameLine(0, ui::em(0.125F));
    }
    number += ui::arrow_button("Next B-scan", ImGuiDir_Right, shown < info.bscans);
    if (number != shown)
        page.send([number](Session& s) { s.move_cursor({number - 1., s.cursor().column}); });
    ImGui::SameLine();
    // Padded, so that the buttons stay put as the number changes.
    const float label_end_x =
        ImGui::GetCursorPosX() +
        ImGui::CalcTextSize(fmt::format("B-scan {0} of {0}", info.bscans).c_str()).x;
    ui::label(fmt::format("B-scan {} of {}", number, info.bscans));
    ImGui::SameLine(label_end_x);
    ImGui::Dummy({});
    ui::same_line_if_room(ui::button_width("Lines"));
    draw_view_buttons(info, panel);
    draw_bscan_actions(page);
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() - ui::em(0.125F));
}

std::string cursor_text(const ScanInfo& info, const GradedBScan& graded, EzState state,
                        int column) {
    std::string text = fmt::format("A-scan {}: {}", column + 1, style_of(state).label);
    const auto add = [&](const char* name, Line top, Line bottom) {
        const float rows = graded.line(bottom)[column] - graded.line(top)[column];
        if (info.um_deep && rows > 0)
            text += fmt::format(" · {} {:.0f} µm", name, rows * *info.um_deep);
    };
    add("retina", Line::ilm, Line::bm);
    if (state == EzState::present) add("outer segments", Line::ez, Line::prpe);
    return text;
}

void draw_grading(const Session& session, const ScanView& scan, const ui::Pane& pane,
                  bool shows_lines, const Tour& tour) {
    const int bscan = session.bscan();
    const Measurements* measured = scan.measured();
    if (!scan.shown || (!measured && !session.is_graded(scan.id, bscan))) return;
    const GradedBScan& graded = scan.shown->content->bscans[bscan];
    const std::vector<EzState> states =
        measured ? states_as_drawn(*scan.shown->content, measured->map, bscan) : graded.ez;
    if (shows_lines) {
        draw_lines(pane, graded, states);
        draw_line_names(pane);
    }
    draw_ez_bar(pane, states);
    if (scan.compared) draw_compared_bscan(scan, bscan, pane, shows_lines);
    draw_tour_marks(tour, pane, graded);
    const int column = static_cast<int>(session.cursor().column);
    const std::string text = cursor_text(scan.info, graded, states[column], column);
    // A narrow pane shows fewer of its parts, since a number that is cut short is misread.
    std::string fitting = (scan.info.simulated ? "Simulated · " : "") + text;
    const float room = pane.max.x - pane.min.x - ui::em(4);
    while (ImGui::CalcTextSize(fitting.c_str()).x > room &&
           fitting.find(" · ") != std::string::npos)
        fitting.erase(fitting.rfind(" · "));
    ui::caption(pane.min + ImVec2(ui::em(0.375F), ui::em(0.375F)), {0, 0}, fitting);
    ui::announce_as_text(text);
}

void draw_cursor(const ui::Pane& pane, double column) {
    const float x = std::round(pane.on_screen({column, 0}).x);
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.AddLine({x, pane.min.y}, {x, pane.max.y}, (ui::image_cursor & 0xffffff) | 0x60000000);
    draw.AddLine({x, pane.max.y - ui::em()}, {x, pane.max.y}, ui::image_cursor, ui::em(0.125F));
}

}  // namespace

void draw_bscan_panel(Page& page, const ScanView& scan, BScanPanel& panel, const Tour& tour) {
    const Session& session = page.session;
    Caliper& caliper = panel.caliper;
    follow_keys(page, scan, panel.view);
    follow_stroke_keys(page);
    const bool is_low =
        ImGui::GetWindowHeight() < ui::em(17) && ImGui::GetWindowWidth() < ui::em(48);
    if (is_low) ui::push_slim_frames();
    draw_tool_strip(page, scan);
    draw_toolbar(page, scan.info, panel);
    if (is_low) ImGui::PopStyleVar();

    const ui::Pane pane = begin_bscan_pane(session, scan, session.bscan(), panel.view, "B-scan",
                                           ImGui::GetContentRegionAvail(),
                                           !caliper.active() && !session.desk.stroke());
    draw_grading(session, scan, pane, panel.shows_lines, tour);
    draw_footprints(session, scan.info, pane);
    draw_cursor(pane, session.cursor().column);
    caliper.draw(pane, gl::key_of(scan.id, session.bscan()),
                 {scan.info.um_across.value_or(0), scan.info.um_deep.value_or(0)});
    draw_bscan_scale(pane, scan.info);
    use_tool(page, scan, pane, Surface::bscan, caliper);
    ui::end_pane();

    if (pane.clicked && !caliper.active()) {
        page.send(
            [column = pane.pointer.x](Session& s) { s.move_cursor({s.cursor().bscan, column}); });
    }
    if (pane.wheel_steps != 0 && !session.desk.stroke()) {
        page.send([steps = pane.wheel_steps](Session& s) { s.step_up(steps); });
    }
}

}  // namespace ezmap
