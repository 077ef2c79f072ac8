#include "formats/dicom/rle.hpp"

#include <utility>

#include "formats/common/fields.hpp"
#include "scan/error.hpp"

namespace ezmap::dicom {
namespace {

[[noreturn]] void fail() {
    throw InputError("A run-length encoded image in the file is damaged. Copy or export it again.");
}

/// PackBits, into every `stride`th byte.
void unpack_segment(std::span<const std::uint8_t> packed, std::uint8_t* into, std::size_t count,
                    int stride) {
    std::size_t at = 0;
    for (std::size_t done = 0; done < count;) {
        if (at >= packed.size()) fail();
        const int code = packed[at++];
        if (code == 128) continue;
        const bool literal = code < 128;
        const std::size_t run = literal ? code + 1 : 257 - code;
        if (!fits(at, literal ? run : 1, packed.size()) || !fits(done, run, count)) fail();
        for (std::size_t index = 0; index < run; ++index) {
            into[done++ * stride] = packed[at + (literal ? index : 0)];
        }
        at += literal ? run : 1;
    }
}

}  // namespace

Bytes unpack_rle(const Bytes& frame, std::size_t pixels, int channels, int value_bytes) {
    constexpr std::size_t header_bytes = 64;
    if (frame.size() < header_bytes) fail();
    const Fields header({frame.begin(), frame.begin() + header_bytes});
    const int segments = channels * value_bytes;
    if (std::cmp_not_equal(header.u32(0), segments)) fail();
    Bytes values(pixels * segments);
    // A segment holds one byte of every value of a channel, the highest first.
    for (int segment = 0; segment < segments; ++segment) {
        const std::size_t first = header.u32(4 + 4 * segment);
        const std::size_t end = segment + 1 < segments ? header.u32(8 + 4 * segment) : frame.size();
        if (first > end || end > frame.size()) fail();
        const std::size_t channel_start = segment / value_bytes * pixels * value_bytes;
        unpack_segment(std::span(frame).subspan(first, end - first),
                       &values[channel_start + value_bytes - 1 - segment % value_bytes], pixels,
                       value_bytes);
    }
    return values;
}

}  // namespace ezmap::dicom
