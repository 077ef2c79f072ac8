#pragma once

#include <optional>
#include <string>

#include "session/grading/desk.hpp"
#include "study/worklist.hpp"

namespace ezmap {

/// Takes the reader through a `Worklist`, and masks the session until it ends.
class MaskedWorklist {
public:
    MaskedWorklist(Workspace& workspace, Desk& desk) : workspace_(workspace), desk_(desk) {}

    /// As in "2 of 12"; empty unless a worklist is in use.
    [[nodiscard]] std::string place() const;

    void start(Worklist::Start start);
    void sign_off_and_go_on();
    void put_off();
    void leave();

    /// Brings up the next scan once its images have arrived.
    void advance();

private:
    [[nodiscard]] bool is_on_scan() const;
    void end();

    Workspace& workspace_;
    Desk& desk_;
    std::optional<Worklist> worklist_;
};

}  // namespace ezmap
