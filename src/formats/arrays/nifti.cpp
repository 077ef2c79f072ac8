#include <nifti1.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
// After <cstdint>.
#include <nifti2.h>

#include "formats/arrays/array_files.hpp"
#include "formats/codecs/packed_source.hpp"
#include "formats/common/fields.hpp"

namespace ezmap {
namespace {

template <typename Number>
Number swapped(Number value) {
    std::ranges::reverse(std::span(reinterpret_cast<std::uint8_t*>(&value), sizeof value));
    return value;
}

SampleType sample_type(int code) {
    using enum SampleType;
    static constexpr auto types = std::to_array<std::pair<int, SampleType>>({{DT_UINT8, u8},
                                                                             {DT_INT8, i8},
                                                                             {DT_UINT16, u16},
                                                                             {DT_INT16, i16},
                                                                             {DT_UINT32, u32},
                                                                             {DT_INT32, i32},
                                                                             {DT_UINT64, i64},
                                                                             {DT_INT64, i64},
                                                                             {DT_FLOAT32, f32},
                                                                             {DT_FLOAT64, f64}});
    for (const auto& [known, type] : types) {
        if (known == code) return type;
    }
    throw InputError(sample_type_refusal);
}

/// Leaves `bytes` empty if the values lie in a file of their own.
template <typename Header>
StoredArray array_of(const std::shared_ptr<const ByteSource>& bytes) {
    const auto header = read_fields(*bytes, 0, sizeof(Header)).template get<Header>(0);
    StoredArray array{.big_endian = header.sizeof_hdr != sizeof(Header)};
    const auto value = [&array](auto stored) {
        return array.big_endian ? swapped(stored) : stored;
    };
    array.type = sample_type(value(header.datatype));
    const std::int64_t dimensions = value(header.dim[0]);
    const auto offset = static_cast<double>(value(header.vox_offset));
    if (dimensions < 1 || dimensions > 7 || !(offset >= 0 && offset < 1e12)) {
        throw InputError("The NIfTI file's header is damaged. Copy or export it again.");
    }
    const int unit = XYZT_TO_SPACE(value(header.xyzt_units));
    const double unit_mm = unit == NIFTI_UNITS_METER ? 1e3 : unit == NIFTI_UNITS_MICRON ? 1e-3 : 1;
    for (int axis = 1; axis <= dimensions; ++axis) {
        array.axes.push_back(
            {value(header.dim[axis]), unit_mm * std::abs(value(header.pixdim[axis]))});
    }
    array.offset = static_cast<std::uint64_t>(offset);
    if (header.magic[1] == '+') {
        array.bytes = bytes;
        array.offset = std::max<std::uint64_t>(array.offset, sizeof(Header) + 4);
    }
    return array;
}

std::shared_ptr<const ByteSource> unpacked(std::shared_ptr<const ByteSource> bytes) {
    if (!as_text(read_up_to(*bytes, 0, 2)).starts_with("\x1F\x8B")) return bytes;
    const std::uint64_t size = bytes->size();
    return inflated_source(std::move(bytes), {0, size});
}

/// 0 for another format.
int version_of(const ByteSource& bytes) {
    const Fields head(read_up_to(bytes, 0, sizeof(nifti_1_header)));
    const auto has = [&head](std::int32_t size, std::size_t magic_at, char version) {
        if (!head.has(magic_at, 4) || (head.i32(0) != size && head.i32(0) != swapped(size))) {
            return false;
        }
        const std::string magic = head.text(magic_at, 4);
        return magic == std::string{'n', '+', version} || magic == std::string{'n', 'i', version};
    };
    if (has(sizeof(nifti_1_header), offsetof(nifti_1_header, magic), '1')) return 1;
    return has(sizeof(nifti_2_header), offsetof(nifti_2_header, magic), '2') ? 2 : 0;
}

}  // namespace

bool is_nifti(std::span<const std::uint8_t> head) try {
    return version_of(*unpacked(memory_source({head.begin(), head.end()}))) != 0;
} catch (const InputError&) {
    return false;
}

CatalogEntry open_nifti(const InputFile& file, Folder& folder) {
    const auto bytes = unpacked(file.bytes);
    StoredArray array =
        version_of(*bytes) == 1 ? array_of<nifti_1_header>(bytes) : array_of<nifti_2_header>(bytes);
    std::vector<std::string> paths{file.path};
    if (!array.bytes) {
        array.bytes = values_beside(std::string(stem_of(file.path)) + ".img", folder, paths);
    }
    return {open_array({.source = file.path, .format = "nifti"}, std::move(array)), paths};
}

}  // namespace ezmap
