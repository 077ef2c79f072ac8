// The union of two studies. Wherever one of two things must be picked, it is by what they are, and
// never by which came first.

#include <map>

#include "study/changes/changes.hpp"
#include "study/parts.hpp"

namespace ezmap {
namespace {

/// For the same images in two kinds of file.
bool describes_better(const StudyScan& a, const StudyScan& b) {
    const auto rank = [](const StudyScan& scan) {
        const ScanInfo& info = scan.as_read;
        return std::tie(scan.kept.since, info.um_across, info.um_between, info.um_deep, info.date,
                        info.eye, info.format);
    };
    return rank(a) < rank(b);
}

bool is_signed(const StudyScan& scan) {
    return std::ranges::any_of(
        scan.gradings, [](const NamedGrading& each) { return each.record.signed_off.has_value(); });
}

/// Another kind of file may give the same images a slightly different scale.
void take_scale(ScanInfo& info, const ScanInfo& from) {
    info.pattern = from.pattern;
    info.um_across = from.um_across;
    info.um_deep = from.um_deep;
    info.um_between = from.um_between;
    info.scale_origin = from.scale_origin;
    info.scale_note = from.scale_note;
    info.width_degrees = from.width_degrees;
    info.paths = from.paths;
    info.paths_oriented = from.paths_oriented;
    info.fundus_size_mm = from.fundus_size_mm;
}

/// `a` and `b` are the same version of a grading, or two runs of one method.
bool is_better(const StudyScan& scan, const NamedGrading& a, const NamedGrading& b) {
    const auto rank = [&](const NamedGrading& each) {
        return std::tuple(
            !each.cache->is_being_made, !is_same_scale(scan, each.made_with, scan.entered),
            each.record.made.time_s, !each.kept.base, each.kept.changes.hash, each.origin.backend,
            !each.kept.changes.bytes, !each.kept.base.bytes, !each.cache->numbers);
    };
    return rank(a) < rank(b);
}

void fold(const StudyScan& scan, NamedGrading& into, NamedGrading other) {
    if (is_better(scan, other, into)) {
        other.id = into.id;
        std::swap(into, other);
    }
    into.kept.since = std::min(into.kept.since, other.kept.since);
    std::vector<Review>& reviews = into.record.reviews;
    for (Review& review : other.record.reviews) {
        if (std::ranges::count(reviews, review) == 0) reviews.push_back(std::move(review));
    }
    std::ranges::sort(reviews, {}, [](const Review& each) {
        return std::tie(each.order, each.by.reader, each.approved, each.comment);
    });
}

void unite_gradings(StudyScan& scan, std::vector<NamedGrading> others,
                    const std::set<Uid>& replaced) {
    std::vector<NamedGrading>& gradings = scan.gradings;
    const auto is_replaced = [&](const NamedGrading& each) {
        return replaced.contains(each.kept.change);
    };
    for (NamedGrading& other : others) {
        for (NamedGrading& own : gradings) {
            if (own.uid != other.uid) continue;
            const auto& latest = std::pair(-own.kept.named, own.kept.name) <
                                         std::pair(-other.kept.named, other.kept.name)
                                     ? own.kept
                                     : other.kept;
            own.kept.name = other.kept.name = std::string(latest.name);
            own.kept.named = other.kept.named = latest.named;
        }
        if (is_replaced(other)) continue;
        const auto same = std::ranges::find_if(gradings, [&](const NamedGrading& own) {
            return own.uid == other.uid && own.kept.change == other.kept.change;
        });
        if (same != gradings.end()) {
            fold(scan, *same, std::move(other));
            continue;
        }
        const auto earlier = std::ranges::find_if(gradings, [&](const NamedGrading& own) {
            return own.uid == other.uid && is_replaced(own);
        });
        if (earlier == gradings.end()) {
            gradings.push_back(std::move(other));
        } else {
            other.id = earlier->id;
            *earlier = std::move(other);
        }
    }
    std::erase_if(gradings, is_replaced);
}

void unite_fits(std::vector<Alignment>& fits, const std::vector<Alignment>& others) {
    fits.insert(fits.end(), others.begin(), others.end());
    std::ranges::sort(fits, {}, [](const Alignment& each) {
        return std::pair(each.baseline, -each.fit.value_or(0));
    });
    fits.erase(std::ranges::unique(fits, {}, &Alignment::baseline).begin(), fits.end());
}

/// A scan is analysed as soon as it is opened. That result is nobody's choice, so it does not
/// dispute the record in a study file that is opened next, just as it would not the other way
/// round.
void withdraw_unsaved_first_record(StudyScan& scan, std::vector<AuditEntry>& log,
                                   std::uint64_t saved_revision) {
    if (scan.kept.record.size() != 1) return;
    const Uid first = first_record_uid(scan.uid, value_of(scan.kept.record));
    if (scan.kept.record.front().change != first) return;
    const auto is_it = [&](const AuditEntry& entry) {
        return entry.uid == first && entry.made_at > saved_revision;
    };
    if (std::erase_if(log, is_it) > 0) scan.kept.record.clear();
}

}  // namespace

std::set<Uid> StudyChanges::replaced_changes() const {
    std::set<Uid> replaced;
    for (const AuditEntry& entry : data_.log) {
        replaced.insert(entry.replaces.begin(), entry.replaces.end());
    }
    return replaced;
}

void StudyChanges::merge_log(std::vector<AuditEntry> other, bool unsaved) {
    std::vector<AuditEntry>& log = data_.log;
    std::map<Uid, std::size_t> places;
    for (std::size_t place = 0; place < log.size(); ++place) places[log[place].uid] = place;
    const std::uint64_t now = ++study_.revision_;
    for (AuditEntry& entry : other) {
        const auto [place, is_new] = places.try_emplace(entry.uid, log.size());
        if (is_new) {
            if (unsaved) entry.made_at = now;
            log.push_back(std::move(entry));
            continue;
        }
        AuditEntry& own = log[place->second];
        std::set<Uid> replaces(own.replaces.begin(), own.replaces.end());
        replaces.insert(entry.replaces.begin(), entry.replaces.end());
        entry.made_at = own.made_at;
        if (std::tie(entry.order, entry.what, entry.grading) <
            std::tie(own.order, own.what, own.grading)) {
            own = std::move(entry);
        }
        own.replaces.assign(replaces.begin(), replaces.end());
    }
    std::ranges::sort(log, {},
                      [](const AuditEntry& each) { return std::pair(each.order, each.uid); });
    for (AuditEntry& entry : log) std::ranges::sort(entry.replaces);
    find_last_work();
}

void StudyChanges::absorb(Person other) {
    const auto own = std::ranges::find(data_.people, other.uid, &Person::uid);
    if (own == data_.people.end()) {
        data_.people.push_back(std::move(other));
        return;
    }
    other.id = own->id = std::min(own->id, other.id);
    if (std::tie(other.since, other.keys) < std::tie(own->since, own->keys)) std::swap(*own, other);
    // One scan filed under two people does not make them one.
    const auto is_shared = [&](const std::string& key) { return own->keys.contains(key); };
    if (own->keys.empty() || std::ranges::any_of(other.keys, is_shared))
        own->keys.merge(other.keys);
    own->same_as.merge(other.same_as);
    unite(own->label, other.label, {});
}

void StudyChanges::absorb(StudyScan& into, StudyScan other, const std::set<Uid>& replaced) {
    ScanInfo& info = into.as_read;
    const bool swaps = into.awaits_files && describes_better(other, into);
    if (swaps) std::swap(info, other.as_read);
    if (is_signed(into) != is_signed(other) && is_signed(into) == swaps) {
        take_scale(info, other.as_read);
    }
    if (std::pair(info.identity == Identity{}, info.source.empty()) >
        std::pair(other.as_read.identity == Identity{}, other.as_read.source.empty())) {
        info.identity = other.as_read.identity;
        if (info.source.empty()) {
            info.source = other.as_read.source;
            info.series = other.as_read.series;
        }
    }

    StudyScan::Kept& kept = into.kept;
    kept.since = std::min(kept.since, other.kept.since);
    unite(kept.moved_to, other.kept.moved_to, replaced);
    unite(kept.entered, other.kept.entered, replaced);
    unite(kept.record, other.kept.record, replaced);
    unite(kept.decision, other.kept.decision, replaced);
    unite(kept.waiver, other.kept.waiver, replaced);
    unite(kept.visit, other.kept.visit, replaced);
    unite(kept.left_out, other.kept.left_out, replaced);
    unite(kept.is_baseline, other.kept.is_baseline, replaced);
    unite(kept.aligned_by_hand, other.kept.aligned_by_hand, replaced);
    kept.has_had_record = kept.has_had_record || other.kept.has_had_record;
    if (other.kept.vessels.hash > kept.vessels.hash) kept.vessels = other.kept.vessels;
    unite_attachments(kept.attachments, std::move(other.kept.attachments), replaced);
    unite_fits(into.vessel_fits, other.vessel_fits);
    settle_values(into);

    if (!measure_alike(into.info, other.info)) {
        for (NamedGrading& grading : other.gradings) forget_measurements(grading);
    }
    add_gradings(into, std::move(other.gradings), replaced);
}

void StudyChanges::add_gradings(StudyScan& into, std::vector<NamedGrading> gradings,
                                const std::set<Uid>& replaced) {
    std::erase_if(gradings, [](const NamedGrading& each) { return !each.is_kept(); });
    for (NamedGrading& grading : gradings) {
        grading.id = next_id<GradingId>();
        grading.revision = ++study_.revision_;
    }
    unite_gradings(into, std::move(gradings), replaced);
    settle(into);
}

std::vector<ScanId> Study::merge(Study other, bool unsaved) {
    StudyChanges changes(*this);
    if (other.package() && !package() && !scans().empty())
        return changes.take_back(std::move(other));
    changes.require_mergeable(other, unsaved);
    const std::string own_rules(numbers_rules());
    const std::string their_rules(other.numbers_rules());
    StudyData& theirs = other.data_;
    last_order_ = std::max(last_order_, other.last_order_);
    data_.files.insert(data_.files.end(), theirs.files.begin(), theirs.files.end());
    for (Person& person : theirs.people) {
        person.id = changes.next_id<PatientId>();
        changes.absorb(std::move(person));
    }

    const std::size_t own_scans = data_.scans.size();
    std::map<ScanId, ScanId> id_here;
    std::vector<ScanId> ids;
    for (StudyScan& each : theirs.scans) {
        const StudyScan* same = find(each.uid);
        if (same == nullptr) {
            same = &data_.scans.emplace_back(StudyScan{.id = changes.next_id<ScanId>(),
                                                       .uid = each.uid,
                                                       .as_read = each.as_read,
                                                       .fingerprint = each.fingerprint,
                                                       .awaits_images = true,
                                                       .awaits_files = true,
                                                       .kept = {.since = each.kept.since}});
            changes.relate(*same, own_scans);
        } else if (unsaved) {
            // An autosave leaves out some of what was read.
            each.as_read = same->as_read;
        } else if (!each.kept.record.empty()) {
            withdraw_unsaved_first_record(changes.scan(same->id), data_.log, saved_revision_);
        }
        ids.push_back(id_here[each.id] = same->id);
    }
    for (AuditEntry& entry : theirs.log) {
        entry.scan = id_here[entry.scan];
        entry.made_at = 0;
    }
    changes.merge_log(std::move(theirs.log), unsaved);

    const std::set<Uid> replaced = changes.replaced_changes();
    changes.merge_trial(theirs, replaced);
    for (std::size_t index = 0; index < ids.size(); ++index) {
        changes.absorb(changes.scan(ids[index]), std::move(theirs.scans[index]), replaced);
    }
    for (Person& person : data_.people) unite(person.label, {}, replaced);
    unite(data_.rate_plan, theirs.rate_plan, replaced);
    unite(data_.agreement_plan, theirs.agreement_plan, replaced);
    unite(data_.cohort_plan, theirs.cohort_plan, replaced);
    changes.group_patients();
    for (const std::string& rules : {own_rules, their_rules}) changes.measure_anew_unless(rules);
    return ids;
}

std::vector<ScanId> Study::merge_results(Study other) {
    const Order later = StudyChanges(*this).next_order();
    for (Person& person : other.data_.people) person.since = later;
    for (StudyScan& scan : other.data_.scans) scan.kept.since = later;
    return merge(std::move(other));
}

}  // namespace ezmap
