// Masked packages going out and coming back. trial/package.cpp makes them.

#include <fmt/format.h>

#include <map>

#include "scan/error.hpp"
#include "study/changes/changes.hpp"
#include "study/file/seal.hpp"
#include "study/parts.hpp"
#include "study/readers.hpp"
#include "study/trial/package.hpp"
#include "study/trial/readings.hpp"

namespace ezmap {
namespace {

using Topic = AuditEntry::Topic;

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

void Study::note_package(const std::string& summary) {
    StudyChanges(*this).log({.what = "Made a masked package of " + summary, .topic = Topic::trial});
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
        throw InputError(
            "This package was edited outside EZMap. Ask its reader for their own file.");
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
