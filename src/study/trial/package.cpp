// Whatever goes into a package is named here, field by field. Nothing is copied and then stripped,
// so a field that a study gains later stays out.

#include "study/trial/package.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <set>

#include "formats/common/text.hpp"
#include "scan/error.hpp"
#include "study/changes/changes.hpp"
#include "study/fingerprint.hpp"
#include "study/readers.hpp"
#include "study/trial/masked_comment.hpp"
#include "study/trial/readings.hpp"
#include "study/trial/schedule.hpp"

namespace ezmap {
namespace {

constexpr std::array copies{0, 1};

struct Item {
    const StudyScan* scan = nullptr;
    const NamedGrading* returned = nullptr;
    int copy = 0;
};

std::string masked_fingerprint(const Package& package, const std::string& fingerprint, int copy) {
    return text_of(uid_from({text_of(package.uid), fingerprint, std::to_string(copy)}));
}

ScanInfo masked_info(const ScanInfo& info) {
    ScanInfo masked;
    masked.format = "masked";
    masked.simulated = info.simulated;
    masked.eye = info.eye;
    masked.bscans = info.bscans;
    masked.width = info.width;
    masked.height = info.height;
    masked.pattern = info.pattern;
    masked.um_across = info.um_across;
    masked.um_deep = info.um_deep;
    masked.um_between = info.um_between;
    masked.scale_origin = info.um_across ? ScaleOrigin::read : ScaleOrigin::unknown;
    masked.paths = info.paths;
    masked.paths_oriented = info.paths_oriented;
    masked.fundus_size_mm = info.fundus_size_mm;
    return masked;
}

NamedGrading masked_grading(const NamedGrading& grading, std::string name) {
    NamedGrading masked;
    masked.uid = grading.uid;
    masked.origin = grading.origin;
    masked.origin.backend.clear();
    masked.origin.area_sd_share.reset();
    masked.kept.change = grading.kept.change;
    masked.kept.name = std::move(name);
    masked.kept.fovea = grading.kept.fovea;
    masked.kept.base = grading.kept.base;
    masked.kept.changes = grading.kept.changes;
    return masked;
}

NamedGrading returned_grading(const NamedGrading& grading, const std::set<std::string>& words) {
    NamedGrading masked = masked_grading(grading, "Returned");
    GradingRecord& record = masked.record;
    record.made.reader = grading.record.made.reader;
    record.signed_off = record.made;
    record.masked = true;
    record.untouched = authors_of(grading).empty();
    record.reviews = {{.comment = masked_comment(grading.record.reviews.back().comment, words)}};
    return masked;
}

/// Returns how many it adds.
int add_repeats_and_shuffle(std::vector<Item>& items, double repeat_percent) {
    std::mt19937_64 random(static_cast<std::uint64_t>(random_uid()));
    std::ranges::shuffle(items, random);
    const auto fresh =
        std::ranges::stable_partition(items, std::logical_not{}, &Item::returned).begin() -
        items.begin();
    const int repeats = static_cast<int>(std::ceil(fresh * repeat_percent / 100 - 1e-9));
    items.reserve(items.size() + repeats);
    for (int index = 0; index < repeats; ++index) items.push_back({items[index].scan, nullptr, 1});
    // A repeat that follows its twin would be recognised.
    for (int attempt = 0; attempt < 100; ++attempt) {
        std::ranges::shuffle(items, random);
        if (std::ranges::adjacent_find(items, {}, &Item::scan) == items.end()) break;
    }
    return repeats;
}

std::optional<Item> item_for(const StudyScan& scan, const std::string& reader) {
    for (const Reading& reading : readings_of(scan)) {
        if (reader_key(reading.reader()) != reader_key(reader)) continue;
        if (!is_returned(reading.latest->record) || scan.decision) return std::nullopt;
        return Item{&scan, reading.latest};
    }
    return Item{&scan};
}

}  // namespace

PackageChoices package_choices(const Study& master, std::string reader) {
    const Protocol* protocol = master.protocol();
    if (protocol == nullptr) return {std::move(reader)};
    return {std::move(reader), protocol->start, protocol->repeat_percent.value_or(0)};
}

MadePackage make_package(const Study& master, const PackageChoices& choices,
                         const std::function<bool(ScanId)>& has_images) {
    const Package package{random_uid(), std::string(trimmed(choices.reader))};
    if (master.package()) throw InputError("This is a package itself. Open the trial's study.");
    if (master.is_locked()) throw InputError(std::string(locked_refusal));
    if (package.reader.empty()) throw InputError("Name the reader whom the package is for.");
    if (!(choices.repeat_percent >= 0 && choices.repeat_percent <= 100)) {
        throw InputError("The share of repeats is from 0 to 100 %.");
    }
    MadePackage made;
    std::vector<Item> items;
    for (const ScanId id : scans_to_read(master)) {
        const std::optional<Item> item = item_for(master.scan(id), package.reader);
        if (item && has_images(id)) items.push_back(*item);
        made.without_images += item && !has_images(id);
    }
    if (items.empty()) {
        throw InputError(made.without_images > 0
                             ? "A package needs the scans' images, and this study has none of them."
                             : fmt::format("No scan awaits {}.", package.reader));
    }
    made.repeats = add_repeats_and_shuffle(items, choices.repeat_percent);

    const std::set<std::string> words = telling_words(master, package.reader);
    StudyData data;
    data.package = package;
    data.files = master.data().files;
    for (const auto& [original, returned, copy] : items) {
        StudyScan& scan = data.scans.emplace_back();
        scan.id = static_cast<ScanId>(data.scans.size());
        scan.as_read = masked_info(original->info);
        scan.fingerprint = masked_fingerprint(package, original->fingerprint, copy);
        scan.uid = scan_uid(scan.fingerprint, scan.as_read);
        scan.kept.since = std::ssize(data.scans);
        const NamedGrading* result = method_result(*original);
        if (returned) {
            scan.gradings.push_back(returned_grading(*returned, words));
            ++made.returned;
        } else if (choices.start == Protocol::Start::model && result) {
            scan.gradings.push_back(masked_grading(*result, "Automatic"));
        }
        // Not "P-", or it could be taken for the patient's own.
        data.people.push_back(
            {.uid = scan.uid, .pseudonym = "M" + pseudonym_for(scan.fingerprint).substr(1)});
        made.originals[scan.id] = original->id;
    }
    made.study = Study(std::move(data));
    made.summary = fmt::format("{} scan{} for {}, from {}; repeats: {}, returned: {}", items.size(),
                               items.size() == 1 ? "" : "s", package.reader,
                               choices.start == Protocol::Start::model ? "the model" : "blank",
                               made.repeats, made.returned);
    return made;
}

bool is_masked_as(const Package& package, const std::string& fingerprint,
                  const std::string& masked) {
    return std::ranges::any_of(
        copies, [&](int copy) { return masked_fingerprint(package, fingerprint, copy) == masked; });
}

std::string taking_back_text(const Study& master, std::uint64_t revision) {
    const auto note = std::ranges::find_if(master.audit(), [&](const AuditEntry& entry) {
        return entry.topic == AuditEntry::Topic::trial && entry.made_at > revision;
    });
    return note == master.audit().end() ? "This package holds no grading that the study lacks."
                                        : note->what + ".";
}

std::vector<ScanId> originals_of(const Study& master, const Study& package) {
    std::map<Uid, ScanId> by_masked_uid;
    for (const StudyScan& scan : master.scans()) {
        for (const int copy : copies) {
            const std::string masked =
                masked_fingerprint(*package.package(), scan.fingerprint, copy);
            by_masked_uid[scan_uid(masked, scan.as_read)] = scan.id;
        }
    }
    std::vector<ScanId> ids;
    ids.reserve(package.scans().size());
    for (const StudyScan& scan : package.scans()) ids.push_back(by_masked_uid[scan.uid]);
    return ids;
}

}  // namespace ezmap
