#include "study/study_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "measure/quantities.hpp"
#include "scan/error.hpp"
#include "scan/json_fields.hpp"
#include "study/file/manifest.hpp"
#include "study/fingerprint.hpp"
#include "study/listing.hpp"
#include "study/parts.hpp"
#include "study/trial/package.hpp"

namespace ezmap {
namespace {

class ArchiveParts final : public PartSource {
public:
    explicit ArchiveParts(std::shared_ptr<const StudyArchive> archive)
        : archive_(std::move(archive)) {}

    [[nodiscard]] Bytes read(const std::string& member) const override {
        return archive_->read(member);
    }

private:
    std::shared_ptr<const StudyArchive> archive_;
};

StudyData read_data(const ReadMember& read, bool can_read_again) {
    const Bytes manifest = read(std::string(study_manifest));
    const int version = require_known_version(manifest);
    try {
        return version < 2 ? read_format_1(manifest, read, can_read_again)
                           : read_manifest(manifest, read);
    } catch (const nlohmann::json::parse_error&) {
        refuse_damaged_study("its manifest cannot be read");
    } catch (const nlohmann::json::exception&) {
        refuse_damaged_study("its manifest lacks an entry, or has one of the wrong kind");
    }
}

/// Better to refuse now, while the work is still open, than when the file is all that is left.
void require_readable(const WrittenManifest& manifest) try {
    const ReadMember read = [&](const std::string& member) {
        return member == study_arrays ? manifest.arrays
                                      : Bytes(manifest.text.begin(), manifest.text.end());
    };
    read_data(read, false);
} catch (const InputError& error) {
    throw InputError(fmt::format("The study was not saved, as opening it would fail with: \"{}\"",
                                 error.what()));
}

/// Two members for each block of B-scans, the infrared image and the description.
std::size_t most_image_members(const ScanInfo& info) { return 2 * (info.bscans / 8 + 1) + 2; }

/// Keeps letters of any script, and nothing that a file system or a shell would read.
std::string file_safe(std::string text) {
    for (char& letter : text) {
        const auto byte = static_cast<unsigned char>(letter);
        if (byte < 0x80 && std::isalnum(byte) == 0 && letter != '-') letter = '_';
    }
    std::size_t end = std::min<std::size_t>(text.size(), 80);
    while (end < text.size() && end > 0 && (text[end] & 0xc0) == 0x80) --end;
    text.resize(end);
    text.erase(0, text.find_first_not_of("-_"));
    return text;
}

std::string patient_stem(const Patient& patient) {
    const std::string name = file_safe(patient.name());
    return name.empty() ? file_safe(patient.pseudonym) : name;
}

}  // namespace

ScanInfo without_identity(ScanInfo info) {
    info.identity = {};
    info.source.clear();
    info.series.clear();
    return info;
}

bool has_fingerprint(const std::optional<Package>& package, const StudyScan& scan,
                     const std::string& fingerprint) {
    return package ? is_masked_as(*package, fingerprint, scan.fingerprint)
                   : fingerprint == scan.fingerprint;
}

void measure_for_saving(const Study& study, const StudyScan& scan) {
    if (study.package()) return;
    for (const NamedGrading& grading : scan.gradings) {
        if (grading.is_kept() && study.fetch_numbers(scan.id, grading.id)) {
            std::ignore = study.sector_fields(scan.id, grading.id);
        }
    }
}

StudyWriter::StudyWriter(const Study& study, bool with_identities, Sink sink, bool with_pictures)
    : sink_(std::move(sink)), files_(study.data().files), package_(study.package()) {
    std::size_t members = 2;
    for (const ScanId id : scans_in_order(study)) {
        const StudyScan& scan = study.scan(id);
        if (scan.fingerprint.empty()) continue;
        scans_.push_back(id);
        described_.push_back({.info = with_identities ? scan.info : without_identity(scan.info),
                              .fingerprint = scan.fingerprint});
        members += most_image_members(scan.info);
        measure_for_saving(study, scan);
    }
    WrittenManifest manifest = manifest_of(study, scans_, with_identities, with_pictures);
    parts_ = std::move(manifest.parts);
    if (members + parts_.size() > most_study_members ||
        std::max(manifest.text.size(), manifest.arrays.size()) > most_study_member_bytes) {
        throw InputError(
            "The study is too large for one file. Close some scans, and save them apart.");
    }
    require_readable(manifest);
    sink_(zip_.add({std::string(study_manifest), bytes_of(manifest.text), 1}));
    sink_(zip_.add({std::string(study_arrays), manifest.arrays, 1}));
}

StudyWriter::Progress StudyWriter::write_next() {
    if (parts_written_ == parts_.size()) return Progress::done;
    constexpr std::size_t ahead = 4;
    for (std::size_t i = 1; i <= ahead && parts_written_ + i < parts_.size(); ++i) {
        std::ignore = fetch_part(parts_[parts_written_ + i], files_);
    }
    const Part& part = parts_[parts_written_];
    if (!fetch_part(part, files_)) return Progress::waiting;
    const auto bytes = read_part(part, files_);
    // Deflating a model's lines gains a fifth, and would take minutes for a trial.
    constexpr std::size_t most_deflated_bytes = 256 << 10;
    sink_(zip_.add({member_of(part.hash), *bytes, bytes->size() <= most_deflated_bytes ? 1 : 0}));
    return ++parts_written_ == parts_.size() ? Progress::done : Progress::more;
}

double StudyWriter::fraction_written() const {
    return parts_.empty() ? 1 : 1.0 * parts_written_ / parts_.size();
}

void StudyWriter::add_images(ScanId id, const ScanPixels& pixels) {
    const auto index = static_cast<int>(std::ranges::find(scans_, id) - scans_.begin());
    const StudyScan& scan = described_.at(index);
    if (!has_fingerprint(package_, scan, fingerprint_of(pixels))) {
        throw InputError("A scan's files have changed or gone since it was opened.");
    }
    for (const Bytes& piece : add_study_images(zip_, index + 1, scan.info, pixels)) sink_(piece);
}

void StudyWriter::finish() {
    for (Progress progress = Progress::more; progress != Progress::done;) {
        progress = write_next();
        if (progress == Progress::waiting) throw std::logic_error("A part is still being fetched.");
    }
    sink_(zip_.finish());
}

Bytes study_bytes(const Study& study) {
    Bytes bytes;
    StudyWriter(study, false, [&](const Bytes& piece) { append_piece(bytes, piece); }).finish();
    return bytes;
}

Study read_study(StudyMembers members, std::shared_ptr<const PartSource> rest) {
    // Each member is freed as it is taken, so that a large study is not held twice.
    const ReadMember take = [&](const std::string& path) {
        auto member = members.extract(path);
        if (member.empty()) refuse_damaged_study(path + " is missing");
        return std::move(member.mapped());
    };
    StudyData data = read_data(take, false);
    StudyData::File file{std::move(rest)};
    std::map<Uid, std::shared_ptr<const Bytes>> taken;
    for (StudyScan& scan : data.scans) {
        for_each_part(scan, [&](Part& part) {
            if (part.bytes) return;
            const std::string member = member_of(part.hash);
            auto& bytes = taken[part.hash];
            if (!bytes && (!file.source || members.contains(member))) {
                bytes = std::make_shared<const Bytes>(take(member));
            }
            part.bytes = bytes;
            if (!bytes) file.parts.insert(part.hash);
        });
    }
    if (!file.parts.empty()) data.files.push_back(std::move(file));
    return Study(std::move(data));
}

Study read_study(const InputFile& file) {
    const auto archive = std::make_shared<const StudyArchive>(file);
    StudyData data =
        read_data([archive](const std::string& member) { return archive->read(member); }, true);
    if (!data.files.empty()) return Study(std::move(data));
    StudyData::File& own = data.files.emplace_back();
    own.source = std::make_shared<ArchiveParts>(archive);
    for (const StudyScan& scan : data.scans) {
        for_each_part(scan, [&](const Part& part) {
            // Damage is found now, before anything rests on the file.
            if (own.parts.insert(part.hash).second)
                std::ignore = archive->read(member_of(part.hash));
        });
    }
    return Study(std::move(data));
}

ScanId scan_with_images(const Study& study, const std::vector<ScanId>& merged,
                        const ScanInfo& images) {
    const std::size_t index = std::stoul(images.series) - 1;
    if (index >= merged.size() || merged[index] == ScanId{}) return {};
    return same_size(study.scan(merged[index]).info, images) ? merged[index] : ScanId{};
}

std::string study_file_stem(const Study& study) {
    if (study.package()) return "package_" + file_safe(study.package()->reader);
    const std::string stem =
        study.patients().size() == 1 ? patient_stem(study.patients().front()) : "";
    return stem.empty() ? "study" : stem;
}

std::string scan_file_stem(const Study& study, const StudyScan& scan) {
    std::string stem = patient_stem(study.patient(scan.patient));
    if (stem.empty()) stem = "scan";
    if (scan.info.eye != Eye::unknown) stem += fmt::format("_{}", name_of(scan.info.eye));
    if (scan.info.date) stem += "_" + iso_text(*scan.info.date);
    return stem;
}

}  // namespace ezmap
