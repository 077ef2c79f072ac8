#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "viewer/scan/parts.hpp"
#include "viewer/scan/tool_icon.hpp"
#include "viewer/ui/controls.hpp"
#include "viewer/ui/keys.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

struct ToolButton {
    Tool tool;
    const char* name;
    ImGuiKey key;
    const char* action;
    const char* hint;
    bool needs_map = false;
};

constexpr std::array buttons{
    ToolButton{Tool::ends, "Ends", ImGuiKey_V, "Tool: move the ends of the EZ",
               "To correct the EZ, drag the grip at either of its ends in the B-scan."},
    ToolButton{Tool::present, "Add EZ", ImGuiKey_E, "Tool: add EZ",
               "Drag along the B-scan, or paint on the map, where the EZ is present."},
    ToolButton{Tool::absent, "Erase", ImGuiKey_X, "Tool: erase EZ",
               "Drag along the B-scan, or paint on the map, where the EZ is absent."},
    ToolButton{Tool::ungradable, "Ungradable", ImGuiKey_U, "Tool: mark as ungradable",
               "Drag along the B-scan, or paint on the map, where the image does not tell."},
    ToolButton{Tool::line, "Draw line", ImGuiKey_D, "Tool: redraw a line; again for the next line",
               "Choose a line, then draw over the stretch of the B-scan where it is wrong."},
    ToolButton{Tool::lasso, "Lasso", ImGuiKey_L, "Tool: lasso",
               "Draw around a part of the map to add it to the EZ, or to erase it.", true},
    ToolButton{Tool::region, "Region", ImGuiKey_K, "Tool: keep or drop a region",
               "Click a region of EZ to drop it, or an excluded one to keep it.", true},
    ToolButton{Tool::fovea, "Fovea", ImGuiKey_F, "Tool: place the fovea",
               "Click the centre of the fovea, in the B-scan or on the map."}};

constexpr double least_brush_mm = 0.05;
constexpr double most_brush_mm = 1.6;

float icon_room() { return ui::em(0.9F); }

/// Without its name where the strip is narrow.
void draw_button(Page& page, const ToolButton& button, bool has_map, bool named) {
    const Tools& tools = page.session.desk.tools;
    const bool usable = has_map || !button.needs_map;
    const float width =
        named ? ui::button_width(button.name) + icon_room() : ui::touchable(ui::em(2));
    if (&button != buttons.data()) ImGui::SameLine(0, ui::em(0.125F));
    ImGui::BeginDisabled(!usable);
    const ImVec2 corner = ImGui::GetCursorScreenPos() +
                          ImVec2(named ? ui::em(0.5F) : std::floor((width - ui::em()) / 2),
                                 ImGui::GetStyle().FramePadding.y);
    const std::string id = std::string("##") + button.name;
    const bool clicked = ui::toggle_button(id.c_str(), tools.tool == button.tool, {width, 0});
    draw_tool_icon(button.tool, corner);
    if (named) {
        ImGui::GetWindowDrawList()->AddText(corner + ImVec2(ui::em(1.25F), 0),
                                            ImGui::GetColorU32(ImGuiCol_Text), button.name);
    }
    ImGui::EndDisabled();
    if (tools.tool != button.tool) {
        ui::tooltip(
            fmt::format("{} ({})\n{}", button.name, ImGui::GetKeyName(button.key), button.hint));
    }

    const bool keyed = ui::shortcut(button.key, button.action);
    if (!usable && tools.tool == button.tool)
        page.send([](Session& s) { s.desk.tools.tool = Tool::ends; });
    if (!usable || tools.is_dragging() || !(clicked || keyed)) return;
    if (keyed && button.tool == Tool::line && tools.tool == Tool::line) {
        const Line next =
            all_lines.at((static_cast<std::size_t>(tools.line) + 1) % all_lines.size());
        page.send([next](Session& s) { s.desk.tools.line = next; });
    }
    page.send([&button](Session& s) {
        s.desk.take_up(button.tool, fmt::format("{}. {}", button.name, button.hint));
    });
}

void draw_brush_size(Page& page) {
    const Tools& tools = page.session.desk.tools;
    const auto set_radius = [&](double mm) {
        page.send([mm](Session& s) {
            s.desk.tools.brush_radius_mm = std::clamp(mm, least_brush_mm, most_brush_mm);
        });
    };
    if (const int steps = ui::typed(']') - ui::typed('['); steps != 0)
        set_radius(tools.brush_radius_mm * std::pow(2, steps / 2.));
    // It would cost the retina a line, and only the map has a brush.
    if (is_low_window() && ImGui::GetWindowWidth() < ui::em(31)) return;
    // In the same half octaves as the keys.
    const auto position_of = [](double mm) {
        return 1 + static_cast<int>(std::lround(2 * std::log2(mm / least_brush_mm)));
    };
    int position = position_of(tools.brush_radius_mm);
    ui::same_line_if_room(ui::em(7));
    if (ui::slider("Brush size", position, position_of(most_brush_mm), ui::em(7),
                   fmt::format("Brush {:.2f} mm", 2 * tools.brush_radius_mm), true)) {
        set_radius(least_brush_mm * std::pow(2, (position - 1) / 2.));
    }
}

void draw_line_options(Page& page) {
    const Tools& tools = page.session.desk.tools;
    std::vector<std::string> names;
    names.reserve(all_lines.size());
    for (const Line line : all_lines) names.emplace_back(name_of(line));
    ui::same_line_if_room(ui::em(10));
    if (int line = static_cast<int>(tools.line);
        ui::combo("Line to draw", line, names, ui::em(5.5F))) {
        page.send([line](Session& s) { s.desk.tools.line = all_lines.at(line); });
    }
    ImGui::SameLine();
    if (bool on = tools.snaps; ImGui::Checkbox("Snap", &on)) {
        page.send([on](Session& s) { s.desk.tools.snaps = on; });
    }
    ui::tooltip("Draws the line to the nearest band. Holding Shift does the opposite.");
}

void draw_options(Page& page, bool has_map) {
    const Tools& tools = page.session.desk.tools;
    ui::describe_input("[ ]", "Smaller or larger brush");
    if (tools.tool == Tool::line) draw_line_options(page);
    if (tools.paints() && has_map) draw_brush_size(page);
    if (tools.tool != Tool::lasso) return;
    ui::same_line_if_room(ui::em(9));
    if (bool on = tools.lasso_erases; ImGui::Checkbox("Lasso erases", &on)) {
        page.send([on](Session& s) { s.desk.tools.lasso_erases = on; });
    }
    ui::tooltip("Holding Shift does the opposite.");
}

void draw_undo(Page& page) {
    const float width = ui::button_width("Undo") + ui::button_width("Redo") + ui::em(0.625F);
    ui::same_line_if_room(width);
    ImGui::SetCursorPosX(ImGui::GetContentRegionMax().x - width);
    ImGui::BeginDisabled(!page.session.desk.can_undo());
    bool undo = ImGui::Button("Undo");
    ImGui::EndDisabled();
    ImGui::SameLine();
    ImGui::BeginDisabled(!page.session.desk.can_redo());
    bool redo = ImGui::Button("Redo");
    ImGui::EndDisabled();

    undo |= ui::shortcut(ImGuiMod_Ctrl | ImGuiKey_Z, "Undo", true);
    redo |= ui::shortcut(ImGuiMod_Ctrl | ImGuiKey_Y, "Redo", true);
    redo |= ui::shortcut(ImGuiMod_Ctrl | ImGuiMod_Shift | ImGuiKey_Z, "Redo", true);
    if (undo) page.send([](Session& s) { s.desk.undo(); });
    if (redo) page.send([](Session& s) { s.desk.redo(); });
}

}  // namespace

void draw_tool_strip(Page& page, const ScanView& scan) {
    const bool has_map = ScanGeometry(scan.info).has_map();
    const bool named =
        ImGui::GetContentRegionAvail().x > ui::em(50) + 20 * ImGui::GetStyle().FramePadding.x;
    ImGui::SetCursorPos({ui::em(0.25F), ui::em(0.25F)});
    ImGui::BeginDisabled(!page.session.desk.can_edit());
    for (const ToolButton& button : buttons) draw_button(page, button, has_map, named);
    draw_options(page, has_map);
    draw_undo(page);
    ImGui::EndDisabled();
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() - ui::em(0.125F));
}

std::string_view tool_hint(const Session& session) {
    if (session.screen() != Screen::scan || session.overlays.check() || !session.desk.can_edit())
        return {};
    return std::ranges::find(buttons, session.desk.tools.tool, &ToolButton::tool)->hint;
}

}  // namespace ezmap
