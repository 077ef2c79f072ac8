#include "study/autosave.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "formats/common/text.hpp"
#include "scan/error.hpp"
#include "study/file/manifest.hpp"
#include "study/parts.hpp"
#include "study/readers.hpp"
#include "study/study_file.hpp"

namespace ezmap {
namespace {

using Topic = AuditEntry::Topic;

bool share_a_record(const AuditEntry& a, const AuditEntry& b) {
    return a.scan == b.scan && reader_key(a.by.reader) == reader_key(b.by.reader);
}

/// The gradings that `last`'s reader has worked on here, each with their latest entry on it.
std::map<Uid, Uid> gradings_worked_on(const Study& study, const AuditEntry& last) {
    std::map<Uid, Uid> gradings;
    for (const AuditEntry& entry : study.audit()) {
        if (entry.made_at > 0 && entry.topic == Topic::grading && share_a_record(entry, last)) {
            gradings[entry.subject] = entry.uid;
        }
    }
    return gradings;
}

/// Whether the grading of record is part of the work. Otherwise it is left to the method or the
/// study file, which will give it again.
bool has_own_record(const Study& study, const StudyScan& scan, const std::map<Uid, Uid>& gradings) {
    const auto is_worked_on = [&](const Version<Uid>& each) {
        return gradings.contains(each.value);
    };
    const auto sets_it = [&](const AuditEntry& entry) {
        return entry.scan == scan.id && entry.topic == Topic::record && entry.made_at > 0 &&
               !entry.automatic;
    };
    return std::ranges::any_of(scan.kept.record, is_worked_on) ||
           std::ranges::any_of(study.audit(), sets_it);
}

StudyScan scan_to_store(const Study& study, ScanId id, const std::map<Uid, Uid>& gradings) {
    StudyScan scan = study.scan(id);
    scan.as_read = without_identity(scan.as_read);
    scan.as_read.date.reset();
    scan.kept.vessels = {};
    for (Attachment& attachment : scan.kept.attachments) attachment.picture = {};
    if (!has_own_record(study, scan, gradings)) {
        scan.kept.record.clear();
        scan.kept.has_had_record = false;
    }
    std::erase_if(scan.gradings, [&](const NamedGrading& each) {
        return !gradings.contains(each.uid) &&
               std::ranges::count(scan.kept.record, each.uid, &Version<Uid>::value) == 0;
    });
    return scan;
}

bool is_ready(const Study& study, const AuditEntry& last) {
    const auto is_known = [](const StudyScan& scan) { return !scan.fingerprint.empty(); };
    if (last.scan == ScanId{}) return std::ranges::any_of(study.scans(), is_known);
    // What is entered while a scan is still being read waits for its fingerprint.
    if (!is_known(study.scan(last.scan))) return false;
    bool ready = true;
    const StudyScan scan = scan_to_store(study, last.scan, gradings_worked_on(study, last));
    for_each_part(scan, [&](const Part& part) { ready = study.fetch(part) && ready; });
    return ready;
}

/// Every entry comes with all that it is about, or else restoring it would lose what it replaces.
StudyData data_to_store(const Study& study, ScanId id, const std::map<Uid, Uid>& gradings) {
    const StudyData& all = study.data();
    StudyData data{.rate_plan = all.rate_plan,
                   .agreement_plan = all.agreement_plan,
                   .cohort_plan = all.cohort_plan,
                   .files = all.files};
    data.protocol = all.protocol;
    if (id != ScanId{}) data.scans = {scan_to_store(study, id, gradings)};
    const auto is_stored = [&](const AuditEntry& entry) {
        if (id == ScanId{} || entry.scan != id) return entry.topic == Topic::plan;
        const StudyScan& scan = data.scans.front();
        if (entry.topic == Topic::record) return scan.kept.has_had_record;
        return entry.topic != Topic::grading || gradings.contains(entry.subject) ||
               scan.find(entry.subject) != nullptr;
    };
    std::ranges::copy_if(all.log, std::back_inserter(data.log), is_stored);
    if (id == ScanId{}) return data;
    const StudyScan& scan = data.scans.front();
    for (const Person& person : all.people) {
        if (person.uid != scan.uid && person.patient != scan.patient) continue;
        data.people.push_back({.uid = person.uid,
                               .since = person.since,
                               .pseudonym = person.pseudonym,
                               .same_as = person.same_as});
    }
    return data;
}

/// Unlike a study file it is neither measured nor deflated, as it is written after every stroke.
Bytes record_bytes(const Study& kept) {
    std::vector<ScanId> scans;
    for (const StudyScan& scan : kept.scans()) scans.push_back(scan.id);
    const WrittenManifest manifest = manifest_of(kept, scans, false);
    ZipWriter zip;
    Bytes bytes = zip.add({std::string(study_manifest), bytes_of(manifest.text), 0});
    append_piece(bytes, zip.add({std::string(study_arrays), manifest.arrays, 0}));
    for (const Part& part : manifest.parts) {
        append_piece(bytes, zip.add({member_of(part.hash), *kept.bytes_of(part), 0}));
    }
    append_piece(bytes, zip.finish());
    return bytes;
}

bool has_changes(const Study& study, const StudyScan& scan, const AutosaveLabel& label) {
    std::set<std::string_view> lacking;
    for (const std::string_view uid : split(label.last_change, " ")) lacking.insert(uid);
    for (const AuditEntry& entry : study.audit()) {
        if (entry.scan != scan.id && entry.scan != ScanId{}) continue;
        // Format 1 named the change by its words.
        if (entry.by.time_s == label.time_s &&
            label.last_change ==
                fmt::format("{} {}: {}", label.time_s, entry.grading, entry.what)) {
            return true;
        }
        lacking.erase(text_of(entry.uid));
    }
    return lacking.empty();
}

}  // namespace

bool Autosave::has_taken_all(const Study& study) {
    // A scan that has become one with another has its work under that one's id.
    const auto has_gone = [&](const AuditEntry& entry) {
        return entry.scan != ScanId{} && !study.find(entry.scan);
    };
    if (std::erase_if(due_, has_gone) > 0 || study.scans().empty()) repeat();
    if (study.last_work() <= seen_revision_) return due_.empty();
    for (const AuditEntry& entry : study.audit()) {
        const bool is_stored = entry.scan != ScanId{} || entry.topic == Topic::plan;
        if (entry.made_at <= seen_revision_ || entry.automatic || !is_stored) continue;
        std::erase_if(due_, [&](const AuditEntry& each) { return share_a_record(each, entry); });
        due_.push_back(entry);
    }
    seen_revision_ = study.last_work();
    return due_.empty();
}

bool Autosave::is_due(const Study& study) {
    if (has_taken_all(study)) return false;
    const auto ready =
        std::ranges::find_if(due_, [&](const AuditEntry& last) { return is_ready(study, last); });
    if (ready == due_.end()) return false;
    std::rotate(due_.begin(), ready, ready + 1);
    return true;
}

AutosaveRecord Autosave::take_next(const Study& study) {
    const AuditEntry last = due_.at(0);
    due_.erase(due_.begin());
    const std::map<Uid, Uid> gradings = gradings_worked_on(study, last);
    AutosaveLabel label{{}, last.by.reader, last.by.time_s, text_of(last.uid)};
    for (const auto& [grading, entry] : gradings) label.last_change += " " + text_of(entry);
    for (const StudyScan& scan : study.scans()) {
        if (scan.fingerprint.empty() || (last.scan != ScanId{} && scan.id != last.scan)) continue;
        label.fingerprint += (label.fingerprint.empty() ? "" : " ") + scan.fingerprint;
    }
    // The plan of a study that is opened later in the same page does not replace this one's.
    const auto first_plan = std::ranges::find(study.audit(), Topic::plan, &AuditEntry::topic);
    const std::string subject = last.scan == ScanId{}
                                    ? "plan-" + text_of(first_plan->uid)
                                    : std::to_string(static_cast<std::uint32_t>(last.scan));
    return {std::move(label), record_bytes(Study(data_to_store(study, last.scan, gradings))),
            subject + " " + reader_key(last.by.reader)};
}

void Autosave::repeat() { *this = {}; }

std::optional<ScanId> scan_that_lacks(const Study& study, const AutosaveLabel& label) {
    for (const std::string_view fingerprint : split(label.fingerprint, " ")) {
        const auto scan = std::ranges::find(study.scans(), fingerprint, &StudyScan::fingerprint);
        if (scan == study.scans().end()) continue;
        return has_changes(study, *scan, label) ? std::nullopt : std::optional(scan->id);
    }
    return std::nullopt;
}

void recover(Study& study, ScanId scan, Bytes record) {
    Study saved =
        read_study(read_study_members({{}, memory_source(std::move(record))}, UINT64_MAX));
    for (const StudyScan& each : saved.scans()) {
        if (each.uid != study.scan(scan).uid)
            throw InputError("The autosaved work is of another scan.");
    }
    study.merge(std::move(saved), true);
}

}  // namespace ezmap
