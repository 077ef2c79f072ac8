#pragma once

#include <optional>
#include <set>
#include <string>

namespace ezmap {

/// What the page has found out about where it runs.
struct Runtime {
    int workers = 0;
    std::set<int> started;  ///< Workers that are ready, or never will be.
    std::set<int> unusable;
    std::optional<bool> page_locked;
    bool workers_locked = true;
    bool gpu = false;
    std::string gpu_failure;
    bool offline = false;
    bool secure = false;
    bool update_ready = false;
    std::string self_test;

    [[nodiscard]] bool loading() const { return !page_locked || std::ssize(started) < workers; }
    [[nodiscard]] bool locked() const { return !loading() && *page_locked && workers_locked; }
    [[nodiscard]] const char* privacy_text() const {
        if (loading()) return "Checking the lock";
        return locked() ? "Stays on this device" : "Lock not confirmed";
    }
};

}  // namespace ezmap
