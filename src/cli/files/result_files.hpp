#pragma once

#include <map>
#include <mutex>
#include <set>
#include <string>

#include "report/scan/scan_report.hpp"

namespace ezmap {

/// A source's own name without its extension, on one line and short enough for any ending.
std::string result_name(const std::string& source);

/// What `--out` writes for each scan. A name stays with the scan that first had it, whichever run
/// that was in, so no scan's files ever replace another's.
class ResultFolder {
public:
    /// Creates it, and throws unless it can be written. With an empty path, no files are wanted.
    ResultFolder(std::string path, char before_number);

    [[nodiscard]] bool wanted() const { return !path_.empty(); }

    /// The name, numbered if an earlier call had it. Calls in the scans' order make the names
    /// independent of the order in which scans finish.
    struct Wish {
        std::string name;
        std::string numbered;
    };
    Wish reserve(const std::string& name);

    /// Returns the files' name. `owner` tells the scan from all others. Any thread may call it.
    std::string write(const Wish& wish, const std::string& owner, const ScanReport& report);

    /// Changes if one of the files of that name changes or goes.
    [[nodiscard]] std::string stamp(const std::string& name) const;

private:
    [[nodiscard]] std::string path_of(const std::string& name, std::string_view ending) const;
    [[nodiscard]] std::string with_number(const std::string& name, int number) const;
    /// Null if no file has the name; empty if its files do not say whose they are.
    const std::string* mark_of(const std::string& name);
    std::string choose_name(const Wish& wish, const std::string& mark);

    std::string path_;
    char before_number_;
    std::mutex mutex_;
    // In lower case, as the files may be copied to a disk that ignores it.
    std::map<std::string, int> uses_;
    std::set<std::string> reserved_;
    std::map<std::string, std::string> marks_;
};

}  // namespace ezmap
