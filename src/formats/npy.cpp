#include "formats/npy.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstring>
#include <string_view>

#include "scan/error.hpp"

namespace ezmap {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::size_t prefix_size = 12;
constexpr std::uint64_t most_header_bytes = 1 << 16;
constexpr std::uint64_t most_values = 1 << 26;
constexpr std::size_t most_dimensions = 8;

[[noreturn]] void refuse_header() { throw InputError("The .npy file's header is damaged."); }

/// What follows `'key':` in the header, which is a Python dictionary.
std::string_view after_key(std::string_view header, std::string_view key) {
    const std::size_t colon = header.find(':', header.find(key));
    if (colon == std::string_view::npos) refuse_header();
    const std::size_t first = header.find_first_not_of(" '\"", colon + 1);
    if (first == std::string_view::npos) refuse_header();
    return header.substr(first);
}

std::vector<std::int64_t> parse_shape(std::string_view text) {
    if (text.front() != '(') refuse_header();
    text = text.substr(1, text.find(')') - 1);
    std::vector<std::int64_t> shape;
    while (true) {
        text.remove_prefix(std::min(text.find_first_not_of(" ,L"), text.size()));
        if (text.empty()) return shape;
        std::uint32_t size = 0;
        const auto [end, error] = std::from_chars(&text.front(), &text.back() + 1, size);
        if (error != std::errc() || shape.size() == most_dimensions) refuse_header();
        shape.push_back(size);
        text.remove_prefix(end - text.data());
    }
}

template <typename T>
void load(const std::uint8_t* bytes, std::span<float> values) {
    for (float& value : values) {
        T stored;
        std::memcpy(&stored, bytes, sizeof stored);
        value = static_cast<float>(stored);
        bytes += sizeof stored;
    }
}

struct ValueType {
    std::string_view code;
    void (*load)(const std::uint8_t*, std::span<float>) = nullptr;

    [[nodiscard]] std::size_t size() const { return code[1] - '0'; }
};

ValueType value_type(std::string_view code) {
    constexpr auto types = std::to_array<ValueType>({{"b1", load<std::uint8_t>},
                                                     {"u1", load<std::uint8_t>},
                                                     {"u2", load<std::uint16_t>},
                                                     {"u4", load<std::uint32_t>},
                                                     {"u8", load<std::uint64_t>},
                                                     {"i1", load<std::int8_t>},
                                                     {"i2", load<std::int16_t>},
                                                     {"i4", load<std::int32_t>},
                                                     {"i8", load<std::int64_t>},
                                                     {"f4", load<float>},
                                                     {"f8", load<double>}});
    const auto type = std::ranges::find(types, code, &ValueType::code);
    if (type != types.end()) return *type;
    throw InputError("The .npy array must hold booleans, integers, float32 or float64.");
}

std::vector<float> in_c_order(const NpyArray& fortran) {
    std::vector<float> values(fortran.values.size());
    for (std::size_t from = 0; from < values.size(); ++from) {
        std::size_t to = 0;
        std::size_t rest = from;
        for (const std::int64_t size : fortran.shape) {
            to = to * size + rest % size;
            rest /= size;
        }
        values[to] = fortran.values[from];
    }
    return values;
}

std::vector<std::uint8_t> write(std::string_view type, const std::vector<std::int64_t>& shape,
                                std::span<const std::byte> data) {
    constexpr std::size_t alignment = 64;
    std::string header = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                     type, fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
    const std::size_t before_header = magic.size() + 4;
    header.append(alignment - 1 - (before_header + header.size()) % alignment, ' ');
    header += '\n';

    std::vector<std::uint8_t> bytes(magic.begin(), magic.end());
    bytes.insert(bytes.end(), {1, 0, static_cast<std::uint8_t>(header.size()),
                               static_cast<std::uint8_t>(header.size() >> 8)});
    bytes.insert(bytes.end(), header.begin(), header.end());
    const auto* first = reinterpret_cast<const std::uint8_t*>(data.data());
    bytes.insert(bytes.end(), first, first + data.size());
    return bytes;
}

}  // namespace

bool is_npy(const ByteSource& bytes) {
    if (bytes.size() < prefix_size) return false;
    std::array<std::uint8_t, magic.size()> start{};
    bytes.read(0, start);
    return std::memcmp(start.data(), magic.data(), magic.size()) == 0;
}

NpyHeader read_npy_header(const ByteSource& bytes) {
    if (!is_npy(bytes)) throw InputError("This is not a NumPy .npy file.");
    std::array<std::uint8_t, prefix_size> prefix{};
    bytes.read(0, prefix);
    const std::size_t length_bytes = prefix[magic.size()] == 1 ? 2 : 4;
    const std::uint64_t header_offset = magic.size() + 2 + length_bytes;
    std::uint64_t header_size = 0;
    std::memcpy(&header_size, &prefix[magic.size() + 2], length_bytes);
    if (header_size > std::min(most_header_bytes, bytes.size() - header_offset)) refuse_header();
    std::string header(header_size, '\0');
    bytes.read(header_offset, writable_bytes_of(header));

    const std::string_view description = after_key(header, "descr");
    return {.shape = parse_shape(after_key(header, "shape")),
            .type = std::string(description.substr(1, 2)),
            .big_endian = description.front() == '>',
            .fortran_order = after_key(header, "fortran_order").starts_with("True"),
            .size = header_offset + header_size};
}

NpyArray read_npy(const ByteSource& bytes) {
    const NpyHeader header = read_npy_header(bytes);
    const ValueType type = value_type(header.type);
    NpyArray array{.shape = header.shape};
    std::uint64_t count = 1;
    for (const std::int64_t size : array.shape) {
        count *= size;
        if (count > most_values) throw InputError("The .npy array is larger than any grading.");
    }
    if (count * type.size() > bytes.size() - header.size) {
        throw InputError("The .npy file is cut off.");
    }
    std::vector<std::uint8_t> data(count * type.size());
    bytes.read(header.size, data);
    for (std::size_t at = 0; header.big_endian && at < data.size(); at += type.size()) {
        std::ranges::reverse(std::span(data).subspan(at, type.size()));
    }
    array.values.resize(count);
    type.load(data.data(), array.values);
    if (header.fortran_order) array.values = in_c_order(array);
    return array;
}

std::vector<std::uint8_t> npy_bytes(const std::vector<std::int64_t>& shape,
                                    std::span<const std::uint8_t> values) {
    return write("|u1", shape, std::as_bytes(values));
}

std::vector<std::uint8_t> npy_bytes(const std::vector<std::int64_t>& shape,
                                    std::span<const float> values) {
    return write("<f4", shape, std::as_bytes(values));
}

}  // namespace ezmap
