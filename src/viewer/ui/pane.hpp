#pragma once

#include <imgui.h>

#include <string_view>

#include "scan/point.hpp"

// A black area that shows an image, with panning and zooming by mouse, touch and keyboard.
namespace ezmap::ui {

/// For ImGui::SetMouseCursor, which has no cross of its own. The page shows one in place of this.
inline constexpr ImGuiMouseCursor crosshair_cursor = ImGuiMouseCursor_ResizeAll;

/// How the user has moved the image from its fitted place.
struct PanZoom {
    double zoom = 1;
    Point shift;  ///< In the content's units.
};

/// What to fit into a pane, in the content's units.
struct Content {
    Point min;
    Point max;
    /// The screen length of a unit of y over that of a unit of x is chosen from this range.
    double least_stretch = 1;
    double most_stretch = 1;
};

struct Pane {
    ImVec2 min;
    ImVec2 max;
    Affine screen_from_content;
    bool hovered = false;
    bool pressed = false;  ///< The left button went down here in this frame,
    bool held = false;     ///< is still down,
    bool clicked = false;  ///< or came up without a drag.
    bool pinched = false;  ///< Two fingers are on the screen.
    Point pointer;         ///< In the content's units.
    int wheel_steps = 0;   ///< Without Ctrl; upwards is positive.
    ImVec2 right_drag;     ///< In this frame, as a fraction of the pane.

    [[nodiscard]] ImVec2 on_screen(Point content) const {
        const Point screen = screen_from_content(content);
        return {static_cast<float>(screen.x), static_cast<float>(screen.y)};
    }
    /// Screen pixels per unit of the content.
    [[nodiscard]] Point scale() const {
        return {screen_from_content.x_axis.x, screen_from_content.y_axis.y};
    }
};

/// Drawing is clipped to the pane until `end_pane`. The middle button and two fingers always pan;
/// the left one only if `left_drag_pans`, as otherwise it belongs to a tool.
Pane begin_pane(const char* name, ImVec2 size, const Content& content, PanZoom& view,
                bool left_drag_pans);
void end_pane();

/// A bar of a round length in the pane's bottom-left corner, and with `px_per_um.y` an upright one.
void scale_bars(const Pane& pane, Point px_per_um);

/// Two fingers have moved by `moved` and spread by `factor`, for the next frame's pane under them.
void note_pinch(ImVec2 centre, ImVec2 moved, float factor);

}  // namespace ezmap::ui
