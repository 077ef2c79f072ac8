#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "formats/byte_source.hpp"

namespace ezmap {

/// The files of one folder, for the formats whose scans span several.
class Folder {
public:
    explicit Folder(std::vector<InputFile> files);

    /// In natural order.
    [[nodiscard]] const std::vector<InputFile>& files() const { return files_; }

    /// In any letter case. Null if there is none.
    [[nodiscard]] const InputFile* find(std::string_view name) const;

    /// Those directly within it. They outlive it.
    std::vector<Folder*> subfolders;

    /// Marks a file of it or of a subfolder as part of a scan, so that it is not opened in its own
    /// right.
    void claim(const InputFile& file);
    [[nodiscard]] bool is_claimed(const InputFile& file) const {
        return claimed_.contains(file.path);
    }

private:
    std::vector<InputFile> files_;
    std::map<std::string, std::size_t> index_by_lower_name_;
    std::set<std::string> claimed_;
};

}  // namespace ezmap
