// Making gradings, signing and reviewing them, and the grading of record.

#include <fmt/format.h>

#include <boost/algorithm/string/trim.hpp>
#include <ctime>

#include "measure/quantities.hpp"
#include "scan/error.hpp"
#include "study/changes/changes.hpp"
#include "study/parts.hpp"
#include "study/readers.hpp"

namespace ezmap {
namespace {

using Kind = GradingOrigin::Kind;
using Topic = AuditEntry::Topic;

constexpr std::string_view masked_ending = " (masked)";

std::string default_name(const GradingOrigin& origin) {
    switch (origin.kind) {
        case Kind::model:
            if (origin.model_name.find('+') != std::string::npos) {
                return fmt::format("Own model ({})", origin.method);
            }
            if (origin.method.empty() || origin.method == "default") return "Automatic";
            return fmt::format("Automatic ({})", origin.method);
        case Kind::device:
            return "Device lines";
        case Kind::file:
            return "Lines in the file";
        case Kind::simulation:
            return "Simulated truth";
        case Kind::reader:
            break;
    }
    return "Corrected";
}

void require_size(const Grading& grading, const ScanInfo& info) {
    if (grading.bscan_count() == info.bscans && grading.width() == info.width) return;
    throw InputError(
        fmt::format("The grading has {} B-scans of {} A-scans, but the scan has {} of {}.",
                    grading.bscan_count(), grading.width(), info.bscans, info.width));
}

AuditEntry about(ScanId scan, const NamedGrading& grading, AuditEntry entry) {
    entry.scan = scan;
    entry.grading = grading.record.name;
    entry.topic = Topic::grading;
    entry.subject = grading.uid;
    return entry;
}

std::string record_text(const StudyScan& scan) {
    if (scan.record_disputed) return "disputed";
    return scan.grading_of_record() ? scan.grading_of_record()->record.name : "none";
}

bool has_twin(const StudyScan& scan, const NamedGrading& grading) {
    return std::ranges::count(scan.gradings, grading.uid, &NamedGrading::uid) > 1;
}

void erase(StudyScan& scan, GradingId id) {
    std::erase_if(scan.gradings, [id](const NamedGrading& each) { return each.id == id; });
}

// Agreement pairs gradings by name, so its plan goes with the last grading that had one. Renaming
// "Corrected" also takes the number from "Corrected 2".
void follow_new_names(Study& study, const StudyScan& scan,
                      const std::vector<NamedGrading>& before) {
    const auto follow = [&](std::string& name) {
        const auto had_it = std::ranges::find_if(
            before, [&](const NamedGrading& each) { return each.record.name == name; });
        const bool is_elsewhere = std::ranges::any_of(study.scans(), [&](const StudyScan& other) {
            return other.id != scan.id && other.find(name) != nullptr;
        });
        if (had_it != before.end() && !is_elsewhere) name = scan.find(had_it->id)->record.name;
    };
    AgreementPlan plan = study.agreement_plan();
    follow(plan.gradings.reference);
    std::ranges::for_each(plan.gradings.methods, follow);
    std::erase(plan.gradings.methods, plan.gradings.reference);
    if (plan != study.agreement_plan()) study.set_agreement_plan(plan);
}

}  // namespace

GradingId StudyChanges::add(ScanId scan, Grading content, std::string name) {
    StudyScan& owner = this->scan(scan);
    require_size(content, owner.info);
    const auto id = next_id<GradingId>();
    NamedGrading added{
        .id = id,
        .uid = random_uid(),
        .record = {.made = {.time_s = std::time(nullptr)}},
        .origin = content.origin,
        .made_with = owner.entered,
        .revision = ++study_.revision_,
        .kept = {.since = next_order(),
                 .name = name.empty() ? default_name(content.origin) : std::move(name)},
        .cache = std::make_shared<GradingCache>()};
    added.cache->content = std::make_shared<Grading>(std::move(content));
    added.cache->is_being_made = true;
    owner.gradings.push_back(std::move(added));
    settle(owner);
    return id;
}

GradingId StudyChanges::add_own(ScanId scan, Grading content, const NamedGrading* original,
                                bool masked) {
    require_unlocked();
    content.origin.kind = Kind::reader;
    std::string name = study_.reader_;
    if (name.empty()) name = original ? "Corrected" : "From blank";
    const NamedGrading from = original ? *original : NamedGrading{};
    if (masked && is_returned(from.record)) name += ", revised";
    if (masked) name += masked_ending;
    const GradingId id = add(scan, std::move(content), name);
    NamedGrading& added = grading(scan, id);
    added.record.made.reader = study_.reader_;
    added.record.masked = masked;
    added.record.from_package = masked && study_.package();
    if (original) {
        added.record.earlier_authors = authors_of(from);
        added.parent = from.uid;
        added.kept.parent_name = from.record.name;
        // A copy of a correction shares its base, so that no grading needs more than two parts.
        added.kept.base = from.kept.base ? from.kept.base : from.kept.changes;
        if (from.kept.base) {
            added.cache->base = from.cache->base;
        } else if (from.kept.changes) {
            added.cache->base = from.cache->content;
        }
    }
    settle(this->scan(scan));
    return id;
}

void StudyChanges::change(ScanId scan, GradingId id, const std::function<void(Grading&)>& change) {
    std::ignore = study_.content(scan, id);
    NamedGrading& named = grading(scan, id);
    const GradingCache& old = *named.cache;
    const bool is_shared = named.cache.use_count() > 1 || old.content.use_count() > 1;
    named.cache = std::make_shared<GradingCache>(GradingCache{
        is_shared ? std::make_shared<Grading>(*old.content) : old.content, old.base, true});
    named.revision = this->scan(scan).revision = ++study_.revision_;
    change(*named.cache->content);
    named.origin = named.cache->content->origin;
}

void StudyChanges::end_unchanged(ScanId scan, GradingId id) {
    NamedGrading& named = grading(scan, id);
    named.cache->is_being_made = !named.is_kept();
    std::ignore = study_.content(scan, id);
}

void StudyChanges::pack(ScanId scan, GradingId id) {
    const Grading& content = study_.content(scan, id);
    NamedGrading& named = grading(scan, id);
    named.kept.changes = part_of(pack_changes(content, named.cache->base.get()));
    named.kept.fovea = content.fovea;
    named.cache->is_being_made = false;
}

std::string StudyChanges::value_text(ScanId scan, GradingId id) {
    const Measurements& numbers = study_.numbers(scan, id);
    return ezmap::value_text(main_quantity(numbers), numbers);
}

void StudyChanges::renew(ScanId scan, GradingId id, AuditEntry entry) {
    NamedGrading& named = grading(scan, id);
    const bool forks = has_twin(this->scan(scan), named);
    const Uid former = std::exchange(named.uid, forks ? random_uid() : named.uid);
    if (named.is_kept()) {
        entry.replaces = {named.kept.change};
    } else if (named.origin.kind == Kind::reader) {
        const std::string& parent = named.record.based_on;
        log(about(scan, named,
                  {.what = parent.empty() ? "Started from blank" : "Copied from " + parent}));
    }
    named.kept.change = log(about(scan, named, std::move(entry))).uid;
    // Otherwise the other copy would become the record unasked.
    if (forks && value_of(this->scan(scan).kept.record) == former) {
        set_record(scan, id, {.what = "Became the grading of record"});
    }
    settle(this->scan(scan));
}

void StudyChanges::unmask(ScanId scan, GradingId id, const std::string& why) {
    NamedGrading& named = grading(scan, id);
    if (!std::exchange(named.record.masked, false)) return;
    named.record.unmasked = why;
    std::string& name = named.kept.name;
    if (name.ends_with(masked_ending)) name.resize(name.size() - masked_ending.size());
    if (named.is_kept()) {
        named.kept.named = next_order();
        renew(scan, id, {.what = "Is masked no longer: " + why});
    }
    settle(this->scan(scan));
}

void StudyChanges::unmask_if_in_view(ScanId scan, GradingId id) {
    if (!study_.reader_is_masked_)
        unmask(scan, id, "it was changed or signed outside the worklist");
}

void StudyChanges::commit(ScanId scan, GradingId id, const std::string& what,
                          const std::string& old_value) {
    unmask_if_in_view(scan, id);
    NamedGrading& named = grading(scan, id);
    if (named.cache->is_being_made) pack(scan, id);
    Signature& made = named.record.made;
    if (made.reader.empty() && !study_.reader_.empty()) {
        made.reader = study_.reader_;
        log(about(scan, named, {.what = "Named its author", .new_value = made.reader}));
    }
    AuditEntry entry{.what = what};
    if (!old_value.empty()) {
        entry.old_value = old_value;
        entry.new_value = value_text(scan, id);
        made.time_s = std::time(nullptr);
    }
    renew(scan, id, std::move(entry));
    offer_as_record(scan, id);
}

void StudyChanges::set_record(ScanId scan, GradingId id, AuditEntry entry) {
    StudyScan& owner = this->scan(scan);
    const NamedGrading* chosen = owner.find(id);
    entry.scan = scan;
    entry.topic = Topic::record;
    entry.old_value = record_text(owner);
    entry.new_value = chosen ? chosen->record.name : "none";
    if (chosen) entry.grading = chosen->record.name;
    if (chosen && entry.automatic && !owner.kept.has_had_record && !owner.fingerprint.empty()) {
        entry.uid = first_record_uid(owner.uid, chosen->uid);
    }
    set(owner.kept.record, chosen ? chosen->uid : Uid{}, std::move(entry));
    owner.kept.has_had_record = true;
    settle(owner);
}

void StudyChanges::offer_as_record(ScanId scan, GradingId id) {
    StudyScan& owner = this->scan(scan);
    const NamedGrading& own = grading(scan, id);
    const bool is_reading = is_from_worklist(own.record);
    if (study_.protocol() || study_.package() || owner.of_record == id ||
        (is_reading && !own.record.signed_off)) {
        return;
    }
    const NamedGrading* present = owner.grading_of_record();
    const bool is_anothers =
        present && present->origin.kind == Kind::reader && present->uid != own.parent &&
        !present->record.made.reader.empty() &&
        reader_key(present->record.made.reader) != reader_key(own.record.made.reader);
    if (!is_anothers && !owner.record_disputed) {
        set_record(scan, id, {.what = "Became the grading of record"});
    } else if (is_reading && !owner.kept.record.empty()) {
        // As if the two had worked in files of their own.
        const AuditEntry& entry = log({.scan = scan,
                                       .grading = own.record.name,
                                       .what = "Is a second reading, so the record is to be chosen",
                                       .old_value = record_text(owner),
                                       .new_value = "disputed",
                                       .topic = Topic::record});
        for (Version<Uid>& version : owner.kept.record) version.automatic = false;
        unite(owner.kept.record, {{own.uid, entry.uid, entry.order}}, {});
        settle(owner);
    }
}

GradingId StudyChanges::keep_program_grading(ScanId scan, GradingId id) {
    pack(scan, id);
    StudyScan& owner = this->scan(scan);
    NamedGrading added = grading(scan, id);
    erase(owner, id);
    added.partial = false;
    added.uid = added.kept.change = program_grading_uid(added.origin, added.kept.changes);
    if (const NamedGrading* earlier = owner.find(added.uid); earlier == nullptr) {
        owner.gradings.push_back(std::move(added));
    } else if (id = earlier->id; study_.is_stale(scan, id)) {
        log({.scan = scan,
             .grading = earlier->record.name,
             .what = "Analysed again",
             .old_value = entered_text(earlier->made_with),
             .new_value = entered_text(added.made_with),
             .automatic = true});
        added.id = id;
        added.kept.since = earlier->kept.since;
        added.kept.name = earlier->kept.name;
        added.kept.named = earlier->kept.named;
        grading(scan, id) = std::move(added);
    }
    settle(owner);
    return id;
}

GradingId Study::add_result(ScanId scan, Grading grading, Takes takes) {
    return finish_result(scan, begin_result(scan, std::move(grading)), takes);
}

GradingId Study::begin_result(ScanId scan, Grading blank) {
    StudyChanges changes(*this);
    const GradingId id = changes.add(scan, std::move(blank), {});
    changes.grading(scan, id).partial = true;
    changes.settle(changes.scan(scan));
    return id;
}

void Study::fill_result(ScanId scan, GradingId partial, const std::function<void(Grading&)>& fill) {
    if (!grading(scan, partial).partial) throw std::logic_error("That result is finished.");
    StudyChanges(*this).change(scan, partial, fill);
}

GradingId Study::finish_result(ScanId scan, GradingId partial, Takes takes) {
    if (!grading(scan, partial).partial) throw std::logic_error("That result is finished.");
    require_size(content(scan, partial), this->scan(scan).info);
    if (is_locked()) {
        discard(scan, partial);
        return {};
    }
    StudyChanges changes(*this);
    const GradingId id = changes.keep_program_grading(scan, partial);
    if (protocol()) return id;
    const StudyScan& owner = this->scan(scan);
    const NamedGrading* present = owner.grading_of_record();
    const bool is_vacant = !owner.record_disputed && value_of(owner.kept.record) == Uid{};
    if (is_vacant || (takes == Takes::record_from_method && present && !is_by_person(*present))) {
        changes.set_record(scan, id, {.what = "Became the grading of record", .automatic = true});
    }
    return id;
}

void Study::discard(ScanId scan, GradingId id) {
    const NamedGrading* found = this->scan(scan).find(id);
    if (found == nullptr || found->is_kept()) return;
    StudyChanges changes(*this);
    erase(changes.scan(scan), id);
    changes.settle(changes.scan(scan));
}

bool Study::is_stale(ScanId scan, GradingId id) const {
    const NamedGrading& named = grading(scan, id);
    return named.origin.kind == Kind::model && named.is_kept() && !named.kept.outdated &&
           !is_same_scale(this->scan(scan), named.made_with, this->scan(scan).entered);
}

GradingId Study::add_stored_lines(ScanId scan, Grading grading) {
    StudyChanges changes(*this);
    return changes.keep_program_grading(scan, changes.add(scan, std::move(grading), {}));
}

GradingId Study::import_grading(ScanId scan, Grading grading, const std::string& name) {
    StudyChanges changes(*this);
    changes.require_unlocked();
    grading.origin = {.kind = Kind::file, .method = "imported"};
    const GradingId id = changes.add(scan, std::move(grading), boost::trim_copy(name));
    changes.grading(scan, id).record.made.reader = reader_;
    changes.pack(scan, id);
    changes.renew(scan, id, {.what = "Imported", .new_value = changes.value_text(scan, id)});
    return id;
}

GradingId Study::begin_copy(ScanId scan, GradingId original, bool masked) {
    Grading copy = copy_for_correcting(this->scan(scan).info, content(scan, original));
    return StudyChanges(*this).add_own(scan, std::move(copy), &grading(scan, original), masked);
}

GradingId Study::begin_blank(ScanId scan, const ScanPixels* pixels, bool masked) {
    const ScanInfo& info = this->scan(scan).info;
    Grading blank(info.bscans, info.width, EzState::absent);
    if (pixels != nullptr && pixels->bscans.size() == blank.bscans.size()) {
        for (std::size_t bscan = 0; bscan < blank.bscans.size(); ++bscan) {
            if (pixels->bscans[bscan].image.empty()) {
                blank.bscans[bscan] = GradedBScan(info.width, EzState::ungradable);
            }
        }
    }
    return StudyChanges(*this).add_own(scan, std::move(blank), nullptr, masked);
}

GradingId Study::sign_off(ScanId scan, GradingId id, bool even_without_ez) {
    refuse_if(obstacle_to_sign_off(*this, grading(scan, id)));
    if (!even_without_ez && is_empty_blank(*this, scan, id)) {
        throw InputError("No EZ is marked in this grading. Mark it, or sign it as having none.");
    }
    if (!is_open_to_reader(*this, grading(scan, id))) id = begin_copy(scan, id);
    StudyChanges changes(*this);
    changes.unmask_if_in_view(scan, id);
    NamedGrading& named = changes.grading(scan, id);
    named.record.untouched = !named.is_kept() && named.parent != Uid{};
    named.record.signed_off = Signature{reader_, std::time(nullptr)};
    named.made_with = this->scan(scan).entered;
    changes.commit(scan, id, "Signed off", {});
    return id;
}

void Study::review(ScanId scan, GradingId id, bool approved, std::string comment) {
    refuse_if(obstacle_to_review(*this, grading(scan, id)));
    StudyChanges changes(*this);
    NamedGrading& named = changes.grading(scan, id);
    const AuditEntry& entry =
        changes.log(about(scan, named,
                          {.what = (approved ? "Approved on review" : "Returned on review") +
                                   (comment.empty() ? "" : " (" + comment + ")"),
                           .old_value = std::string(name_of(named.record.status)),
                           .new_value = approved ? "approved" : "returned"}));
    named.record.reviews.push_back({entry.by, approved, std::move(comment), entry.order});
    changes.settle(changes.scan(scan));
}

void Study::delete_grading(ScanId scan, GradingId id) {
    const NamedGrading& named = grading(scan, id);
    if (!can_delete(*this, named)) throw InputError("Only your own unsigned work can be deleted.");
    if (!named.is_kept()) {
        discard(scan, id);
        return;
    }
    StudyChanges changes(*this);
    StudyScan& owner = changes.scan(scan);
    changes.log(about(scan, named, {.what = "Deleted", .replaces = {named.kept.change}}));
    Versions<Uid> others = owner.kept.record;
    std::erase_if(others, [&](const Version<Uid>& each) { return each.value == named.uid; });
    if (others.size() < owner.kept.record.size() && !has_twin(owner, named)) {
        const NamedGrading* next = owner.find(others.empty() ? named.parent : value_of(others));
        for (const NamedGrading& each : owner.gradings) {
            const bool is_result =
                each.origin.kind == Kind::model && each.is_kept() && !each.kept.outdated;
            if (next == nullptr && is_result) next = &each;
        }
        changes.set_record(scan, next && !disagree(others) ? next->id : GradingId{},
                           {.what = "Became the grading of record"});
    }
    erase(owner, id);
    changes.settle(owner);
}

void Study::choose_record(ScanId scan, GradingId id) {
    const NamedGrading& named = grading(scan, id);
    if (this->scan(scan).of_record == id) return;
    refuse_if(obstacle_to_record(*this, named));
    StudyChanges changes(*this);
    if (has_twin(this->scan(scan), named)) {
        changes.renew(scan, id, {.what = "Kept apart from a copy that was changed elsewhere"});
    }
    changes.set_record(scan, id, {.what = "Chosen as the grading of record"});
}

void Study::rename_grading(ScanId scan, GradingId id, const std::string& name) {
    StudyChanges changes(*this);
    NamedGrading& named = changes.grading(scan, id);
    const std::string given = boost::trim_copy(name);
    if (given.empty() || given == named.record.name) return;
    if (this->scan(scan).find(given)) {
        throw InputError(fmt::format("Another grading of this scan is called {}.", given));
    }
    if (has_twin(this->scan(scan), named)) {
        throw InputError("It was changed in two places. Choose the grading of record first.");
    }
    if (named.is_kept()) {
        const AuditEntry entry{
            .what = "Renamed", .old_value = named.record.name, .new_value = given};
        named.kept.named = changes.log(about(scan, named, entry)).order;
    }
    const std::vector<NamedGrading> before = this->scan(scan).gradings;
    named.kept.name = given;
    changes.settle(changes.scan(scan));
    follow_new_names(*this, this->scan(scan), before);
}

}  // namespace ezmap
