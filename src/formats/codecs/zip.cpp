#include "formats/codecs/zip.hpp"

#include <fmt/format.h>
#include <unzip.h>
#include <zip.h>

#include <mutex>
#include <new>
#include <utility>

#include "formats/codecs/packed_source.hpp"
#include "formats/codecs/source_cursor.hpp"
#include "formats/common/text.hpp"
#include "formats/limits.hpp"
#include "scan/error.hpp"

namespace ezmap {
namespace {

constexpr unsigned encrypted_flag = 1;
constexpr unsigned utf8_flag = 1 << 11;

void require_ok(int status) {
    if (status != UNZ_OK) throw InputError("The .zip is cut off or damaged. Copy it again.");
}

/// Minizip's callbacks for a stream with `position` and `seek`.
template <typename Stream>
zlib_filefunc64_def callbacks_for(Stream& stream) {
    return {.zopen64_file = [](void* self, const void*, int) { return self; },
            .ztell64_file = [](void* self, void*) -> ZPOS64_T {
                return static_cast<Stream*>(self)->position;
            },
            .zseek64_file = [](void* self, void*, ZPOS64_T offset, int from) -> long {
                static_cast<Stream*>(self)->seek(offset, from);
                return 0;
            },
            .zclose_file = [](void*, void*) { return 0; },
            .zerror_file = [](void*, void*) { return 0; },
            .opaque = &stream};
}

/// Holds what follows `taken`: minizip goes back only within the member that it is writing.
struct Output {
    Bytes bytes;
    std::uint64_t taken = 0;
    std::uint64_t position = 0;

    void seek(std::uint64_t offset, int from) {
        position = offset + (from == SEEK_END ? taken + bytes.size() : 0) +
                   (from == SEEK_CUR ? position : 0);
    }

    uLong write(const void* data, uLong count) noexcept {
        const std::size_t start = position - taken;
        try {
            bytes.resize(std::max<std::size_t>(bytes.size(), start + count));
        } catch (const std::bad_alloc&) {
            return 0;
        }
        std::copy_n(static_cast<const std::uint8_t*>(data), count, bytes.data() + start);
        position += count;
        return count;
    }

    /// Writing to memory fails for one reason only.
    Bytes take(bool written) {
        if (!written) throw std::bad_alloc();
        taken += bytes.size();
        return std::exchange(bytes, {});
    }
};

void require_supported(const unz_file_info64& entry) {
    if ((entry.flag & encrypted_flag) != 0) {
        throw InputError("The .zip is protected by a password. Unpack it first.");
    }
    if (entry.compression_method != 0 && entry.compression_method != Z_DEFLATED) {
        throw InputError("The .zip uses a compression other than deflate. Unpack it first.");
    }
    if (entry.uncompressed_size > limits::zip_entry_bytes) {
        throw InputError(
            fmt::format("A file in the .zip is beyond the limit of {} GB. Unpack it first.",
                        limits::zip_entry_bytes >> 30));
    }
}

/// An open archive's directory, which its members share.
struct Directory {
    explicit Directory(const std::shared_ptr<const ByteSource>& bytes)
        : archive(bytes), cursor{buffered_source(bytes, 4096)} {
        zlib_filefunc64_def callbacks = callbacks_for(cursor);
        callbacks.zread_file = [](void* self, void*, void* into, uLong count) -> uLong {
            return static_cast<SourceCursor*>(self)->read(into, count);
        };
        zip.reset(unzOpen2_64("", &callbacks));
    }

    std::shared_ptr<const ByteSource> archive;
    SourceCursor cursor;
    std::unique_ptr<void, int (*)(void*)> zip{nullptr, unzClose};
    std::mutex mutex;
};

/// Finds its bytes when it is first read: that costs a browser a millisecond, and a study has
/// thousands of members.
class Member final : public ByteSource {
public:
    Member(std::shared_ptr<Directory> directory, const unz_file_info64& entry)
        : directory_(std::move(directory)),
          entry_offset_(unzGetOffset64(directory_->zip.get())),
          range_{.packed_bytes = entry.compressed_size,
                 .unpacked_bytes = entry.uncompressed_size,
                 .crc = static_cast<std::uint32_t>(entry.crc),
                 .deflated = entry.compression_method == Z_DEFLATED} {}

    [[nodiscard]] std::uint64_t size() const override { return range_.unpacked_bytes; }

    void read(std::uint64_t offset, std::span<std::uint8_t> into) const override {
        located().read(offset, into);
    }

private:
    const ByteSource& located() const {
        const std::scoped_lock lock(directory_->mutex);
        if (packed_) return *packed_;
        void* zip = directory_->zip.get();
        require_ok(unzSetOffset64(zip, entry_offset_));
        require_ok(unzOpenCurrentFile2(zip, nullptr, nullptr, 1));
        PackedRange range = range_;
        range.offset = unzGetCurrentFileZStreamPos64(zip);
        unzCloseCurrentFile(zip);
        packed_ = packed_source(directory_->archive, range);
        return *packed_;
    }

    std::shared_ptr<Directory> directory_;
    std::uint64_t entry_offset_;
    PackedRange range_;
    mutable std::shared_ptr<const ByteSource> packed_;
};

}  // namespace

std::vector<InputFile> list_zip(const std::shared_ptr<const ByteSource>& archive,
                                std::size_t most_files) {
    const auto directory = std::make_shared<Directory>(archive);
    void* zip = directory->zip.get();
    unz_global_info64 contents{};
    require_ok(unzGetGlobalInfo64(zip, &contents));
    if (contents.number_entry > most_files) {
        throw InputError(
            fmt::format("The .zip is beyond the limit of {} files. Unpack it first.", most_files));
    }
    std::vector<InputFile> files;
    std::string name(0x10000, '\0');
    for (std::uint64_t index = 0; index < contents.number_entry; ++index) {
        require_ok(index == 0 ? unzGoToFirstFile(zip) : unzGoToNextFile(zip));
        unz_file_info64 entry{};
        require_ok(
            unzGetCurrentFileInfo64(zip, &entry, name.data(), name.size(), nullptr, 0, nullptr, 0));
        std::string path = to_utf8(name.c_str());
        std::ranges::replace(path, '\\', '/');
        if (path.empty() || path.back() == '/') continue;
        require_supported(entry);
        files.push_back({std::move(path), std::make_shared<Member>(directory, entry),
                         InputFile::Role::in_folder});
    }
    return files;
}

struct ZipWriter::State {
    Output output;
    zipFile zip = nullptr;
};

ZipWriter::ZipWriter() : state_(std::make_unique<State>()) {
    zlib_filefunc64_def callbacks = callbacks_for(state_->output);
    callbacks.zwrite_file = [](void* self, void*, const void* data, uLong count) {
        return static_cast<Output*>(self)->write(data, count);
    };
    state_->zip = zipOpen2_64("", APPEND_STATUS_CREATE, nullptr, &callbacks);
}

ZipWriter::~ZipWriter() { zipClose(state_->zip, nullptr); }

Bytes ZipWriter::add(const ZipMember& member) {
    zipFile zip = state_->zip;
    const zip_fileinfo dated{.tmz_date = {.tm_mday = 1, .tm_year = 1980}};
    if (member.level == 0) state_->output.bytes.reserve(member.bytes.size() + 1024);
    return state_->output.take(
        zipOpenNewFileInZip4_64(zip, member.path.c_str(), &dated, nullptr, 0, nullptr, 0, nullptr,
                                member.level > 0 ? Z_DEFLATED : 0, member.level, 0, -MAX_WBITS,
                                DEF_MEM_LEVEL, Z_DEFAULT_STRATEGY, nullptr, 0, 0, utf8_flag,
                                0) == ZIP_OK &&
        (member.bytes.empty() ||
         zipWriteInFileInZip(zip, member.bytes.data(), member.bytes.size()) == ZIP_OK) &&
        zipCloseFileInZip(zip) == ZIP_OK);
}

Bytes ZipWriter::finish() {
    return state_->output.take(zipClose(std::exchange(state_->zip, nullptr), nullptr) == ZIP_OK);
}

Bytes write_zip(const std::vector<ZipMember>& members) {
    ZipWriter writer;
    Bytes archive;
    for (const ZipMember& member : members) append_piece(archive, writer.add(member));
    append_piece(archive, writer.finish());
    return archive;
}

}  // namespace ezmap
