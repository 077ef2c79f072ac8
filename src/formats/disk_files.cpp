#include "formats/disk_files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <map>
#include <set>

#include "formats/common/text.hpp"
#include "formats/file_kind.hpp"
#include "scan/error.hpp"

namespace ezmap {
namespace {

namespace fs = std::filesystem;
using Role = InputFile::Role;

std::string unreadable(const std::error_code& error) {
    if (error == std::errc::no_such_file_or_directory) return "There is no such file or folder.";
    return "It cannot be read: " + lower_case(error.message()) + ".";
}

class UnusableSource final : public ByteSource {
public:
    explicit UnusableSource(std::string cause) : cause_(std::move(cause)) {}

    std::uint64_t size() const override { throw InputError(cause_); }
    void read(std::uint64_t, std::span<std::uint8_t>) const override { throw InputError(cause_); }

private:
    std::string cause_;
};

/// Differs once a file was written to or replaced, even by one of its own size and date.
using Version = std::array<std::int64_t, 5>;

Version version_of(const struct stat& status) {
    return {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec, status.st_ctim.tv_sec,
            status.st_ctim.tv_nsec};
}

class FileSource final : public ByteSource {
public:
    FileSource(std::string path, const struct stat& status)
        : path_(std::move(path)), size_(status.st_size), version_(version_of(status)) {}

    std::uint64_t size() const override { return size_; }

    void read(std::uint64_t offset, std::span<std::uint8_t> into) const override {
        require_range(offset, into.size(), size_);
        const int descriptor = open(path_.c_str(), O_RDONLY | O_CLOEXEC);
        ssize_t count = descriptor < 0 ? -1 : 1;
        while (count > 0 && !into.empty()) {
            count = pread(descriptor, into.data(), into.size(), static_cast<off_t>(offset));
            if (count <= 0) break;
            into = into.subspan(count);
            offset += count;
        }
        const std::error_code error(errno, std::generic_category());
        struct stat status{};
        if (count > 0 && (fstat(descriptor, &status) != 0 || version_of(status) != version_))
            count = 0;
        if (descriptor >= 0) close(descriptor);
        if (count < 0) throw InputError(unreadable(error));
        if (count == 0) throw InputError("The file has changed since it was opened. Try it again.");
    }

private:
    std::string path_;
    std::uint64_t size_;
    Version version_;
};

std::vector<fs::path> children_of(const fs::path& folder, std::error_code& error) {
    std::vector<fs::path> children;
    fs::directory_iterator child(folder.empty() ? "." : folder, error);
    for (; !error && child != fs::directory_iterator(); child.increment(error)) {
        children.push_back(folder / child->path().filename());
    }
    std::ranges::sort(children, [](const fs::path& a, const fs::path& b) {
        return natural_less(a.native(), b.native());
    });
    return children;
}

class FileLister {
public:
    void add(const fs::path& path, Role role) {
        std::error_code error;
        if (fs::is_directory(path, error)) {
            if (role != Role::beside) add_folder(path, role);
        } else if (role == Role::named &&
                   equal_ignoring_case(path.filename().native(), "DICOMDIR") &&
                   fs::exists(path, error)) {
            // The index of a DICOM folder stands for the folder.
            add_folder(path.has_parent_path() ? path.parent_path() : ".", role);
        } else if (listed_.insert(fs::absolute(path, error).lexically_normal()).second) {
            files.push_back({path.string(), file_source(path.string()), role});
        }
    }

    void add_neighbours() {
        std::map<fs::path, Neighbours> folders;
        for (const InputFile& file : files) {
            const Neighbours wanted =
                file.role == Role::named ? neighbours_of(file) : Neighbours::none;
            if (wanted == Neighbours::none) continue;
            Neighbours& widest = folders[fs::path(file.path).parent_path()];
            widest = std::max(widest, wanted);
        }
        for (const auto& [folder, wanted] : folders) {
            std::error_code error;
            for (const fs::path& child : children_of(folder, error)) {
                add(child, Role::beside);
                if (wanted != Neighbours::beside_or_below) continue;
                for (const fs::path& below : children_of(child, error)) add(below, Role::beside);
            }
        }
    }

    std::vector<InputFile> files;

private:
    void add_folder(const fs::path& folder, Role role) {
        std::error_code error;
        // Links can lead in a circle.
        if (!listed_.insert(fs::weakly_canonical(folder, error)).second) return;
        const std::vector<fs::path> children = children_of(folder, error);
        if (error || (children.empty() && role == Role::named)) {
            const std::string cause = error ? unreadable(error) : "The folder is empty.";
            files.push_back({folder.string(), std::make_shared<UnusableSource>(cause)});
        }
        for (const fs::path& child : children) add(child, Role::in_folder);
    }

    std::set<fs::path> listed_;
};

}  // namespace

std::shared_ptr<const ByteSource> file_source(const std::string& path) {
    struct stat status{};
    if (stat(path.c_str(), &status) != 0) {
        return std::make_shared<UnusableSource>(unreadable({errno, std::generic_category()}));
    }
    if (S_ISREG(status.st_mode)) return std::make_shared<FileSource>(path, status);
    return std::make_shared<UnusableSource>(
        S_ISDIR(status.st_mode) ? unreadable(std::make_error_code(std::errc::is_a_directory))
                                : "It is a pipe or a device, not a file.");
}

std::vector<InputFile> list_files(const std::vector<std::string>& paths) {
    FileLister lister;
    for (const std::string& path : paths) lister.add(path, Role::named);
    lister.add_neighbours();
    return std::move(lister.files);
}

}  // namespace ezmap
