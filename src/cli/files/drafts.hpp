#pragma once

#include <atomic>
#include <cstdint>
#include <string>

namespace ezmap {

/// The hidden name under which a file is written until it is whole. What has that name is removed
/// with this object, and also if a signal ends the program.
class Draft {
public:
    explicit Draft(const std::string& final_path);
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft();

    [[nodiscard]] const std::string& path() const { return path_; }

private:
    std::string path_;
    std::atomic<const char*>* slot_ = nullptr;
};

/// Keeps other runs out of a folder while it lives, where the file system has locks.
class FolderLock {
public:
    enum class Busy : std::uint8_t { wait, give_up };

    FolderLock(const std::string& folder, Busy busy);
    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;
    ~FolderLock();

    [[nodiscard]] bool held_by_another() const { return held_by_another_; }

private:
    int descriptor_;
    bool held_by_another_;
};

}  // namespace ezmap
