#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "formats/study_archive.hpp"
#include "study/study.hpp"

// A study's data as the members of its file. What reads throws InputError or json::exception.
namespace ezmap {

/// The member with the runs of measured maps and the B-scans' positions.
inline constexpr std::string_view study_arrays = "arrays.bin";

struct WrittenManifest {
    std::string text;
    Bytes arrays;
    std::vector<Part> parts;  ///< Each once.
};

/// With the numbers that have been measured so far.
WrittenManifest manifest_of(const Study& study, const std::vector<ScanId>& scans,
                            bool with_identities, bool with_pictures = false);

/// Gives a member's bytes, once.
using ReadMember = std::function<Bytes(const std::string&)>;

/// Its parts have no bytes yet.
StudyData read_manifest(const Bytes& manifest, const ReadMember& read);

/// If `can_read_again`, whole gradings stay in the file, and `read` is kept.
StudyData read_format_1(const Bytes& manifest, const ReadMember& read, bool can_read_again);

// For both formats.

void from_json(const nlohmann::json& json, Signature& value);
void from_json(const nlohmann::json& json, Review& value);
void from_json(const nlohmann::json& json, Affine& value);
void from_json(const nlohmann::json& json, Alignment::Basis& value);

void to_json(nlohmann::json& json, const Affine& value);

// examination_json.cpp. What reads refuses numbers that no examination could have.

void to_json(nlohmann::json& json, const Registration& value);
void from_json(const nlohmann::json& json, Registration& value);
nlohmann::json describe_examination(const Examination* examination);
std::shared_ptr<const Examination> read_examination(const nlohmann::json& json);

void require_number(std::size_t number, std::size_t least, std::size_t most);
void require_near(const std::optional<ScanPoint>& fovea, const ScanInfo& info);

/// Calls `visit` with every part that the scan needs.
template <typename Scan, typename Visit>
void for_each_part(Scan& scan, Visit visit, bool with_pictures = true) {
    for (auto& attachment : scan.kept.attachments) {
        if (with_pictures && attachment.picture) visit(attachment.picture);
    }
    if (scan.kept.vessels) visit(scan.kept.vessels);
    for (auto& grading : scan.gradings) {
        if (!grading.is_kept()) continue;
        if (grading.kept.base) visit(grading.kept.base);
        visit(grading.kept.changes);
    }
}

}  // namespace ezmap
