#pragma once

#include "formats/byte_source.hpp"

namespace ezmap::dicom {

/// A run-length encoded frame as uncompressed values, one channel after another. Throws InputError.
Bytes unpack_rle(const Bytes& frame, std::size_t pixels, int channels, int value_bytes);

}  // namespace ezmap::dicom
