#pragma once

#include <algorithm>
#include <set>
#include <stdexcept>
#include <string>
#include <tuple>
#include <utility>

#include "study/study.hpp"

// What the operations of `Study` share. Nothing outside this library includes it.
namespace ezmap {

template <typename T>
T& required(T* found) {
    if (found == nullptr) throw std::out_of_range("The study holds no such id.");
    return *found;
}

/// The value that is used.
template <typename T>
T value_of(const Versions<T>& versions) {
    return versions.empty() ? T{} : versions.front().value;
}

template <typename T>
bool all_are(const Versions<T>& versions, const T& value) {
    return value_of(versions) == value &&
           std::ranges::all_of(versions, [&](const auto& each) { return each.value == value; });
}

template <typename T>
bool disagree(const Versions<T>& versions) {
    return !all_are(versions, value_of(versions));
}

/// The union, without what has been replaced.
template <typename T>
void unite(Versions<T>& versions, const Versions<T>& others, const std::set<Uid>& replaced) {
    for (const Version<T>& other : others) {
        const auto same = std::ranges::find(versions, other.change, &Version<T>::change);
        if (same == versions.end()) {
            versions.push_back(other);
        } else if (std::pair(other.automatic, other.order) <
                   std::pair(same->automatic, same->order)) {
            *same = other;
        }
    }
    std::erase_if(versions, [&](const Version<T>& each) { return replaced.contains(each.change); });
    std::ranges::sort(versions, {}, [](const Version<T>& each) {
        return std::tuple(each.automatic, -each.order, each.change);
    });
}

Uid scan_uid(const std::string& fingerprint, const ScanInfo& info);
/// Of someone who is no scan's own person.
Uid person_uid(const std::string& pseudonym);
/// The same for every run of a method, and for the same stored lines.
Uid program_grading_uid(const GradingOrigin& origin, const Part& content);
/// Of the change that makes a grading a scan's first of record, wherever that happens.
Uid first_record_uid(Uid scan, Uid grading);

void unite_attachments(std::vector<Attachment>& attachments, std::vector<Attachment> others,
                       const std::set<Uid>& replaced);

bool is_by_person(const NamedGrading& grading);
/// Whether a method sees the scan alike under both.
bool is_same_scale(const StudyScan& scan, const EnteredValues& a, const EnteredValues& b);
/// Whether measuring gives the same for both.
bool measure_alike(const ScanInfo& a, const ScanInfo& b);
std::string entered_text(const EnteredValues& entered);
/// Throws it as an InputError, unless it is empty.
void refuse_if(const std::string& obstacle);
/// What is final under the protocol, and so of record.
void settle_decision(StudyScan& scan, const Protocol& protocol);

class StudyChanges {
public:
    explicit StudyChanges(Study& study) : study_(study), data_(study.data_) {}

    Order next_order();
    template <typename Id>
    Id next_id() {
        return Id{++study_.last_id_};
    }

    StudyScan& scan(ScanId id) { return const_cast<StudyScan&>(study_.scan(id)); }
    NamedGrading& grading(ScanId scan, GradingId id) {
        return const_cast<NamedGrading&>(study_.grading(scan, id));
    }

    /// Adds who, when and, unless it has one, an id. It throws InputError for a change that a lock
    /// forbids, so log first.
    const AuditEntry& log(AuditEntry entry);
    void require_unlocked() const;

    /// Replaces every version, and logs that. False if they all had that value.
    template <typename T>
    bool set(Versions<T>& versions, T value, AuditEntry entry) {
        if (all_are(versions, value)) return false;
        for (const Version<T>& each : versions) entry.replaces.push_back(each.change);
        const AuditEntry& logged = log(std::move(entry));
        versions = {{std::move(value), logged.uid, logged.order, logged.automatic}};
        return true;
    }

    // These derive what is shown from what is kept.

    void settle(StudyScan& scan);
    void settle_all();
    void settle_values(StudyScan& scan);
    void group_patients();
    void forget_measurements(NamedGrading& grading);

    // Patients.

    Person& person(Uid uid);
    /// The one whose pseudonym the patient has.
    Person& first_person(PatientId patient);
    /// Gives the scan's person the key of a relative whose identity is spelt otherwise.
    void relate(const StudyScan& scan, std::size_t among_first_scans);
    void move(ScanId id, Uid person);
    Uid add_person(const StudyScan& scan);

    // Gradings.

    GradingId add(ScanId scan, Grading content, std::string name);
    GradingId add_own(ScanId scan, Grading content, const NamedGrading* original, bool masked);
    /// Changes lines or map with no record yet. Then comes `commit` or `end_unchanged`.
    void change(ScanId scan, GradingId id, const std::function<void(Grading&)>& change);
    void end_unchanged(ScanId scan, GradingId id);
    void commit(ScanId scan, GradingId id, const std::string& what, const std::string& old_value);
    /// What the log gives as a grading's value, such as "1.10 mm²".
    std::string value_text(ScanId scan, GradingId id);
    void pack(ScanId scan, GradingId id);
    /// Returns the one that stands: the scan's own, if that is as good.
    GradingId keep_program_grading(ScanId scan, GradingId id);
    /// Logs a reader's change, as the grading's new version.
    void renew(ScanId scan, GradingId id, AuditEntry entry);
    void set_record(ScanId scan, GradingId id, AuditEntry entry);
    void offer_as_record(ScanId scan, GradingId id);
    /// Whether the reader is now shown one scan's images and their own grading, and nothing else.
    void set_masked(bool masked) { study_.reader_is_masked_ = masked; }
    void unmask(ScanId scan, GradingId id, const std::string& why);
    void unmask_if_in_view(ScanId scan, GradingId id);

    // A trial.

    GradingId add_mean(ScanId scan, const NamedGrading& a, const NamedGrading& b);
    void decide(ScanId scan, GradingId id, Decision decision, AuditEntry entry);
    void add_lock(Lock lock, AuditEntry entry);
    /// Numbers that other rules made last only as long as their lock.
    void measure_anew_unless(std::string_view rules_of_numbers);
    void require_mergeable(const Study& other, bool unsaved) const;
    void merge_trial(const StudyData& theirs, const std::set<Uid>& replaced);
    std::vector<ScanId> take_back(Study package);

    // Merging.

    [[nodiscard]] std::set<Uid> replaced_changes() const;
    void absorb(Person other);
    void absorb(StudyScan& into, StudyScan other, const std::set<Uid>& replaced);
    void add_gradings(StudyScan& into, std::vector<NamedGrading> gradings,
                      const std::set<Uid>& replaced);
    void merge_log(std::vector<AuditEntry> other, bool unsaved);
    void find_last_work();

private:
    const AuditEntry& log_even_if_locked(AuditEntry entry);

    Study& study_;
    StudyData& data_;
};

}  // namespace ezmap
