#pragma once

#include <string>
#include <vector>

#include "formats/catalog.hpp"
#include "formats/images/image_file.hpp"

namespace ezmap {

/// Images of one size whose names differ in a counter.
struct ImageSequence {
    std::string pattern;                   ///< As in "OD_#.png".
    std::vector<const ImageFile*> images;  ///< Null where a number is skipped.
    bool numbered = true;                  ///< Otherwise they are merely sorted by name.
};

struct SortedImages {
    std::vector<ImageSequence> sequences;
    std::vector<FileNote> left_out;
};

/// As the images of a Heidelberg XML export are named.
bool has_hexadecimal_names(const std::vector<ImageFile>& images);

/// Tells the B-scans in a folder from masks and fundus images, and one scan's from another's.
/// `images` are in natural order. Throws InputError if their names hide their order.
SortedImages find_sequences(const std::vector<ImageFile>& images);

}  // namespace ezmap
