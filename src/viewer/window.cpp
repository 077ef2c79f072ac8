#include "viewer/window.hpp"

#include <GLES3/gl3.h>
#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#include <imgui_internal.h>
#include <implot.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <utility>

#include "viewer/browser/browser.hpp"
#include "viewer/ui/controls.hpp"
#include "viewer/ui/pane.hpp"
#include "viewer/ui/twins.hpp"

namespace ezmap {
namespace {

constexpr float finger_css_px = 44;

/// ImGui does this only when its own keyboard navigation is on, which would take the arrow keys.
void close_menu_on_escape() {
    const auto& popups = ImGui::GetCurrentContext()->OpenPopupStack;
    if (popups.empty() || !popups.back().Window || !ImGui::IsKeyPressed(ImGuiKey_Escape, false))
        return;
    if (popups.back().Window->Flags & ImGuiWindowFlags_Modal) return;
    ImGui::ClosePopupToLevel(popups.size() - 1, true);
}

bool input_is_unfinished() {
    const ImGuiContext& context = *ImGui::GetCurrentContext();
    // Keys repeat only while frames are drawn.
    const auto repeats = [](ImGuiKey key) { return ImGui::IsKeyDown(key); };
    constexpr std::array repeating{ImGuiKey_UpArrow,    ImGuiKey_DownArrow, ImGuiKey_LeftArrow,
                                   ImGuiKey_RightArrow, ImGuiKey_PageUp,    ImGuiKey_PageDown};
    return !context.InputEventsQueue.empty() || std::ranges::any_of(repeating, repeats) ||
           std::ranges::any_of(context.Windows, [](const ImGuiWindow* each) {
               const bool sizing = each->HiddenFramesCannotSkipItems > 0 || each->Appearing;
               return each->Active && sizing;
           });
}

}  // namespace

void Window::input_arrived() {
    frames_wanted_ = frames_after_input;
    browser::request_frame();
}

void Window::wheel(float across, float up, bool with_ctrl) {
    ImGuiIO& io = ImGui::GetIO();
    if (with_ctrl && !io.KeyCtrl) {
        io.AddKeyEvent(ImGuiMod_Ctrl, true);
        wheel_holds_ctrl_ = true;
    }
    io.AddMouseWheelEvent(across, up);
    input_arrived();
}

void Window::pressed_at(float x_px, float y_px, bool touch) {
    ImGuiIO& io = ImGui::GetIO();
    io.AddMouseSourceEvent(touch ? ImGuiMouseSource_TouchScreen : ImGuiMouseSource_Mouse);
    if (touch) io.AddMousePosEvent(x_px, y_px);
    ui_.focus.note_pointer();
}

void Window::use_touch() {
    touch_ = true;
    input_arrived();
}

void Window::pinch(float x_px, float y_px, float moved_x_px, float moved_y_px, float factor) {
    ImGui::GetIO().AddMouseButtonEvent(ImGuiMouseButton_Left, false);
    ui::note_pinch({x_px, y_px}, {moved_x_px, moved_y_px}, factor);
    input_arrived();
}

void Window::gl_restored() {
    ++gl_.generation;
    ImGui_ImplOpenGL3_DestroyDeviceObjects();
    input_arrived();
}

void Window::activate_control(ImGuiID id) {
    ui::activate_control(id);
    input_arrived();
}

void Window::edit_control(ImGuiID id, std::string value, bool entered) {
    ui::edit_control(id, std::move(value), entered);
    input_arrived();
}

void Window::focus_control(ImGuiID id) {
    if (ui::focus_control(id)) browser::request_frame();
}

void Window::show_cursor() {
    constexpr std::array names{"default",     "text",        "crosshair", "ns-resize",  "ew-resize",
                               "nesw-resize", "nwse-resize", "pointer",   "not-allowed"};

    const int wanted = std::max(0, ImGui::GetMouseCursor());
    if (std::exchange(cursor_, wanted) != wanted) browser::set_cursor(names.at(wanted));
}

void Window::open(std::vector<std::uint8_t> regular_font, std::vector<std::uint8_t> medium_font) {
    ui_.regular_font_file = std::move(regular_font);
    ui_.medium_font_file = std::move(medium_font);
    glfwInit();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfw_window_ = glfwCreateWindow(1, 1, "EZMap", nullptr, nullptr);
    glfwMakeContextCurrent(glfw_window_);
    glfwSetWindowUserPointer(glfw_window_, &gl_);

    ImGui::CreateContext()->TestEngineHookItems = true;
    ImPlot::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.UserData = &ui_;
    io.IniFilename = nullptr;
    io.ConfigFlags |= ImGuiConfigFlags_NoMouseCursorChange;
    ImGui_ImplGlfw_InitForOpenGL(glfw_window_, true);
    ImGui_ImplOpenGL3_Init("#version 300 es");
}

void Window::draw(int width_px, int height_px, float pixel_ratio, ui::Theme theme, int text_percent,
                  const std::function<void()>& draw_content) {
    ImGuiIO& io = ImGui::GetIO();
    if (io.DisplaySize != ImVec2(static_cast<float>(width_px), static_cast<float>(height_px))) {
        glfwSetWindowSize(glfw_window_, width_px, height_px);
    }
    const float scale = pixel_ratio * static_cast<float>(text_percent) / 100;
    if (ui::apply_theme(theme, scale, touch_ ? std::ceil(finger_css_px * pixel_ratio) : 0)) {
        ImGui_ImplOpenGL3_DestroyDeviceObjects();
        frames_wanted_ = frames_after_input;
    }
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    ImGui::NewFrame();
    ui::begin_key_frame();
    const bool had_input = !ImGui::GetCurrentContext()->InputEventsTrail.empty();

    draw_content();

    close_menu_on_escape();
    ui_.pinch.reset();
    const bool unsettled = ui::finish_controls();
    ui_.lacks_letters = ui_.letters.end_frame();
    show_cursor();
    ImGui::Render();
    const ImVec4 background = ImGui::ColorConvertU32ToFloat4(ui::palette().window);
    glClearColor(background.x, background.y, background.z, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    gl_.shadings.clear();
    for (const Download& file : std::exchange(ui_.downloads, {})) browser::save(file);

    if (std::exchange(wheel_holds_ctrl_, false)) io.AddKeyEvent(ImGuiMod_Ctrl, false);
    frames_wanted_ = had_input ? frames_after_input - 1 : std::max(0, frames_wanted_ - 1);
    if (unsettled) frames_wanted_ = std::max(frames_wanted_, 1);
    if (frames_wanted_ > 0 || ui_.lacks_letters || input_is_unfinished()) browser::request_frame();
}

}  // namespace ezmap
