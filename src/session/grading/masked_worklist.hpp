#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "session/grading/desk.hpp"
#include "session/keeping/autosaving.hpp"
#include "study/worklist.hpp"

namespace ezmap {

/// Takes the reader through a `Worklist`, and masks the session until it ends. A package starts one
/// as it opens, and keeps the session masked until it is closed.
class MaskedWorklist {
public:
    MaskedWorklist(Workspace& workspace, Desk& desk, Autosaving& autosaving)
        : workspace_(workspace), desk_(desk), autosaving_(autosaving) {}

    /// As in "2 of 12"; empty unless a worklist is in use.
    [[nodiscard]] std::string place() const;
    [[nodiscard]] bool is_package() const;
    /// What to say while a package has no scan to show; empty while it has one.
    [[nodiscard]] std::string package_text() const;
    /// What the reviewer wrote, if the present scan was returned.
    [[nodiscard]] std::optional<std::string> comment() const;
    /// Empty if the present grading is masked.
    [[nodiscard]] std::string why_not_masked() const;
    /// Whether signing needs `even_without_ez`.
    [[nodiscard]] bool is_empty_blank() const;

    /// First restores the work of this reader's that the browser has kept.
    void start(Worklist::Start start);
    void sign_off_and_go_on(bool even_without_ez = false);
    void put_off();
    void leave();
    void close_package();

    /// Brings up the next scan once its images have arrived.
    void advance();

private:
    [[nodiscard]] bool is_on_scan() const;
    void restore_and_begin(Worklist::Start start);
    void end();

    Workspace& workspace_;
    Desk& desk_;
    Autosaving& autosaving_;
    std::optional<Worklist> worklist_;
    bool is_restoring_ = false;
    /// `Workspace::arrivals` when the package's worklist was last started.
    std::optional<int> started_at_;
};

}  // namespace ezmap
