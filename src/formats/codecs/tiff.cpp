#include "formats/codecs/tiff.hpp"

#include <fmt/format.h>
#include <tiffio.h>

#include <algorithm>
#include <array>

#include "formats/codecs/source_cursor.hpp"
#include "formats/common/indexed_scan.hpp"
#include "formats/limits.hpp"
#include "scan/error.hpp"

namespace ezmap {
namespace {

[[noreturn]] void fail() { throw InputError("The TIFF image is cut off or damaged."); }

/// An open libtiff handle that reads from a ByteSource.
class Tiff {
public:
    explicit Tiff(std::shared_ptr<const ByteSource> source) : cursor{std::move(source)} {
        const auto quiet = [](TIFF*, void*, const char*, const char*, va_list) { return 1; };
        TIFFOpenOptions* options = TIFFOpenOptionsAlloc();
        TIFFOpenOptionsSetErrorHandlerExtR(options, quiet, nullptr);
        TIFFOpenOptionsSetWarningHandlerExtR(options, quiet, nullptr);
        TIFFOpenOptionsSetMaxSingleMemAlloc(options, limits::image_bytes);
        handle_.reset(TIFFClientOpenExt(
            "", "rm", &cursor,
            [](thandle_t self, void* into, tmsize_t count) -> tmsize_t {
                return cursor_of(self).read(into, count);
            },
            [](thandle_t, void*, tmsize_t) -> tmsize_t { return 0; },
            [](thandle_t self, toff_t offset, int from) -> toff_t {
                return cursor_of(self).seek(offset, from);
            },
            [](thandle_t) { return 0; },
            [](thandle_t self) -> toff_t { return cursor_of(self).source->size(); }, nullptr,
            nullptr, options));
        TIFFOpenOptionsFree(options);
        if (!handle_) fail();
    }
    Tiff(const Tiff&) = delete;
    Tiff& operator=(const Tiff&) = delete;

    [[nodiscard]] TIFF* get() const { return handle_.get(); }

    template <typename Value>
    [[nodiscard]] Value field(std::uint32_t tag, Value otherwise = {}) const {
        TIFFGetField(get(), tag, &otherwise);
        return otherwise;
    }
    [[nodiscard]] int small(std::uint32_t tag, std::uint16_t otherwise) const {
        return field(tag, otherwise);
    }

    [[nodiscard]] std::uint32_t pieces() const {
        return TIFFIsTiled(get()) ? TIFFNumberOfTiles(get()) : TIFFNumberOfStrips(get());
    }

    SourceCursor cursor;

private:
    static SourceCursor& cursor_of(thandle_t handle) { return *static_cast<SourceCursor*>(handle); }

    std::unique_ptr<TIFF, void (*)(TIFF*)> handle_{nullptr, TIFFClose};
};

/// The file, with a header that leads straight to one page. Asked to go to a page, libtiff would
/// first visit all the others. The file's start is held apart from the buffer, as pages often share
/// values that lie there.
class StartingAt final : public ByteSource {
public:
    StartingAt(const std::shared_ptr<const ByteSource>& file, const TiffPage& page)
        : start_(read_up_to(*file, 0, 8192)),
          file_(buffered_source(file, std::min(page.width * page.height * 3 + 8192, 1 << 20))) {
        if (start_.size() < sizeof(TIFFHeaderBig)) fail();
        const bool little_endian = start_[0] == 'I';
        const int size = start_[little_endian ? 2 : 3] == TIFF_VERSION_BIG ? 8 : 4;
        for (int byte = 0; byte < size; ++byte) {
            start_[size + (little_endian ? byte : size - 1 - byte)] =
                page.directory_offset >> (8 * byte);
        }
    }

    [[nodiscard]] std::uint64_t size() const override { return file_->size(); }

    void read(std::uint64_t offset, std::span<std::uint8_t> into) const override {
        if (!fits(offset, into.size(), start_.size())) file_->read(offset, into);
        if (offset >= start_.size()) return;
        std::copy_n(&start_[offset], std::min<std::size_t>(start_.size() - offset, into.size()),
                    into.begin());
    }

private:
    Bytes start_;
    std::shared_ptr<const ByteSource> file_;
};

SampleType sample_type(const Tiff& tiff) {
    const int bits = tiff.small(TIFFTAG_BITSPERSAMPLE, 1);
    const int format = tiff.small(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    const bool is_signed = format == SAMPLEFORMAT_INT;
    if (format == SAMPLEFORMAT_IEEEFP) {
        if (bits == 32) return SampleType::f32;
    } else {
        if (bits == 8) return is_signed ? SampleType::i8 : SampleType::u8;
        if (bits == 16) return is_signed ? SampleType::i16 : SampleType::u16;
        if (bits == 32) return is_signed ? SampleType::i32 : SampleType::u32;
    }
    throw InputError(fmt::format("This TIFF has {}-bit samples. Save it with 8 or 16.", bits));
}

void require_supported(const Tiff& tiff) {
    sample_type(tiff);
    const int compression = tiff.small(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    if (!TIFFIsCODECConfigured(compression)) {
        throw InputError(fmt::format(
            "This TIFF uses compression {}. Save it uncompressed, or with LZW or deflate.",
            compression));
    }
    if (tiff.small(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK) > PHOTOMETRIC_PALETTE ||
        tiff.small(TIFFTAG_SAMPLESPERPIXEL, 1) > 4) {
        throw InputError("This TIFF is neither grey nor RGB. Save it as grey.");
    }
    if (tiff.small(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT) > ORIENTATION_BOTLEFT) {
        throw InputError("This TIFF is stored on its side. Save it upright.");
    }
}

bool is_complete(const Tiff& tiff, std::uint64_t file_size) {
    const std::uint32_t last = tiff.pieces() - 1;
    return fits(TIFFGetStrileOffset(tiff.get(), last), TIFFGetStrileByteCount(tiff.get(), last),
                file_size);
}

void describe_first_page(const Tiff& tiff, TiffIndex& index) {
    require_supported(tiff);
    const bool palette = tiff.small(TIFFTAG_PHOTOMETRIC, 1) == PHOTOMETRIC_PALETTE;
    index.channels = palette ? 3 : tiff.small(TIFFTAG_SAMPLESPERPIXEL, 1);
    index.description = tiff.field<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
    index.x_pixels_per_unit = tiff.field<float>(TIFFTAG_XRESOLUTION);
    index.y_pixels_per_unit = tiff.field<float>(TIFFTAG_YRESOLUTION);
    if (tiff.small(TIFFTAG_COMPRESSION, 1) == COMPRESSION_NONE && tiff.pieces() == 1 &&
        TIFFCurrentDirOffset(tiff.get()) < TIFFGetStrileOffset(tiff.get(), 0)) {
        index.plain_offset = TIFFGetStrileOffset(tiff.get(), 0);
        index.page_bytes = TIFFStripSize64(tiff.get());
    }
}

/// The page's rows. Of a page that stores its channels apart, those of the first channel.
Bytes read_rows(const Tiff& tiff, const TiffPage& page, std::size_t pixel_bytes) {
    const std::size_t row_bytes = page.width * pixel_bytes;
    Bytes rows(row_bytes * page.height);
    const bool tiled = TIFFIsTiled(tiff.get()) != 0;
    const std::uint32_t width = page.width;
    const std::uint32_t height = page.height;
    const std::uint32_t piece_width = tiled ? tiff.field(TIFFTAG_TILEWIDTH, 0U) : width;
    const std::uint32_t piece_height =
        tiled ? tiff.field(TIFFTAG_TILELENGTH, 0U)
              : std::min(tiff.field(TIFFTAG_ROWSPERSTRIP, height), height);
    require_image_size(piece_width, piece_height);
    Bytes piece(piece_width * pixel_bytes * piece_height);
    const auto piece_bytes = static_cast<tmsize_t>(piece.size());

    std::uint32_t number = 0;
    for (std::uint32_t top = 0; top < height; top += piece_height) {
        const std::uint32_t used_rows = std::min(piece_height, height - top);
        for (std::uint32_t left = 0; left < width; left += piece_width, ++number) {
            const tmsize_t count =
                tiled ? TIFFReadEncodedTile(tiff.get(), number, piece.data(), piece_bytes)
                      : TIFFReadEncodedStrip(tiff.get(), number, piece.data(), piece_bytes);
            if (count < static_cast<tmsize_t>(used_rows * piece_width * pixel_bytes)) fail();
            for (std::uint32_t y = 0; y < used_rows; ++y) {
                std::copy_n(&piece[y * piece_width * pixel_bytes],
                            std::min(piece_width, width - left) * pixel_bytes,
                            &rows[(top + y) * row_bytes + left * pixel_bytes]);
            }
        }
    }
    return rows;
}

Bytes apply_palette(const Tiff& tiff, const Bytes& indices) {
    std::array<std::uint16_t*, 3> palette{};
    if (!TIFFGetField(tiff.get(), TIFFTAG_COLORMAP, palette.data(), &palette[1], &palette[2])) {
        fail();
    }
    Bytes rgb;
    rgb.reserve(indices.size() * 3);
    for (const std::uint8_t index : indices) {
        for (const std::uint16_t* channel : palette) rgb.push_back(channel[index] >> 8);
    }
    return rgb;
}

template <typename Value>
void turn_upright(std::vector<Value>& values, int width, int orientation) {
    if (orientation == ORIENTATION_BOTRIGHT || orientation == ORIENTATION_BOTLEFT) {
        std::ranges::reverse(values);
    }
    if (orientation == ORIENTATION_TOPRIGHT || orientation == ORIENTATION_BOTLEFT) {
        for (auto row = values.begin(); row != values.end(); row += width) {
            std::reverse(row, row + width);
        }
    }
}

}  // namespace

TiffIndex index_tiff(const std::shared_ptr<const ByteSource>& source) {
    const Tiff tiff(buffered_source(source, 8192));
    TiffIndex index;
    for (int directory = 0; directory <= 2 * limits::bscans; ++directory) {
        const auto width = tiff.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH);
        const auto height = tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH);
        if ((tiff.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) == 0) {
            require_image_size(width, height);
            index.cut_off = !is_complete(tiff, source->size());
            if (index.cut_off) break;
            if (index.pages.empty()) describe_first_page(tiff, index);
            index.pages.push_back({TIFFCurrentDirOffset(tiff.get()), static_cast<int>(width),
                                   static_cast<int>(height)});
        }
        if (TIFFLastDirectory(tiff.get())) break;
        index.cut_off = !TIFFReadDirectory(tiff.get());
        if (index.cut_off) break;
        index.plain_offset.reset();
    }
    if (index.pages.empty()) fail();
    return index;
}

Samples decode_tiff(const std::shared_ptr<const ByteSource>& source, const TiffPage& page,
                    std::uint64_t pixel_shift) {
    Tiff tiff(std::make_shared<StartingAt>(source, page));
    require_supported(tiff);
    const SampleType type = sample_type(tiff);
    const int photometric = tiff.small(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    const bool planar = tiff.small(TIFFTAG_PLANARCONFIG, 1) == PLANARCONFIG_SEPARATE;
    int channels = planar ? 1 : tiff.small(TIFFTAG_SAMPLESPERPIXEL, 1);

    tiff.cursor.shift = pixel_shift;
    Bytes rows = read_rows(tiff, page, channels * bytes_per_sample(type));
    if (photometric == PHOTOMETRIC_PALETTE) {
        if (type != SampleType::u8 || channels != 1) fail();
        rows = apply_palette(tiff, rows);
        channels = 3;
    }
    if (photometric == PHOTOMETRIC_MINISWHITE && type != SampleType::f32) {
        for (std::uint8_t& byte : rows) byte = ~byte;
    }
    Samples samples = samples_from(rows, type, page.width, page.height, channels);
    const int orientation = tiff.small(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
    turn_upright(samples.grey, page.width, orientation);
    turn_upright(samples.chroma, page.width, orientation);
    turn_upright(samples.deep, page.width, orientation);
    return samples;
}

}  // namespace ezmap
