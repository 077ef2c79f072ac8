#include "cli/files/disk.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>
#include <system_error>

#include "formats/disk_files.hpp"
#include "formats/limits.hpp"
#include "report/tables/records.hpp"
#include "scan/error.hpp"

namespace ezmap {
namespace {

namespace fs = std::filesystem;

std::string last_cause() { return std::generic_category().message(errno); }

}  // namespace

std::vector<std::uint8_t> read_file(const std::string& path) try {
    return read_all(*file_source(path), limits::read_bytes);
} catch (const InputError& error) {
    throw std::runtime_error(path + ": " + error.what());
}

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
    // A device, a pipe or a link is written through, not replaced.
    std::error_code ignored;
    const fs::file_status status = fs::symlink_status(path_, ignored);
    const bool replace = !fs::exists(status) || fs::is_regular_file(status);
    draft_path_ = replace
                      ? fs::path(path_)
                            .replace_filename(fmt::format(".ezmap-{}-{}", getpid(), fmt::ptr(this)))
                            .string()
                      : path_;
    stream_.open(draft_path_, std::ios::binary);
    check();
    if (fs::is_regular_file(status)) fs::permissions(draft_path_, status.permissions(), ignored);
}

OutputFile::~OutputFile() {
    std::error_code ignored;
    if (draft_path_ != path_) fs::remove(draft_path_, ignored);
}

void OutputFile::check() const {
    if (!stream_) throw std::runtime_error(path_ + " cannot be written: " + last_cause() + ".");
}

void OutputFile::write(std::span<const std::uint8_t> bytes) { write(as_text(bytes)); }

void OutputFile::write(std::string_view text) {
    stream_ << text;
    check();
}

void OutputFile::commit() {
    stream_.close();
    check();
    fs::rename(draft_path_, path_);
}

void require_writable(const std::string& path) {
    std::error_code ignored;
    if (fs::is_directory(path, ignored))
        throw std::runtime_error(path + " is a folder, not a file.");
    const fs::path tested =
        fs::exists(path, ignored) ? path : fs::absolute(path).parent_path().string();
    if (access(tested.c_str(), W_OK) != 0) {
        throw std::runtime_error(path + " cannot be written: " + last_cause() + ".");
    }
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

std::string hidden_beside(const std::string& path, std::string_view ending) {
    return fs::path(path).replace_filename(
        fmt::format(".{}{}", fs::path(path).filename().string(), ending));
}

std::string executable_path() { return fs::read_symlink("/proc/self/exe"); }

std::string installed_path(std::string_view name) {
    return fs::path(executable_path()).parent_path().parent_path() / "share" / "ezmap" / name;
}

}  // namespace ezmap
