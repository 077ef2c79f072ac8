// Patients are derived from people, so that they do not depend on the order of merging.

#include <fmt/format.h>

#include <boost/algorithm/string/trim.hpp>
#include <map>
#include <numeric>

#include "formats/common/text.hpp"
#include "scan/error.hpp"
#include "study/changes/changes.hpp"
#include "study/fingerprint.hpp"
#include "study/identity.hpp"

namespace ezmap {
namespace {

/// Sets of people, by their places in a list. Each is led by its first.
class Groups {
public:
    explicit Groups(const std::vector<Person>& people) : leaders_(people.size()) {
        std::iota(leaders_.begin(), leaders_.end(), 0);
        for (const Person& person : people) {
            labels_.push_back(person.label.empty() ? nullptr : &person.label.front());
        }
    }

    std::size_t leader(std::size_t member) {
        while (leaders_[member] != member) member = leaders_[member] = leaders_[leaders_[member]];
        return member;
    }

    /// The latest of its members'.
    std::string label(std::size_t member) {
        const auto* version = labels_[leader(member)];
        return version ? version->value : "";
    }

    void join(std::size_t a, std::size_t b) {
        const auto [first, second] = std::minmax({leader(a), leader(b)});
        const auto rank = [&](std::size_t at) {
            return labels_[at] ? std::pair(!labels_[at]->value.empty(), labels_[at]->order)
                               : std::pair(false, Order{-1});
        };
        if (rank(second) > rank(first)) labels_[first] = labels_[second];
        leaders_[second] = first;
    }

private:
    std::vector<std::size_t> leaders_;
    std::vector<const Version<std::string>*> labels_;
};

Groups groups_of(const std::vector<Person>& people, const std::map<Uid, std::size_t>& places) {
    Groups groups(people);
    for (std::size_t place = 0; place < people.size(); ++place) {
        for (const Uid other : people[place].same_as) {
            if (places.contains(other)) groups.join(place, places.at(other));
        }
    }
    std::map<std::string, std::size_t> first_with;
    for (std::size_t place = 0; place < people.size(); ++place) {
        const std::string label = lower_case(groups.label(place));
        if (!label.empty()) groups.join(place, first_with.try_emplace(label, place).first->second);
    }
    first_with.clear();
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
    std::ranges::sort(people, {}, [](const Person& each) {
        return std::tuple(each.pseudonym.empty(), each.since, each.uid);
    });
    std::map<Uid, std::size_t> places;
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

    std::set<std::size_t> with_scans;
    std::set<Uid> needed;
    for (StudyScan& scan : data_.scans) {
        const auto moved = places.find(value_of(scan.kept.moved_to));
        const std::size_t place = moved == places.end() ? places.at(scan.uid) : moved->second;
        with_scans.insert(groups.leader(place));
        needed.insert(scan.uid);
        for (const Version<Uid>& version : scan.kept.moved_to) needed.insert(version.value);
        scan.patient = people[place].patient;
    }
    std::vector<Patient> patients;
    std::set<std::string> pseudonyms;
    for (const std::size_t leader : with_scans) {
        std::string pseudonym = people[leader].pseudonym;
        while (!pseudonym.empty() && !pseudonyms.insert(pseudonym).second) {
            pseudonym = pseudonym_for(pseudonym);
        }
        patients.push_back({ids[leader], uid_from({"patient", text_of(people[leader].uid)}),
                            pseudonym, groups.label(leader)});
    }
    std::ranges::sort(patients, {}, &Patient::id);
    const std::vector<Patient> before = std::exchange(study_.patients_, std::move(patients));
    ++study_.revision_;
    for (StudyScan& scan : data_.scans) {
        const auto was = std::ranges::lower_bound(before, scan.patient, {}, &Patient::id);
        if (was == before.end() || *was != study_.patient(scan.patient)) {
            scan.revision = study_.revision_;
        }
    }

    std::set<Uid> gone;
    for (const auto& [uid, place] : places) {
        if (!needed.contains(uid) && !with_scans.contains(groups.leader(place))) gone.insert(uid);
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
    set(moved.kept.moved_to, person,
        {.scan = id,
         .what = "Moved to another patient",
         .old_value = study_.patient(moved.patient).pseudonym,
         .new_value = this->person(person).pseudonym});
    settle(moved);
    group_patients();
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
    if (const Patient* known = patient_called(*this, given)) return regroup(id, known->id);
    if (!patient(scan(id).patient).label.empty()) regroup(id, std::nullopt);
    set_label(scan(id).patient, given);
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
                     {.what = "Changed the label of patient " + patient(id).pseudonym,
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
