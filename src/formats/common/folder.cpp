#include "formats/common/folder.hpp"

#include <algorithm>

#include "formats/common/text.hpp"

namespace ezmap {

Folder::Folder(std::vector<InputFile> files) : files_(std::move(files)) {
    std::ranges::sort(files_, natural_less, &InputFile::path);
    for (std::size_t index = 0; index < files_.size(); ++index) {
        index_by_lower_name_.emplace(lower_case(file_name_of(files_[index].path)), index);
    }
}

const InputFile* Folder::find(std::string_view name) const {
    const auto found = index_by_lower_name_.find(lower_case(name));
    return found == index_by_lower_name_.end() ? nullptr : &files_[found->second];
}

void Folder::claim(const InputFile& file) {
    const auto holds = [&file](const Folder* folder) {
        return folder_of(folder->files_.front().path) == folder_of(file.path);
    };
    const auto below = holds(this) ? subfolders.end() : std::ranges::find_if(subfolders, holds);
    (below == subfolders.end() ? this : *below)->claimed_.insert(file.path);
}

}  // namespace ezmap
