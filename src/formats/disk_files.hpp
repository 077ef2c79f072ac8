#pragma once

#include <memory>
#include <string>
#include <vector>

#include "formats/byte_source.hpp"

namespace ezmap {

/// A file on disk, open only while it is read. If it cannot be read, or has changed since this
/// call, `size` or `read` throws InputError with the cause.
std::shared_ptr<const ByteSource> file_source(const std::string& path);

/// The named files and all files in and below the named folders, each once, in natural order within
/// a folder. A named file that may need its neighbours brings them with `Role::beside`. A path that
/// cannot be used is listed too, and `catalog_scans` reports it as a failure.
std::vector<InputFile> list_files(const std::vector<std::string>& paths);

}  // namespace ezmap
