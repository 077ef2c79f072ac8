#pragma once

#include <cstdint>

#include "scan/image.hpp"

// Changes to an image that should leave a measurement as it is, or have it refused.
namespace ezmap {

Image mirrored(Image image);
Image upside_down(Image image);
Image with_gamma(Image image, double gamma);
/// Each column moves down by `slope` rows more than the one before it.
Image tilted(const Image& image, double slope);
/// `sd` is a share of the grey range.
Image with_noise(Image image, double sd, std::uint32_t seed);
/// White triangles at the top and the bottom, as alignment leaves in an export.
Image with_white_wedges(Image image);
/// As another device would sample the same tissue.
Image resized(const Image& image, int width, int height);

}  // namespace ezmap
