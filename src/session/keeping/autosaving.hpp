#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "session/host.hpp"

namespace ezmap {

struct Workspace;

/// One reader's stored work on the open scans, which the study lacks.
struct Offer {
    std::string reader;
    std::string text;
    std::vector<StoredWork> work;  ///< The latest first.
};

/// Stores what has changed, and offers what other tabs and earlier visits have stored.
class Autosaving {
public:
    explicit Autosaving(Workspace& workspace) : workspace_(workspace) {}

    /// Whether there is unsaved work, and all of it is in the host's storage.
    [[nodiscard]] bool holds_all() const;
    /// Why nothing can be stored; empty if it can, or once the user has understood.
    [[nodiscard]] std::string failure() const { return failure_dismissed_ ? "" : failure_; }
    /// One for every reader. None while the session is masked.
    [[nodiscard]] std::span<const Offer> offers() const;

    /// The session's reader stays who it is.
    void restore(const Offer& offer);
    /// All of the reader's own, also what they have put off. Then it calls `done`.
    void restore_own(std::function<void()> done);
    void put_off(const Offer& offer);
    void discard(const Offer& offer);
    /// Nothing is stored again until the next change.
    void erase_all();
    void dismiss_failure() { failure_dismissed_ = true; }
    /// Another tab has erased stored work, which may have been this one's.
    void erased_elsewhere();

    void advance();

private:
    void store_next();
    void store_all_again(bool at_once);
    void list_again();
    void find_offers();
    void restore_each(const std::vector<StoredWork>& all, const std::function<void()>& done);
    void restore_one(const AutosaveLabel& label, std::optional<Bytes> bytes);
    void note_failure(const std::string& cause);

    Workspace& workspace_;
    Autosave autosave_;
    bool storing_ = false;
    /// Each is a `Study::last_work`: that which is stored, and that at which storing has stopped.
    std::optional<std::uint64_t> held_;
    std::optional<std::uint64_t> stopped_at_;
    std::string failure_;
    bool failure_dismissed_ = false;

    std::optional<std::size_t> listed_for_scans_;
    std::vector<StoredWork> listed_;
    std::set<std::string> answered_;
    std::vector<Offer> offers_;
    std::optional<int> offered_at_arrival_;
};

}  // namespace ezmap
