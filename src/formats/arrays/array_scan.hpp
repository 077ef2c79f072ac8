#pragma once

#include <string>
#include <vector>

#include "formats/codecs/samples.hpp"
#include "formats/common/indexed_scan.hpp"

// The research formats hold a block of numbers, and do not say which of its axes is the depth.
namespace ezmap {

struct ArrayAxis {
    std::int64_t size = 0;
    std::optional<double> spacing_mm;
};

/// What a header says.
struct StoredArray {
    std::vector<ArrayAxis> axes;  ///< The one that runs fastest comes first.
    SampleType type = SampleType::u8;
    bool big_endian = false;
    std::shared_ptr<const ByteSource> bytes;  ///< Unpacked.
    std::uint64_t offset = 0;

    /// Throws InputError beyond the limits.
    [[nodiscard]] std::uint64_t byte_count() const;
};

inline constexpr const char* sample_type_refusal =
    "Its values are not plain grey ones. Save the volume as integers or real numbers, with one "
    "channel.";

/// Finds the axes and the vitreous's side from the values. Throws NoScanError for an array that is
/// no OCT, such as a mask, and otherwise InputError.
ScanPointer open_array(ScanInfo named, StoredArray array);

}  // namespace ezmap
