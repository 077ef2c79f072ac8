#pragma once

#include <cstdint>
#include <fstream>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/files/drafts.hpp"

namespace ezmap {

/// Throws an error that names the file.
std::vector<std::uint8_t> read_file(const std::string& path);

/// Appears under its name only once it is whole, so a failure keeps an older file as it was.
/// Throws an error that names the file.
class OutputFile {
public:
    explicit OutputFile(std::string path);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;

    void write(std::span<const std::uint8_t> bytes);
    void write(std::string_view text);
    void commit();
    /// Replaces nothing: if the name was taken meanwhile, it gets a number. Returns the path.
    std::string commit_as_new();

private:
    void check() const;

    std::string path_;
    std::optional<Draft> draft_;  ///< Empty for what is written through.
    std::ofstream stream_;
};

/// Throws as writing would, but changes nothing.
void require_writable(const std::string& path);
/// It need not exist yet.
void require_writable_folder(const std::string& path);

void write_file(const std::string& path, std::span<const std::uint8_t> bytes);
void write_file(const std::string& path, std::string_view text);

/// After a byte-order mark, unless the path is a stream such as /dev/stdout.
void write_csv(const std::string& path, std::string_view text);

/// Size and time of change, as text; empty if there is no such file.
std::string file_stamp(const std::string& path);

/// Short enough to take a number and an ending, and still unlike other names.
std::string shortened_name(const std::string& name);

/// For "a/b.csv", "a/.b.csv" and the ending.
std::string hidden_beside(const std::string& path, std::string_view ending);

std::string executable_path();

/// PREFIX/share/ezmap/NAME, where this program is PREFIX/bin/ezmap.
std::string installed_path(std::string_view name);

}  // namespace ezmap
