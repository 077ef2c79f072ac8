#include "study/file/seal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <set>

#include "formats/common/text.hpp"
#include "scan/error.hpp"
#include "scan/json_fields.hpp"
#include "segment/model_identity.hpp"
#include "study/file/manifest.hpp"
#include "study/fingerprint.hpp"
#include "study/parts.hpp"
#include "study/readers.hpp"
#include "study/study_file.hpp"

namespace ezmap {
namespace {

using nlohmann::json;

constexpr std::size_t hash_digits = 64;
constexpr std::string_view seal_start = R"(,"seal":")";
constexpr std::string_view seal_end = R"("})";

std::string hash_of_text(const std::string& text) { return sha256_hex(bytes_of(text)); }

std::string ending_of(std::string_view body, const Bytes& arrays) {
    const std::string seal = hash_of_text(sha256_hex(bytes_of(body)) + sha256_hex(arrays));
    return fmt::format("{}{}{}", seal_start, seal, seal_end);
}

Uid edit_subject() { return uid_from({"edited file"}); }

bool notes_edit(const AuditEntry& entry) {
    return entry.topic == AuditEntry::Topic::trial && entry.subject == edit_subject();
}

/// The log may end in an entry that reading it has added.
void check_chain(const json& entries, const Study& study, Verification& result) {
    std::string link;
    for (const json& written : entries) {
        const AuditEntry& entry = study.audit().at(result.entries++);
        const StudyScan* scan = study.find(entry.scan);
        link = chained(link, entry, scan ? scan->uid : Uid{});
        if (notes_edit(entry)) {
            result.faults.push_back(
                fmt::format("It was saved from an edited file, which was opened on {}.",
                            time_text(entry.by.time_s)));
        }
        if (written.contains("hash") && written.at("hash") == link) continue;
        result.faults.push_back(fmt::format(
            R"(The record of changes breaks at entry {} of {}, "{}": it was edited, or one before )"
            "it was taken out.",
            result.entries, entries.size(), entry.what));
        return;
    }
}

void check_parts(const Study& study, Verification& result) {
    std::set<Uid> seen;
    for (const StudyScan& scan : study.scans()) {
        for_each_part(scan, [&](const Part& part) {
            if (!seen.insert(part.hash).second || part_of(*study.bytes_of(part)).hash == part.hash)
                return;
            result.faults.push_back(fmt::format("{}, of scan {}, was edited.", member_of(part.hash),
                                                text_of(scan.uid)));
        });
    }
}

void check_images(const InputFile& file, const Study& study, Verification& result) {
    Catalog catalog;
    catalog_study(file, catalog);
    std::vector<ScanId> ids;
    ids.reserve(study.scans().size());
    for (const StudyScan& scan : study.scans()) ids.push_back(scan.id);
    for (const CatalogEntry& entry : catalog.scans) {
        const ScanInfo& info = entry.reader->info();
        std::vector<std::uint64_t> hashes;
        hashes.reserve(info.bscans);
        for (int bscan = 0; bscan < info.bscans; ++bscan) {
            hashes.push_back(hash_of(entry.reader->read_bscan(bscan)));
        }
        const StudyScan* scan = study.find(scan_with_images(study, ids, info));
        if (scan && has_fingerprint(study.package(), *scan, fingerprint_of(hashes))) continue;
        result.faults.push_back(fmt::format("The B-scans in images/{} were edited.", info.series));
    }
}

}  // namespace

std::string chained(const std::string& before, const AuditEntry& entry, Uid scan) {
    std::vector<std::string> replaces;
    replaces.reserve(entry.replaces.size());
    for (const Uid uid : entry.replaces) replaces.push_back(text_of(uid));
    std::ranges::sort(replaces);
    const json said =
        json::array({before, text_of(entry.uid), entry.order, entry.by.reader, entry.by.time_s,
                     entry.automatic, text_of(scan), text_of(entry.subject), entry.grading,
                     entry.what, entry.old_value, entry.new_value, replaces});
    return hash_of_text(said.dump(-1, ' ', false, json::error_handler_t::replace));
}

void add_seal(std::string& manifest, const Bytes& arrays) {
    manifest.pop_back();
    manifest += ending_of(manifest, arrays);
}

bool seal_holds(std::string_view manifest, const Bytes& arrays) {
    const std::size_t ending = seal_start.size() + hash_digits + seal_end.size();
    return manifest.size() > ending &&
           manifest.ends_with(ending_of(manifest.substr(0, manifest.size() - ending), arrays));
}

void note_edit(StudyData& data, std::string_view manifest) {
    data.log.push_back({.by = {.time_s = std::time(nullptr)},
                        .what = "Opened a file that had been edited outside EZMap",
                        .topic = AuditEntry::Topic::trial,
                        .subject = edit_subject(),
                        .automatic = true,
                        .uid = uid_from({manifest}),
                        .order = data.log.empty() ? 1 : data.log.back().order + 1});
}

bool was_edited(const StudyData& data) { return std::ranges::any_of(data.log, notes_edit); }

Verification verify_study(const InputFile& file, bool images) {
    const Study study = read_study(file);
    const StudyArchive archive(file);
    const Bytes manifest = archive.read(std::string(study_manifest));
    const json in = json::parse(manifest);
    Verification result{.is_sealed = in.contains("seal") || in.contains("locks")};
    if (!result.is_sealed) return result;
    check_chain(in.at("audit"), study, result);
    if (seal_holds(as_text(manifest), archive.read(std::string(study_arrays)))) {
        result.seal = in.at("seal");
    } else {
        result.faults.emplace_back(
            "Its seal is broken: its numbers, signatures, settings or record were edited.");
    }
    check_parts(study, result);
    if (images) check_images(file, study, result);
    return result;
}

}  // namespace ezmap
