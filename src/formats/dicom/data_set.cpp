#include "formats/dicom/data_set.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "formats/common/indexed_scan.hpp"
#include "formats/common/text.hpp"
#include "formats/dicom/character_set.hpp"
#include "formats/limits.hpp"
#include "scan/error.hpp"

namespace ezmap::dicom {
namespace {

constexpr std::uint32_t longest_value = 1 << 17;

bool is_wanted_sequence(Tag tag) {
    constexpr std::array wanted{Tag::anatomic_region, Tag::frame_anatomy,    Tag::plane_position,
                                Tag::frame_location,  Tag::pixel_measures,   Tag::shared_groups,
                                Tag::frame_groups,    Tag::plane_directions, Tag::scan_pattern};
    return std::ranges::find(wanted, tag) != wanted.end();
}

std::uint32_t group_of(Tag tag) { return static_cast<std::uint32_t>(tag) >> 16; }

[[noreturn]] void fail() {
    throw InputError("The DICOM file is cut off or damaged. Copy or export it again.");
}

class Parser {
public:
    explicit Parser(const InputFile& input)
        : bytes_(buffered_source(input.bytes)), file_{.input = input} {}

    File parse() {
        while (fits(at_, 2, bytes_->size()) && peek<std::uint16_t>() == 2) {
            read_element(read_header(true), &file_.data, 0);
        }
        const std::string syntax = file_.data.text(Tag::transfer_syntax);
        // Big-endian and deflated files. The refusal comes once it is known what they hold.
        if (is_any_of(syntax, {"1.2.840.10008.1.2.2", "1.2.840.10008.1.2.1.99"})) {
            return std::move(file_);
        }
        while (at_ < bytes_->size()) {
            const Header header = read_header(syntax != "1.2.840.10008.1.2");
            if (header.tag == Tag::pixel_data) {
                file_.pixel_offset = at_;
                file_.pixel_length = header.length;
            }
            if (header.tag >= Tag::pixel_data || group_of(header.tag) == 0) break;
            read_element(header, &file_.data, 0);
        }
        return std::move(file_);
    }

private:
    struct Header {
        Tag tag{};
        std::uint32_t length = 0;
        bool explicit_inside = false;
    };

    template <typename Value>
    [[nodiscard]] Value peek() const {
        std::array<Value, 1> value{};
        if (!fits(at_, sizeof(Value), bytes_->size())) fail();
        bytes_->read(at_, writable_bytes_of(value));
        return value[0];
    }

    template <typename Value>
    Value take() {
        const auto value = peek<Value>();
        at_ += sizeof value;
        return value;
    }

    Header read_header(bool is_explicit) {
        require_record_count(++elements_);
        const auto [group, element] = take<std::array<std::uint16_t, 2>>();
        const auto tag = static_cast<Tag>(std::uint32_t{group} << 16 | element);
        if (!is_explicit || group == 0xFFFE) return {tag, take<std::uint32_t>()};
        const auto letters = take<std::array<char, 2>>();
        const std::string_view kind(letters.data(), letters.size());
        const auto length = take<std::uint16_t>();
        const bool is_long = is_any_of(
            kind, {"OB", "OD", "OF", "OL", "OV", "OW", "SQ", "SV", "UC", "UN", "UR", "UT", "UV"});
        return {tag, is_long ? take<std::uint32_t>() : length, kind != "UN"};
    }

    void skip(std::uint32_t length) {
        if (!fits(at_, length, bytes_->size())) fail();
        at_ += length;
    }

    /// Where what starts here ends, unless a mark ends it.
    [[nodiscard]] std::uint64_t end_of(const Header& header) const {
        return header.length == undefined_length ? UINT64_MAX : at_ + header.length;
    }

    /// Without `into`, it is only walked past.
    void read_element(const Header& header, DataSet* into, int depth) {
        if (into && is_wanted_sequence(header.tag)) {
            read_sequence(header, &into->sequences[header.tag], depth + 1);
        } else if (header.length == undefined_length) {
            read_sequence(header, nullptr, depth + 1);
        } else {
            const std::uint64_t start = at_;
            skip(header.length);
            const bool is_private = group_of(header.tag) % 2 == 1;
            if (!into || is_private || header.length == 0 || header.length > longest_value) return;
            std::string& value = into->values[header.tag];
            value.resize(header.length);
            bytes_->read(start, writable_bytes_of(value));
        }
    }

    void read_sequence(const Header& sequence, std::vector<DataSet>* items, int depth) {
        if (depth > limits::nesting) {
            throw InputError(fmt::format(
                "The DICOM file is beyond the limit of {} nested sequences.", limits::nesting));
        }
        for (const std::uint64_t end = end_of(sequence); at_ < end;) {
            const Header item = read_header(false);
            if (item.tag == Tag::sequence_end) return;
            if (item.tag != Tag::item) fail();
            if (!items && item.length != undefined_length) {
                skip(item.length);
                continue;
            }
            DataSet* into = items ? &items->emplace_back() : nullptr;
            for (const std::uint64_t item_end = end_of(item); at_ < item_end;) {
                const Header header = read_header(sequence.explicit_inside);
                if (header.tag == Tag::item_end) break;
                read_element(header, into, depth);
            }
        }
    }

    std::shared_ptr<const ByteSource> bytes_;
    File file_;
    std::uint64_t at_ = 132;
    std::size_t elements_ = 0;
};

std::string_view value_of(const DataSet& data, Tag tag) {
    const auto found = data.values.find(tag);
    return found == data.values.end() ? std::string_view() : found->second;
}

}  // namespace

std::string DataSet::text(Tag tag) const {
    const std::string_view value = value_of(*this, tag);
    return decode_text(trimmed(value.substr(0, value.find('\0'))),
                       value_of(*this, Tag::character_set));
}

std::vector<double> DataSet::numbers(Tag tag) const {
    const std::string written = text(tag);
    std::vector<double> result;
    // Zeiss has separated values by commas.
    for (const std::string_view part : split(written, contains(written, ".") ? "\\," : "\\")) {
        const std::optional<double> number = parse_number(part);
        if (!number || std::abs(*number) > 1e9) return {};
        result.push_back(*number);
    }
    return result;
}

std::optional<int> DataSet::integer(Tag tag) const { return parse_integer(text(tag)); }

int DataSet::u16(Tag tag, int otherwise) const {
    const auto value = bytes_of(value_of(*this, tag));
    return value.size() < 2 ? otherwise : value[0] | value[1] << 8;
}

std::vector<float> DataSet::floats(Tag tag) const {
    const std::string_view value = value_of(*this, tag);
    std::vector<float> result(value.size() / sizeof(float));
    if (!result.empty()) std::memcpy(result.data(), value.data(), result.size() * sizeof(float));
    return result;
}

std::span<const DataSet> DataSet::items(Tag tag) const {
    const auto found = sequences.find(tag);
    return found == sequences.end() ? std::span<const DataSet>() : found->second;
}

const DataSet& DataSet::item(Tag tag, std::size_t index) const {
    static const DataSet none;
    const std::span<const DataSet> all = items(tag);
    return index < all.size() ? all[index] : none;
}

const DataSet& File::holder(std::size_t frame, Tag group, Tag tag) const {
    const auto holds = [tag](const DataSet& candidate) {
        return value_of(candidate, tag).find_first_not_of(' ') != std::string_view::npos;
    };
    for (const DataSet* level :
         {&data.item(Tag::frame_groups, frame), &data.item(Tag::shared_groups), &data}) {
        if (holds(level->item(group))) return level->item(group);
    }
    return data;
}

File read_file(const InputFile& input) { return Parser(input).parse(); }

}  // namespace ezmap::dicom
