#include "formats/dicom/frames.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/codecs/jpeg2000.hpp"
#include "formats/codecs/jpeg_ls.hpp"
#include "formats/codecs/lossless_jpeg.hpp"
#include "formats/codecs/picture.hpp"
#include "formats/common/fields.hpp"
#include "formats/common/indexed_scan.hpp"
#include "formats/dicom/rle.hpp"
#include "formats/limits.hpp"
#include "scan/error.hpp"

namespace ezmap::dicom {
namespace {

[[noreturn]] void fail() {
    throw InputError("The DICOM file's pixel data is damaged. Copy or export it again.");
}

bool starts_image(std::span<const std::uint8_t> bytes) {
    return as_text(bytes).starts_with("\xFF\xD8") || is_jpeg2000(bytes);
}

}  // namespace

bool is_by_zeiss(const File& file) {
    return contains(lower_case(file.data.text(Tag::maker)), "zeiss");
}

Frames::Coding Frames::coding_of(const File& file) {
    const std::string uid = file.data.text(Tag::transfer_syntax);
    constexpr std::string_view root = "1.2.840.10008.1.2";
    const std::string rest = uid.starts_with(root) ? uid.substr(root.size()) : "none";
    if (is_any_of(rest, {"", ".1"})) return Coding::plain;
    if (is_any_of(rest, {".4.50", ".4.51"})) return Coding::baseline_jpeg;
    if (is_any_of(rest, {".4.57", ".4.70"})) return Coding::lossless_jpeg;
    if (is_any_of(rest, {".4.80", ".4.81"})) return Coding::jpeg_ls;
    if (rest == ".5") return Coding::rle;
    if (is_any_of(rest, {".4.90", ".4.91"})) return Coding::jpeg2000;
    const bool is_uid =
        !uid.empty() && uid.size() <= 64 && uid.find_first_not_of("0123456789.") == uid.npos;
    if (!is_uid) throw InputError("The DICOM file is damaged: it names no transfer syntax.");
    throw InputError(fmt::format(
        "This DICOM file has transfer syntax {}, which EZMap cannot read. Export it uncompressed, "
        "or as JPEG, lossless JPEG, JPEG-LS, JPEG 2000 or RLE.",
        uid));
}

Frames::Frames(const File& file)
    : bytes_(file.input.bytes),
      coding_(coding_of(file)),
      width_(file.data.u16(Tag::columns)),
      height_(file.data.u16(Tag::rows)),
      count_(file.data.integer(Tag::frames).value_or(1)),
      channels_(file.data.u16(Tag::channels, 1)),
      bits_allocated_(file.data.u16(Tag::bits_allocated)),
      bits_stored_(file.data.u16(Tag::bits_stored, bits_allocated_)),
      is_signed_(file.data.u16(Tag::is_signed) == 1),
      planar_(file.data.u16(Tag::planar) == 1 || coding_ == Coding::rle),
      photometric_(file.data.text(Tag::photometric)) {
    if (!file.pixel_offset) throw InputError(is_by_zeiss(file) ? zeiss_refusal : cut_off_refusal);
    ScanInfo checked;
    set_dimensions(checked, count_, width_, height_);
    if ((bits_allocated_ != 8 && bits_allocated_ != 16) || (channels_ != 1 && channels_ != 3) ||
        bits_stored_ < 1 || bits_stored_ > bits_allocated_ || photometric_ == "PALETTE COLOR") {
        throw InputError("This DICOM image is not of 8 or 16 bits in grey or RGB. Export it so.");
    }
    if (coding_ == Coding::plain) {
        find_plain_frames(file);
    } else {
        find_fragments(file);
    }
}

void Frames::find_plain_frames(const File& file) {
    if (file.pixel_length == undefined_length) fail();
    const std::uint64_t length =
        static_cast<std::uint64_t>(width_) * height_ * channels_ * (bits_allocated_ / 8);
    const std::uint64_t held =
        std::min<std::uint64_t>(file.pixel_length, bytes_->size() - *file.pixel_offset);
    for (std::uint64_t at = 0; complete() < count_ && fits(at, length, held); at += length) {
        frames_.push_back({{*file.pixel_offset + at, length}});
    }
}

void Frames::find_fragments(const File& file) {
    constexpr std::uint32_t item = 0xE000FFFE;
    constexpr std::uint32_t sequence_end = 0xE0DDFFFE;
    const auto bytes = buffered_source(bytes_, 512);
    std::vector<Fragment> fragments;
    std::vector<bool> starts;
    bool ended = false;
    // The first item is a table of offsets, which may be empty and so is not relied on.
    for (std::uint64_t at = *file.pixel_offset, count = 0;; require_record_count(++count)) {
        const Fields head(read_up_to(*bytes, at, 16));
        if (head.size() < 8) break;
        ended = head.u32(0) == sequence_end;
        if (count == 0 && head.u32(0) != item && is_by_zeiss(file)) throw InputError(zeiss_refusal);
        if (head.u32(0) != item || !fits(at + 8, head.u32(4), bytes->size())) break;
        if (count > 0 && head.u32(4) > 0) {
            fragments.push_back({at + 8, head.u32(4)});
            starts.push_back(coding_ == Coding::rle ||
                             starts_image(head.bytes(8, head.size() - 8)));
        }
        at += 8 + std::uint64_t{head.u32(4)};
    }
    if (fragments.empty()) return;
    if (!starts.front()) {
        if (is_by_zeiss(file)) throw InputError(zeiss_refusal);
        fail();
    }
    const bool one_each = ended && std::ssize(fragments) == count_;
    for (std::size_t index = 0; index < fragments.size(); ++index) {
        if (one_each || index == 0 || (starts[index] && count_ > 1)) frames_.emplace_back();
        frames_.back().push_back(fragments[index]);
    }
    // A frame that is lost from the middle would shift all after it.
    if (complete() > count_ || (ended && complete() < count_)) fail();
    if (!ended && coding_ != Coding::rle) {
        const Fragment last = fragments.back();
        const std::uint64_t tail = std::min<std::uint64_t>(last.length, 4);
        const Bytes end = read_bytes(*bytes, last.offset + last.length - tail, tail);
        if (!contains(as_text(end), "\xFF\xD9")) frames_.pop_back();
    }
}

Bytes Frames::read(int index) const {
    std::uint64_t length = 0;
    for (const Fragment& fragment : frames_.at(index)) length += fragment.length;
    if (length > limits::image_bytes) fail();
    Bytes bytes(length);
    std::span<std::uint8_t> rest = bytes;
    for (const Fragment& fragment : frames_[index]) {
        bytes_->read(fragment.offset, rest.first(fragment.length));
        rest = rest.subspan(fragment.length);
    }
    return bytes;
}

Samples Frames::decode_plain(const Bytes& bytes) const {
    const SampleType type = bits_allocated_ == 8 ? SampleType::u8 : SampleType::u16;
    const bool rgb = photometric_ == "RGB";
    if (channels_ == 1 || (rgb && !planar_)) {
        return samples_from(bytes, type, width_, height_, channels_);
    }
    // Otherwise one channel stands for all: green, or the brightness.
    if (planar_) {
        return samples_from(std::span(bytes).subspan(rgb ? bytes.size() / 3 : 0), type, width_,
                            height_);
    }
    const std::size_t value_bytes = bits_allocated_ / 8;
    Bytes brightness(bytes.size() / 3);
    for (std::size_t at = 0; at < brightness.size(); at += value_bytes) {
        std::copy_n(&bytes[3 * at], value_bytes, &brightness[at]);
    }
    return samples_from(brightness, type, width_, height_);
}

/// Drops the bits that are not stored, restores the sign, and makes bright mean high.
void Frames::interpret(Samples& samples) const {
    const bool inverted = photometric_ == "MONOCHROME1";
    if (!samples.grey.empty() && (is_signed_ || bits_allocated_ > 8) && bits_stored_ != 8) {
        samples.deep.assign(samples.grey.begin(), samples.grey.end());
        samples.grey.clear();
    }
    const std::uint8_t flipped = (inverted ? 0xFF : 0) ^ (is_signed_ ? 0x80 : 0);
    for (std::uint8_t& grey : samples.grey) grey ^= flipped;

    const int top = (1 << bits_stored_) - 1;
    const int sign = is_signed_ ? 1 << (bits_stored_ - 1) : 0;
    for (float& value : samples.deep) {
        const int stored = static_cast<int>(std::clamp(value, -65536.F, 65536.F)) & top;
        const int number = (stored ^ sign) - sign;
        value = static_cast<float>(inverted ? top - 2 * sign - number : number);
    }
}

Samples Frames::decode(int index) const {
    const Bytes bytes = read(index);
    Samples samples;
    switch (coding_) {
        case Coding::plain:
            samples = decode_plain(bytes);
            break;
        case Coding::baseline_jpeg:
            samples = decode_picture(bytes, width_, height_);
            break;
        case Coding::lossless_jpeg:
            samples = decode_lossless_jpeg(bytes, width_, height_);
            break;
        case Coding::jpeg_ls:
            samples = decode_jpeg_ls(bytes, width_, height_);
            break;
        case Coding::rle:
            samples = decode_plain(unpack_rle(bytes, static_cast<std::size_t>(width_) * height_,
                                              channels_, bits_allocated_ / 8));
            break;
        case Coding::jpeg2000:
            samples = decode_jpeg2000(bytes, width_, height_);
            break;
    }
    interpret(samples);
    return samples;
}

}  // namespace ezmap::dicom
