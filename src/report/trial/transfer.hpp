#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "study/study.hpp"

namespace ezmap {

struct TransferFile {
    std::string name;
    std::string text;
};

/// In the form that `sha256sum -c` reads.
inline constexpr std::string_view checksums_name = "SHA256SUMS";

/// What a reading centre hands over, the checksums last. The same study gives the same bytes.
/// Throws InputError for a study that came from an edited file.
std::vector<TransferFile> transfer_files(const Study& study);

}  // namespace ezmap
