#pragma once

#include <map>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "cli/files/study_files.hpp"

namespace ezmap {

/// The patient's page that `--out` writes beside each scan's files.
class PatientPages {
public:
    Option option();
    /// Throws UsageError if a form was asked for that would go nowhere.
    void prepare(const std::string& folder) const;

    /// For the scans that have a name in the folder. Returns whether all could be made, and has
    /// otherwise said why.
    [[nodiscard]] bool write(StudyWithImages& content, const std::map<ScanId, std::string>& names,
                             const std::string& folder, bool with_identity) const;

private:
    std::vector<std::string> also_;
};

}  // namespace ezmap
