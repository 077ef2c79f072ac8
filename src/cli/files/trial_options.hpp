#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cli/command.hpp"
#include "cli/files/study_files.hpp"

namespace ezmap {

/// What `ezmap study` does for a reading centre.
class TrialOptions {
public:
    std::vector<Option> options();

    [[nodiscard]] bool verifies() const { return verify_; }
    /// Whether it gives something in place of the rows of results. An input that fails then ends
    /// the run, since the rest would give a wrong answer.
    [[nodiscard]] bool replaces_results() const;

    /// Throws UsageError.
    void prepare(bool saves, const std::string& reader, const std::string& out_folder,
                 const std::string& csv_path) const;
    /// Throws InputError if the file was edited, where its numbers are to be locked or handed over.
    void require_intact(const std::string& path) const;
    void unlock(Study& study) const;
    /// States the protocol, accepts and leaves out, and applies the protocol's rule.
    void change(Study& study) const;
    /// Locks, and writes or prints what was asked for.
    void give(StudyWithImages& content, const std::string& out_folder, const std::string& csv_path,
              bool json) const;

private:
    void write_package(StudyWithImages& content) const;

    std::string protocol_path_;
    bool status_ = false;
    std::vector<std::string> accepted_;
    std::vector<std::string> left_out_;
    std::string reason_;
    std::pair<std::string, std::string> package_;
    std::string start_;
    std::optional<double> repeat_percent_;
    bool quality_ = false;
    bool lock_ = false;
    bool unlock_ = false;
    bool final_ = false;
    bool verify_ = false;
};

/// Of study files, and folders that `--final` wrote. Returns the exit status.
int verify_paths(const std::vector<std::string>& paths, bool json);

}  // namespace ezmap
