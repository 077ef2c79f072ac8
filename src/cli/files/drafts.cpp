#include "cli/files/drafts.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <mutex>

namespace ezmap {
namespace {

// A signal handler may take no lock and allocate nothing.
std::array<std::atomic<const char*>, 1024> open_drafts;
std::atomic<bool> ending;

void remove_drafts_and_end(int signal) {
    ending = true;
    for (const std::atomic<const char*>& slot : open_drafts) {
        if (const char* path = slot.load()) unlink(path);
    }
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

void watch_signals() {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXCPU, SIGXFSZ}) {
        // What was ignored, as under nohup, stays so.
        if (std::signal(signal, remove_drafts_and_end) == SIG_IGN) std::signal(signal, SIG_IGN);
    }
}

/// Other threads run on while the handler does, and must neither add a draft nor free a name.
void stand_still_if_ending() {
    while (ending) pause();
}

}  // namespace

Draft::Draft(const std::string& final_path)
    : path_(std::filesystem::path(final_path)
                .replace_filename(fmt::format(".ezmap-{}-{}", getpid(), fmt::ptr(this)))) {
    static std::once_flag watching;
    std::call_once(watching, watch_signals);
    for (std::atomic<const char*>& slot : open_drafts) {
        const char* empty = nullptr;
        if (!slot.compare_exchange_strong(empty, path_.c_str())) continue;
        slot_ = &slot;
        break;
    }
    stand_still_if_ending();
}

Draft::~Draft() {
    unlink(path_.c_str());
    if (slot_) *slot_ = nullptr;
    stand_still_if_ending();
}

FolderLock::FolderLock(const std::string& folder, Busy busy)
    : descriptor_(open(folder.c_str(), O_RDONLY | O_CLOEXEC)),
      held_by_another_(flock(descriptor_, busy == Busy::wait ? LOCK_EX : LOCK_EX | LOCK_NB) != 0 &&
                       errno == EWOULDBLOCK) {}

FolderLock::~FolderLock() {
    if (descriptor_ >= 0) close(descriptor_);
}

}  // namespace ezmap
