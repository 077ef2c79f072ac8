#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/byte_source.hpp"
#include "study/study.hpp"

// The hashes that show a study file to be as EZMap wrote it. They have no key: they find an edit,
// and do not stop someone who works them all out again.
namespace ezmap {

/// An entry's link in the chain: the SHA-256 of the link before, and of all that the entry says.
std::string chained(const std::string& before, const AuditEntry& entry, Uid scan);

/// Ends a manifest with a hash of itself and its arrays.
void add_seal(std::string& manifest, const Bytes& arrays);
[[nodiscard]] bool seal_holds(std::string_view manifest, const Bytes& arrays);

/// Saving seals a study anew, so its record must say for good that it came from an edited file.
void note_edit(StudyData& data, std::string_view manifest);
[[nodiscard]] bool was_edited(const StudyData& data);

struct Verification {
    std::vector<std::string> faults;  ///< Sentences.
    bool is_sealed = false;           ///< False for a file from before there were seals.
    std::string seal;
    std::size_t entries = 0;
};

/// With `images`, it reads them all too. Throws InputError for what is no study file.
Verification verify_study(const InputFile& file, bool images = true);

}  // namespace ezmap
