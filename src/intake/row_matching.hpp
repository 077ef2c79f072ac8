#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "intake/intake.hpp"

// Which row of a manifest speaks of which scan.
namespace ezmap {

struct RowMatch {
    enum class Outcome : std::uint8_t { enters, left_out, fails };

    const ManifestRow* row = nullptr;
    Outcome outcome = Outcome::enters;
    std::string text;  ///< For the user, where there is no row.
};

struct RowMatches {
    std::vector<RowMatch> of_scans;
    std::vector<FileNote> unmatched_rows;
};

/// A scan goes by the longest path that covers it. Where a path has several eyes or dates, a row's
/// own picks among them; otherwise it overrides the file's.
RowMatches match_rows(const Manifest& manifest, std::span<const FoundScan> scans);

}  // namespace ezmap
