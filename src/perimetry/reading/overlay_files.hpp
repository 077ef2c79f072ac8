#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/byte_source.hpp"
#include "formats/table/table.hpp"
#include "perimetry/examination.hpp"
#include "scan/error.hpp"

// What reads throws InputError.
namespace ezmap {

/// Which of several files is at fault is kept apart from the cause, since its name may be hidden.
class FileError : public InputError {
public:
    FileError(std::string path, const char* cause) : InputError(cause), source(std::move(path)) {}

    std::string source;
};

/// Makes a refusal one of that file, unless it names another.
template <typename Work>
auto naming(const std::string& path, const Work& work) -> decltype(work()) try {
    return work();
} catch (const FileError&) {
    throw;
} catch (const InputError& error) {
    throw FileError(path, error.what());
}

inline constexpr std::size_t most_overlay_files = 400;

/// For sorting dropped files.
bool is_named_as_maia(std::string_view path);
bool is_named_as_picture(std::string_view path);
bool holds_examination(const Tables& tables);

/// Every examination among the files and in their .zips, at least one, each with its picture and
/// fixation trace. Files that are only `beside` the others start none.
std::vector<Overlay> read_examinations(const std::vector<InputFile>& files);

/// In grey, and no larger than registration and the map need.
Overlay read_fundus_picture(const InputFile& file);

}  // namespace ezmap
