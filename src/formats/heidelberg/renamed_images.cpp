#include "formats/heidelberg/renamed_images.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/common/text.hpp"
#include "formats/file_kind.hpp"
#include "formats/images/numbering.hpp"
#include "scan/error.hpp"

namespace ezmap {
namespace {

bool is_export(const InputFile& file) try {
    return extension_of(file.path) == "xml" && kind_of(file) == FileKind::heidelberg_xml;
} catch (const InputError&) {
    return false;
}

/// A subfolder that bears the export's name is its own. One with an export in it is that one's.
std::vector<const Folder*> places_of(const Folder& folder, std::string_view source) {
    std::vector<const Folder*> places{&folder};
    for (const Folder* below : folder.subfolders) {
        if (std::ranges::any_of(below->files(), is_export)) continue;
        std::string_view path = folder_of(below->files().front().path);
        path.remove_suffix(1);
        if (equal_ignoring_case(file_name_of(path), stem_of(source))) return {below};
        places.push_back(below);
    }
    return places;
}

struct Candidates {
    std::vector<std::vector<std::optional<InputFile>>> sequences;
    std::vector<InputFile> fundus_images;

    void add(const Folder& folder, const ScanInfo& info, PictureSize fundus) {
        std::vector<ImageFile> images;
        for (const InputFile& file : folder.files()) {
            try {
                if (folder.is_claimed(file) || !has_scan_extension(file.path)) continue;
                ImageFile image(file);
                if (image.width == info.width && image.height == info.height) {
                    images.push_back(std::move(image));
                } else if (image.width == fundus.width && image.height == fundus.height) {
                    fundus_images.push_back(file);
                }
            } catch (const InputError&) {
                continue;  // It is no image.
            }
        }
        if (images.empty() || has_hexadecimal_names(images)) return;
        for (const ImageSequence& sequence : find_sequences(images).sequences) {
            auto& files = sequences.emplace_back();
            for (const ImageFile* image : sequence.images) {
                files.push_back(image ? std::optional(image->file) : std::nullopt);
            }
            if (!sequence.numbered && files.size() > 1) files.clear();
        }
    }
};

}  // namespace

RenamedImages find_numbered_images(const Folder& folder, const ScanInfo& info, PictureSize fundus) {
    const std::vector<const Folder*> places = places_of(folder, info.source);
    Candidates found;
    for (const Folder* place : places) found.add(*place, info, fundus);
    if (found.sequences.empty()) return {};
    const bool contested =
        places.front() == &folder && std::ranges::count_if(folder.files(), is_export) > 1;
    if (contested || found.sequences.size() > 1 || std::ssize(found.sequences[0]) != info.bscans) {
        throw InputError(fmt::format(
            "This export's images do not have the names that it gave them. Its folder, or a "
            "subfolder, must then hold exactly its {} B-scans of {} x {} pixels, numbered in "
            "order, "
            "and no other export.",
            info.bscans, info.width, info.height));
    }
    RenamedImages images{.bscans = std::move(found.sequences[0])};
    if (found.fundus_images.size() == 1) images.fundus = found.fundus_images[0];
    return images;
}

}  // namespace ezmap
