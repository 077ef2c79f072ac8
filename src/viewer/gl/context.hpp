#pragma once

#include <array>
#include <cstdint>
#include <deque>

#include "viewer/gl/program.hpp"

namespace ezmap::gl {

/// What belongs to the canvas's GL context. The window owns it, and GLFW holds the pointer.
struct Context {
    struct Shading {
        Shader shader;
        ImVec4 settings;
    };

    /// A lost context takes every texture, buffer and program with it. Whatever holds one
    /// remembers this number, and makes its object again when it has changed.
    int generation = 1;
    int programs_generation = 0;
    std::array<unsigned, shader_count> programs{};
    /// ImGui calls back when the frame is rendered, so these must live until the next one.
    std::deque<Shading> shadings;
};

Context& context();

}  // namespace ezmap::gl
