#pragma once

#include <memory>
#include <optional>
#include <string>

#include "cli/analysis/grade_scans.hpp"
#include "cli/files/drafts.hpp"
#include "study/study.hpp"

namespace ezmap {

/// A hidden folder beside a study file that is being made, with a study file for each finished
/// scan. So a run holds no gradings in memory, and loses none if it is stopped. A key names each.
class FinishedScans {
public:
    /// With an empty path, no study is wanted. Throws UsageError if another run is making it.
    /// The patients' pages in an `out_folder` need the gradings too. Without a study they stay
    /// there for the next run, as its journal does, or in memory if there is only one scan.
    FinishedScans(const std::string& study_path, const std::string& out_folder, std::size_t scans);

    [[nodiscard]] bool wanted() const { return wanted_; }
    [[nodiscard]] std::string journal_path() const;

    /// Any thread may call it. Lines that are not `of_record` are another file's for the same
    /// images.
    void add(const std::string& key, const ScanReader& reader, const EnteredValues& entered,
             GradedScan graded, bool of_record) const;
    /// Whether it is there, and whole.
    [[nodiscard]] bool has(const std::string& key) const;
    /// Its gradings stay in the folder, which must outlast it. Throws InputError.
    [[nodiscard]] Study read(const std::string& key) const;
    void erase_folder() const;

private:
    [[nodiscard]] std::string path_of(const std::string& key) const;

    bool wanted_;
    std::string folder_;
    mutable std::shared_ptr<const ByteSource> sole_file_;
    std::optional<FolderLock> lock_;
};

}  // namespace ezmap
