#include "cli/analysis/finished_scans.hpp"

#include <filesystem>
#include <tuple>

#include "cli/files/disk.hpp"
#include "cli/files/study_files.hpp"
#include "formats/disk_files.hpp"
#include "intake/intake.hpp"
#include "scan/error.hpp"
#include "study/study_file.hpp"

namespace ezmap {

namespace fs = std::filesystem;

FinishedScans::FinishedScans(const std::string& study_path, const std::string& out_folder,
                             std::size_t scans)
    : wanted_(!study_path.empty() || !out_folder.empty()) {
    if (study_path.empty()) {
        if (!wanted_ || scans < 2) return;
        folder_ = hidden_beside(out_folder + "/gradings", journal_ending);
        fs::create_directory(folder_);
        return;
    }
    folder_ = hidden_beside(study_path, journal_ending);
    fs::create_directory(folder_);
    if (lock_.emplace(folder_, FolderLock::Busy::give_up).held_by_another()) {
        throw UsageError("Another run is making " + study_path +
                         ". Choose another name; `ezmap study` merges the two.");
    }
}

std::string FinishedScans::path_of(const std::string& key) const {
    return folder_ + '/' + key + std::string(journal_ending);
}

std::string FinishedScans::journal_path() const { return path_of("results"); }

void FinishedScans::add(const std::string& key, const ScanReader& reader,
                        const EnteredValues& entered, GradedScan graded, bool of_record) const {
    Study study;
    const ScanId id = study.add_scan(without_identity(reader.info()));
    study.set_fingerprint(id, graded.fingerprint);
    if (of_record) {
        study.set_entered_values(id, entered);
        study.add_result(id, std::move(graded.grading));
    } else {
        study.add_stored_lines(id, std::move(graded.grading));
    }
    keep_vessels(study, id, reader);
    if (folder_.empty()) {
        sole_file_ = memory_source(study_bytes(study));
    } else {
        write_file(path_of(key), study_bytes(study));
    }
}

bool FinishedScans::has(const std::string& key) const try {
    if (folder_.empty()) return false;
    const StudyArchive archive({path_of(key), file_source(path_of(key))});
    for (const auto& [name, source] : archive.members()) std::ignore = archive.read(name);
    return true;
} catch (const InputError&) {
    return false;
}

Study FinishedScans::read(const std::string& key) const {
    return read_study(InputFile{path_of(key), sole_file_ ? sole_file_ : file_source(path_of(key))});
}

void FinishedScans::erase_folder() const {
    std::error_code ignored;
    if (lock_) fs::remove_all(folder_, ignored);
}

}  // namespace ezmap
