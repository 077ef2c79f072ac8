#pragma once

#include <span>

#include "formats/codecs/samples.hpp"

namespace ezmap {

/// Lossless or nearly so, of 2 to 16 bits. Throws InputError, also for an image of another size.
Samples decode_jpeg_ls(std::span<const std::uint8_t> bytes, int width, int height);

}  // namespace ezmap
