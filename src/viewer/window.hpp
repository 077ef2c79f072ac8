#pragma once

#include <functional>
#include <string>

#include "viewer/gl/context.hpp"
#include "viewer/ui/context.hpp"

struct GLFWwindow;

namespace ezmap {

/// The canvas: GLFW, ImGui's back ends, the input that GLFW does not pass on, and when to draw.
class Window {
public:
    void open(std::vector<std::uint8_t> regular_font, std::vector<std::uint8_t> medium_font);

    /// Draws one frame, and asks for another only while input is still being worked through.
    void draw(int width_px, int height_px, float pixel_ratio, ui::Theme theme, int text_percent,
              const std::function<void()>& draw_content);

    void input_arrived();
    void wheel(float across, float up, bool with_ctrl);
    /// GLFW reports a touch as a click without a place. Told of a touch, ImGui hovers there for a
    /// frame.
    void pressed_at(float x_px, float y_px, bool touch);
    void pinch(float x_px, float y_px, float moved_x_px, float moved_y_px, float factor);
    /// From now on, everything that can be pressed is large enough for a finger.
    void use_touch();
    void activate_control(ImGuiID id);
    void edit_control(ImGuiID id, std::string value, bool entered);
    /// 0 for none.
    void focus_control(ImGuiID id);
    void gl_restored();

private:
    // A click takes effect in one frame, and the layout that it changes settles in the next.
    static constexpr int frames_after_input = 2;

    void show_cursor();

    GLFWwindow* glfw_window_ = nullptr;
    ui::Context ui_;
    gl::Context gl_;
    int frames_wanted_ = frames_after_input;
    bool wheel_holds_ctrl_ = false;
    bool touch_ = false;
    int cursor_ = 0;
};

}  // namespace ezmap
