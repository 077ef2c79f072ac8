#include "formats/study_archive.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <set>

#include "formats/codecs/picture.hpp"
#include "formats/common/indexed_scan.hpp"
#include "formats/common/text.hpp"
#include "formats/limits.hpp"
#include "formats/npy.hpp"
#include "scan/calendar.hpp"
#include "scan/error.hpp"
#include "scan/json_fields.hpp"
#include "scan/scan_json.hpp"

namespace ezmap {
namespace {

using nlohmann::json;

// B-scans go in blocks, so that each has a checksum and neither writing nor reading needs much.
constexpr int block_bscans = 8;

std::string folder_of_images(int number) { return fmt::format("images/{}/", number); }

std::string block_path(const std::string& folder, int first, std::string_view part) {
    return fmt::format("{}{:04}.{}.npy", folder, first, part);
}

std::set<int> scans_with_images(const StudyArchive& archive) {
    std::set<int> numbers;
    for (const auto& [path, source] : archive.members()) {
        const std::vector<std::string_view> parts = split(path, "/");
        const int number = parts.size() == 3 ? parse_integer(parts[1]).value_or(0) : 0;
        if (number > 0 && path == folder_of_images(number) + "scan.json") numbers.insert(number);
    }
    return numbers;
}

class StudyImages final : public IndexedScan {
public:
    StudyImages(std::shared_ptr<const StudyArchive> archive, int number, const std::string& source)
        : archive_(std::move(archive)), folder_(folder_of_images(number)) {
        try {
            const json scan = json::parse(archive_->read(folder_ + "scan.json"));
            scan.at("info").get_to(info_);
            scan.at("missing_bscans").get_to(missing_);
        } catch (const json::exception&) {
            refuse_damaged_study(folder_ + "scan.json cannot be read");
        }
        require_sound(info_);
        info_.source = source;
        info_.series = std::to_string(number);
        info_.has_stored_lines = false;
    }

    [[nodiscard]] BScan read_bscan(int index) const override {
        if (std::ranges::binary_search(missing_, index)) return {};
        const std::scoped_lock lock(mutex_);
        const int first = index / block_bscans * block_bscans;
        const int count = std::min(block_bscans, info_.bscans - first);
        BScan bscan{Image(info_.width, info_.height)};
        const std::size_t size = bscan.image.pixels.size();
        if (first != held_first_) hold_block(first, count, size);
        std::copy_n(greys_.end() - (first + count - index) * size, size,
                    bscan.image.pixels.begin());

        const float* rows = rows_.data() + (rows_.empty() ? 0 : (index - first) * info_.width * 2);
        const auto row = [&](int at) {
            return static_cast<std::uint16_t>(std::fmin(std::fmax(rows[at], 0), info_.height));
        };
        for (int column = 0; column < info_.width && !rows_.empty() && rows[0] >= 0; ++column) {
            bscan.valid_rows.push_back(
                {std::min(row(2 * column), row(2 * column + 1)), row(2 * column + 1)});
        }
        // Blocks are read from front to back, and a cohort has hundreds of these readers.
        if (index == first + count - 1) {
            held_first_ = -1;
            greys_ = {};
            greys_.shrink_to_fit();
        }
        return bscan;
    }

    [[nodiscard]] Image read_fundus() const override {
        if (!archive_->members().contains(folder_ + "fundus.png")) return {};
        return to_grey(decode_picture(archive_->read(folder_ + "fundus.png")));
    }

private:
    void hold_block(int first, int count, std::size_t bscan_bytes) const {
        held_first_ = -1;
        const std::string path = block_path(folder_, first, "bscans");
        greys_ = archive_->read(path);
        if (greys_.size() < count * bscan_bytes) refuse_damaged_study(path + " is too short");
        rows_.clear();
        if (const std::string rows = block_path(folder_, first, "rows");
            archive_->members().contains(rows)) {
            rows_ = read_npy(*memory_source(archive_->read(rows))).values;
            if (std::ssize(rows_) != count * info_.width * 2) {
                refuse_damaged_study(rows + " has the wrong size");
            }
        }
        held_first_ = first;
    }

    std::shared_ptr<const StudyArchive> archive_;
    std::string folder_;
    std::vector<int> missing_;

    mutable std::mutex mutex_;
    mutable int held_first_ = -1;
    mutable Bytes greys_;  ///< A whole .npy file, whose values are its last bytes.
    mutable std::vector<float> rows_;
};

}  // namespace

void refuse_damaged_study(std::string_view cause) {
    throw InputError(fmt::format("The study file is damaged: {}. Open another copy of it.", cause));
}

std::string study_manifest_head() { return fmt::format("{{\"version\":{},", study_format_version); }

int require_known_version(const Bytes& manifest) {
    if (as_text(manifest).starts_with(study_manifest_head())) return study_format_version;
    const json head = json::parse(manifest, nullptr, false);
    if (!head.is_object() || !head.contains("version") || !head["version"].is_number_unsigned()) {
        refuse_damaged_study("its manifest cannot be read");
    }
    if (head["version"] > study_format_version) {
        throw InputError(fmt::format(
            "The study file is of format version {}, from a newer EZMap; this one reads up to "
            "version {}. Update EZMap.",
            head["version"].get<std::uint64_t>(), study_format_version));
    }
    return head["version"].get<int>();
}

void require_sound(const ScanInfo& info) {
    ScanInfo sized;
    set_dimensions(sized, info.bscans, info.width, info.height);
    const auto is_scale = [](std::optional<double> um) { return !um || (*um > 1e-3 && *um < 1e6); };
    const auto is_place = [](Point mm) { return length(mm) < 1e6; };
    const auto is_path = [&](const BScanPath& path) {
        return is_place(path.start_mm) && is_place(path.end_mm) && path.start_mm != path.end_mm;
    };
    if (!std::ranges::all_of(
            std::array{info.um_across, info.um_deep, info.um_between, info.width_degrees},
            is_scale) ||
        (!info.paths.empty() && std::ssize(info.paths) != info.bscans) ||
        !std::ranges::all_of(info.paths, is_path) || (info.date && !is_valid(*info.date))) {
        refuse_damaged_study("a scan has an impossible scale, position or date");
    }
}

StudyArchive::StudyArchive(const InputFile& file) {
    try {
        for (InputFile& member : list_zip(file.bytes, most_study_members)) {
            members_[member.path] = member.bytes;
        }
    } catch (const InputError&) {
        refuse_damaged_study("it is cut off, or is no study file");
    }
}

Bytes StudyArchive::read(const std::string& member) const {
    const auto found = members_.find(member);
    if (found == members_.end()) refuse_damaged_study(member + " is missing");
    try {
        return read_all(*found->second, most_study_member_bytes);
    } catch (const InputError&) {
        refuse_damaged_study(member + " fails its checksum, or the file has changed or gone");
    }
}

StudyMembers read_study_members(const InputFile& file, std::uint64_t most_part_bytes) {
    const StudyArchive archive(file);
    std::uint64_t part_bytes = 0;
    std::uint64_t other_bytes = 0;
    for (const auto& [path, source] : archive.members()) {
        if (path.starts_with("images/")) continue;
        (path.starts_with(study_parts_folder) ? part_bytes : other_bytes) += source->size();
    }
    if (other_bytes > limits::read_bytes) {
        throw InputError(fmt::format(
            "The study's gradings are beyond the limit of {} GB. Save it anew with ezmap study.",
            limits::read_bytes >> 30));
    }
    StudyMembers contents;
    for (const auto& [path, source] : archive.members()) {
        const bool stays = path.starts_with("images/") ||
                           (path.starts_with(study_parts_folder) && part_bytes > most_part_bytes);
        if (!stays) contents[path] = archive.read(path);
    }
    return contents;
}

void catalog_study(const InputFile& file, Catalog& catalog) {
    const auto archive = std::make_shared<const StudyArchive>(file);
    require_known_version(archive->read(std::string(study_manifest)));
    const std::set<int> numbers = scans_with_images(*archive);
    std::vector<CatalogEntry> scans;
    scans.reserve(numbers.size());
    for (const int number : numbers) {
        scans.push_back({std::make_shared<StudyImages>(archive, number, file.path), {file.path}});
    }
    catalog.scans.insert(catalog.scans.end(), scans.begin(), scans.end());
    catalog.studies.push_back(file);
}

std::vector<Bytes> add_study_images(ZipWriter& zip, int number, const ScanInfo& info,
                                    const ScanPixels& pixels) {
    const std::string folder = folder_of_images(number);
    const std::size_t size = static_cast<std::size_t>(info.width) * info.height;
    std::vector<Bytes> pieces;
    std::vector<int> missing;
    for (int first = 0; first < info.bscans; first += block_bscans) {
        const int count = std::min(block_bscans, info.bscans - first);
        Bytes greys(count * size);
        std::vector<float> rows;
        for (int i = 0; i < count; ++i) {
            const BScan& bscan = pixels.bscans.at(first + i);
            if (bscan.image.empty()) missing.push_back(first + i);
            std::copy_n(bscan.image.pixels.begin(), std::min(size, bscan.image.pixels.size()),
                        greys.begin() + i * size);
            if (bscan.valid_rows.empty()) continue;
            rows.resize(static_cast<std::size_t>(count) * info.width * 2, -1);
            for (int column = 0; column < info.width; ++column) {
                rows[(i * info.width + column) * 2] = bscan.valid_rows.at(column).first;
                rows[(i * info.width + column) * 2 + 1] = bscan.valid_rows.at(column).end;
            }
        }
        // Speckle hardly compresses, and trying would take seconds a scan.
        pieces.push_back(zip.add({block_path(folder, first, "bscans"),
                                  npy_bytes({count, info.height, info.width}, greys), 0}));
        if (rows.empty()) continue;
        pieces.push_back(zip.add(
            {block_path(folder, first, "rows"), npy_bytes({count, info.width, 2}, rows), 1}));
    }
    if (!pixels.fundus.empty()) {
        pieces.push_back(zip.add({folder + "fundus.png", encode_png(pixels.fundus), 0}));
    }
    const std::string text = json{{"info", info}, {"missing_bscans", missing}}.dump(
        -1, ' ', false, json::error_handler_t::replace);
    pieces.push_back(zip.add({folder + "scan.json", bytes_of(text)}));
    return pieces;
}

}  // namespace ezmap
