#pragma once

#include <fstream>
#include <map>
#include <optional>
#include <string>

#include "measure/quantities.hpp"

namespace ezmap {

/// A scan's result, as it is printed either way.
struct ScanResult {
    Record record;
    std::string text;
    std::string fingerprint;
    std::string lines_hash;  ///< Tells apart the lines that two files store for the same images.
    std::string out_name;
    std::string files_stamp;
};

/// The scans that a cohort's run has finished, a line each, so that another run can skip them.
/// A key stands for all that a result depends on. A line that is cut off or damaged is ignored,
/// and its scan is done again.
class Journal {
public:
    /// With an empty path it remembers nothing.
    explicit Journal(std::string path = {});

    [[nodiscard]] std::optional<ScanResult> find(const std::string& key) const;
    void add(const std::string& key, const ScanResult& result);
    void erase_file();

private:
    std::string path_;
    std::map<std::string, ScanResult> finished_;
    std::ofstream file_;
};

}  // namespace ezmap
