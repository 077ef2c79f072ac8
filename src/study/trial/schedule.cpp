#include "study/trial/schedule.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <set>
#include <tuple>

#include "formats/common/text.hpp"
#include "formats/table/cell_text.hpp"
#include "scan/calendar.hpp"
#include "scan/error.hpp"
#include "study/changes/changes.hpp"
#include "study/follow_up/placement.hpp"
#include "study/listing.hpp"
#include "study/readers.hpp"
#include "study/trial/readings.hpp"

namespace ezmap {
namespace {

using Scans = std::vector<const StudyScan*>;

/// "M06" is "Month 6".
std::optional<std::size_t> column_named(const std::vector<std::string>& visits,
                                        const std::string& name) {
    const auto same = std::ranges::find(visits, name_key(name), name_key);
    if (same != visits.end()) return same - visits.begin();
    const auto time = parse_visit_name(name);
    for (std::size_t column = 0; time && column < visits.size(); ++column) {
        const auto planned = parse_visit_name(visits[column]);
        if (planned && planned->count == time->count && planned->unit == time->unit) return column;
    }
    return std::nullopt;
}

std::vector<std::string> visit_names(const Study& study, const std::map<PatientId, Scans>& scans) {
    std::vector<std::string> names;
    if (const Protocol* protocol = study.protocol()) {
        for (const PlannedVisit& visit : protocol->visits) names.push_back(visit.name);
        return names;
    }
    std::set<std::pair<int, std::string>> by_day;
    for (const auto& [patient, own] : scans) {
        for (const StudyScan* scan : own) {
            const auto& date = scan->info.date;
            const int day =
                date ? days_since_1970(*date) - days_since_1970(*own.front()->info.date) : 0;
            if (!scan->visit.name.empty()) by_day.emplace(day, scan->visit.name);
        }
    }
    for (const auto& [day, name] : by_day) {
        if (!column_named(names, name)) names.push_back(name);
    }
    return names;
}

std::size_t baseline_column(const Protocol* protocol) {
    if (protocol == nullptr) return 0;
    return std::ranges::find(protocol->visits, 0, &PlannedVisit::day) - protocol->visits.begin();
}

/// The day of the first scan that is named for the baseline and counts, or else of the patient's
/// first scan unless that is named for another visit. Leaving it out does not make the next visit
/// the baseline.
std::optional<int> baseline_day(const Scans& by_date, const Schedule& schedule,
                                std::size_t column) {
    const auto is_baseline = [&](const StudyScan* scan) {
        return column_named(schedule.visits, scan->visit.name) == column;
    };
    const auto named = std::ranges::find_if(
        by_date, [&](const StudyScan* scan) { return is_baseline(scan) && !scan->left_out; });
    const StudyScan* scan = named == by_date.end() ? by_date.front() : *named;
    if (!scan->info.date || !(scan->visit.name.empty() || is_baseline(scan))) return std::nullopt;
    return days_since_1970(*scan->info.date);
}

/// A slot with this scan alone.
Slot place(const Study& study, const StudyScan& scan, const Schedule& schedule,
           std::optional<int> baseline) {
    const Protocol* protocol = study.protocol();
    CheckedScan checked{scan.id};
    if (baseline && scan.info.date) checked.day = days_since_1970(*scan.info.date) - *baseline;
    Slot slot{scan.patient, scan.info.eye, scan.visit.name,
              column_named(schedule.visits, scan.visit.name)};
    if (protocol && slot.visit.empty() && checked.day) {
        const auto distance = [&](const PlannedVisit& visit) {
            return std::abs(visit.day - *checked.day);
        };
        slot.column =
            std::ranges::min_element(protocol->visits, {}, distance) - protocol->visits.begin();
    }
    if (slot.column) slot.visit = schedule.visits[*slot.column];
    if (slot.visit.empty() && scan.info.date) slot.visit = iso_text(*scan.info.date);
    checked.checks = check_scan(study, scan);
    if (protocol && !slot.column) {
        checked.checks.push_back({"visit", slot.visit.empty()
                                               ? "It has neither a visit nor a date."
                                               : "Its visit is not in the protocol."});
    } else if (protocol && checked.day) {
        const PlannedVisit& planned = protocol->visits[*slot.column];
        checked.in_window = std::abs(*checked.day - planned.day) <= planned.window_days;
        if (!*checked.in_window) {
            checked.checks.push_back({"window",
                                      fmt::format("It is of day {}, outside day {} ± {}.",
                                                  *checked.day, planned.day, planned.window_days),
                                      ScanCheck::Effect::noted});
        }
    }
    slot.scans.push_back(std::move(checked));
    return slot;
}

std::set<Eye> study_eyes(const Study& study, const std::vector<Slot>& placed) {
    using Eyes = Protocol::Eyes;
    const Protocol* protocol = study.protocol();
    if (protocol && protocol->eyes == Eyes::both) return {Eye::right, Eye::left};
    if (protocol && protocol->eyes == Eyes::right) return {Eye::right};
    if (protocol && protocol->eyes == Eyes::left) return {Eye::left};
    std::set<Eye> any;
    std::set<Eye> at_baseline;
    for (const Slot& slot : placed) {
        any.insert(slot.eye);
        if (slot.column == baseline_column(protocol) && !study.scan(slot.scans[0].id).left_out) {
            at_baseline.insert(slot.eye);
        }
    }
    return protocol && !at_baseline.empty() ? at_baseline : any;
}

/// Applies what a person has accepted, and puts the scan that counts first.
void rank_scans(const Study& study, Slot& slot) {
    for (CheckedScan& scan : slot.scans) apply_waiver(study.scan(scan.id), scan.checks);
    const auto rank = [&](const CheckedScan& scan) {
        return study.scan(scan.id).left_out ? 2 : scan.has_failed() ? 1 : 0;
    };
    std::ranges::stable_sort(slot.scans, {}, rank);
    if (slot.scans.size() < 2 || rank(slot.scans[1]) > 0) return;
    for (CheckedScan& scan : slot.scans) {
        if (rank(scan) > 0) continue;
        scan.checks.push_back({"duplicate",
                               "This visit has another scan of the eye: leave one of them out.",
                               ScanCheck::Effect::bars});
    }
}

std::pair<VisitStatus, std::string> reading_status(const Study& study, const StudyScan& scan) {
    using enum VisitStatus;
    const NamedGrading* record = final_grading(scan);
    if (record && record->record.signed_off) return {final, ""};
    if (study.protocol() == nullptr) {
        if (record) return {ungraded, "Nobody has signed its grading."};
        return {scan.record_disputed                   ? to_adjudicate
                : scan.no_record == NoRecord::returned ? returned
                                                       : ungraded,
                why_no_record(scan)};
    }
    const std::vector<const NamedGrading*> readings = readings_that_count(scan);
    if (readings.size() == 2) {
        const std::string why = why_adjudicated(study, scan.id, *readings[0], *readings[1]);
        return {to_adjudicate, "It awaits adjudication." + (why.empty() ? "" : " " + why)};
    }
    for (const Reading& reading : readings_of(scan)) {
        if (!is_returned(reading.latest->record)) continue;
        return {returned, fmt::format("It was returned to {}.", reading.reader())};
    }
    if (readings.empty()) return {ungraded, "Nobody has read it."};
    return {graded, fmt::format("Only {} has read it.", readings[0]->record.made.reader)};
}

void judge(const Study& study, Slot& slot) {
    if (slot.scans.empty()) {
        slot.reason = "No scan has arrived.";
        return;
    }
    const CheckedScan& checked = slot.scans.front();
    const StudyScan& scan = study.scan(checked.id);
    if (scan.left_out) {
        slot.status = VisitStatus::left_out;
        slot.reason = scan.left_out->empty() ? "It was left out." : "Left out: " + *scan.left_out;
    } else if (checked.has_failed()) {
        slot.status = VisitStatus::failed;
        for (const ScanCheck& check : checked.checks) {
            if (check.fails()) slot.reason += (slot.reason.empty() ? "" : " ") + check.sentence;
        }
    } else {
        std::tie(slot.status, slot.reason) = reading_status(study, scan);
    }
}

/// The slots of one eye. Its later scans are compared with its baseline's.
void judge_eye(const Study& study, std::span<Slot> slots) {
    const Protocol* protocol = study.protocol();
    const auto first = std::ranges::find(slots, baseline_column(protocol), &Slot::column);
    Slot* baseline = protocol && first != slots.end() && !first->scans.empty() ? &*first : nullptr;
    if (baseline) rank_scans(study, *baseline);
    for (Slot& slot : slots) {
        if (&slot != baseline) {
            for (CheckedScan& scan : slot.scans) {
                if (baseline == nullptr || study.scan(baseline->scans[0].id).left_out) break;
                check_vessels(study.scan(scan.id), study.scan(baseline->scans[0].id), scan.checks);
            }
            rank_scans(study, slot);
        }
        judge(study, slot);
    }
    if (baseline == nullptr) return;
    CheckedScan& checked = baseline->scans.front();
    const auto eligible = check_eligibility(study, study.scan(checked.id), checked.checks);
    if (baseline->status != VisitStatus::final) return;
    for (Slot& slot : slots) slot.eligible = eligible;
}

void add_patient(const Study& study, const Scans& scans, Schedule& schedule) {
    const auto baseline = baseline_day(scans, schedule, baseline_column(study.protocol()));
    std::vector<Slot> placed;
    placed.reserve(scans.size());
    for (const StudyScan* scan : scans) placed.push_back(place(study, *scan, schedule, baseline));

    const std::set<Eye> eyes = study_eyes(study, placed);
    std::map<Eye, std::vector<Slot>> by_eye;
    for (const Eye eye : eyes) {
        for (std::size_t column = 0; column < schedule.visits.size(); ++column) {
            by_eye[eye].push_back({scans.front()->patient, eye, schedule.visits[column], column});
        }
    }
    for (Slot& slot : placed) {
        if (!eyes.contains(slot.eye) && slot.eye != Eye::unknown) {
            slot.scans[0].checks.push_back(
                {"other_eye",
                 fmt::format("{} is not this patient's study eye.", name_of(slot.eye))});
        }
        std::vector<Slot>& slots = by_eye[slot.eye];
        const auto same = std::ranges::find(slots, slot.visit, &Slot::visit);
        if (same == slots.end()) {
            slots.push_back(std::move(slot));
        } else {
            same->scans.push_back(std::move(slot.scans[0]));
        }
    }
    for (auto& [eye, slots] : by_eye) {
        judge_eye(study, slots);
        std::ranges::move(slots, std::back_inserter(schedule.slots));
    }
}

}  // namespace

std::string_view name_of(VisitStatus status) {
    constexpr std::array names{"missing", "left_out", "failed",        "ungraded",
                               "graded",  "returned", "to_adjudicate", "final"};
    return names.at(static_cast<std::size_t>(status));
}

bool CheckedScan::has_failed() const { return std::ranges::any_of(checks, &ScanCheck::fails); }

std::string Slot::text() const {
    std::string words(name_of(status));
    std::ranges::replace(words, '_', ' ');
    words[0] = static_cast<char>(std::toupper(words[0]));
    if (scans.empty() || status == VisitStatus::left_out) return words;
    const auto has = [&](std::string_view key) {
        return std::ranges::count(scans.front().checks, key, &ScanCheck::key) > 0;
    };
    return words + (has("window") ? ", out of window" : "") +
           (has("eligibility") ? ", out of range" : "");
}

Schedule schedule_of(const Study& study) {
    std::map<PatientId, Scans> scans;
    for (const StudyScan& scan : study.scans()) {
        if (!scan.fingerprint.empty()) scans[scan.patient].push_back(&scan);
    }
    for (auto& [patient, own] : scans) {
        std::ranges::sort(own, {}, [](const StudyScan* scan) {
            return std::tuple(!scan->info.date, scan->info.date, scan->kept.since, scan->uid);
        });
    }
    Schedule schedule{visit_names(study, scans)};
    for (const PatientId patient : patients_in_order(study)) {
        if (scans.contains(patient)) add_patient(study, scans.at(patient), schedule);
    }
    return schedule;
}

std::vector<ScanId> scans_to_read(const Study& study) {
    std::vector<ScanId> ids;
    for (const Slot& slot : schedule_of(study).slots) {
        for (const CheckedScan& scan : slot.scans) {
            const bool has_failed = study.protocol() && scan.has_failed();
            if (!has_failed && !study.scan(scan.id).left_out) ids.push_back(scan.id);
        }
    }
    return ids;
}

std::vector<std::pair<ScanId, ScanId>> awaited_vessel_fits(const Study& study,
                                                           const Schedule& schedule) {
    std::vector<std::pair<ScanId, ScanId>> pairs;
    if (study.protocol() == nullptr || study.is_locked()) return pairs;
    std::map<std::pair<PatientId, Eye>, ScanId> baselines;
    for (const Slot& slot : schedule.slots) {
        if (slot.column != baseline_column(study.protocol()) || slot.scans.empty()) continue;
        baselines[{slot.patient, slot.eye}] = slot.scans.front().id;
    }
    for (const Slot& slot : schedule.slots) {
        const auto baseline = baselines.find({slot.patient, slot.eye});
        if (baseline == baselines.end() || slot.column == baseline_column(study.protocol()))
            continue;
        for (const CheckedScan& scan : slot.scans) {
            if (can_fit_vessels(study, baseline->second, scan.id))
                pairs.emplace_back(baseline->second, scan.id);
        }
    }
    return pairs;
}

void withhold_failed(Study& study, const Schedule& schedule) {
    StudyChanges changes(study);
    for (const Slot& slot : schedule.slots) {
        for (const CheckedScan& checked : slot.scans) {
            StudyScan& scan = changes.scan(checked.id);
            const bool withheld = checked.has_failed() || scan.left_out;
            if (std::exchange(scan.is_withheld, withheld) != withheld) changes.settle(scan);
        }
    }
}

void bring_trial_up_to_date(Study& study) {
    if (study.protocol() == nullptr) return;
    for (const ScanId scan : scans_in_order(study)) std::ignore = study.apply_rule(scan);
    for (const auto& [baseline, scan] : awaited_vessel_fits(study, schedule_of(study))) {
        auto aligner = start_vessel_fit(study, baseline, scan);
        if (aligner) store_vessel_fit(study, baseline, scan, aligner->finish());
    }
    withhold_failed(study, schedule_of(study));
}

void accept_scan(Study& study, ScanId scan, const std::string& reason) {
    Waiver waiver{std::string(trimmed(reason))};
    if (waiver.reason.empty()) throw InputError("Give the reason for accepting the scan.");
    bool has_failed = false;
    for (const Slot& slot : schedule_of(study).slots) {
        const auto checked = std::ranges::find(slot.scans, scan, &CheckedScan::id);
        if (checked == slot.scans.end()) continue;
        has_failed = checked->has_failed();
        for (const ScanCheck& check : checked->checks) {
            if (check.effect == ScanCheck::Effect::bars) throw InputError(check.sentence);
            // By its words, so that it covers nothing else that the same check finds later.
            if (check.effect == ScanCheck::Effect::noted) continue;
            waiver.checks.push_back(check.sentence.substr(0, check.sentence.find(" Accepted: ")));
        }
    }
    if (!has_failed) throw InputError("This scan has failed no check.");
    study.set_waiver(scan, waiver);
}

}  // namespace ezmap
