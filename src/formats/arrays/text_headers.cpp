// NRRD, MetaImage and NumPy: a header of text, and then the values.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "formats/arrays/array_files.hpp"
#include "formats/codecs/packed_source.hpp"
#include "formats/common/stated_scale.hpp"
#include "formats/common/text.hpp"
#include "formats/limits.hpp"
#include "formats/npy.hpp"

namespace ezmap {
namespace {

[[noreturn]] void fail() {
    throw InputError("The file's header is cut off or damaged. Copy or export it again.");
}

/// By its name in any of the three formats, without spaces.
SampleType sample_type(std::string name) {
    using enum SampleType;
    static constexpr auto types = std::to_array<std::pair<std::string_view, SampleType>>(
        {{" u1 b1 met_uchar uchar unsignedchar uint8 uint8_t ", u8},
         {" i1 met_char signedchar int8 int8_t ", i8},
         {" u2 met_ushort ushort unsignedshort unsignedshortint uint16 uint16_t ", u16},
         {" i2 met_short short shortint signedshort signedshortint int16 int16_t ", i16},
         {" u4 met_uint met_ulong uint unsignedint uint32 uint32_t ", u32},
         {" i4 met_int met_long int signedint int32 int32_t ", i32},
         {" i8 u8 met_long_long met_ulong_long longlong longlongint unsignedlonglong "
          "unsignedlonglongint ulonglong int64 int64_t uint64 uint64_t ",
          i64},
         {" f4 met_float float ", f32},
         {" f8 met_double double ", f64}});
    std::erase(name, ' ');
    for (const auto& [names, type] : types) {
        if (contains(names, ' ' + lower_case(name) + ' ')) return type;
    }
    throw InputError(sample_type_refusal);
}

/// Lines of a key and a value, up to an empty line or to the last key. Keys are in lower case and
/// without spaces.
class Header {
public:
    Header(const ByteSource& bytes, char separator, std::string_view last_key = {}) {
        const Bytes head = read_up_to(bytes, 0, limits::side_file_bytes);
        const std::string_view text = as_text(head);
        while (size_ < text.size()) {
            const std::string_view line = text.substr(size_, text.find('\n', size_) - size_);
            size_ = std::min(size_ + line.size() + 1, text.size());
            if (last_key.empty() && trimmed(line).empty()) return;
            const std::size_t middle = line.find(separator);
            if (middle == std::string_view::npos) continue;
            std::string key = lower_ascii(trimmed(line.substr(0, middle)));
            std::erase(key, ' ');
            values_.emplace(key, trimmed(line.substr(middle + 1)));
            if (!last_key.empty() && key == last_key) return;
        }
    }

    [[nodiscard]] std::size_t size() const { return size_; }

    /// Of the first of these keys that is there.
    [[nodiscard]] std::string text(std::initializer_list<const char*> keys) const {
        for (const char* key : keys) {
            if (const auto found = values_.find(key); found != values_.end()) return found->second;
        }
        return {};
    }
    [[nodiscard]] int integer(const char* key) const {
        return parse_integer(text({key})).value_or(0);
    }

private:
    std::map<std::string, std::string> values_;
    std::size_t size_ = 0;
};

std::vector<ArrayAxis> axes_of(std::string_view sizes) {
    std::vector<ArrayAxis> axes;
    for (const std::string_view size : split(sizes, " \t")) {
        axes.push_back({.size = parse_integer(size).value_or(-1)});
    }
    if (axes.empty() || axes.size() > 16) fail();
    return axes;
}

/// Each is a number, or a vector in brackets. Without a unit they are in mm.
void read_spacings(std::vector<ArrayAxis>& axes, std::string spacings, std::string_view units) {
    for (std::size_t at = 0; (at = spacings.find(", ", at)) != std::string::npos;) {
        spacings.erase(at + 1, 1);
    }
    const std::vector<std::string_view> words = split(spacings, " \t");
    const std::vector<std::string_view> unit_names = split(units, " \t\"");
    for (std::size_t axis = 0; axis < axes.size() && words.size() == axes.size(); ++axis) {
        double length = 0;
        for (const std::string_view part : split(words[axis], words[axis][0] == '(' ? "(,)" : "")) {
            length = std::hypot(length, parse_number(part).value_or(0));
        }
        axes[axis].spacing_mm = in_mm(
            length, unit_names.empty() ? "mm" : unit_names[std::min(axis, unit_names.size() - 1)]);
    }
}

struct Storage {
    std::string data_file;  ///< Empty if the values follow the header.
    bool deflated = false;
    int skipped_bytes = 0;  ///< -1 if the values end with their file.
};

CatalogEntry open_stored(const InputFile& file, Folder& folder, const char* format,
                         const Header& header, StoredArray array, const Storage& storage) {
    std::vector<std::string> paths{file.path};
    const bool attached = storage.data_file.empty();
    array.bytes = attached ? file.bytes : values_beside(storage.data_file, folder, paths);
    array.offset = attached ? header.size() : 0;
    const std::uint64_t size = array.bytes->size();
    if (storage.deflated) {
        array.bytes = inflated_source(array.bytes, {array.offset, size - array.offset});
        array.offset = 0;
    }
    if (storage.skipped_bytes >= 0) {
        array.offset += storage.skipped_bytes;
    } else if (!storage.deflated) {
        require_range(array.offset, array.byte_count(), size);
        array.offset = size - array.byte_count();
    }
    return {open_array({.source = file.path, .format = format}, std::move(array)), paths};
}

}  // namespace

std::shared_ptr<const ByteSource> values_beside(std::string_view name, Folder& folder,
                                                std::vector<std::string>& paths) {
    if (name.starts_with("LIST") || contains(name, "%0") || contains(name, "%d")) {
        throw InputError("Its values are spread over several files. Save the volume as one.");
    }
    name.remove_prefix(name.find_last_of("\\/") + 1);
    const InputFile* file = folder.find(name);
    if (!file) {
        throw InputError(
            fmt::format("Its values are in {}, which is missing. Open the two together.",
                        to_utf8(name.substr(0, 255))));
    }
    folder.claim(*file);
    paths.push_back(file->path);
    return file->bytes;
}

CatalogEntry open_nrrd(const InputFile& file, Folder& folder) {
    const Header header(*file.bytes, ':');
    StoredArray array{.axes = axes_of(header.text({"sizes"})),
                      .type = sample_type(header.text({"type"})),
                      .big_endian = equal_ignoring_case(header.text({"endian"}), "big")};
    read_spacings(array.axes, header.text({"spacedirections", "spacings"}),
                  header.text({"spaceunits", "units"}));
    const std::string encoding = lower_case(header.text({"encoding"}));
    if (encoding.empty()) fail();
    if (!is_any_of(encoding, {"raw", "gz", "gzip"}) || header.integer("lineskip") != 0) {
        throw InputError("This NRRD file is neither raw nor gzipped. Save it as one of these.");
    }
    return open_stored(file, folder, "nrrd", header, std::move(array),
                       {header.text({"datafile"}), encoding != "raw", header.integer("byteskip")});
}

CatalogEntry open_metaimage(const InputFile& file, Folder& folder) {
    const Header header(*file.bytes, '=', "elementdatafile");
    const auto is_set = [&header](std::initializer_list<const char*> keys) {
        return is_any_of(lower_case(header.text(keys)), {"true", "1"});
    };
    const std::string data_file = header.text({"elementdatafile"});
    if (data_file.empty()) fail();
    if (header.integer("elementnumberofchannels") > 1 ||
        equal_ignoring_case(header.text({"binarydata"}), "false")) {
        throw InputError(sample_type_refusal);
    }
    StoredArray array{.axes = axes_of(header.text({"dimsize"})),
                      .type = sample_type(header.text({"elementtype"})),
                      .big_endian = is_set({"binarydatabyteordermsb", "elementbyteordermsb"})};
    read_spacings(array.axes, header.text({"elementspacing", "elementsize"}), "");
    return open_stored(file, folder, "metaimage", header, std::move(array),
                       {equal_ignoring_case(data_file, "local") ? "" : data_file,
                        is_set({"compresseddata"}), header.integer("headersize")});
}

CatalogEntry open_npy(const InputFile& file) {
    const NpyHeader header = read_npy_header(*file.bytes);
    StoredArray array{.big_endian = header.big_endian, .bytes = file.bytes, .offset = header.size};
    try {
        array.type = sample_type(header.type);
    } catch (const InputError& error) {
        throw NoScanError(error.what());  // Most such files hold no image at all.
    }
    for (const std::int64_t size : header.shape) array.axes.push_back({size});
    if (!header.fortran_order) std::ranges::reverse(array.axes);
    return {open_array({.source = file.path, .format = "npy"}, std::move(array)), {file.path}};
}

}  // namespace ezmap
