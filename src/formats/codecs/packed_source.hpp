#pragma once

#include "formats/byte_source.hpp"

namespace ezmap {

/// Where a file lies in an archive.
struct PackedRange {
    std::uint64_t offset = 0;
    std::uint64_t packed_bytes = 0;
    std::uint64_t unpacked_bytes = 0;
    std::uint32_t crc = 0;
    bool deflated = false;
    bool wrapped = false;  ///< In zlib's or gzip's own header and checksum, in place of `crc`.
};

/// Reads any range of it, without holding it in memory.
std::shared_ptr<const ByteSource> packed_source(std::shared_ptr<const ByteSource> archive,
                                                const PackedRange& range);

/// The same for a zlib or gzip stream, which does not say how much it holds: the size is an upper
/// limit, and reading past its true end throws InputError.
std::shared_ptr<const ByteSource> inflated_source(std::shared_ptr<const ByteSource> file,
                                                  ByteRange packed);

}  // namespace ezmap
