#include "viewer/gl/surface.hpp"

#include <GLES3/gl3.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>

#include "viewer/gl/context.hpp"
#include "viewer/gl/program.hpp"

namespace ezmap::gl {
namespace {

void fill_normals(Surface::Grid& grid) {
    const auto at = [&](int row, int column) {
        return grid
            .nodes[std::clamp(row, 0, grid.rows - 1) * grid.columns +
                   std::clamp(column, 0, grid.columns - 1)]
            .position;
    };
    for (int row = 0; row < grid.rows; ++row) {
        for (int column = 0; column < grid.columns; ++column) {
            std::array<float, 3> u{};
            std::array<float, 3> v{};
            for (int axis = 0; axis < 3; ++axis) {
                u[axis] = at(row, column + 1)[axis] - at(row, column - 1)[axis];
                v[axis] = at(row + 1, column)[axis] - at(row - 1, column)[axis];
            }
            auto& normal = grid.nodes[row * grid.columns + column].normal;
            normal = {u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2],
                      u[0] * v[1] - u[1] * v[0]};
            const float size = std::max(1e-12F, std::hypot(normal[0], normal[1], normal[2]));
            for (float& part : normal) part /= size;
        }
    }
}

}  // namespace

void Surface::upload(Grid grid) {
    fill_normals(grid);
    std::vector<int> indices;
    for (int row = 1; row < grid.rows; ++row) {
        for (int column = 1; column < grid.columns; ++column) {
            const int node = row * grid.columns + column;
            const int above = node - grid.columns;
            indices.insert(indices.end(), {above - 1, above, node, above - 1, node, node - 1});
        }
    }
    index_count_ = static_cast<int>(indices.size());

    glBindBuffer(GL_ARRAY_BUFFER, buffers_[0]);
    glBufferData(GL_ARRAY_BUFFER, grid.nodes.size() * sizeof(Node), grid.nodes.data(),
                 GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers_[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, indices.size() * sizeof(int), indices.data(),
                 GL_STATIC_DRAW);
    point_attribute(0, 3, false, sizeof(Node), offsetof(Node, position));
    point_attribute(1, 3, false, sizeof(Node), offsetof(Node, normal));
    point_attribute(2, 4, true, sizeof(Node), offsetof(Node, colour));
}

void Surface::render(int width_px, int height_px, const View& view) {
    glBindFramebuffer(GL_FRAMEBUFFER, frame_buffer_);
    if (const auto size = key_of(width_px, height_px); !picture_.holds(size)) {
        picture_.upload(size, Texture::Format::rgba, width_px, height_px, nullptr, true);
        glBindRenderbuffer(GL_RENDERBUFFER, depth_buffer_);
        glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT16, width_px, height_px);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, picture_.name(),
                               0);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER,
                                  depth_buffer_);
    }
    glViewport(0, 0, width_px, height_px);
    glClearColor(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);

    const float turn_cos = std::cos(view.turn_rad);
    const float turn_sin = std::sin(view.turn_rad);
    const float tilt_cos = std::cos(view.tilt_rad);
    const float tilt_sin = std::sin(view.tilt_rad);
    const std::array by_columns{turn_cos,
                                turn_sin * tilt_cos,
                                -turn_sin * tilt_sin,
                                -turn_sin,
                                turn_cos * tilt_cos,
                                -turn_cos * tilt_sin,
                                0.F,
                                tilt_sin,
                                tilt_cos};
    const auto width = static_cast<float>(width_px);
    const auto height = static_cast<float>(height_px);
    const float unit_px = view.zoom * std::min(width / 1.4F, height);
    const GLuint program = use_program(Shader::surface);
    glUniformMatrix3fv(glGetUniformLocation(program, "view_from_surface"), 1, GL_FALSE,
                       by_columns.data());
    glUniform2f(glGetUniformLocation(program, "clip_from_view"), unit_px / width, unit_px / height);
    glDrawElements(GL_TRIANGLES, index_count_, GL_UNSIGNED_INT, nullptr);

    glDisable(GL_DEPTH_TEST);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

void Surface::draw(ImVec2 min, ImVec2 max, const View& view, std::uint64_t key,
                   const std::function<Grid()>& make_grid) {
    const bool fresh = std::exchange(generation_, context().generation) != context().generation;
    if (fresh) {
        glGenVertexArrays(1, &vertex_array_);
        glGenBuffers(2, buffers_.data());
        glGenFramebuffers(1, &frame_buffer_);
        glGenRenderbuffers(1, &depth_buffer_);
    }
    glBindVertexArray(vertex_array_);
    if (std::exchange(key_, key) != key || fresh) upload(make_grid());
    render(static_cast<int>(max.x - min.x), static_cast<int>(max.y - min.y), view);
    glBindVertexArray(0);
    ImGui::GetWindowDrawList()->AddImage(picture_.id(), min, max, {0, 1}, {1, 0});
}

}  // namespace ezmap::gl
