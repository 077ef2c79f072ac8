// The log, and what is derived from a scan's versions.

#include "study/changes/changes.hpp"

#include <fmt/format.h>

#include <chrono>

#include "scan/error.hpp"
#include "study/parts.hpp"
#include "study/readers.hpp"
#include "study/study_file.hpp"
#include "study/trial/readings.hpp"

namespace ezmap {
namespace {

using Kind = GradingOrigin::Kind;

/// Each value from `first`, or else from `second`; the lateral scale as a whole from one of them.
EnteredValues combined(EnteredValues first, const EnteredValues& second) {
    if (!first.um_across && !first.um_between && !first.axial_length_mm) {
        first.um_across = second.um_across;
        first.um_between = second.um_between;
        first.axial_length_mm = second.axial_length_mm;
        first.from_preset = first.from_preset || second.from_preset;
    }
    if (!first.um_deep) first.um_deep = second.um_deep;
    if (!first.eye) first.eye = second.eye;
    if (!first.date) first.date = second.date;
    return first;
}

std::optional<ScanInfo> info_with(const StudyScan& scan, const EnteredValues& entered) {
    try {
        return with_entered_values(scan.as_read, entered);
    } catch (const InputError&) {
        // The same images from another kind of file may lack the angle that an axial length needs.
        return std::nullopt;
    }
}

GradingStatus status_of(const StudyScan& scan, const NamedGrading& grading) {
    const GradingRecord& record = grading.record;
    const auto supersedes = [&](const NamedGrading& other) {
        return other.parent == grading.uid && other.record.signed_off &&
               grading.origin.kind == Kind::reader &&
               reader_key(other.record.made.reader) == reader_key(record.made.reader);
    };
    const auto has_fallen = [&](Uid reading) {
        return std::ranges::count(standing_readings(scan), reading, &NamedGrading::uid) == 0;
    };
    if (grading.kept.outdated || std::ranges::any_of(grading.kept.mean_of, has_fallen) ||
        std::ranges::any_of(scan.gradings, supersedes)) {
        return GradingStatus::superseded;
    }
    if (!record.signed_off) return GradingStatus::draft;
    if (record.reviews.empty()) return GradingStatus::signed_off;
    return record.reviews.back().approved ? GradingStatus::approved : GradingStatus::returned;
}

void settle_gradings(StudyScan& scan) {
    std::ranges::sort(scan.gradings, {}, [](const NamedGrading& each) {
        return std::tuple(each.kept.since, each.uid, each.kept.change);
    });
    std::set<const NamedGrading*> repeats;
    for (const Reading& reading : readings_of(scan)) {
        repeats.insert(reading.repeats.begin(), reading.repeats.end());
    }
    std::set<std::string> names;
    for (NamedGrading& grading : scan.gradings) {
        const std::string stem = grading.kept.name + (repeats.contains(&grading) ? ", repeat" : "");
        std::string& name = grading.record.name = stem;
        if (grading.partial && names.contains(name)) name += " (running)";
        for (int number = 2; !names.insert(name).second; ++number) {
            name = fmt::format("{} {}", stem, number);
        }
    }
    for (NamedGrading& grading : scan.gradings) {
        const NamedGrading* parent = scan.find(grading.parent);
        grading.record.based_on = parent ? parent->record.name : grading.kept.parent_name;
        grading.record.status = status_of(scan, grading);
        grading.record.signed_at_other_scale =
            grading.record.signed_off && !is_same_scale(scan, grading.made_with, scan.entered) &&
            info_with(scan, grading.made_with);
    }
}

void settle_record(StudyScan& scan) {
    const Versions<Uid>& versions = scan.kept.record;
    const Uid chosen = value_of(versions);
    // Two copies of a draft that were changed apart have one id.
    const auto candidates = std::ranges::count_if(scan.gradings, [&](const NamedGrading& each) {
        return each.uid == chosen && each.is_kept();
    });
    const auto differs = [&](const Version<Uid>& each) {
        return each.value != chosen && each.automatic == versions.front().automatic;
    };
    scan.record_disputed = versions.empty()
                               ? scan.kept.has_had_record
                               : candidates > 1 || std::ranges::any_of(versions, differs);
    scan.of_record = candidates == 1 && !scan.record_disputed ? scan.find(chosen)->id : GradingId{};
    scan.no_record = NoRecord::other;
    if (const NamedGrading* grading = scan.grading_of_record()) {
        if (grading->record.signed_at_other_scale) scan.no_record = NoRecord::signed_at_other_scale;
        if (is_returned(grading->record)) scan.no_record = NoRecord::returned;
    }
    if (scan.no_record != NoRecord::other) scan.of_record = {};
}

}  // namespace

Uid scan_uid(const std::string& fingerprint, const ScanInfo& info) {
    return uid_from({fingerprint, fmt::format("{} {} {}", info.bscans, info.width, info.height)});
}

Uid person_uid(const std::string& pseudonym) { return uid_from({"person", pseudonym}); }

Uid program_grading_uid(const GradingOrigin& origin, const Part& content) {
    const std::string kind =
        fmt::format("{} {}", static_cast<int>(origin.kind), static_cast<int>(origin.clean_up));
    return uid_from({kind, origin.method, origin.model_name, origin.model_hash,
                     origin.kind == Kind::model ? "" : text_of(content.hash)});
}

Uid first_record_uid(Uid scan, Uid grading) {
    return uid_from({"record", text_of(scan), text_of(grading)});
}

bool is_by_person(const NamedGrading& grading) {
    return grading.origin.kind == Kind::reader || is_imported(grading);
}

bool is_same_scale(const StudyScan& scan, const EnteredValues& a, const EnteredValues& b) {
    if (a == b) return true;
    const auto x = info_with(scan, a);
    const auto y = info_with(scan, b);
    return x && y && x->um_across == y->um_across && x->um_deep == y->um_deep &&
           x->um_between == y->um_between;
}

bool measure_alike(const ScanInfo& a, const ScanInfo& b) {
    const auto essence = [](const ScanInfo& info) {
        ScanInfo kept = without_identity(info);
        kept.date.reset();
        return kept;
    };
    return essence(a) == essence(b);
}

std::string entered_text(const EnteredValues& entered) {
    std::string text;
    const auto add = [&](const std::string& part) { text += (text.empty() ? "" : ", ") + part; };
    if (entered.um_across) add(fmt::format("{:g} µm across", *entered.um_across));
    if (entered.um_deep) add(fmt::format("{:g} µm deep", *entered.um_deep));
    if (entered.um_between) add(fmt::format("{:g} µm between B-scans", *entered.um_between));
    if (entered.from_preset) add("from a preset");
    if (entered.eye) add(fmt::format("eye {}", name_of(*entered.eye)));
    if (entered.date) add("date " + iso_text(*entered.date));
    if (entered.axial_length_mm) add(fmt::format("axial length {:g} mm", *entered.axial_length_mm));
    return text.empty() ? "nothing" : text;
}

void refuse_if(const std::string& obstacle) {
    if (!obstacle.empty()) throw InputError(obstacle);
}

Order StudyChanges::next_order() {
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    return study_.last_order_ =
               std::max<Order>(study_.last_order_ + 1, now / std::chrono::microseconds(1));
}

const AuditEntry& StudyChanges::log(AuditEntry entry) {
    if (!entry.automatic && entry.topic != AuditEntry::Topic::plan) require_unlocked();
    return log_even_if_locked(std::move(entry));
}

const AuditEntry& StudyChanges::log_even_if_locked(AuditEntry entry) {
    entry.by = {entry.automatic ? "" : study_.reader_, std::time(nullptr)};
    if (entry.uid == Uid{}) entry.uid = random_uid();
    entry.order = next_order();
    entry.made_at = ++study_.revision_;
    if (!entry.automatic) study_.last_work_ = entry.made_at;
    return data_.log.emplace_back(std::move(entry));
}

void StudyChanges::find_last_work() {
    study_.last_work_ = 0;
    for (const AuditEntry& entry : data_.log) {
        if (!entry.automatic) study_.last_work_ = std::max(study_.last_work_, entry.made_at);
    }
}

void StudyChanges::forget_measurements(NamedGrading& grading) {
    const GradingCache& old = *grading.cache;
    grading.cache = std::make_shared<GradingCache>(
        old.is_being_made ? GradingCache{old.content, old.base, true} : GradingCache{});
    grading.revision = ++study_.revision_;
}

void StudyChanges::settle_values(StudyScan& scan) {
    EnteredValues entered;
    std::optional<ScanInfo> info;
    for (const Version<EnteredValues>& version : scan.kept.entered) {
        if (auto with_it = info_with(scan, combined(entered, version.value))) {
            entered = combined(entered, version.value);
            info = std::move(with_it);
        }
    }
    if (!info) info = with_entered_values(scan.as_read, {});
    // A scan that has only just been read from a file has no `info`, and its numbers hold.
    if (scan.info.bscans > 0 && !measure_alike(*info, scan.info)) {
        for (NamedGrading& grading : scan.gradings) forget_measurements(grading);
    }
    scan.info = std::move(*info);
    scan.entered = entered;
    scan.entered_disputed = std::ranges::any_of(scan.kept.entered, [&](const auto& version) {
        return combined(version.value, entered) != entered;
    });
}

void StudyChanges::settle(StudyScan& scan) {
    scan.visit = value_of(scan.kept.visit);
    scan.left_out = value_of(scan.kept.left_out);
    scan.is_baseline = value_of(scan.kept.is_baseline);
    scan.aligned_by_hand = value_of(scan.kept.aligned_by_hand);
    settle_gradings(scan);
    scan.decision.reset();
    if (const Protocol* protocol = study_.protocol()) {
        settle_decision(scan, *protocol);
    } else {
        settle_record(scan);
    }
    scan.revision = ++study_.revision_;
}

}  // namespace ezmap
