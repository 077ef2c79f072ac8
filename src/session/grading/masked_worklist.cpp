#include "session/grading/masked_worklist.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "scan/error.hpp"
#include "session/workspace.hpp"
#include "study/readers.hpp"

namespace ezmap {
namespace {

using Masking = Workspace::Masking;

std::ptrdiff_t count_awaited(const Study& study, bool with_images) {
    return std::ranges::count_if(study.scans(), [&](const StudyScan& scan) {
        return awaits_reader(study, scan) && scan.awaits_images != with_images;
    });
}

}  // namespace

std::string MaskedWorklist::place() const {
    return worklist_ ? fmt::format("{} of {}", worklist_->position() + 1, worklist_->size()) : "";
}

bool MaskedWorklist::is_package() const { return workspace_.study.package().has_value(); }
bool MaskedWorklist::is_on_scan() const { return worklist_ && workspace_.masking == Masking::on; }

std::string MaskedWorklist::package_text() const {
    const Study& study = workspace_.study;
    if (!is_package() || worklist_ || is_restoring_ || started_at_ != workspace_.arrivals)
        return {};
    if (const auto lacking = count_awaited(study, false); lacking > 0) {
        return fmt::format(
            "Scans left to read: {}. This copy lacks their images: open the package that you were "
            "sent, too.",
            lacking);
    }
    if (count_awaited(study, true) > 0)
        return "The next scan cannot be read. Open the package again.";
    return fmt::format(
        "{} has signed every scan of this package. Save it, and send that file back.",
        study.reader());
}

std::optional<std::string> MaskedWorklist::comment() const {
    const NamedGrading* returned =
        is_on_scan() ? returned_to_reader(workspace_.study, *workspace_.scan()) : nullptr;
    return returned ? std::optional(returned->record.reviews.back().comment) : std::nullopt;
}

std::string MaskedWorklist::why_not_masked() const {
    if (!is_on_scan()) return {};
    return workspace_.study.grading(worklist_->current(), worklist_->own()).record.unmasked;
}

bool MaskedWorklist::is_empty_blank() const {
    return is_on_scan() &&
           ezmap::is_empty_blank(workspace_.study, worklist_->current(), worklist_->own());
}

void MaskedWorklist::start(Worklist::Start start) {
    if (workspace_.masked()) return;
    if (workspace_.queue.analysing()) {
        throw InputError("Start the worklist when the analysis has ended.");
    }
    // It throws if there can be none.
    std::ignore = Worklist(workspace_.study, start, 0);
    workspace_.notices.clear();
    restore_and_begin(start);
}

void MaskedWorklist::restore_and_begin(Worklist::Start start) {
    workspace_.masking = Masking::preparing;
    workspace_.screen = Screen::scan;
    is_restoring_ = true;
    // Or a scan that was signed before a reload would come again.
    autosaving_.restore_own([this, start] {
        is_restoring_ = false;
        const Study& study = workspace_.study;
        started_at_ = workspace_.arrivals;
        if (is_package() && count_awaited(study, true) == 0) return;
        if (!workspace_.attempt(
                [&] { worklist_ = Worklist(study, start, std::random_device()()); })) {
            end();
            return;
        }
        desk_.take_up(start == Worklist::Start::blank ? Tool::present : Tool::ends);
    });
}

void MaskedWorklist::end() {
    if (worklist_) worklist_->leave(workspace_.editor);
    worklist_.reset();
    workspace_.masking = is_package() ? Masking::preparing : Masking::off;
    workspace_.notify_of_disputes();
}

void MaskedWorklist::sign_off_and_go_on(bool even_without_ez) {
    if (!is_on_scan()) return;
    worklist_->sign_off_current(workspace_.editor, even_without_ez);
    workspace_.masking = Masking::preparing;
    if (!worklist_->is_done()) return;
    end();
    if (is_package()) {
        workspace_.announcement = package_text();
    } else {
        workspace_.notify("The worklist is done. Save the study to keep your gradings.");
    }
}

void MaskedWorklist::put_off() {
    if (!is_on_scan()) return;
    worklist_->skip_current(workspace_.editor);
    workspace_.masking = Masking::preparing;
}

void MaskedWorklist::leave() {
    if (worklist_ && !is_package()) end();
}

void MaskedWorklist::close_package() {
    if (!is_package() || is_restoring_) return;
    end();
    Study& study = workspace_.study;
    while (!study.scans().empty()) workspace_.close(study.scans().back().id);
    study.set_reader("");
    workspace_.notices.clear();
    workspace_.masking = Masking::off;
}

void MaskedWorklist::advance() {
    Study& study = workspace_.study;
    if (is_package() && !is_restoring_ && started_at_ != workspace_.arrivals &&
        !workspace_.editor.in_stroke()) {
        end();
        study.set_reader(study.package()->reader);
        const bool from_model = std::ranges::any_of(study.scans(), method_result);
        restore_and_begin(from_model ? Worklist::Start::automatic : Worklist::Start::blank);
    }
    if (worklist_ && !study.find(worklist_->current())) end();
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
