#include "session/grading/masked_worklist.hpp"

#include <fmt/format.h>

#include <random>

#include "scan/error.hpp"
#include "session/workspace.hpp"

namespace ezmap {

using Masking = Workspace::Masking;

std::string MaskedWorklist::place() const {
    return worklist_ ? fmt::format("{} of {}", worklist_->position() + 1, worklist_->size()) : "";
}

bool MaskedWorklist::is_on_scan() const { return worklist_ && workspace_.masking == Masking::on; }

void MaskedWorklist::start(Worklist::Start start) {
    if (workspace_.masked()) return;
    if (workspace_.queue.analysing()) {
        throw InputError("Start the worklist when the analysis has ended.");
    }
    worklist_ = Worklist(workspace_.study, start, std::random_device()());
    workspace_.masking = Masking::preparing;
    workspace_.screen = Screen::scan;
    workspace_.notices.clear();
    desk_.take_up(start == Worklist::Start::blank ? Tool::present : Tool::ends);
}

void MaskedWorklist::end() {
    worklist_.reset();
    workspace_.masking = Masking::off;
    workspace_.notify_of_disputes();
}

void MaskedWorklist::sign_off_and_go_on() {
    if (!is_on_scan()) return;
    worklist_->sign_off_current(workspace_.editor);
    workspace_.masking = Masking::preparing;
    if (!worklist_->is_done()) return;
    end();
    workspace_.notify("The worklist is done. Save the study to keep your gradings.");
}

void MaskedWorklist::put_off() {
    if (!is_on_scan()) return;
    worklist_->skip_current(workspace_.editor);
    workspace_.masking = Masking::preparing;
}

void MaskedWorklist::leave() {
    if (is_on_scan()) worklist_->leave_current(workspace_.editor);
    if (worklist_) end();
}

void MaskedWorklist::advance() {
    if (worklist_ && !workspace_.study.find(worklist_->current())) end();
    if (!worklist_ || is_on_scan()) return;
    const ScanId scan = worklist_->current();
    workspace_.select(scan);
    if (!workspace_.queue.has_pixels(scan)) return;
    const bool went_well = workspace_.attempt([&] {
        if (!worklist_->begin_current(workspace_.editor, &workspace_.queue.pixels(scan))) return;
        workspace_.centre_cursor();
        workspace_.masking = Masking::on;
        workspace_.announcement = "Masked scan " + place() + ".";
    });
    if (!went_well) end();
}

}  // namespace ezmap
