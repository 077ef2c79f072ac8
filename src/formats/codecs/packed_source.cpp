#include "formats/codecs/packed_source.hpp"

#include <zlib.h>

#include <algorithm>
#include <mutex>
#include <new>

#include "scan/error.hpp"

namespace ezmap {
namespace {

constexpr std::uint64_t checkpoint_bytes = 4 << 20;
constexpr std::uint64_t chunk_bytes = 256 << 10;

[[noreturn]] void fail(const PackedRange& range) {
    throw InputError(range.wrapped
                         ? "The file's compressed data is cut off or damaged. Copy it again."
                         : "The file is damaged inside its .zip. Copy or pack it again.");
}

/// A place in a deflate stream, from which unpacking can go on.
class Inflater {
public:
    explicit Inflater(bool wrapped) {
        constexpr int either_header = 32;
        if (inflateInit2(&stream_, wrapped ? MAX_WBITS + either_header : -MAX_WBITS) != Z_OK) {
            throw std::bad_alloc();
        }
    }
    Inflater(const Inflater& other)
        : position(other.position), consumed_(other.consumed_), crc_(other.crc_) {
        if (inflateCopy(&stream_, const_cast<z_stream*>(&other.stream_)) != Z_OK) {
            throw std::bad_alloc();
        }
    }
    Inflater& operator=(const Inflater&) = delete;
    ~Inflater() { inflateEnd(&stream_); }

    void unpack(const ByteSource& archive, const PackedRange& range, std::span<std::uint8_t> into) {
        stream_.next_out = into.data();
        stream_.avail_out = into.size();
        while (stream_.avail_out > 0) {
            const std::uint64_t wanted = std::min<std::uint64_t>(stream_.avail_out + 512, 1 << 20);
            Bytes input = read_bytes(archive, range.offset + consumed_,
                                     std::min(wanted, range.packed_bytes - consumed_));
            stream_.next_in = input.data();
            stream_.avail_in = input.size();
            const int status = inflate(&stream_, Z_NO_FLUSH);
            if (status != Z_OK && status != Z_STREAM_END) fail(range);
            if (status == Z_STREAM_END && stream_.avail_out > 0) {
                // A gzip file may be several streams, one after another.
                if (!range.wrapped || inflateReset(&stream_) != Z_OK) fail(range);
            }
            consumed_ += input.size() - stream_.avail_in;
        }
        position += into.size();
        if (range.wrapped) return;
        crc_ = crc32_z(crc_, into.data(), into.size());
        if (position == range.unpacked_bytes && crc_ != range.crc) fail(range);
    }

    std::uint64_t position = 0;

private:
    z_stream stream_{};
    std::uint64_t consumed_ = 0;
    std::uint32_t crc_ = 0;
};

class PackedSource final : public ByteSource {
public:
    PackedSource(std::shared_ptr<const ByteSource> archive, const PackedRange& range)
        : archive_(std::move(archive)), range_(range) {}

    std::uint64_t size() const override { return range_.unpacked_bytes; }

    void read(std::uint64_t offset, std::span<std::uint8_t> into) const override {
        require_range(offset, into.size(), size());
        if (range_.deflated) {
            read_deflated(offset, into);
            return;
        }
        require_range(offset, into.size(), range_.packed_bytes);
        archive_->read(range_.offset + offset, into);
        if (into.size() == size() && crc32_z(0, into.data(), into.size()) != range_.crc)
            fail(range_);
    }

private:
    void read_deflated(std::uint64_t offset, std::span<std::uint8_t> into) const {
        const std::scoped_lock lock(mutex_);
        std::unique_ptr<Inflater> inflater = nearest_before(offset);
        Bytes skipped(std::min(offset - inflater->position, chunk_bytes));
        while (inflater->position < offset) {
            const std::uint64_t count = std::min(offset - inflater->position, chunk_bytes);
            advance(*inflater, std::span(skipped).first(count));
        }
        while (!into.empty()) {
            const std::size_t count = std::min<std::uint64_t>(into.size(), checkpoint_bytes);
            advance(*inflater, into.first(count));
            into = into.subspan(count);
        }
        // Otherwise starting again is cheap, and an archive may hold many thousand files.
        if (inflater->position > chunk_bytes && inflater->position < size()) {
            latest_ = std::move(inflater);
        }
    }

    std::unique_ptr<Inflater> nearest_before(std::uint64_t offset) const {
        const auto after = std::ranges::upper_bound(checkpoints_, offset, {},
                                                    [](const auto& at) { return at->position; });
        const Inflater* checkpoint = after == checkpoints_.begin() ? nullptr : after[-1].get();
        if (latest_ && latest_->position <= offset &&
            (!checkpoint || latest_->position >= checkpoint->position)) {
            return std::move(latest_);
        }
        return checkpoint ? std::make_unique<Inflater>(*checkpoint)
                          : std::make_unique<Inflater>(range_.wrapped);
    }

    void advance(Inflater& inflater, std::span<std::uint8_t> into) const {
        inflater.unpack(*archive_, range_, into);
        const std::uint64_t last = checkpoints_.empty() ? 0 : checkpoints_.back()->position;
        if (inflater.position >= last + checkpoint_bytes) {
            checkpoints_.push_back(std::make_unique<Inflater>(inflater));
        }
    }

    std::shared_ptr<const ByteSource> archive_;
    PackedRange range_;
    mutable std::mutex mutex_;
    mutable std::vector<std::unique_ptr<Inflater>> checkpoints_;
    mutable std::unique_ptr<Inflater> latest_;
};

}  // namespace

std::shared_ptr<const ByteSource> packed_source(std::shared_ptr<const ByteSource> archive,
                                                const PackedRange& range) {
    require_range(range.offset, range.packed_bytes, archive->size());
    return std::make_shared<PackedSource>(std::move(archive), range);
}

std::shared_ptr<const ByteSource> inflated_source(std::shared_ptr<const ByteSource> file,
                                                  ByteRange packed) {
    constexpr std::uint64_t best_ratio = 1032;
    const std::uint64_t most_bytes = std::min(packed.count, std::uint64_t{1} << 40) * best_ratio;
    return packed_source(std::move(file), {packed.offset, packed.count, most_bytes, 0, true, true});
}

}  // namespace ezmap
