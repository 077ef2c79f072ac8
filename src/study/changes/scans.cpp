// Adding and closing scans, what is entered for them, and the plan.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/trim.hpp>

#include "measure/alignment/alignment.hpp"
#include "scan/error.hpp"
#include "stats/trial_size.hpp"
#include "study/changes/changes.hpp"
#include "study/fingerprint.hpp"
#include "study/follow_up/followed.hpp"
#include "study/identity.hpp"
#include "study/parts.hpp"

namespace ezmap {
namespace {

using Topic = AuditEntry::Topic;

std::string plan_text(const RatePlan& plan) {
    std::string text =
        fmt::format("{}, noise band {:g} mm, lower bounds {}",
                    plan.measure.empty() ? "ez_area_mm2 where possible" : plan.measure,
                    plan.noise.root_area_mm, plan.include_lower_bounds ? "included" : "left out");
    for (const auto& [key, size] : plan.own_bands)
        text += fmt::format(", band of {} {:g}", key, size);
    return text + (plan.include_unconfirmed ? ", unconfirmed visits included" : "");
}

std::string plan_text(const AgreementPlan& plan) {
    const GradingsToCompare& gradings = plan.gradings;
    std::string text =
        gradings.reference.empty()
            ? "the usual gradings"
            : fmt::format("{} against {}", fmt::join(gradings.methods, ", "), gradings.reference);
    text += ", " + gradings.quantity_key;
    if (gradings.include_lower_bounds) text += ", lower bounds included";
    if (plan.percent) text += ", in percent";
    if (plan.ensemble) text += ", as one ensemble";
    if (plan.log_axis) text += *plan.log_axis ? ", log axis" : ", linear axis";
    return text;
}

std::string plan_text(const CohortPlan& plan) {
    const TrialPlan& trial = plan.trial;
    return fmt::format(
        "scale {}{}, {}{}; slowing {:g} %, power {:g} %, drop-out {:g} % a year, {}",
        name_of(plan.model.transform), plan.every_scale ? " and the others" : "",
        plan.model.by_group ? "by arm" : "arms together",
        plan.model.control.empty() ? "" : ", control " + plan.model.control, trial.slowing_percent,
        trial.power_percent, trial.drop_out_percent,
        trial.visit_months.empty()
            ? fmt::format("every {:g} months for {:g} years", trial.every_months, trial.years)
            : fmt::format("at months {:g}", fmt::join(trial.visit_months, ", ")));
}

std::string visit_text(const TrialVisit& visit) {
    return (visit.name.empty() ? "no visit" : visit.name) +
           (visit.arm.empty() ? "" : ", arm " + visit.arm);
}

std::string left_out_text(const std::optional<std::string>& reason) {
    if (!reason) return "counted";
    return reason->empty() ? "left out" : "left out: " + *reason;
}

std::string alignment_text(const std::optional<Alignment>& alignment) {
    if (!alignment) return "automatic";
    const Affine& place = alignment->baseline_from_scan;
    return fmt::format("{:.3f}, {:.3f} mm, {:.2f}°", place.origin.x, place.origin.y,
                       degrees_of(place));
}

template <typename Plan>
AuditEntry plan_entry(const char* what, const Plan& before, const Plan& after) {
    return {.what = what,
            .old_value = plan_text(before),
            .new_value = plan_text(after),
            .topic = Topic::plan};
}

/// A scan and its person have a random id until its content is known.
void replace_uid(StudyData& data, Uid from, Uid to) {
    const auto replace = [&](Uid& uid) { uid = uid == from ? to : uid; };
    for (Person& person : data.people) {
        if (person.same_as.erase(from) > 0) person.same_as.insert(to);
    }
    for (AuditEntry& entry : data.log) replace(entry.subject);
    for (StudyScan& scan : data.scans) {
        replace(scan.uid);
        for (Version<Uid>& version : scan.kept.moved_to) replace(version.value);
        for (Alignment& fit : scan.vessel_fits) replace(fit.baseline);
        for (auto& version : scan.kept.aligned_by_hand) {
            if (version.value) replace(version.value->baseline);
        }
        if (scan.aligned_by_hand) replace(scan.aligned_by_hand->baseline);
    }
}

}  // namespace

ScanId Study::add_scan(ScanInfo as_read) {
    StudyChanges changes(*this);
    Person person{
        .id = changes.next_id<PatientId>(), .uid = random_uid(), .since = changes.next_order()};
    // The key is slow on purpose, and `relate` hands on that of the scan before.
    const bool has_it = !data_.scans.empty() &&
                        data_.scans.back().as_read.identity == as_read.identity &&
                        data_.scans.back().as_read.simulated == as_read.simulated;
    if (const std::string key = has_it ? "" : identity_key(as_read); !key.empty())
        person.keys = {key};
    StudyScan& added = data_.scans.emplace_back(StudyScan{.id = changes.next_id<ScanId>(),
                                                          .uid = person.uid,
                                                          .as_read = std::move(as_read),
                                                          .kept = {.since = person.since}});
    data_.people.push_back(std::move(person));
    changes.settle_values(added);
    changes.settle(added);
    changes.relate(added, data_.scans.size() - 1);
    changes.group_patients();
    return added.id;
}

ScanId Study::set_fingerprint(ScanId id, const std::string& fingerprint) {
    StudyChanges changes(*this);
    StudyScan& read = changes.scan(id);
    if (read.fingerprint == fingerprint) return id;
    read.fingerprint = fingerprint;
    const Uid former = read.uid;
    const Uid uid = scan_uid(fingerprint, read.as_read);
    const StudyScan* twin = find(uid);
    replace_uid(data_, former, uid);

    Person person = changes.person(former);
    std::erase_if(data_.people, [&](const Person& each) { return each.uid == former; });
    person.uid = uid;
    person.pseudonym = pseudonym_for(fingerprint);
    // So that a patient keeps the first pseudonym that was shown.
    person.since = changes.next_order();
    changes.absorb(std::move(person));

    const ScanId kept = twin && !twin->awaits_files ? twin->id : id;
    if (twin) {
        const ScanId gone = kept == id ? twin->id : id;
        StudyScan other = std::move(changes.scan(gone));
        std::erase_if(data_.scans, [&](const StudyScan& each) { return each.id == gone; });
        std::vector<AuditEntry> entries;
        for (const AuditEntry& entry : data_.log) {
            if (entry.scan == gone) entries.emplace_back(entry).scan = kept;
        }
        std::erase_if(data_.log, [&](const AuditEntry& entry) { return entry.scan == gone; });
        changes.merge_log(std::move(entries), false);
        changes.absorb(changes.scan(kept), std::move(other), changes.replaced_changes());
    }
    changes.settle(changes.scan(kept));
    changes.group_patients();
    return kept;
}

void Study::note_images_found(ScanId id) {
    StudyScan& found = StudyChanges(*this).scan(id);
    found.awaits_images = false;
    found.revision = ++revision_;
}

bool Study::lacks_vessels(ScanId id) const {
    const StudyScan& found = scan(id);
    return !package() && found.as_read.fundus_size_mm && !found.as_read.paths.empty() &&
           !found.kept.vessels && !found.kept.has_no_fundus;
}

void Study::set_fundus(ScanId id, const Image& fundus) {
    if (!lacks_vessels(id)) return;
    StudyScan& found = StudyChanges(*this).scan(id);
    if (fundus.empty()) {
        found.kept.has_no_fundus = !found.awaits_images;
        return;
    }
    found.kept.vessels = part_of(pack_vessels(fundus));
    found.revision = ++revision_;
}

void Study::remove_scan(ScanId id) {
    StudyChanges changes(*this);
    if (const StudyScan* gone = find(id); gone && protocol() && !gone->fingerprint.empty()) {
        changes.log(
            {.what = "Closed the unread scan " + text_of(gone->uid), .topic = Topic::trial});
    }
    std::erase_if(data_.scans, [id](const StudyScan& each) { return each.id == id; });
    std::erase_if(data_.log, [id](const AuditEntry& entry) { return entry.scan == id; });
    if (data_.scans.empty()) data_ = {};
    changes.group_patients();
    changes.find_last_work();
}

void Study::set_entered_values(ScanId id, EnteredValues entered) {
    StudyChanges changes(*this);
    StudyScan& changed = changes.scan(id);
    const EnteredValues before = changed.entered;
    const auto stays = [&](std::optional<double> EnteredValues::* um) {
        return before.*um && before.*um == entered.*um;
    };
    if (before.from_preset && (stays(&EnteredValues::um_across) || stays(&EnteredValues::um_deep) ||
                               stays(&EnteredValues::um_between))) {
        entered.from_preset = true;
    }
    if (entered == before && !changed.entered_disputed) return;
    with_entered_values(changed.as_read, entered);
    if (entered.date != before.date) require_possible_date(changed.as_read, entered);
    changes.set(changed.kept.entered, entered,
                {.scan = id,
                 .what = "Entered " + entered_text(entered),
                 .old_value = entered_text(before),
                 .new_value = entered_text(entered)});
    changes.settle_values(changed);
    changes.settle(changed);
}

void Study::set_visit(ScanId id, const TrialVisit& visit) {
    StudyChanges changes(*this);
    StudyScan& changed = changes.scan(id);
    if (changes.set(changed.kept.visit, visit,
                    {.scan = id,
                     .what = "Named the visit",
                     .old_value = visit_text(changed.visit),
                     .new_value = visit_text(visit)})) {
        changes.settle(changed);
    }
}

void Study::set_rate_plan(const RatePlan& plan) {
    if (const std::string obstacle = obstacle_to_plan(plan); !obstacle.empty())
        throw InputError(obstacle);
    StudyChanges(*this).set(data_.rate_plan, plan,
                            plan_entry("Changed the plan for rates", rate_plan(), plan));
}

void Study::set_agreement_plan(const AgreementPlan& plan) {
    StudyChanges(*this).set(data_.agreement_plan, plan,
                            plan_entry("Changed the plan for agreement", agreement_plan(), plan));
}

void Study::set_cohort_plan(const CohortPlan& plan) {
    std::ignore = plan.trial.schedule();
    StudyChanges(*this).set(
        data_.cohort_plan, plan,
        plan_entry("Changed the plan for the mixed model and a trial", cohort_plan(), plan));
}

void Study::set_left_out(ScanId id, const std::optional<std::string>& reason) {
    StudyChanges changes(*this);
    StudyScan& changed = changes.scan(id);
    const auto given = reason ? std::optional(boost::trim_copy(*reason)) : std::nullopt;
    if (changes.set(changed.kept.left_out, given,
                    {.scan = id,
                     .what = given ? "Left the visit out" : "Counted the visit again",
                     .old_value = left_out_text(changed.left_out),
                     .new_value = left_out_text(given)})) {
        changes.settle(changed);
    }
}

void Study::set_baseline(ScanId id, bool is_baseline) {
    StudyChanges changes(*this);
    const auto text = [](bool chosen) { return chosen ? "the baseline" : "not chosen"; };
    for (const ScanId visit : visits(scan(id).patient, scan(id).info.eye)) {
        StudyScan& changed = changes.scan(visit);
        const bool chosen = visit == id && is_baseline;
        if ((visit == id || is_baseline) && changes.set(changed.kept.is_baseline, chosen,
                                                        {.scan = visit,
                                                         .what = "Chose the baseline",
                                                         .old_value = text(changed.is_baseline),
                                                         .new_value = text(chosen)})) {
            changes.settle(changed);
        }
    }
}

void Study::align_by_hand(ScanId id, const std::optional<Alignment>& alignment) {
    StudyChanges changes(*this);
    StudyScan& changed = changes.scan(id);
    if (changes.set(changed.kept.aligned_by_hand, alignment,
                    {.scan = id,
                     .what = alignment ? "Aligned by hand" : "Dropped the alignment made by hand",
                     .old_value = alignment_text(changed.aligned_by_hand),
                     .new_value = alignment_text(alignment)})) {
        changes.settle(changed);
    }
}

void Study::note_vessel_fit(ScanId id, const Alignment& fit) {
    StudyScan& changed = StudyChanges(*this).scan(id);
    std::vector<Alignment>& fits = changed.vessel_fits;
    std::erase_if(fits, [&](const Alignment& each) { return each.baseline == fit.baseline; });
    fits.insert(std::ranges::lower_bound(fits, fit.baseline, {}, &Alignment::baseline), fit);
    changed.revision = ++revision_;
}

}  // namespace ezmap
