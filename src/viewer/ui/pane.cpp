#include "viewer/ui/pane.hpp"

#include <fmt/format.h>
#include <imgui_internal.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "viewer/ui/context.hpp"
#include "viewer/ui/controls.hpp"
#include "viewer/ui/keys.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap::ui {
namespace {

constexpr double least_zoom = 0.4;
constexpr double most_zoom = 40;
constexpr double zoom_per_step = 1.25;

Point point_of(ImVec2 screen) { return {screen.x, screen.y}; }

Affine placement(const Pane& pane, const Content& content, const PanZoom& view) {
    const Point room = point_of(pane.max - pane.min);
    const Point extent = content.max - content.min;
    const double stretch = std::clamp(room.y / extent.y * extent.x / room.x, content.least_stretch,
                                      content.most_stretch);
    const double scale = std::min(room.x / extent.x, room.y / extent.y / stretch) * view.zoom;
    Affine affine{{scale, 0}, {0, scale * stretch}, {}};
    affine.origin = point_of(pane.min + pane.max) * 0.5 -
                    affine((content.min + content.max) * 0.5 + view.shift);
    return affine;
}

/// Zooms, and brings what lay under `from` to `to`.
void move_view(const Pane& pane, const Content& content, PanZoom& view, ImVec2 from, ImVec2 to,
               double factor) {
    const Point grasped = placement(pane, content, view).inverse()(point_of(from));
    view.zoom = std::clamp(view.zoom * factor, least_zoom, most_zoom);
    view.shift = view.shift + grasped - placement(pane, content, view).inverse()(point_of(to));
    const Point extent = content.max - content.min;
    view.shift = {std::clamp(view.shift.x, -extent.x, extent.x),
                  std::clamp(view.shift.y, -extent.y, extent.y)};
}

void follow_input(Pane& pane, const Content& content, PanZoom& view, bool left_drag_pans) {
    const ImGuiIO& io = ImGui::GetIO();
    const bool active = ImGui::IsItemActive();
    const auto& pinch = context().pinch;
    pane.pinched = pinch.has_value();
    if (pinch && ImRect(pane.min, pane.max).Contains(pinch->centre)) {
        move_view(pane, content, view, pinch->centre - pinch->moved, pinch->centre, pinch->factor);
    } else if (active && (ImGui::IsMouseDown(ImGuiMouseButton_Middle) ||
                          (left_drag_pans && ImGui::IsMouseDragging(ImGuiMouseButton_Left)))) {
        move_view(pane, content, view, io.MousePos - io.MouseDelta, io.MousePos, 1);
    } else if (active && ImGui::IsMouseDragging(ImGuiMouseButton_Right)) {
        pane.right_drag = io.MouseDelta / (pane.max - pane.min);
    }
    if (!pane.hovered || io.MouseWheel == 0) return;
    if (io.KeyCtrl) {
        move_view(pane, content, view, io.MousePos, io.MousePos,
                  std::pow(zoom_per_step, io.MouseWheel));
    } else {
        // A touchpad sends fractions of a step.
        float& unused_wheel = context().unused_wheel;
        unused_wheel += io.MouseWheel;
        pane.wheel_steps = static_cast<int>(std::lround(unused_wheel));
        unused_wheel -= static_cast<float>(pane.wheel_steps);
    }
}

/// 1, 2 or 5 times a power of ten, and at most `limit`.
double round_length(double limit) {
    const double power = std::pow(10, std::floor(std::log10(limit)));
    return power * (limit >= 5 * power ? 5 : limit >= 2 * power ? 2 : 1);
}

std::string length_text(double um) {
    return um >= 1000 ? fmt::format("{:g} mm", um / 1000) : fmt::format("{:g} µm", um);
}

void outlined_bar(ImVec2 min, ImVec2 max) {
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.AddRectFilled(min - ImVec2(1, 1), max + ImVec2(1, 1), IM_COL32_BLACK);
    draw.AddRectFilled(min, max, image_text);
}

}  // namespace

void note_pinch(ImVec2 centre, ImVec2 moved, float factor) {
    const Pinch before = context().pinch.value_or(Pinch{});
    context().pinch = {
        .centre = centre, .moved = before.moved + moved, .factor = before.factor * factor};
}

Pane begin_pane(const char* name, ImVec2 size, const Content& content, PanZoom& view,
                bool left_drag_pans) {
    size = ImMax(size, {8, 8});
    ImGui::SetNextItemAllowOverlap();
    const bool released = ImGui::InvisibleButton(name, size, ImGuiButtonFlags_MouseButtonMask_);
    announce_as_image(name);
    // On a page that scrolls, an image that is not zoomed has no use for a swipe.
    const bool is_swiped =
        left_drag_pans && view.zoom == 1 && last_control() && can_scroll(*last_control());
    if (!is_swiped) context().swipe.spare_item();
    ImGui::SetItemKeyOwner(ImGuiKey_MouseWheelY);
    Pane pane{.min = ImGui::GetItemRectMin(),
              .max = ImGui::GetItemRectMax(),
              .hovered = ImGui::IsItemHovered(),
              .pressed = ImGui::IsItemClicked(),
              .held = ImGui::IsItemActive() && ImGui::IsMouseDown(ImGuiMouseButton_Left),
              .clicked = released && ImGui::IsMouseReleased(ImGuiMouseButton_Left) &&
                         ImGui::GetIO().MouseDragMaxDistanceSqr[0] < em(0.3F) * em(0.3F)};
    describe_input("Ctrl+wheel, pinch", "Zoom");
    describe_input("Drag, middle-drag", "Pan");
    const bool by_finger = ImGui::GetIO().MouseSource == ImGuiMouseSource_TouchScreen;
    follow_input(pane, content, view, left_drag_pans && !(is_swiped && by_finger));
    pane.screen_from_content = placement(pane, content, view);
    pane.pointer = pane.screen_from_content.inverse()(point_of(ImGui::GetIO().MousePos));

    ImGui::PushClipRect(pane.min, pane.max, true);
    ImGui::GetWindowDrawList()->AddRectFilled(pane.min, pane.max, IM_COL32_BLACK);
    return pane;
}

void end_pane() { ImGui::PopClipRect(); }

void scale_bars(const Pane& pane, Point px_per_um) {
    const ImVec2 corner{pane.min.x + em(0.75F), pane.max.y - em(0.75F)};
    const float thickness = em(0.125F);
    if (px_per_um.x > 0) {
        const double um =
            round_length(std::min(em(8), (pane.max.x - pane.min.x) / 5) / px_per_um.x);
        const float end_x = corner.x + static_cast<float>(um * px_per_um.x);
        outlined_bar(corner - ImVec2(0, thickness), {end_x, corner.y});
        caption({end_x + em(0.25F), corner.y + em(0.4F)}, {0, 1}, length_text(um));
    }
    if (px_per_um.y > 0) {
        const double um = round_length(
            std::clamp(pane.max.y - pane.min.y - em(3.5F), em(1), em(5)) / px_per_um.y);
        const float end_y = corner.y - static_cast<float>(um * px_per_um.y);
        outlined_bar({corner.x, end_y}, corner + ImVec2(thickness, 0));
        caption({corner.x + em(0.4F), end_y}, {0, 0.3F}, length_text(um));
    }
}

}  // namespace ezmap::ui
