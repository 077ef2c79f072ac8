// Patients are derived from people, so that they do not depend on the order of merging.

#include <fmt/format.h>

#include <boost/algorithm/string/trim.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <numeric>

#include "formats/common/text.hpp"
#include "scan/error.hpp"
#include "study/changes/changes.hpp"
#include "study/fingerprint.hpp"
#include "study/identity.hpp"

namespace ezmap {
namespace {

using Places = boost::unordered_flat_map<Uid, std::size_t>;

/// Sets of people, by their places in a list. Each is led by its first.
class Groups {
public:
    explicit Groups(std::size_t people) : leaders_(people), labels_(people) {
        std::iota(leaders_.begin(), leaders_.end(), 0);
    }

    std::size_t leader(std::size_t member) {
        while (leaders_[member] != member) member = leaders_[member] = leaders_[leaders_[member]];
        return member;
    }

    std::string_view label(std::size_t member) { return labels_[leader(member)]; }

    /// Unless it has a label already.
    void name(std::size_t member, std::string_view given) {
        if (label(member).empty()) labels_[leader(member)] = given;
    }

    void join(std::size_t a, std::size_t b) {
        const auto [first, second] = std::minmax({leader(a), leader(b)});
        name(first, labels_[second]);
        leaders_[second] = first;
    }

private:
    std::vector<std::size_t> leaders_;
    std::vector<std::string_view> labels_;
};

/// A group that files label differently joins nobody by that, since one mistyped name would make
/// two patients one. It has the latest of its labels that is no other group's.
void join_by_labels(Groups& groups, const std::vector<Person>& people) {
    struct Claim {
        std::size_t group;
        const Version<std::string>* label;
        std::string key;
    };
    std::vector<Claim> claims;
    for (std::size_t place = 0; place < people.size(); ++place) {
        if (value_of(people[place].label).empty()) continue;
        for (const Version<std::string>& label : people[place].label) {
            if (label.value.empty()) continue;
            claims.push_back({groups.leader(place), &label, lower_case(label.value)});
        }
    }
    std::ranges::stable_sort(claims, {}, [](const Claim& each) { return -each.label->order; });

    std::vector<std::string_view> keys(people.size());
    std::vector<bool> is_disputed(people.size());
    boost::unordered_flat_map<std::string_view, std::size_t> first_with;
    std::set<std::string_view> shared;
    for (const auto& [group, label, key] : claims) {
        if (keys[group].empty()) keys[group] = key;
        if (keys[group] != key) is_disputed[group] = true;
        if (first_with.try_emplace(key, group).first->second != group) shared.insert(key);
    }
    first_with.clear();
    for (const auto& [group, label, key] : claims) {
        if (is_disputed[group] && shared.contains(key)) continue;
        groups.name(group, label->value);
        groups.join(group, first_with.try_emplace(key, group).first->second);
    }
}

Groups groups_of(const std::vector<Person>& people, const Places& places) {
    Groups groups(people.size());
    for (std::size_t place = 0; place < people.size(); ++place) {
        for (const Uid other : people[place].same_as) {
            if (places.contains(other)) groups.join(place, places.at(other));
        }
    }
    join_by_labels(groups, people);
    boost::unordered_flat_map<std::string_view, std::size_t> first_with(people.size());
    for (std::size_t place = 0; place < people.size(); ++place) {
        for (const std::string& key : people[place].keys) {
            const std::size_t first = first_with.try_emplace(key, place).first->second;
            // The user's word that they are two counts for more than the files'.
            if (groups.label(place).empty() || groups.label(first).empty())
                groups.join(place, first);
        }
    }
    return groups;
}

const Patient* patient_called(const Study& study, const std::string& name) {
    const std::string key = lower_case(name);
    const auto found = std::ranges::find_if(study.patients(), [&](const Patient& each) {
        return !key.empty() && (lower_case(each.label) == key || lower_case(each.pseudonym) == key);
    });
    return found == study.patients().end() ? nullptr : &*found;
}

}  // namespace

Person& StudyChanges::person(Uid uid) {
    const auto found = std::ranges::find(data_.people, uid, &Person::uid);
    return required(found == data_.people.end() ? nullptr : &*found);
}

Person& StudyChanges::first_person(PatientId patient) {
    return *std::ranges::find(data_.people, study_.patient(patient).id, &Person::patient);
}

void StudyChanges::group_patients() {
    std::vector<Person>& people = data_.people;
    const auto rank = [](const Person& each) {
        return std::tuple(each.pseudonym.empty(), each.since, each.uid);
    };
    if (!std::ranges::is_sorted(people, {}, rank)) std::ranges::sort(people, {}, rank);
    Places places(people.size());
    for (const Person& person : people) places.emplace(person.uid, places.size());
    Groups groups = groups_of(people, places);

    std::vector<PatientId> ids(people.size(), PatientId{UINT32_MAX});
    for (std::size_t place = 0; place < people.size(); ++place) {
        PatientId& id = ids[groups.leader(place)];
        id = std::min(id, people[place].id);
    }
    for (std::size_t place = 0; place < people.size(); ++place) {
        people[place].patient = ids[groups.leader(place)];
    }

    std::vector<bool> has_scans(people.size());
    boost::unordered_flat_set<Uid> needed(people.size());
    for (StudyScan& scan : data_.scans) {
        const auto moved = places.find(value_of(scan.kept.moved_to));
        const std::size_t place = moved == places.end() ? places.at(scan.uid) : moved->second;
        has_scans[groups.leader(place)] = true;
        needed.insert(scan.uid);
        for (const Version<Uid>& version : scan.kept.moved_to) needed.insert(version.value);
        scan.patient = people[place].patient;
    }
    std::vector<Patient> patients;
    boost::unordered_flat_set<std::string> pseudonyms(people.size());
    for (std::size_t leader = 0; leader < people.size(); ++leader) {
        if (!has_scans[leader]) continue;
        std::string pseudonym = people[leader].pseudonym;
        while (!pseudonym.empty() && !pseudonyms.insert(pseudonym).second) {
            pseudonym = pseudonym_for(pseudonym);
        }
        patients.push_back({ids[leader], uid_from({"patient", text_of(people[leader].uid)}),
                            pseudonym, std::string(groups.label(leader))});
    }
    if (!std::ranges::is_sorted(patients, {}, &Patient::id))
        std::ranges::sort(patients, {}, &Patient::id);
    const std::vector<Patient> before = std::exchange(study_.patients_, std::move(patients));
    boost::unordered_flat_set<PatientId> changed;
    auto was = before.begin();
    for (const Patient& patient : study_.patients_) {
        while (was != before.end() && was->id < patient.id) ++was;
        if (was == before.end() || *was != patient) changed.insert(patient.id);
    }
    ++study_.revision_;
    for (StudyScan& scan : data_.scans) {
        if (changed.contains(scan.patient)) scan.revision = study_.revision_;
    }

    std::set<Uid> gone;
    for (const auto& [uid, place] : places) {
        if (!has_scans[groups.leader(place)] && !needed.contains(uid)) gone.insert(uid);
    }
    if (gone.empty()) return;
    std::erase_if(people, [&](const Person& each) { return gone.contains(each.uid); });
    std::erase_if(data_.log, [&](const AuditEntry& entry) {
        return entry.topic == AuditEntry::Topic::patient && gone.contains(entry.subject);
    });
}

void StudyChanges::relate(const StudyScan& scan, std::size_t among_first_scans) {
    if (scan.as_read.identity == Identity{}) return;
    for (std::size_t index = among_first_scans; index-- > 0;) {
        const StudyScan& other = data_.scans[index];
        if (other.as_read.simulated == scan.as_read.simulated &&
            other.as_read.identity != Identity{} &&
            is_same_person(other.as_read.identity, scan.as_read.identity)) {
            Person& relative = person(other.uid);
            Person& own = person(scan.uid);
            relative.keys.insert(own.keys.begin(), own.keys.end());
            own.keys = relative.keys;
            return;
        }
    }
}

Uid StudyChanges::add_person(const StudyScan& scan) {
    require_unlocked();
    std::string pseudonym = pseudonym_for(text_of(scan.uid));
    while (std::ranges::count(data_.people, pseudonym, &Person::pseudonym) > 0) {
        pseudonym = pseudonym_for(pseudonym);
    }
    return data_.people
        .emplace_back(Person{.id = next_id<PatientId>(),
                             .uid = person_uid(pseudonym),
                             .since = next_order(),
                             .pseudonym = pseudonym})
        .uid;
}

void StudyChanges::move(ScanId id, Uid person) {
    StudyScan& moved = scan(id);
    const bool stays = this->person(person).patient == moved.patient;
    AuditEntry entry{.scan = id, .what = "Assigned to its patient"};
    // Until a scan has been read, its patient has no pseudonym to be moved from.
    if (const std::string& from = study_.patient(moved.patient).pseudonym;
        !stays && !from.empty()) {
        entry.what = "Moved to another patient";
        entry.old_value = from;
        entry.new_value = this->person(person).pseudonym;
    }
    set(moved.kept.moved_to, person, std::move(entry));
    settle(moved);
    if (!stays) group_patients();
}

PatientId Study::regroup(ScanId id, std::optional<PatientId> patient) {
    StudyChanges changes(*this);
    if (patient != scan(id).patient || disagree(scan(id).kept.moved_to)) {
        changes.move(id,
                     patient ? changes.first_person(*patient).uid : changes.add_person(scan(id)));
    }
    return scan(id).patient;
}

PatientId Study::assign_patient(ScanId id, const std::string& name) {
    const std::string given = boost::trim_copy(name);
    if (given.empty()) return scan(id).patient;
    if (const Patient* known = patient_called(*this, given)) {
        regroup(id, known->id);
    } else {
        if (!patient(scan(id).patient).label.empty()) regroup(id, std::nullopt);
        set_label(scan(id).patient, given);
    }
    // Said of the scan itself, so that a file which says otherwise disputes it.
    StudyChanges changes(*this);
    if (scan(id).kept.moved_to.empty())
        changes.move(id, changes.first_person(scan(id).patient).uid);
    return scan(id).patient;
}

void Study::set_label(PatientId id, const std::string& label) {
    const std::string given = boost::trim_copy(label);
    if (const Patient* other = patient_called(*this, given); other && other->id != id) {
        throw InputError(fmt::format(
            "Another patient is called {}. If they are one, move the scans under Follow-up.",
            given));
    }
    StudyChanges changes(*this);
    Person& first = changes.first_person(id);
    Versions<std::string> versions;
    for (const Person& person : data_.people) {
        if (person.patient == id) unite(versions, person.label, {});
    }
    if (!changes.set(versions, given,
                     {.what = patient(id).pseudonym.empty()
                                  ? "Named a new patient"
                                  : "Changed the label of patient " + patient(id).pseudonym,
                      .old_value = patient(id).label,
                      .new_value = given,
                      .topic = AuditEntry::Topic::patient,
                      .subject = first.uid})) {
        return;
    }
    for (Person& person : data_.people) {
        if (person.patient != id || &person == &first) continue;
        person.label.clear();
        // It may have been the old label that held them together.
        person.same_as.insert(first.uid);
    }
    first.label = std::move(versions);
    changes.group_patients();
}

}  // namespace ezmap
