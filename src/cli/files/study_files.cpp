#include "cli/files/study_files.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "cli/console.hpp"
#include "cli/files/disk.hpp"
#include "formats/disk_files.hpp"
#include "scan/error.hpp"
#include "study/listing.hpp"
#include "study/study_file.hpp"
#include "study/trial/package.hpp"
#include "study/trial/schedule.hpp"

namespace ezmap {

ScanPixels read_pixels(const ScanReader& reader) {
    ScanPixels pixels{.fundus = reader.read_fundus()};
    for (int bscan = 0; bscan < reader.info().bscans; ++bscan) {
        pixels.bscans.push_back(reader.read_bscan(bscan));
    }
    return pixels;
}

StudyFile::StudyFile(const std::string& path) {
    const InputFile file{path, file_source(path)};
    catalog_study(file, images);
    study = read_study(file);
}

void require_new_study_file(const std::string& path) {
    if (!file_stamp(path).empty()) {
        throw UsageError(path + " exists, and may hold readers' work. Choose another name.");
    }
    require_writable(path);
}

void StudyWithImages::open(const std::string& path) {
    add(StudyFile(path));
    bring_trial_up_to_date(study);
}

void StudyWithImages::add(StudyFile file) {
    const bool is_package = file.study.package().has_value();
    const std::uint64_t before = study.revision();
    const std::vector<ScanId> ids = study.merge(std::move(file.study));
    if (is_package && !study.package()) print_note(taking_back_text(study, before));
    for (const CatalogEntry& entry : file.images.scans) {
        const ScanId id = scan_with_images(study, ids, entry.reader->info());
        if (id != ScanId{}) readers.emplace(id, entry.reader);
    }
}

void keep_vessels(Study& study, ScanId id, const ScanReader& reader) try {
    if (study.lacks_vessels(id)) study.set_fundus(id, reader.read_fundus());
} catch (const InputError& error) {
    print_note(fmt::format("{}: {} Its visit will be aligned by the fovea.", reader.info().source,
                           error.what()));
}

void print_disputes(const Study& study) {
    for (const Dispute& dispute : disputes(study)) {
        const StudyScan* scan = study.find(dispute.scan);
        print_note((scan ? scan_title(study, *scan) + ": " : "") + dispute.sentence);
    }
}

std::vector<Option> StudyOutput::options(const std::string& name, const std::string& help) {
    return {{name, "FILE.ezmap", help, &path_},
            {"--with-images", "", "Put the B-scans and fundus images into it", &with_images_},
            {"--with-identities", "", "Keep names, patient numbers, birth dates and file names",
             &with_identities_}};
}

void StudyOutput::prepare() const {
    if (!wanted()) {
        if (with_images_) throw UsageError("--with-images needs a study file to write.");
        return;
    }
    require_new_study_file(path_);
}

void StudyOutput::require_other_than(const std::string& csv_path) const {
    namespace fs = std::filesystem;
    if (wanted() &&
        fs::absolute(csv_path).lexically_normal() == fs::absolute(path_).lexically_normal()) {
        throw UsageError("The table and the study need a name each, not both " + path_ + ".");
    }
}

bool StudyOutput::save(StudyWithImages& content) const {
    if (!wanted() || content.study.scans().empty()) return true;
    for (const auto& [id, reader] : content.readers) keep_vessels(content.study, id, *reader);
    OutputFile file(path_);
    StudyWriter writer(
        content.study, with_identities_, [&](const Bytes& piece) { file.write(piece); },
        with_images_);
    std::size_t without_images = 0;
    bool whole = true;
    for (const ScanId id : writer.scans()) {
        const auto reader = content.readers.find(id);
        if (reader == content.readers.end()) {
            ++without_images;
        } else if (with_images_) {
            try {
                writer.add_images(id, read_pixels(*reader->second));
            } catch (const InputError& error) {
                print_note(fmt::format("{}: {} It is saved without its images.",
                                       reader->second->info().source, error.what()));
                whole = false;
            }
        }
    }
    writer.finish();
    if (const std::string saved = file.commit_as_new(); saved != path_) {
        print_note(fmt::format("{} appeared during this run, so the study is in {}", path_, saved));
    }
    if (with_images_ && without_images > 0) {
        print_note(
            fmt::format("scans saved without images, as none were at hand: {}", without_images));
    }
    return whole;
}

}  // namespace ezmap
