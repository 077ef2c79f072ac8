#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "study/study.hpp"

// A masked package is a study made for one reader. `Study::merge` takes it back.
namespace ezmap {

struct PackageChoices {
    std::string reader;
    Protocol::Start start = Protocol::Start::blank;
    double repeat_percent = 0;
};

/// The protocol's, or else from blank and without repeats.
PackageChoices package_choices(const Study& master, std::string reader);

struct MadePackage {
    Study study;
    /// For each of its scans, the master's scan whose images it needs.
    std::map<ScanId, ScanId> originals;
    int repeats = 0;
    int returned = 0;
    int without_images = 0;  ///< Left out for that reason.

    /// As in "40 scans for Reader A, from blank; repeats: 4, returned: 0".
    std::string summary;
};

/// Of every scan that has passed its checks and awaits this reader, and those returned to them. It
/// needs the gradings' numbers. Throws InputError if there is none.
MadePackage make_package(const Study& master, const PackageChoices& choices,
                         const std::function<bool(ScanId)>& has_images);

/// Whether these pixels are those of a scan of the package.
bool is_masked_as(const Package& package, const std::string& fingerprint,
                  const std::string& masked);

/// What came of merging a package into the master when that was at this revision, as a sentence.
std::string taking_back_text(const Study& master, std::uint64_t revision);

/// The master's scan for each of the package's, or none. The master needs to keep no list for it.
std::vector<ScanId> originals_of(const Study& master, const Study& package);

}  // namespace ezmap
