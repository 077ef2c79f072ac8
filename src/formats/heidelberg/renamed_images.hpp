#pragma once

#include <optional>

#include "formats/codecs/picture.hpp"
#include "formats/common/folder.hpp"
#include "scan/scan.hpp"

namespace ezmap {

struct RenamedImages {
    std::vector<std::optional<InputFile>> bscans;  ///< Empty where a number is skipped.
    std::optional<InputFile> fundus;
};

/// The numbered images of an XML export's size, in its folder or a subfolder. None if there are
/// none. Throws InputError unless they are as many as its B-scans, and can be no other export's.
RenamedImages find_numbered_images(const Folder& folder, const ScanInfo& info, PictureSize fundus);

}  // namespace ezmap
