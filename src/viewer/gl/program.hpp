#pragma once

#include <imgui.h>

#include <cstddef>
#include <cstdint>

// Pairs of files in shaders/, compiled once, and again after a lost context.
namespace ezmap::gl {

enum class Shader : std::uint8_t { bscan, map_region, surface };
inline constexpr std::size_t shader_count = 3;

/// Called early, the browser compiles them in the background, and the first scan is drawn sooner.
void compile_programs();

/// Returns the program's name in GL.
unsigned use_program(Shader shader);

/// Draws what is added to the window's draw list with this program, whose vertex shader is
/// draw_list.vert, until `end_shading`. `settings` reaches its uniform of that name.
void begin_shading(Shader shader, ImVec4 settings);
void end_shading();

/// Feeds a shader's input from the bound buffer: floats, or `bytes` that stand for 0 to 1.
void point_attribute(unsigned location, int count, bool bytes, int stride, std::size_t offset);

}  // namespace ezmap::gl
