// What becomes final under a protocol: by its rule, or by a third person.

#include <fmt/format.h>

#include <boost/algorithm/string/trim.hpp>

#include "scan/error.hpp"
#include "study/changes/changes.hpp"
#include "study/parts.hpp"
#include "study/readers.hpp"
#include "study/trial/mean_reading.hpp"
#include "study/trial/protocol_file.hpp"
#include "study/trial/readings.hpp"

namespace ezmap {
namespace {

bool holds(const Decision& decision, const StudyScan& scan, const Protocol& protocol) {
    const std::vector<const NamedGrading*> standing = standing_readings(scan);
    const auto stands = [&](Uid reading) {
        return std::ranges::count(standing, reading, &NamedGrading::uid) > 0;
    };
    const NamedGrading* grading = scan.find(decision.grading);
    return grading && grading->record.signed_off && !is_returned(grading->record) &&
           !grading->record.signed_at_other_scale && decision.readings.size() == 2 &&
           std::ranges::all_of(decision.readings, stands) &&
           (decision.rule == Uid{} || decision.rule == rule_uid(protocol));
}

}  // namespace

void settle_decision(StudyScan& scan, const Protocol& protocol) {
    scan.record_disputed = false;
    for (const Version<Decision>& version : scan.kept.decision) {
        if (!holds(version.value, scan, protocol)) continue;
        if (!scan.decision) scan.decision = version.value;
        scan.record_disputed |=
            !version.automatic && version.value.grading != scan.decision->grading;
    }
    if (scan.record_disputed) scan.decision.reset();
    scan.no_record = !scan.decision     ? NoRecord::not_final
                     : scan.is_withheld ? NoRecord::withheld
                                        : NoRecord::other;
    scan.of_record = scan.no_record == NoRecord::other ? final_grading(scan)->id : GradingId{};
}

GradingId StudyChanges::add_mean(ScanId scan, const NamedGrading& a, const NamedGrading& b) {
    const Uid uid = uid_from({"mean", text_of(a.uid), text_of(b.uid)});
    if (const NamedGrading* earlier = this->scan(scan).find(uid)) return earlier->id;
    Grading first = study_.content(scan, a.id);
    const auto base = a.cache->base;
    const Measurements& of_a = study_.measurements(scan, a.id);
    const Measurements& of_b = study_.measurements(scan, b.id);
    const GradingId id = add(scan, midway(std::move(first), of_a, study_.content(scan, b.id), of_b),
                             "Mean of readers");
    NamedGrading& mean = grading(scan, id);
    mean.uid = mean.kept.change = uid;
    mean.kept.mean_of = {a.uid, b.uid};
    mean.kept.base = a.kept.base;
    mean.cache->base = base;
    GradingRecord& record = mean.record;
    record.made.time_s = std::max(a.record.signed_off->time_s, b.record.signed_off->time_s);
    record.signed_off = Signature{"the protocol's rule", record.made.time_s};
    record.untouched = true;
    record.earlier_authors = authors_of(a);
    std::ranges::copy(authors_of(b), std::back_inserter(record.earlier_authors));
    pack(scan, id);
    settle(this->scan(scan));
    return id;
}

void StudyChanges::decide(ScanId scan, GradingId id, Decision decision, AuditEntry entry) {
    StudyScan& owner = this->scan(scan);
    const NamedGrading& chosen = grading(scan, id);
    decision.grading = chosen.uid;
    entry.scan = scan;
    entry.grading = chosen.record.name;
    entry.old_value = owner.decision ? value_text(scan, final_grading(owner)->id) : "";
    entry.new_value = value_text(scan, id);
    if (entry.automatic) {
        // The same wherever it happens, so that merged copies have it once.
        const Uid before = owner.kept.decision.empty() ? Uid{} : owner.kept.decision[0].change;
        entry.uid = uid_from(
            {text_of(owner.uid), text_of(chosen.uid), text_of(decision.rule), text_of(before)});
    }
    set(owner.kept.decision, std::move(decision), std::move(entry));
    settle(owner);
}

bool Study::apply_rule(ScanId id) {
    const Protocol* rules = protocol();
    if (rules == nullptr || is_locked() || scan(id).decision) return true;
    const std::vector<const NamedGrading*> readings = readings_that_count(scan(id));
    if (readings.size() < 2) return true;
    // Copies, since adding a grading moves the others.
    const NamedGrading a = *readings[0];
    const NamedGrading b = *readings[1];
    if (const bool has_a = fetch_numbers(id, a.id); !fetch_numbers(id, b.id) || !has_a)
        return false;
    if (!why_adjudicated(*this, id, a, b).empty()) return true;

    StudyChanges changes(*this);
    GradingId chosen =
        reader_key(a.record.made.reader) == reader_key(rules->primary_reader) ? a.id : b.id;
    if (rules->rule == Protocol::Rule::mean) {
        if (const bool has_a = fetch_content(id, a.id); !fetch_content(id, b.id) || !has_a) {
            return false;
        }
        chosen = changes.add_mean(id, a, b);
    }
    changes.decide(id, chosen, {.readings = {a.uid, b.uid}, .rule = rule_uid(*rules)},
                   {.what = fmt::format("Became final as {}, the readings being {}",
                                        rule_text(*rules), tolerance_text(*rules)),
                    .automatic = true});
    return true;
}

GradingId Study::adjudicate(ScanId scan, GradingId id, const std::string& comment) {
    refuse_if(obstacle_to_adjudicate(*this, this->scan(scan)));
    Decision decision{.adjudicator = reader_, .comment = boost::trim_copy(comment)};
    for (const NamedGrading* reading : readings_that_count(this->scan(scan))) {
        decision.readings.push_back(reading->uid);
    }
    const NamedGrading& named = grading(scan, id);
    const GradingRecord& record = named.record;
    if (is_returned(record)) throw InputError("That grading was returned.");
    if (!record.signed_off || record.signed_at_other_scale) {
        id = sign_off(scan, id);
    } else if (obstacle_to_review(*this, named).empty()) {
        review(scan, id, true, decision.comment);
    }
    const std::string what = "Made final on adjudication" +
                             (decision.comment.empty() ? "" : " (" + decision.comment + ")");
    StudyChanges(*this).decide(scan, id, std::move(decision), {.what = what});
    return id;
}

}  // namespace ezmap
