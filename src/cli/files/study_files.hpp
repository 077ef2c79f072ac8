#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "formats/catalog.hpp"
#include "study/study.hpp"

namespace ezmap {

/// One that has been read, and not yet merged.
struct StudyFile {
    /// Throws InputError.
    explicit StudyFile(const std::string& path);

    Catalog images;
    Study study;
};

/// A study, and where the images of its scans can be read.
struct StudyWithImages {
    Study study;
    std::map<ScanId, std::shared_ptr<const ScanReader>> readers;

    /// Merges a study file in. Throws InputError, and then changes nothing.
    void open(const std::string& path);
    /// The same, but it leaves a trial to `bring_trial_up_to_date`.
    void add(StudyFile file);
};

ScanPixels read_pixels(const ScanReader& reader);

/// Throws UsageError if the file exists: it may hold readers' work.
void require_new_study_file(const std::string& path);

/// Gives the study the scan's vessels, if it lacks them and the infrared image can be read.
void keep_vessels(Study& study, ScanId id, const ScanReader& reader);

/// Says on standard error what merged files disagree on.
void print_disputes(const Study& study);

/// The options that save a study file, and the saving.
class StudyOutput {
public:
    std::vector<Option> options(const std::string& name, const std::string& help);

    [[nodiscard]] bool with_identities() const { return with_identities_; }
    [[nodiscard]] bool wanted() const { return !path_.empty(); }
    [[nodiscard]] const std::string& path() const { return path_; }
    /// Throws UsageError if the file exists: it may hold readers' work.
    void prepare() const;
    /// Throws UsageError if a table would be written to the same file.
    void require_other_than(const std::string& csv_path) const;
    /// False if some scan's images could not be read; it is then saved without them.
    [[nodiscard]] bool save(StudyWithImages& content) const;

private:
    std::string path_;
    bool with_images_ = false;
    bool with_identities_ = false;
};

}  // namespace ezmap
