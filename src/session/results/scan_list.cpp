#include "session/results/scan_list.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/common/text.hpp"
#include "measure/quantities.hpp"
#include "scan/error.hpp"
#include "session/scan_view.hpp"
#include "session/workspace.hpp"
#include "study/listing.hpp"
#include "study/study_file.hpp"

namespace ezmap {
namespace {

using Tone = ListedScan::Tone;

void summarise(ListedScan& row) {
    const Measurements& numbers = *row.numbers;
    row.summary = numbers.has(Flag::scale_unknown) ? "Needs a scale"
                                                   : value_text(main_quantity(numbers), numbers);
    const bool simulated = numbers.has(Flag::simulated);
    const std::size_t flags = numbers.flags.size() - (simulated ? 1 : 0);
    if (simulated) row.summary += flags == 0 ? " · simulated" : " · sim.";
    if (flags == 0) return;
    row.summary += fmt::format(" · {} flag{}", flags, flags > 1 ? "s" : "");
    row.tone = Tone::warning;
}

/// A pseudonym means nothing to count by, so a patient without a label goes by their own number.
void name_patients(const Workspace& workspace, std::vector<ListedScan>& rows) {
    std::map<PatientId, std::string> identities;
    for (ListedScan& row : rows) {
        row.identity = workspace.identity_text(workspace.study.scan(row.id));
        if (identities[row.patient].empty()) identities[row.patient] = row.identity;
    }
    for (ListedScan& row : rows) {
        const Patient& patient = workspace.study.patient(row.patient);
        row.patient_name = patient.name();
        const std::string& identity = identities[row.patient];
        row.patient_title = row.patient_name;
        if (patient.label.empty() && !identity.empty()) {
            row.patient_title = identity + (patient.name().empty() ? "" : " · ") + patient.name();
        }
        if (row.patient_title.empty()) row.patient_title = "New patient";
    }
    std::ranges::stable_sort(rows, natural_less, &ListedScan::patient_title);
}

}  // namespace

std::span<const ListedScan> ScanList::rows() const {
    return workspace_.masked() ? std::span<const ListedScan>() : rows_;
}

const ListedScan* ScanList::find(ScanId id) const {
    const auto all = rows();
    const auto found = std::ranges::find(all, id, &ListedScan::id);
    return found == all.end() ? nullptr : &*found;
}

std::string ScanList::patient_title(PatientId id) const {
    const auto all = rows();
    const auto found = std::ranges::find(all, id, &ListedScan::patient);
    return found == all.end() ? "" : found->patient_title;
}

/// A large study whose numbers are of another version is read a few scans at a time, and each is
/// measured whole while it is at hand, since no export could ask for them all at once.
bool ScanList::measure(const StudyScan& scan, Budget& budget) {
    constexpr int most_awaited_scans = 3;
    const Study& study = workspace_.study;
    std::uint64_t& measured = measured_revisions_[scan.id];
    if (measured == scan.revision) return true;
    if (awaited_scans_ == most_awaited_scans || budget.is_spent()) return false;
    const auto is_awaited = [&](const NamedGrading& each) {
        return !study.fetch_numbers(scan.id, each.id);
    };
    if (std::ranges::count_if(scan.gradings, is_awaited) > 0) {
        ++awaited_scans_;
        return false;
    }
    if (!study.data().files.empty()) measure_for_saving(study, scan);
    measured = scan.revision;
    return true;
}

void ScanList::add_result(ListedScan& row, Budget& budget) try {
    const Study& study = workspace_.study;
    const StudyScan& scan = study.scan(row.id);
    if (!measure(scan, budget)) {
        row.summary = "Measuring…";
        complete_ = false;
    } else if (const NamedGrading* record = scan.grading_of_record()) {
        row.grading = record->record.name;
        row.numbers = study.numbers(row.id, record->id);
        summarise(row);
    } else {
        row.summary = why_no_record(workspace_, scan);
        if (scan.record_disputed || scan.held_back()) {
            row.tone = Tone::warning;
        } else if (!row.error.empty()) {
            row.tone = Tone::error;
        } else if (scan.no_record == NoRecord::other) {
            const std::string_view pattern = name_of(scan.info.pattern);
            row.summary += fmt::format(" · {}{}{} × {}", pattern, pattern.empty() ? "" : " ",
                                       scan.info.bscans, scan.info.width);
        }
    }
} catch (const InputError& error) {
    row.summary = "Failed";
    row.error = error.what();
    row.tone = Tone::error;
}

void ScanList::advance(Budget& budget) {
    const Study& study = workspace_.study;
    // A stroke changes the study many times a second.
    if (workspace_.editor.in_stroke() || workspace_.masked()) return;
    const std::tuple inputs{study.revision(), workspace_.arrivals, workspace_.hide_identities};
    if (std::exchange(made_from_, inputs) == inputs && complete_) return;
    complete_ = true;
    awaited_scans_ = 0;
    ++serial_;
    rows_.clear();
    for (const ScanId id : scans_in_order(study)) {
        const StudyScan& scan = study.scan(id);
        rows_.push_back({.id = id,
                         .patient = scan.patient,
                         .title = workspace_.scan_title(scan),
                         .source = workspace_.source_title(scan.info.source)});
    }
    name_patients(workspace_, rows_);
    // Whatever else took the time, each call must get further.
    budget.restart();
    for (ListedScan& row : rows_) {
        const auto status = workspace_.queue.status(row.id);
        row.error = status.error;
        add_result(row, budget);
        if (!workspace_.is_analysing(row.id)) continue;
        row.tone = Tone::plain;
        row.summary = status.state == AnalysisQueue::State::waiting
                          ? "Waiting"
                          : fmt::format("Analysing, {:.0f} %", 100 * status.fraction);
    }
}

}  // namespace ezmap
