#include "viewer/gl/texture.hpp"

#include <GLES3/gl3.h>

#include "viewer/gl/context.hpp"

namespace ezmap::gl {

Texture::~Texture() {
    if (generation_ == context().generation) glDeleteTextures(1, &name_);
}

bool Texture::holds(std::uint64_t key) const {
    return generation_ == context().generation && key == key_;
}

void Texture::upload(std::uint64_t key, Format format, int width, int height, const void* pixels,
                     bool smooth) {
    if (generation_ != context().generation) glGenTextures(1, &name_);
    generation_ = context().generation;
    key_ = key;

    const GLenum channels = format == Format::grey ? GL_LUMINANCE : GL_RGBA;
    const GLint filter = smooth ? GL_LINEAR : GL_NEAREST;
    glBindTexture(GL_TEXTURE_2D, name_);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(channels), width, height, 0, channels,
                 GL_UNSIGNED_BYTE, pixels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

}  // namespace ezmap::gl
