#include "cli/files/disk.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <system_error>

#include "formats/disk_files.hpp"
#include "formats/limits.hpp"
#include "report/tables/records.hpp"
#include "scan/error.hpp"
#include "segment/model_identity.hpp"

namespace ezmap {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_writing(const std::string& path) {
    throw std::runtime_error(
        fmt::format("{} cannot be written: {}.", path, std::generic_category().message(errno)));
}

/// A device, a pipe or a link is not replaced.
bool is_written_through(const std::string& path) {
    std::error_code ignored;
    const fs::file_status status = fs::symlink_status(path, ignored);
    return fs::exists(status) && !fs::is_regular_file(status);
}

}  // namespace

std::vector<std::uint8_t> read_file(const std::string& path) try {
    return read_all(*file_source(path), limits::read_bytes);
} catch (const InputError& error) {
    throw std::runtime_error(path + ": " + error.what());
}

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
    if (!is_written_through(path_)) draft_.emplace(path_);
    stream_.open(draft_ ? draft_->path() : path_, std::ios::binary);
    check();
    std::error_code ignored;
    const fs::file_status status = fs::status(path_, ignored);
    if (draft_ && fs::exists(status))
        fs::permissions(draft_->path(), status.permissions(), ignored);
}

void OutputFile::check() const {
    if (!stream_) refuse_writing(path_);
}

void OutputFile::write(std::span<const std::uint8_t> bytes) { write(as_text(bytes)); }

void OutputFile::write(std::string_view text) {
    stream_ << text;
    check();
}

void OutputFile::commit() {
    stream_.close();
    check();
    if (draft_ && std::rename(draft_->path().c_str(), path_.c_str()) != 0) refuse_writing(path_);
}

std::string OutputFile::commit_as_new() {
    const fs::path wanted = path_;
    for (int number = 2; draft_; ++number) {
        stream_.flush();
        check();
        // Unlike renaming, linking replaces nothing. Some file systems have no links.
        std::error_code ignored;
        if (link(draft_->path().c_str(), path_.c_str()) == 0 || !fs::exists(path_, ignored)) break;
        path_ = fs::path(wanted).replace_filename(fmt::format(
            "{}-{}{}", shortened_name(wanted.stem()), number, wanted.extension().string()));
    }
    commit();
    return path_;
}

void require_writable(const std::string& path) {
    std::error_code ignored;
    if (fs::is_directory(path, ignored))
        throw std::runtime_error(path + " is a folder, not a file.");
    if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) refuse_writing(path);
    if (!is_written_through(path)) {
        const OutputFile trial(path);
    } else if (!fs::exists(path, ignored)) {
        require_writable(fs::path(path).parent_path() / fs::read_symlink(path));
    }
}

void require_writable_folder(const std::string& path) {
    std::error_code error;
    fs::path nearest = fs::absolute(path);
    while (nearest.has_relative_path() && !fs::exists(nearest, error) && !error) {
        nearest = nearest.parent_path();
    }
    const Draft trial(nearest / "");
    if (!std::ofstream(trial.path())) refuse_writing(path);
}

void write_file(const std::string& path, std::span<const std::uint8_t> bytes) {
    write_file(path, as_text(bytes));
}

void write_file(const std::string& path, std::string_view text) {
    OutputFile file(path);
    file.write(text);
    file.commit();
}

void write_csv(const std::string& path, std::string_view text) {
    std::error_code ignored;
    const bool is_stream = std::filesystem::is_other(path, ignored) || path == "/dev/stdout";
    OutputFile file(path);
    if (!is_stream) file.write(byte_order_mark);
    file.write(text);
    file.commit();
}

std::string file_stamp(const std::string& path) {
    std::error_code error;
    const auto size = fs::file_size(path, error);
    if (error) return "";
    return fmt::format("{}@{}", size, fs::last_write_time(path, error).time_since_epoch().count());
}

std::string shortened_name(const std::string& name) {
    std::size_t kept = 200;
    if (name.size() <= kept + 9) return name;
    const auto is_within_letter = [](unsigned char byte) { return (byte & 0xC0) == 0x80; };
    while (kept > 0 && is_within_letter(name[kept])) --kept;
    return name.substr(0, kept) + '~' + sha256_hex(bytes_of(name)).substr(0, 8);
}

std::string hidden_beside(const std::string& path, std::string_view ending) {
    return fs::path(path).replace_filename(
        fmt::format(".{}{}", shortened_name(fs::path(path).filename()), ending));
}

std::string executable_path() { return fs::read_symlink("/proc/self/exe"); }

std::string installed_path(std::string_view name) {
    return fs::path(executable_path()).parent_path().parent_path() / "share" / "ezmap" / name;
}

}  // namespace ezmap
