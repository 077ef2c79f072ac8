#include "session/trial/reading_centre.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/codecs/zip.hpp"
#include "formats/common/text.hpp"
#include "report/trial/final_table.hpp"
#include "report/trial/quality_findings.hpp"
#include "report/trial/transfer.hpp"
#include "scan/error.hpp"
#include "session/workspace.hpp"
#include "study/follow_up/placement.hpp"
#include "study/trial/protocol_file.hpp"
#include "study/trial/readings.hpp"

namespace ezmap {
namespace {

std::vector<ScanId> queue_of(const Schedule& schedule) {
    std::vector<ScanId> scans;
    for (const Slot& slot : schedule.slots) {
        if (slot.status == VisitStatus::to_adjudicate) scans.push_back(slot.scans.front().id);
    }
    return scans;
}

}  // namespace

ReadingCentre::ReadingCentre(Workspace& workspace, const ScanList& list)
    : workspace_(workspace), list_(list) {}
ReadingCentre::~ReadingCentre() = default;

bool ReadingCentre::in_use() const {
    const Study& study = workspace_.visible();
    return study.protocol() != nullptr || !study.data().locks.empty();
}

bool ReadingCentre::is_up_to_date() const {
    return !in_use() ||
           (checked_at_ == workspace_.study.revision() && !workspace_.queue.analysing());
}

void ReadingCentre::require_up_to_date() const {
    if (is_up_to_date() && list_.is_complete() && !workspace_.queue.analysing()) return;
    throw InputError("Scans are still being analysed or checked. Try again in a moment.");
}

const Schedule& ReadingCentre::schedule() const {
    static const Schedule none;
    return in_use() ? schedule_ : none;
}

std::size_t ReadingCentre::queued() const { return queue_of(schedule()).size(); }

const ReadingCentre::Case* ReadingCentre::present_case() const {
    return case_ && in_use() && case_->scan == workspace_.selected ? &*case_ : nullptr;
}

bool ReadingCentre::offers_quality() const { return has_readings(workspace_.visible()); }

const Findings* ReadingCentre::quality() const {
    return shows_quality && quality_ && !workspace_.masked() ? &*quality_ : nullptr;
}

std::optional<ScreenText> ReadingCentre::text() const {
    if (workspace_.screen == Screen::trial && in_use()) {
        return ScreenText{!is_up_to_date(),
                          {progress_text(schedule_), lock_text(workspace_.study)}};
    }
    if (workspace_.screen != Screen::agreement || !quality()) return std::nullopt;
    return screen_text_of(*quality_, "");
}

Download ReadingCentre::protocol_file() const {
    return {"protocol.json", "application/json", protocol_file_text(form.value().parsed())};
}

Download ReadingCentre::quality_report() const {
    require_up_to_date();
    return {"readers.html", "text/html",
            findings_html(quality_findings(reader_quality(workspace_.visible())))};
}

Download ReadingCentre::quality_csv() const {
    require_up_to_date();
    return csv_download("readers", csv_text(quality_records(reader_quality(workspace_.visible()))));
}

Download ReadingCentre::transfer() const {
    require_up_to_date();
    const std::vector<TransferFile> files = transfer_files(workspace_.visible());
    std::vector<ZipMember> members;
    members.reserve(files.size());
    for (const auto& [name, text] : files) members.push_back({name, bytes_of(text)});
    return {"transfer.zip", "application/zip", std::string(as_text(write_zip(members)))};
}

void ReadingCentre::edit_protocol() {
    if (workspace_.masked()) return;
    const Protocol* protocol = workspace_.study.protocol();
    form = protocol ? ProtocolForm(*protocol) : ProtocolForm::proposed_for(workspace_.study);
    workspace_.screen = Screen::trial;
}

void ReadingCentre::pick_protocol() {
    constexpr double most_bytes = 1e6;
    workspace_.host.pick_files(".json", [this](const std::vector<FileRef>& files) {
        if (files.empty()) return;
        workspace_.read_whole(files.front(), most_bytes, [this](std::optional<Bytes> bytes) {
            if (!bytes)
                throw InputError("That file cannot be read, or is too large for a protocol.");
            if (form) form = ProtocolForm(read_protocol(as_text(*bytes)));
        });
    });
}

void ReadingCentre::apply_protocol() try {
    if (!form || workspace_.masked()) return;
    workspace_.study.set_protocol(form->parsed());
    form.reset();
    workspace_.announcement = "The protocol is in force.";
} catch (const InputError& error) {
    form->error = workspace_.announcement = error.what();
}

void ReadingCentre::drop_protocol() {
    if (in_use()) workspace_.study.set_protocol(std::nullopt);
    form.reset();
}

void ReadingCentre::accept(ScanId scan, const std::string& reason) {
    require_up_to_date();
    if (workspace_.visible().find(scan)) accept_scan(workspace_.study, scan, reason);
}

void ReadingCentre::leave_out(ScanId scan, const std::optional<std::string>& reason) {
    if (reason && trimmed(*reason).empty()) throw InputError("Give the reason for leaving it out.");
    if (workspace_.visible().find(scan)) workspace_.study.set_left_out(scan, reason);
}

void ReadingCentre::adjudicate(ScanId scan) {
    const Study& study = workspace_.visible();
    if (scan == ScanId{}) {
        const std::vector<ScanId> queue = queue_of(schedule());
        const auto first = std::ranges::find_if(queue, [&](ScanId id) {
            return obstacle_to_adjudicate(study, study.scan(id)).empty();
        });
        if (queue.empty()) throw InputError("No scan awaits adjudication.");
        scan = first == queue.end() ? queue.front() : *first;
    }
    if (!study.find(scan)) return;
    const std::string obstacle = obstacle_to_adjudicate(study, study.scan(scan));
    if (!obstacle.empty()) throw InputError(obstacle);
    const std::vector<const NamedGrading*> both = readings_that_count(study.scan(scan));
    case_ = {scan,
             {both[0]->id, both[1]->id},
             why_adjudicated(study, scan, *both[0], *both[1]),
             places_that_differ(study, scan, both[0]->id, both[1]->id)};
    workspace_.select(scan);
    workspace_.screen = Screen::scan;
    workspace_.editor.show(scan, both[0]->id);
    workspace_.compared = both[1]->id;
    step_place(0);
}

void ReadingCentre::step_place(int steps) {
    if (!present_case() || case_->places.empty() || workspace_.editor.in_stroke()) return;
    const int count = static_cast<int>(case_->places.size());
    case_->place = ((case_->place + steps) % count + count) % count;
    workspace_.move_cursor(case_->places[case_->place]);
    workspace_.announcement = fmt::format("Difference {} of {}, in B-scan {}.", case_->place + 1,
                                          count, workspace_.bscan() + 1);
}

void ReadingCentre::go_on() {
    const Study& study = workspace_.study;
    const ScanId last = case_->scan;
    std::vector<ScanId> queue = queue_of(schedule_);
    const auto here = std::ranges::find(queue, last);
    std::ranges::rotate(queue, here);
    const auto next = std::ranges::find_if(queue, [&](ScanId id) {
        return id != last && obstacle_to_adjudicate(study, study.scan(id)).empty();
    });
    stop_adjudicating();
    if (next != queue.end()) adjudicate(*next);
}

void ReadingCentre::make_final(GradingId grading, const std::string& comment) {
    if (!present_case() || !workspace_.scan()->find(grading)) return;
    workspace_.study.adjudicate(case_->scan, grading, comment);
    go_on();
}

void ReadingCentre::give_back(GradingId reading, const std::string& comment) {
    if (!present_case() || !workspace_.scan()->find(reading)) return;
    if (trimmed(comment).empty()) throw InputError("Tell the reader what to look at again.");
    workspace_.study.review(case_->scan, reading, false, std::string(trimmed(comment)));
    go_on();
}

void ReadingCentre::put_off() {
    if (present_case()) go_on();
}

void ReadingCentre::stop_adjudicating() {
    if (!case_) return;
    workspace_.editor.show(case_->scan, {});
    workspace_.compared = {};
    workspace_.screen = Screen::trial;
    case_.reset();
}

void ReadingCentre::lock() {
    if (!in_use()) return;
    // A name that was typed a moment ago has changed the study's revision, and nothing else.
    if (!awaited_fits_.empty() || !list_.is_complete() || workspace_.queue.analysing()) {
        throw InputError("Scans are still being analysed or checked. Try again in a moment.");
    }
    bring_trial_up_to_date(workspace_.study);
    lock_study(workspace_.study);
    case_.reset();
    workspace_.notify("The study is locked. Save it now: only its file keeps the lock.");
}

void ReadingCentre::unlock(const std::string& reason) {
    if (in_use()) workspace_.study.unlock(reason);
}

bool ReadingCentre::apply_rule(Budget& budget) {
    Study& study = workspace_.study;
    bool all = true;
    for (const StudyScan& scan : study.scans()) {
        if (ruled_at_[scan.id] == scan.revision) continue;
        if (budget.is_spent()) return false;
        bool done = true;
        workspace_.attempt([&] { done = study.apply_rule(scan.id); });
        if (done) ruled_at_[scan.id] = scan.revision;
        all &= done;
        // Asking for more at once would push out what has been fetched.
        if (!done) break;
    }
    return all;
}

bool ReadingCentre::compare_vessels(Budget& budget) {
    Study& study = workspace_.study;
    while (!awaited_fits_.empty()) {
        const auto [baseline, scan] = awaited_fits_.back();
        if (study.find(baseline) && study.find(scan) && can_fit_vessels(study, baseline, scan)) {
            if (!aligner_) {
                const bool has_first = study.fetch(study.scan(baseline).kept.vessels);
                if (!study.fetch(study.scan(scan).kept.vessels) || !has_first) return false;
                auto started = start_vessel_fit(study, baseline, scan);
                if (started) aligner_ = std::make_unique<VesselAligner>(std::move(*started));
            }
            std::optional<VesselFit> fit;
            while (aligner_ && !fit) {
                if (budget.is_spent()) return false;
                fit = aligner_->step();
            }
            if (fit) store_vessel_fit(study, baseline, scan, *fit);
        }
        aligner_.reset();
        awaited_fits_.pop_back();
    }
    return true;
}

void ReadingCentre::make_schedule() {
    // If it throws, none is left that names scans which have gone.
    schedule_ = {};
    schedule_ = schedule_of(workspace_.study);
    withhold_failed(workspace_.study, schedule_);
    scheduled_at_ = workspace_.study.revision();
}

void ReadingCentre::report_failures() {
    const auto failed = static_cast<std::size_t>(
        std::ranges::count(schedule_.slots, VisitStatus::failed, &Slot::status));
    if (std::exchange(failures_reported_, failed) >= failed || workspace_.screen == Screen::trial)
        return;
    workspace_.notify(fmt::format(
        "Visits that fail the protocol's checks: {}. The Trial screen says why.", failed));
}

void ReadingCentre::advance(Budget& budget) {
    const Study& study = workspace_.study;
    if (workspace_.masked() || workspace_.editor.in_stroke()) return;
    if (workspace_.screen == Screen::trial && !in_use() && !form) workspace_.screen = Screen::scan;
    if (case_ && (!study.find(case_->scan) || study.protocol() == nullptr)) case_.reset();
    // The table must not name a scan or a patient that has gone.
    if (scheduled_at_ != study.revision() && !list_.is_complete()) {
        std::erase_if(schedule_.slots, [&](const Slot& slot) {
            return !std::ranges::binary_search(study.patients(), slot.patient, {}, &Patient::id) ||
                   std::ranges::any_of(slot.scans,
                                       [&](auto& scan) { return !study.find(scan.id); });
        });
    }
    if (!list_.is_complete()) return;
    workspace_.attempt([&] {
        if (in_use() && checked_at_ != study.revision()) {
            budget.restart();
            const bool is_ruled = apply_rule(budget) && compare_vessels(budget);
            if (is_ruled || scheduled_at_ != study.revision()) {
                make_schedule();
            }
            if (!is_ruled) return;
            awaited_fits_ = awaited_vessel_fits(study, schedule_);
            const std::uint64_t before = study.revision();
            if (!compare_vessels(budget)) return;
            if (study.revision() != before) make_schedule();
            checked_at_ = study.revision();
            if (!workspace_.queue.analysing()) report_failures();
        }
        if (shows_quality && workspace_.screen == Screen::agreement &&
            std::exchange(quality_at_, study.revision()) != study.revision()) {
            quality_ = quality_findings(reader_quality(study));
            ++quality_serial_;
        }
    });
}

}  // namespace ezmap
