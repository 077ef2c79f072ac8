#pragma once

#include <map>
#include <string>
#include <string_view>

#include "formats/catalog.hpp"
#include "formats/codecs/zip.hpp"

// A study file as a container, and the images in it. study/study_file.hpp has the document.
namespace ezmap {

/// The first member, by which the file is known.
inline constexpr std::string_view study_manifest = "ezmap-study.json";
inline constexpr int study_format_version = 2;

/// Members by their paths.
using StudyMembers = std::map<std::string, Bytes>;

/// The folder of what can be read on demand: gradings and vessels.
inline constexpr std::string_view study_parts_folder = "parts/";
/// What a study file can hold, and so what is written at most.
inline constexpr std::size_t most_study_members = 4'000'000;
inline constexpr std::uint64_t most_study_member_bytes = 256 << 20;

/// A study file's members, each checked against its checksum as it is read. Throws InputError.
class StudyArchive {
public:
    explicit StudyArchive(const InputFile& file);

    [[nodiscard]] Bytes read(const std::string& member) const;
    [[nodiscard]] const auto& members() const { return members_; }

private:
    std::map<std::string, std::shared_ptr<const ByteSource>> members_;
};

/// Everything but the images. The parts are left out too if they are more than `most_part_bytes`
/// together. Throws InputError.
StudyMembers read_study_members(const InputFile& file, std::uint64_t most_part_bytes = 256 << 20);

/// Adds the file to `catalog.studies`, and a scan for each set of images in it, with the scan's
/// number in the study as its series. Throws InputError for a damaged or newer file.
void catalog_study(const InputFile& file, Catalog& catalog);

/// Returns the archive's next bytes, in pieces. `number` counts the study's scans from 1.
std::vector<Bytes> add_study_images(ZipWriter& zip, int number, const ScanInfo& info,
                                    const ScanPixels& pixels);

/// How a manifest of the present version begins, so that it need not be parsed to be known.
std::string study_manifest_head();

/// Throws InputError unless the manifest is of a version that this program reads.
int require_known_version(const Bytes& manifest);

/// Throws InputError for what no reader gives, such as a negative scale or too few paths.
void require_sound(const ScanInfo& info);

[[noreturn]] void refuse_damaged_study(std::string_view cause);

}  // namespace ezmap
