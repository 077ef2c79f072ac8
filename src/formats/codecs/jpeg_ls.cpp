#include "formats/codecs/jpeg_ls.hpp"

#include <charls/charls_jpegls_decoder.h>

#include <utility>

#include "scan/error.hpp"

namespace ezmap {
namespace {

[[noreturn]] void fail() {
    throw InputError("A JPEG-LS image in the file is damaged. Copy or export it again.");
}

}  // namespace

Samples decode_jpeg_ls(std::span<const std::uint8_t> bytes, int width, int height) try {
    const charls::jpegls_decoder decoder(bytes.data(), bytes.size(), true);
    const charls::frame_info frame = decoder.frame_info();
    if (std::cmp_not_equal(frame.width, width) || std::cmp_not_equal(frame.height, height) ||
        frame.component_count > 4) {
        fail();
    }
    const auto values = decoder.decode<std::vector<std::uint8_t>>();
    // Of channels that are stored apart, the first stands for all.
    const bool apart = decoder.interleave_mode() == charls::interleave_mode::none;
    return samples_from(values, frame.bits_per_sample > 8 ? SampleType::u16 : SampleType::u8, width,
                        height, apart ? 1 : frame.component_count);
} catch (const charls::jpegls_error&) {
    fail();
}

}  // namespace ezmap
