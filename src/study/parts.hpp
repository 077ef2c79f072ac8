#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/byte_source.hpp"
#include "measure/measurements.hpp"
#include "study/record.hpp"

// The large things of a study, packed as in its file. What unpacks throws InputError for damage.
namespace ezmap {

Part part_of(Bytes bytes);
std::string member_of(Uid part);

/// From memory, or from the last opened file that has it.
std::shared_ptr<const Bytes> read_part(const Part& part, std::span<const StudyData::File> files);
bool fetch_part(const Part& part, std::span<const StudyData::File> files);

/// The stretches in which the lines and map differ from `base`, or from a blank if that is null.
Bytes pack_changes(const Grading& grading, const Grading* base);
void apply_changes(Grading& grading, std::span<const std::uint8_t> changes);

Bytes pack_map(const EzMap& map);
bool is_packed_map(std::span<const std::uint8_t> runs, const ScanInfo& info);
EzMap unpack_map(std::span<const std::uint8_t> runs, const ScanInfo& info);

/// The infrared image's fine detail alone, coarsely.
Bytes pack_vessels(const Image& fundus);
Image unpack_vessels(std::span<const std::uint8_t> vessels);

/// What has been unpacked or measured of a grading. A grading that changes gets a new one.
struct GradingCache {
    std::shared_ptr<Grading> content;
    std::shared_ptr<const Grading> base;
    /// `content` is newer than the grading's parts, and so cannot be dropped.
    bool is_being_made = false;

    std::optional<Measurements> numbers;
    Bytes packed_map;  ///< Set with `numbers`.
    std::optional<std::vector<std::optional<double>>> sectors;
    std::optional<Measurements> with_map;
    std::optional<ScanInfo> as_signed;  ///< For `Study::info_of`.
};

}  // namespace ezmap
