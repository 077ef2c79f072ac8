// MAT-files of versions 5 to 7, read as far as where each array's values lie.

#include <algorithm>
#include <array>

#include "formats/arrays/array_files.hpp"
#include "formats/codecs/packed_source.hpp"
#include "formats/common/fields.hpp"
#include "formats/limits.hpp"

namespace ezmap {
namespace {

constexpr std::uint64_t header_bytes = 128;
constexpr std::uint32_t matrix_element = 14;
constexpr std::uint32_t compressed_element = 15;

struct Element {
    std::uint32_t type = 0;
    ByteRange content;
    std::uint64_t next = 0;
};

Element element_at(const ByteSource& bytes, std::uint64_t at) {
    const Fields tag = read_fields(bytes, at, 8);
    // Up to four bytes fit in the tag itself.
    if (tag.u16(2) != 0) return {tag.u16(0), {at + 4, std::min<unsigned>(tag.u16(2), 4)}, at + 8};
    const std::uint64_t count = tag.u32(4);
    const std::uint64_t padded = tag.u32(0) == compressed_element ? count : (count + 7) / 8 * 8;
    return {tag.u32(0), {at + 8, count}, at + 8 + padded};
}

std::optional<SampleType> sample_type(std::uint32_t element_type) {
    using enum SampleType;
    constexpr std::array<std::optional<SampleType>, 14> types{
        {{}, i8, u8, i16, u16, i32, u32, f32, {}, f64, {}, {}, i64, i64}};
    return element_type < types.size() ? types[element_type] : std::nullopt;
}

struct Variable {
    std::string name;
    StoredArray array;

    [[nodiscard]] auto dimensions() const {
        return std::ranges::count_if(array.axes, [](const ArrayAxis& one) { return one.size > 1; });
    }
    [[nodiscard]] double values() const {
        return static_cast<double>(array.byte_count()) / bytes_per_sample(array.type);
    }
};

class Variables {
public:
    explicit Variables(const std::shared_ptr<const ByteSource>& file) {
        const auto bytes = buffered_source(file, 1024);
        for (std::uint64_t at = header_bytes; fits(at, 8, bytes->size());) {
            const Element element = element_at(*bytes, at);
            if (element.type == compressed_element) {
                const auto inflated = inflated_source(bytes, element.content);
                add(inflated, element_at(*inflated, 0), "", 0);
            } else {
                add(bytes, element, "", 0);
            }
            at = element.next;
        }
    }

    std::vector<Variable> found;

private:
    /// A field has no name of its own, and takes that of its structure.
    void add(const std::shared_ptr<const ByteSource>& bytes, const Element& matrix,
             std::string name, int depth) {
        constexpr int structure_class = 2;
        constexpr int first_numeric_class = 6;
        constexpr int last_numeric_class = 15;
        constexpr int complex_or_logical = 0x0A;
        require_series_count(++elements_);
        if (matrix.type != matrix_element || matrix.content.count == 0) return;
        std::uint64_t at = matrix.content.offset;
        const auto take = [&] {
            const Element element = element_at(*bytes, at);
            at = element.next;
            return read_fields(*bytes, element.content.offset,
                               std::min<std::uint64_t>(element.content.count, 1 << 16));
        };
        const Fields flags = take();
        const int kind = flags.u8(0);
        const bool numeric = kind >= first_numeric_class && kind <= last_numeric_class &&
                             (flags.u8(1) & complex_or_logical) == 0;
        if (!numeric && (kind != structure_class || depth >= limits::nesting)) return;
        const Fields sizes = take();
        name += take().text(0, 64);

        if (numeric) {
            const Element values = element_at(*bytes, at);
            const std::optional<SampleType> type = sample_type(values.type);
            if (!type || values.content.count < 256) return;
            Variable variable{name,
                              {.type = *type, .bytes = bytes, .offset = values.content.offset}};
            for (std::size_t axis = 0; sizes.has(4 * axis, 4) && axis < 16; ++axis) {
                variable.array.axes.push_back({sizes.i32(4 * axis)});
            }
            if (variable.dimensions() < 2) return;
            require_range(0, variable.array.byte_count(), values.content.count);
            found.push_back(std::move(variable));
            return;
        }
        const std::size_t letters = std::clamp<std::uint32_t>(take().u32(0), 1, 256);
        const Fields names = take();
        // Of an array of structures, the first.
        for (std::size_t field = 0; names.has(field * letters, letters); ++field) {
            const Element value = element_at(*bytes, at);
            add(bytes, value, name + '.' + names.text(field * letters, letters), depth + 1);
            at = value.next;
        }
    }

    std::size_t elements_ = 0;
};

}  // namespace

void catalog_matlab(const InputFile& file, Catalog& catalog) {
    const Fields header = read_fields(*file.bytes, 0, header_bytes);
    if (header.u16(124) != 0x100 || header.text(126, 2) != "IM") {
        throw InputError(
            "This MAT-file is of version 7.3, or of a byte order that EZMap cannot read. Save it "
            "again in MATLAB with -v7.");
    }
    std::vector<Variable> variables = Variables(file.bytes).found;
    if (std::ranges::any_of(variables, [](const Variable& one) { return one.dimensions() > 2; })) {
        std::erase_if(variables, [](const Variable& one) { return one.dimensions() == 2; });
    }
    // Beside a volume lie its layers, which may pass for a few narrow B-scans.
    double most_values = 0;
    for (const Variable& one : variables) most_values = std::max(most_values, one.values());
    std::erase_if(variables, [&](const Variable& one) { return 16 * one.values() < most_values; });
    const std::size_t before = catalog.scans.size();
    for (Variable& variable : variables) {
        const std::string series = variables.size() > 1 ? variable.name : "";
        try {
            catalog.scans.push_back(
                {open_array({.source = file.path, .series = series, .format = "matlab"},
                            std::move(variable.array)),
                 {file.path}});
        } catch (const NoScanError&) {
            if (variables.size() == 1) throw;  // Otherwise it may be a mask.
        }
    }
    if (catalog.scans.size() == before) {
        throw NoScanError("This MAT-file holds no numeric array that shows B-scans.");
    }
}

}  // namespace ezmap
