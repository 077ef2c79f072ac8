#include "viewer/scan/strokes.hpp"

#include <algorithm>
#include <cmath>

#include "viewer/common/legend.hpp"
#include "viewer/ui/keys.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

Pointer pointer_in(const Session& session, const ScanView& scan, const ui::Pane& pane,
                   Surface surface) {
    Pointer pointer{.surface = surface, .inverted = ImGui::GetIO().KeyShift};
    if (surface == Surface::map) {
        pointer.at = ScanGeometry(scan.info).scan_point(pane.pointer);
    } else {
        pointer.at = {session.cursor().bscan, pane.pointer.x};
        pointer.row = pane.pointer.y;
        // Wide enough for a finger.
        pointer.reach_columns = ui::em(1.25F) / pane.scale().x;
    }
    return pointer;
}

/// Returns whether a press under the pointer would start a stroke.
bool follow_pointer(Page& page, const ScanView& scan, const ui::Pane& pane, const Pointer& pointer,
                    const Caliper& caliper) {
    const Desk& desk = page.session.desk;
    const bool would_stroke =
        pane.hovered && !caliper.active() && desk.tools.claims(scan.id, pointer);
    const Desk::Stroke* stroke = desk.stroke();
    if (!stroke) {
        if (pane.pressed && !pane.pinched && would_stroke) {
            page.send([pointer](Session& s) { s.desk.press(pointer); });
        }
        return would_stroke;
    }
    const Pointer& last = stroke->pointer;
    if (stroke->by_keyboard || last.surface != pointer.surface) return would_stroke;
    // The first finger of a pinch meant no stroke.
    if (pane.pinched) page.send([](Session& s) { s.desk.tools.cancel(); });
    const bool moved =
        last.at != pointer.at || last.row != pointer.row || last.inverted != pointer.inverted;
    if (ImGui::IsMousePosValid() && (moved || !pane.held)) {
        page.send([pointer](Session& s) { s.desk.drag(pointer); });
    }
    if (!pane.held) page.send([](Session& s) { s.desk.tools.release(); });
    return would_stroke;
}

/// A guide up through the image, and a grip while ends can be dragged.
void draw_end(const ui::Pane& pane, int column, bool lit, bool with_grip) {
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const ImU32 colour = lit ? ui::image_text : screen_colour(colour_of(Line::ez));
    const ImVec2 half{ui::em(0.4F), ui::em(0.7F)};
    const float x = std::round(pane.on_screen({1. * column, 0}).x);
    if (x < pane.min.x - half.x || x > pane.max.x + half.x) return;
    const ImVec2 centre{std::clamp(x, pane.min.x + half.x, pane.max.x - half.x),
                        pane.max.y - half.y - 1};
    draw.AddLine({x, pane.min.y}, {x, pane.max.y},
                 (colour & 0xffffff) | (lit ? 0xc0000000 : 0x70000000));
    if (!with_grip) return;
    draw.AddRectFilled(centre - half, centre + half, colour, ui::em(0.25F));
    draw.AddRect(centre - half, centre + half, IM_COL32_BLACK, ui::em(0.25F));
    for (const float side : {-1.F, 1.F}) {
        const ImVec2 middle{std::floor(centre.x + side * ui::em(0.11F)), centre.y};
        draw.AddLine(middle - ImVec2(0, half.y / 2), middle + ImVec2(0, half.y / 2),
                     IM_COL32_BLACK);
    }
}

void draw_ends(const Session& session, const ScanView& scan, const ui::Pane& pane,
               const Pointer& pointer, bool would_stroke) {
    const Tools& tools = session.desk.tools;
    const Desk::Stroke* stroke = session.desk.stroke();
    const bool grasps = tools.tool == Tool::ends && (stroke || would_stroke);
    const auto near =
        grasps ? tools.end_near(scan.id, stroke ? stroke->pointer : pointer) : std::nullopt;
    for (const Columns run :
         stretches_of(scan.measured()->map.row(session.bscan()), EzState::present)) {
        for (const int column : {run.first, run.end}) {
            draw_end(pane, column, near && near->column() == column, tools.tool == Tool::ends);
        }
    }
    if (near) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
}

void draw_stroke(const Tools& tools, const Desk::Stroke& stroke, const ui::Pane& pane) {
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const std::span<const Point> path = tools.path();
    const ImVec2 first = pane.on_screen(path.front());
    const ImVec2 last = pane.on_screen(path.back());
    if (tools.tool == Tool::lasso) {
        for (const Point point : path) draw.PathLineTo(pane.on_screen(point));
        draw.PathStroke(ui::image_text, ImDrawFlags_Closed, ui::em() / 12);
    } else if (tools.tool == Tool::line) {
        draw.AddCircle(last, ui::em(0.3F), ui::image_text, 12, ui::em() / 12);
    } else if (tools.paints() && stroke.pointer.surface == Surface::bscan) {
        draw.AddRectFilled({first.x, pane.min.y}, {last.x, pane.max.y},
                           IM_COL32(255, 255, 255, 36));
    }
    if (stroke.by_keyboard) {
        ui::caption({(pane.min.x + pane.max.x) / 2, pane.min.y + ui::em(2)}, {0.5F, 0},
                    "Arrow keys draw · Enter keeps it · Escape drops it", ui::image_cursor);
    }
}

}  // namespace

void follow_stroke_keys(Page& page) {
    const Desk::Stroke* stroke = page.session.desk.stroke();
    const char* action = "Start the tool at the cursor; then arrows draw, and it again ends";
    if (stroke && stroke->by_keyboard) ui::claim_key(ImGuiKey_Enter);
    const bool entered = ui::shortcut(ImGuiKey_Enter, action);
    const bool pressed = ui::shortcut(ImGuiKey_S, action) || entered;
    if (ui::shortcut(ImGuiKey_Escape, "Drop the stroke, or put the tool down")) {
        page.send([](Session& s) {
            if (!s.desk.stroke()) s.desk.take_up(Tool::ends);
            s.desk.tools.cancel();
        });
    } else if (!stroke) {
        if (pressed) page.send([](Session& s) { s.desk.press_at_cursor(); });
    } else if (stroke->by_keyboard ? pressed || ImGui::IsMouseClicked(ImGuiMouseButton_Left)
                                   // Its pane has gone without seeing the button come up.
                                   : !ImGui::IsMouseDown(ImGuiMouseButton_Left) &&
                                         !ImGui::IsMouseReleased(ImGuiMouseButton_Left)) {
        page.send([](Session& s) { s.desk.tools.release(); });
    }
}

void use_tool(Page& page, const ScanView& scan, const ui::Pane& pane, Surface surface,
              Caliper& caliper) {
    const Desk& desk = page.session.desk;
    const Tools& tools = desk.tools;
    caliper.yield_to_tools(desk.tools_taken());
    if (!scan.measured()) return;
    const Pointer pointer = pointer_in(page.session, scan, pane, surface);
    const bool would_stroke = follow_pointer(page, scan, pane, pointer, caliper);
    if (desk.stroke() && desk.stroke()->pointer.surface == surface)
        draw_stroke(tools, *desk.stroke(), pane);
    if (surface == Surface::bscan) draw_ends(page.session, scan, pane, pointer, would_stroke);
    if (tools.tool != Tool::ends && would_stroke) {
        ImGui::SetMouseCursor(ui::crosshair_cursor);
        if (surface != Surface::map || !tools.paints()) return;
        ImGui::GetWindowDrawList()->AddCircle(
            pane.on_screen(pane.pointer),
            static_cast<float>(tools.brush_radius_mm * pane.scale().x), ui::image_text, 32,
            ui::em() / 12);
    }
}

}  // namespace ezmap
