#include "study/listing.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <ranges>

#include "formats/common/text.hpp"
#include "study/changes/changes.hpp"
#include "study/file/seal.hpp"

namespace ezmap {
namespace {

std::string record_sentence(const StudyScan& scan) {
    std::vector<std::string> names;
    for (const NamedGrading& grading : scan.gradings) {
        if (std::ranges::count(scan.kept.record, grading.uid, &Version<Uid>::value) > 0) {
            names.push_back(grading.record.name);
        }
    }
    return fmt::format("There is no grading of record until one is chosen: {} disagree.",
                       names.size() > 1 ? fmt::to_string(fmt::join(names, " and ")) : "the files");
}

}  // namespace

std::vector<PatientId> patients_in_order(const Study& study) {
    std::vector<Patient> patients = study.patients();
    std::ranges::sort(patients, {}, &Patient::uid);
    std::ranges::stable_sort(patients, natural_less, &Patient::name);
    std::vector<PatientId> ids;
    ids.reserve(patients.size());
    for (const Patient& patient : patients) ids.push_back(patient.id);
    return ids;
}

std::vector<ScanId> scans_in_order(const Study& study) {
    std::map<PatientId, std::set<Eye>> eyes;
    for (const StudyScan& scan : study.scans()) eyes[scan.patient].insert(scan.info.eye);
    std::vector<ScanId> ids;
    for (const PatientId patient : patients_in_order(study)) {
        for (const Eye eye : eyes[patient]) {
            for (const ScanId visit : study.visits(patient, eye)) ids.push_back(visit);
        }
    }
    return ids;
}

std::string scan_title(const Study& study, const StudyScan& scan) {
    std::string title = study.patient(scan.patient).name();
    if (scan.info.eye != Eye::unknown) title.append(" ").append(name_of(scan.info.eye));
    if (scan.info.date) title += " " + iso_text(*scan.info.date);
    return title;
}

std::string why_no_record(const StudyScan& scan) {
    if (scan.record_disputed)
        return "The merged files disagree on its grading of record. Choose one.";
    switch (scan.no_record) {
        case NoRecord::returned:
            return "Its grading was returned on review.";
        case NoRecord::signed_at_other_scale:
            return "Its grading was signed at another scale. Sign it again.";
        case NoRecord::not_final:
            return "It is not final yet.";
        case NoRecord::withheld:
            return scan.left_out ? "It is left out of the trial."
                                 : "It fails the protocol's checks.";
        case NoRecord::other:
            break;
    }
    return scan.gradings.empty() ? "It has not been analysed." : "It has no grading of record.";
}

std::vector<Dispute> disputes(const Study& study) {
    std::vector<Dispute> found;
    const auto add = [&](bool disputed, ScanId scan, std::string_view what) {
        if (!disputed) return;
        found.push_back({scan, fmt::format("The files disagree on {}. The latest is used until it "
                                           "is set again.",
                                           what)});
    };
    if (was_edited(study.data())) {
        found.push_back({.sentence = "This study's file, or one that it came from, was edited "
                                     "outside EZMap. Its record cannot be relied on."});
    }
    add(disagree(study.data().protocol), {}, "the protocol");
    add(disagree(study.data().rate_plan), {}, "the plan for rates");
    add(disagree(study.data().agreement_plan), {}, "the plan for agreement");
    add(disagree(study.data().cohort_plan), {}, "the plan for the mixed model and a trial");
    std::map<PatientId, std::map<std::string, std::string>> labels;
    std::map<Uid, PatientId> patient_of;
    for (const Person& person : study.data().people) {
        patient_of[person.uid] = person.patient;
        if (value_of(person.label).empty()) continue;
        for (const Version<std::string>& label : person.label) {
            labels[person.patient].emplace(lower_case(label.value),
                                           label.value.empty() ? "nothing" : label.value);
        }
    }
    for (const PatientId id : patients_in_order(study)) {
        if (labels[id].size() < 2) continue;
        found.push_back(
            {.sentence = fmt::format(
                 "The files disagree on what to call {}: {}. Check whose scans they are, and set "
                 "the label again.",
                 study.patient(id).name(), fmt::join(labels[id] | std::views::values, " or "))});
    }
    for (const ScanId id : scans_in_order(study)) {
        const StudyScan& scan = study.scan(id);
        if (scan.record_disputed) found.push_back({id, record_sentence(scan)});
        const auto is_elsewhere = [&](const Version<Uid>& move) {
            return patient_of[move.value] != scan.patient;
        };
        add(std::ranges::any_of(scan.kept.moved_to, is_elsewhere), id, "whose scan it is");
        add(scan.entered_disputed, id, "its scale, eye or date");
        add(disagree(scan.kept.visit), id, "its visit or arm");
        add(disagree(scan.kept.left_out), id, "leaving it out");
        add(disagree(scan.kept.is_baseline), id, "whether it is the baseline");
        add(disagree(scan.kept.aligned_by_hand), id, "its alignment");
    }
    return found;
}

std::string change_text(const AuditEntry& entry) {
    if (entry.old_value.empty() && entry.new_value.empty()) return entry.what;
    const auto shown = [](const std::string& value) { return value.empty() ? "none" : value; };
    if (!entry.new_value.empty() && entry.what.ends_with(entry.new_value)) {
        return fmt::format("{} (before: {})", entry.what, shown(entry.old_value));
    }
    return fmt::format("{}: {} → {}", entry.what, shown(entry.old_value), shown(entry.new_value));
}

}  // namespace ezmap
