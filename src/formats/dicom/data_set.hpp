#pragma once

#include <map>
#include <optional>

#include "formats/byte_source.hpp"

// The few DICOM attributes that an OCT scan needs, read without touching its pixels.
namespace ezmap::dicom {

/// Group and element.
enum class Tag : std::uint32_t {  // NOLINT(performance-enum-size): as stored
    none = 0,
    stored_class = 0x0002'0002,
    transfer_syntax = 0x0002'0010,
    character_set = 0x0008'0005,
    image_type = 0x0008'0008,
    sop_class = 0x0008'0016,
    instance_uid = 0x0008'0018,
    study_date = 0x0008'0020,
    series_date = 0x0008'0021,
    acquisition_date = 0x0008'0022,
    content_date = 0x0008'0023,
    acquisition_time = 0x0008'002A,
    modality = 0x0008'0060,
    maker = 0x0008'0070,
    code_meaning = 0x0008'0104,
    series_description = 0x0008'103E,
    model = 0x0008'1090,
    referenced_uid = 0x0008'1155,
    anatomic_region = 0x0008'2218,
    patient_name = 0x0010'0010,
    patient_id = 0x0010'0020,
    birth_date = 0x0010'0030,
    slice_thickness = 0x0018'0050,
    slice_spacing = 0x0018'0088,
    protocol = 0x0018'1030,
    series_uid = 0x0020'000E,
    instance_number = 0x0020'0013,
    position = 0x0020'0032,
    directions = 0x0020'0037,
    laterality = 0x0020'0060,
    image_laterality = 0x0020'0062,
    frame_anatomy = 0x0020'9071,
    frame_laterality = 0x0020'9072,
    plane_position = 0x0020'9113,
    plane_directions = 0x0020'9116,
    frame_location = 0x0022'0031,
    coordinates = 0x0022'0032,
    orientation = 0x0022'0039,
    scan_pattern = 0x0022'1618,
    channels = 0x0028'0002,
    photometric = 0x0028'0004,
    planar = 0x0028'0006,
    frames = 0x0028'0008,
    rows = 0x0028'0010,
    columns = 0x0028'0011,
    pixel_spacing = 0x0028'0030,
    bits_allocated = 0x0028'0100,
    bits_stored = 0x0028'0101,
    is_signed = 0x0028'0103,
    pixel_measures = 0x0028'9110,
    shared_groups = 0x5200'9229,
    frame_groups = 0x5200'9230,
    pixel_data = 0x7FE0'0010,
    item = 0xFFFE'E000,
    item_end = 0xFFFE'E00D,
    sequence_end = 0xFFFE'E0DD
};

inline constexpr std::uint32_t undefined_length = 0xFFFFFFFF;

/// What is missing or is nonsense reads as empty.
struct DataSet {
    std::map<Tag, std::string> values;
    std::map<Tag, std::vector<DataSet>> sequences;

    /// In the character set that this data set names.
    [[nodiscard]] std::string text(Tag tag) const;
    /// Of numbers written as text.
    [[nodiscard]] std::vector<double> numbers(Tag tag) const;
    [[nodiscard]] std::optional<int> integer(Tag tag) const;
    [[nodiscard]] int u16(Tag tag, int otherwise = 0) const;
    [[nodiscard]] std::vector<float> floats(Tag tag) const;

    [[nodiscard]] std::span<const DataSet> items(Tag tag) const;
    [[nodiscard]] const DataSet& item(Tag tag, std::size_t index = 0) const;
};

struct File {
    InputFile input;
    DataSet data;
    /// Where the pixel data's value starts. It may reach beyond the end of the file.
    std::optional<std::uint64_t> pixel_offset;
    std::uint32_t pixel_length = 0;

    /// Where a frame's attribute is: in its own groups, in the shared ones, or at the top level.
    [[nodiscard]] const DataSet& holder(std::size_t frame, Tag group, Tag tag) const;
};

/// Throws InputError.
File read_file(const InputFile& input);

}  // namespace ezmap::dicom
