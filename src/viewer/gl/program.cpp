#include "viewer/gl/program.hpp"

#include <GLES3/gl3.h>
#include <GLFW/glfw3.h>

#include <shaders.hpp>
#include <utility>

#include "viewer/gl/context.hpp"

namespace ezmap::gl {
namespace {

constexpr std::array<std::pair<const char*, const char*>, shader_count> sources{
    {{shaders::draw_list_vert, shaders::bscan_frag},
     {shaders::draw_list_vert, shaders::map_region_frag},
     {shaders::surface_vert, shaders::surface_frag}}};

void attach(GLuint program, GLenum kind, const char* source) {
    const GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

void switch_program(const ImDrawList* /*list*/, const ImDrawCmd* command) {
    const auto& [shader, settings] =
        *static_cast<const Context::Shading*>(command->UserCallbackData);
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    const GLuint program = use_program(shader);
    glUniform2f(glGetUniformLocation(program, "screen_px"), screen.x, screen.y);
    glUniform4f(glGetUniformLocation(program, "settings"), settings.x, settings.y, settings.z,
                settings.w);
    point_attribute(0, 2, false, sizeof(ImDrawVert), offsetof(ImDrawVert, pos));
    point_attribute(1, 2, false, sizeof(ImDrawVert), offsetof(ImDrawVert, uv));
    point_attribute(2, 4, true, sizeof(ImDrawVert), offsetof(ImDrawVert, col));
}

}  // namespace

Context& context() {
    return *static_cast<Context*>(glfwGetWindowUserPointer(glfwGetCurrentContext()));
}

void point_attribute(unsigned location, int count, bool bytes, int stride, std::size_t offset) {
    glEnableVertexAttribArray(location);
    glVertexAttribPointer(location, count, bytes ? GL_UNSIGNED_BYTE : GL_FLOAT, bytes, stride,
                          reinterpret_cast<void*>(offset));  // NOLINT(performance-no-int-to-ptr)
}

void compile_programs() {
    Context& gl = context();
    if (std::exchange(gl.programs_generation, gl.generation) == gl.generation) return;
    for (std::size_t index = 0; index < shader_count; ++index) {
        const GLuint program = gl.programs.at(index) = glCreateProgram();
        attach(program, GL_VERTEX_SHADER, sources.at(index).first);
        attach(program, GL_FRAGMENT_SHADER, sources.at(index).second);
        glLinkProgram(program);
    }
}

unsigned use_program(Shader shader) {
    compile_programs();
    const GLuint program = context().programs.at(static_cast<std::size_t>(shader));
    glUseProgram(program);
    return program;
}

void begin_shading(Shader shader, ImVec4 settings) {
    auto& shadings = context().shadings;
    shadings.push_back({shader, settings});
    ImGui::GetWindowDrawList()->AddCallback(switch_program, &shadings.back());
}

void end_shading() {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): ImGui's constant
    ImGui::GetWindowDrawList()->AddCallback(ImDrawCallback_ResetRenderState, nullptr);
}

}  // namespace ezmap::gl
