// Locking and unlocking, and what merging must heed of a trial.

#include <boost/algorithm/string/trim.hpp>

#include "formats/byte_source.hpp"
#include "scan/error.hpp"
#include "segment/model_identity.hpp"
#include "study/changes/changes.hpp"
#include "study/file/rules.hpp"
#include "study/readers.hpp"

namespace ezmap {
namespace {

using Topic = AuditEntry::Topic;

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

}  // namespace

void StudyChanges::require_unlocked() const {
    if (study_.is_locked()) throw InputError(std::string(locked_refusal));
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
        throw InputError(
            "A masked package is open. Close it before opening anything but its saved copies.");
    }
    const auto last = [](const StudyData& data) {
        return data.locks.empty() ? Order{-1} : data.locks.back().order;
    };
    const bool is_own = last(data_) >= last(theirs);
    if (is_own ? study_.is_locked() && would_amend(data_, theirs)
               : other.is_locked() && would_amend(theirs, data_)) {
        throw InputError(
            is_own
                ? "The study is locked, and this would change it. Unlock it first, with a reason."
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
        std::erase_if(data_.log,
                      [](const AuditEntry& entry) { return entry.topic == Topic::plan; });
    }
    if (value_of(data_.protocol) != before) settle_all();
}

}  // namespace ezmap
