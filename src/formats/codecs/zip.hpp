#pragma once

#include <string>
#include <vector>

#include "formats/byte_source.hpp"
#include "formats/limits.hpp"

namespace ezmap {

/// The files in an archive, by their paths within it. Each is unpacked only as far as it is read,
/// and checked against its checksum when it is read whole. Throws InputError.
std::vector<InputFile> list_zip(const std::shared_ptr<const ByteSource>& archive,
                                std::size_t most_files = limits::zip_entries);

struct ZipMember {
    std::string path;
    std::span<const std::uint8_t> bytes;
    int level = 6;  ///< 0 stores, 1 is fastest and 9 smallest.
};

/// Writes member by member, so that an archive need not fit in memory.
class ZipWriter {
public:
    ZipWriter();
    ~ZipWriter();

    /// Each returns the archive's next bytes.
    Bytes add(const ZipMember& member);
    Bytes finish();

private:
    struct State;
    std::unique_ptr<State> state_;
};

inline void append_piece(Bytes& archive, const Bytes& piece) {
    archive.insert(archive.end(), piece.begin(), piece.end());
}

/// The same members always give the same bytes.
Bytes write_zip(const std::vector<ZipMember>& members);

}  // namespace ezmap
