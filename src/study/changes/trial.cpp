// A trial's protocol, its packages coming back, what becomes final, and the lock.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/trim.hpp>
#include <map>

#include "formats/common/text.hpp"
#include "scan/error.hpp"
#include "segment/model_identity.hpp"
#include "study/changes/changes.hpp"
#include "study/file/rules.hpp"
#include "study/file/seal.hpp"
#include "study/parts.hpp"
#include "study/readers.hpp"
#include "study/trial/mean_reading.hpp"
#include "study/trial/package.hpp"
#include "study/trial/protocol_file.hpp"
#include "study/trial/readings.hpp"

namespace ezmap {
namespace {

using Topic = AuditEntry::Topic;

/// The lines of its file that the other's lacks, on one line.
std::string lines_only_in(const std::optional<Protocol>& protocol,
                          const std::optional<Protocol>& other) {
    if (!protocol) return "none";
    const auto settings = [](const Protocol& of) {
        std::vector<std::string> all;
        for (const auto& [name, day, window_days] : of.visits) {
            all.push_back(fmt::format("{} on day {} ± {}", name, day, window_days));
        }
        Protocol rest = of;
        rest.visits.clear();
        const std::string text = protocol_file_text(rest);
        for (const std::string_view line : split(text, "\n")) {
            std::string setting = boost::trim_copy_if(
                std::string(line), [](char letter) { return letter == ' ' || letter == ','; });
            std::erase(setting, '"');
            if (contains(setting, ": ") && !setting.ends_with("null") &&
                !setting.ends_with(": ") && !setting.ends_with("[]")) {
                all.push_back(std::move(setting));
            }
        }
        return all;
    };
    std::vector<std::string> own = settings(*protocol);
    const std::vector<std::string> others = other ? settings(*other) : std::vector<std::string>();
    std::erase_if(own, [&](const auto& each) { return std::ranges::count(others, each) > 0; });
    return fmt::to_string(fmt::join(own, "; "));
}

bool holds(const Decision& decision, const StudyScan& scan, const Protocol& protocol) {
    const std::vector<const NamedGrading*> standing = standing_readings(scan);
    const auto stands = [&](Uid reading) {
        return std::ranges::count(standing, reading, &NamedGrading::uid) > 0;
    };
    const NamedGrading* grading = scan.find(decision.grading);
    return grading && grading->record.signed_off && !is_returned(grading->record) &&
           !grading->record.signed_at_other_scale && decision.readings.size() == 2 &&
           std::ranges::all_of(decision.readings, stands) &&
           (decision.rule == Uid{} || decision.rule == rule_uid(protocol));
}

/// Whether `other` has a person's change, or a scan, that `locked` lacks.
bool would_amend(const StudyData& locked, const StudyData& other) {
    std::set<Uid> known;
    for (const AuditEntry& entry : locked.log) known.insert(entry.uid);
    for (const StudyScan& scan : locked.scans) known.insert(scan.uid);
    return std::ranges::any_of(other.log,
                               [&](const AuditEntry& entry) {
                                   return !entry.automatic && entry.topic != Topic::plan &&
                                          !known.contains(entry.uid);
                               }) ||
           std::ranges::any_of(other.protocol,
                               [&](const auto& each) { return !known.contains(each.change); }) ||
           std::ranges::any_of(other.scans, [&](const StudyScan& scan) {
               return !scan.fingerprint.empty() && !known.contains(scan.uid);
           });
}

/// The reader's gradings that the master lacks, or has only as an earlier draft.
std::vector<NamedGrading> new_work(const StudyScan& master, const StudyScan& masked,
                                   const Package& package, const std::set<Uid>& replaced) {
    std::vector<NamedGrading> work;
    for (const NamedGrading& grading : masked.gradings) {
        const auto is_known = [&](const NamedGrading& own) {
            return own.uid == grading.uid &&
                   (own.record.signed_off || own.kept.change == grading.kept.change);
        };
        if (grading.is_kept() && grading.record.from_package &&
            reader_key(grading.record.made.reader) == reader_key(package.reader) &&
            !replaced.contains(grading.kept.change) &&
            std::ranges::none_of(master.gradings, is_known)) {
            // The reader saw no number: theirs come about here, at the scale that the scan has now.
            work.emplace_back(grading).made_with = master.entered;
            work.back().cache = std::make_shared<GradingCache>();
        }
    }
    return work;
}

}  // namespace

void StudyChanges::require_unlocked() const {
    if (study_.is_locked()) throw InputError(std::string(locked_refusal));
}

void StudyChanges::settle_all() {
    for (StudyScan& each : data_.scans) settle(each);
}

void settle_decision(StudyScan& scan, const Protocol& protocol) {
    scan.record_disputed = false;
    for (const Version<Decision>& version : scan.kept.decision) {
        if (!holds(version.value, scan, protocol)) continue;
        if (!scan.decision) scan.decision = version.value;
        scan.record_disputed |= !version.automatic && version.value.grading != scan.decision->grading;
    }
    if (scan.record_disputed) scan.decision.reset();
    scan.of_record = scan.decision ? scan.find(scan.decision->grading)->id : GradingId{};
    scan.no_record = scan.decision ? NoRecord::other : NoRecord::not_final;
}

void Study::set_protocol(const std::optional<Protocol>& protocol) {
    StudyChanges changes(*this);
    changes.require_unlocked();
    if (package()) throw InputError("A package has no protocol. Open the trial's study.");
    if (protocol) require_sound(*protocol);
    const auto is_decided = [](const StudyScan& scan) { return !scan.kept.decision.empty(); };
    if (!protocol && std::ranges::any_of(scans(), is_decided)) {
        throw InputError("Scans have become final under this protocol, so it can only be changed.");
    }
    const std::optional<Protocol> before = value_of(data_.protocol);
    changes.set(data_.protocol, protocol,
                {.what = !protocol ? "Dropped the protocol"
                         : before  ? "Changed the protocol"
                                   : "Stated the protocol",
                 .old_value = lines_only_in(before, protocol),
                 .new_value = lines_only_in(protocol, before),
                 .topic = Topic::plan});
    changes.settle_all();
    for (const StudyScan& scan : scans()) {
        if (protocol || scan.kept.has_had_record || !method_result(scan)) continue;
        changes.set_record(scan.id, method_result(scan)->id,
                           {.what = "Became the grading of record", .automatic = true});
    }
}

void Study::set_waiver(ScanId id, const Waiver& waiver) {
    StudyChanges changes(*this);
    StudyScan& changed = changes.scan(id);
    changes.set(changed.kept.waiver, waiver,
                {.scan = id,
                 .what = fmt::format("Accepted despite its checks ({})",
                                     fmt::join(waiver.checks, ", ")),
                 .old_value = value_of(changed.kept.waiver).reason,
                 .new_value = waiver.reason});
    changes.settle(changed);
}

void Study::note_package(const std::string& summary) {
    StudyChanges(*this).log({.what = "Made a masked package of " + summary, .topic = Topic::trial});
}

GradingId StudyChanges::add_mean(ScanId scan, const NamedGrading& a, const NamedGrading& b) {
    const Uid uid = uid_from({"mean", text_of(a.uid), text_of(b.uid)});
    if (const NamedGrading* earlier = this->scan(scan).find(uid)) return earlier->id;
    Grading first = study_.content(scan, a.id);
    const auto base = a.cache->base;
    const Measurements& of_a = study_.measurements(scan, a.id);
    const Measurements& of_b = study_.measurements(scan, b.id);
    const GradingId id = add(
        scan, midway(std::move(first), of_a, study_.content(scan, b.id), of_b), "Mean of readers");
    NamedGrading& mean = grading(scan, id);
    mean.uid = mean.kept.change = uid;
    mean.kept.mean_of = {a.uid, b.uid};
    mean.kept.base = a.kept.base;
    mean.cache->base = base;
    GradingRecord& record = mean.record;
    record.made.time_s = std::max(a.record.signed_off->time_s, b.record.signed_off->time_s);
    record.signed_off = Signature{"the protocol's rule", record.made.time_s};
    record.untouched = true;
    record.earlier_authors = authors_of(a);
    std::ranges::copy(authors_of(b), std::back_inserter(record.earlier_authors));
    pack(scan, id);
    settle(this->scan(scan));
    return id;
}

void StudyChanges::decide(ScanId scan, GradingId id, Decision decision, AuditEntry entry) {
    StudyScan& owner = this->scan(scan);
    const NamedGrading& chosen = grading(scan, id);
    decision.grading = chosen.uid;
    entry.scan = scan;
    entry.grading = chosen.record.name;
    entry.old_value = owner.decision ? value_text(scan, owner.of_record) : "";
    entry.new_value = value_text(scan, id);
    if (entry.automatic) {
        // The same wherever it happens, so that merged copies have it once.
        const Uid before = owner.kept.decision.empty() ? Uid{} : owner.kept.decision[0].change;
        entry.uid = uid_from(
            {text_of(owner.uid), text_of(chosen.uid), text_of(decision.rule), text_of(before)});
    }
    set(owner.kept.decision, std::move(decision), std::move(entry));
    settle(owner);
}

bool Study::apply_rule(ScanId id) {
    const Protocol* rules = protocol();
    if (rules == nullptr || is_locked() || scan(id).decision) return true;
    const std::vector<const NamedGrading*> readings = readings_that_count(scan(id));
    if (readings.size() < 2) return true;
    // Copies, since adding a grading moves the others.
    const NamedGrading a = *readings[0];
    const NamedGrading b = *readings[1];
    if (const bool has_a = fetch_numbers(id, a.id); !fetch_numbers(id, b.id) || !has_a) return false;
    if (!why_adjudicated(*this, id, a, b).empty()) return true;

    StudyChanges changes(*this);
    GradingId chosen =
        reader_key(a.record.made.reader) == reader_key(rules->primary_reader) ? a.id : b.id;
    if (rules->rule == Protocol::Rule::mean) {
        if (const bool has_a = fetch_content(id, a.id); !fetch_content(id, b.id) || !has_a) {
            return false;
        }
        chosen = changes.add_mean(id, a, b);
    }
    changes.decide(id, chosen, {.readings = {a.uid, b.uid}, .rule = rule_uid(*rules)},
                   {.what = fmt::format("Became final as {}, the readings being {}",
                                        rule_text(*rules), tolerance_text(*rules)),
                    .automatic = true});
    return true;
}

GradingId Study::adjudicate(ScanId scan, GradingId id, const std::string& comment) {
    refuse_if(obstacle_to_adjudicate(*this, this->scan(scan)));
    Decision decision{.adjudicator = reader_, .comment = boost::trim_copy(comment)};
    for (const NamedGrading* reading : readings_that_count(this->scan(scan))) {
        decision.readings.push_back(reading->uid);
    }
    const NamedGrading& named = grading(scan, id);
    const GradingRecord& record = named.record;
    if (is_returned(record)) throw InputError("That grading was returned.");
    if (!record.signed_off || record.signed_at_other_scale) {
        id = sign_off(scan, id);
    } else if (obstacle_to_review(*this, named).empty()) {
        review(scan, id, true, decision.comment);
    }
    const std::string what =
        "Made final on adjudication" + (decision.comment.empty() ? "" : " (" + decision.comment + ")");
    StudyChanges(*this).decide(scan, id, std::move(decision), {.what = what});
    return id;
}

void StudyChanges::add_lock(Lock lock, AuditEntry entry) {
    if (reader_key(study_.reader_).empty()) throw InputError("Enter your name as reader first.");
    entry.topic = Topic::trial;
    const AuditEntry& logged = log_even_if_locked(std::move(entry));
    lock.uid = logged.uid;
    lock.order = logged.order;
    lock.by = logged.by;
    lock.program = "EZMap " EZMAP_VERSION;
    lock.rules = rules_version();
    const std::string rules_before(study_.numbers_rules());
    data_.locks.push_back(std::move(lock));
    measure_anew_unless(rules_before);
}

void StudyChanges::measure_anew_unless(std::string_view rules_of_numbers) {
    if (study_.is_locked() || rules_of_numbers == rules_version()) return;
    for (StudyScan& each : data_.scans) {
        for (NamedGrading& grading : each.gradings) forget_measurements(grading);
        settle(each);
    }
}

std::string_view Study::numbers_rules() const {
    return is_locked() ? std::string_view(data_.locks.back().rules) : rules_version();
}

void Study::lock(std::string table) {
    if (is_locked()) throw InputError("The study is locked already.");
    if (package()) throw InputError("A package cannot be locked. Open the trial's study.");
    AuditEntry entry{.what = "Locked the study",
                     .new_value = "numbers with SHA-256 " + sha256_hex(ezmap::bytes_of(table))};
    StudyChanges(*this).add_lock({.locked = true, .table = std::move(table)}, std::move(entry));
}

void Study::unlock(const std::string& reason) {
    const std::string given = boost::trim_copy(reason);
    if (!is_locked()) throw InputError("The study is not locked.");
    if (given.empty()) throw InputError("Give the reason for unlocking.");
    StudyChanges(*this).add_lock({.reason = given}, {.what = "Unlocked the study: " + given});
}

void StudyChanges::require_mergeable(const Study& other, bool unsaved) const {
    const StudyData& theirs = other.data_;
    if (data_.package && !unsaved && data_.package != theirs.package) {
        throw InputError("A masked package is open. Close it before opening anything but its saved copies.");
    }
    const auto last = [](const StudyData& data) {
        return data.locks.empty() ? Order{-1} : data.locks.back().order;
    };
    const bool is_own = last(data_) >= last(theirs);
    if (is_own ? study_.is_locked() && would_amend(data_, theirs)
               : other.is_locked() && would_amend(theirs, data_)) {
        throw InputError(
            is_own ? "The study is locked, and this would change it. Unlock it first, with a reason."
                   : "This study is locked, and what is open would change it. Open it by itself.");
    }
}

void StudyChanges::merge_trial(const StudyData& theirs, const std::set<Uid>& replaced) {
    const std::optional<Protocol> before = value_of(data_.protocol);
    unite(data_.protocol, theirs.protocol, replaced);
    for (const Lock& lock : theirs.locks) {
        if (std::ranges::count(data_.locks, lock.uid, &Lock::uid) == 0) data_.locks.push_back(lock);
    }
    std::ranges::sort(data_.locks, {},
                      [](const Lock& each) { return std::pair(each.order, each.uid); });
    if (theirs.package) {
        data_.package = theirs.package;
        data_.protocol.clear();
        std::erase_if(data_.log, [](const AuditEntry& entry) { return entry.topic == Topic::plan; });
    }
    if (value_of(data_.protocol) != before) settle_all();
}

std::vector<ScanId> StudyChanges::take_back(Study package) {
    std::vector<ScanId> ids = originals_of(study_, package);
    const auto strays = std::ranges::count(ids, ScanId{});
    if (strays == std::ssize(ids)) {
        throw InputError(
            "This is a masked package, and none of its scans is open. To read it, open it by "
            "itself; to take it back, open its trial's study first.");
    }
    if (was_edited(package.data_)) {
        throw InputError("This package was edited outside EZMap. Ask its reader for their own file.");
    }
    std::map<ScanId, std::vector<NamedGrading>> work;
    std::map<Uid, ScanId> scan_of_grading;
    AuditEntry note{.topic = Topic::trial};
    std::set<Uid> signed_ones;
    const std::set<Uid> replaced_before = replaced_changes();
    for (std::size_t index = 0; index < ids.size(); ++index) {
        if (ids[index] == ScanId{}) continue;
        const StudyScan& master = scan(ids[index]);
        for (NamedGrading& grading :
             new_work(master, package.scans()[index], *package.package(), replaced_before)) {
            scan_of_grading[grading.uid] = master.id;
            if (grading.record.signed_off) signed_ones.insert(grading.uid);
            // A draft that the reader carried on in two places gives way to the signed one.
            for (const NamedGrading& own : master.gradings) {
                if (own.uid == grading.uid && grading.record.signed_off)
                    note.replaces.push_back(own.kept.change);
            }
            work[master.id].push_back(std::move(grading));
        }
    }
    if (work.empty()) return ids;
    require_unlocked();

    study_.last_order_ = std::max(study_.last_order_, package.last_order_);
    std::ranges::copy(package.data_.files, std::back_inserter(data_.files));
    std::vector<AuditEntry> entries;
    for (AuditEntry& entry : package.data_.log) {
        if (entry.topic != Topic::grading || !scan_of_grading.contains(entry.subject)) continue;
        entry.scan = scan_of_grading.at(entry.subject);
        entry.made_at = 0;
        entries.push_back(std::move(entry));
    }
    merge_log(std::move(entries), false);
    note.what = fmt::format(
        "Took back a masked package from {}; signed: {}, unsigned: {}{}", package.package()->reader,
        signed_ones.size(), scan_of_grading.size() - signed_ones.size(),
        strays > 0 ? fmt::format(", scans that are not in the study: {}", strays) : "");
    log(std::move(note));

    const std::set<Uid> replaced = replaced_changes();
    for (auto& [id, gradings] : work) {
        add_gradings(scan(id), std::move(gradings), replaced);
        std::vector<GradingId> counting;
        for (const NamedGrading* reading : standing_readings(scan(id))) {
            if (signed_ones.contains(reading->uid)) counting.push_back(reading->id);
        }
        for (const GradingId reading : counting) offer_as_record(id, reading);
    }
    return ids;
}

}  // namespace ezmap
