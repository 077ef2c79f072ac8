#include "report/trial/final_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>

#include "formats/common/text.hpp"
#include "measure/ez/overlap.hpp"
#include "report/tables/records.hpp"
#include "study/follow_up/placement.hpp"
#include "study/readers.hpp"
#include "study/trial/readings.hpp"

namespace ezmap {
namespace {

using Words = std::vector<std::string>;

struct Meaning {
    std::string_view key;
    std::string_view text;
    std::string_view unit;
};

constexpr auto meanings = std::to_array<Meaning>({
    {"patient", "The patient's label, or else their pseudonym"},
    {"eye", "OD for the right eye, OS for the left"},
    {"visit", "The protocol's name for the visit. An unplanned one has its own name or its date"},
    {"arm", "As the manifest gave it"},
    {"date", "Of the scan, as YYYY-MM-DD"},
    {"day", "After the patient's baseline scan", "days"},
    {"in_window", "yes or no; empty if there is no window, or a date is unknown"},
    {"status",
     "final, or why not: missing, left_out, failed (a check), ungraded, graded (once), "
     "returned, to_adjudicate. Only final rows have measurements"},
    {"reason", "Why each empty measurement of the row is empty"},
    {"eligible",
     "Whether the eye's final value at baseline is in the protocol's range: yes or no; "
     "empty if no range is stated or the value does not tell"},
    {"readers", "The typed names of those who read it, between semicolons"},
    {"reviewer", "The typed name of the adjudicator, or of the last to approve it"},
    {"decided_by",
     "mean or primary (the protocol's rule), adjudication, or signature (no protocol)"},
    {"lower_bounds", "The columns whose true value is larger, as the EZ runs past the scan's edge"},
    {"flags", "Reasons to read the measurements with care, between semicolons"},
    {"reading_1_ez_area_mm2", "EZ area by the first of the readers", "mm²"},
    {"reading_2_ez_area_mm2", "EZ area by the second of the readers", "mm²"},
    {"reading_1_ez_max_width_um", "Maximum width by the first of the readers", "µm"},
    {"reading_2_ez_max_width_um", "Maximum width by the second of the readers", "µm"},
    {"dice", "The overlap of the two readings' maps, from 0 to 1"},
    {"deviations", "What the protocol's checks found, with the reason for any that was accepted"},
    {"um_across", "The scale: the width of a pixel", "µm"},
    {"um_deep", "The scale: the depth of a pixel", "µm"},
    {"um_between", "The scale: the spacing of B-scans", "µm"},
    {"patient_id", "The same in all of EZMap's tables"},
    {"scan_id", "From the scan's pixels"},
    {"grading_id", "Of the final grading, within its scan"},
    {"program", "The version that measured it"},
    {"rules", "A hash of the code that measured it"},
    {"locked", "yes if the row is as it was locked; no if it can still change"},
    {"amended", "yes if the row differs from the first lock; amendments.csv says how and why"},
});

Field::Value yes_or_no(std::optional<bool> value) {
    return text_value(!value ? "" : *value ? "yes" : "no");
}

bool is_reported(const Quantity& quantity) {
    return quantity.is_measure() || quantity.key == "ungradable_area_mm2";
}

std::string why_values_lack(const Measurements& numbers) {
    std::vector<std::string_view> keys;
    for (const Quantity& quantity : all_quantities()) {
        if (is_reported(quantity) && !quantity.of(numbers)) keys.push_back(quantity.key);
    }
    if (keys.empty()) return {};
    const char* cause = "the scan's pattern, or the lines that were graded, do not give it";
    if (numbers.ez_max_width_um == 0) cause = "there is no EZ, or the lines graded do not give it";
    if (numbers.has(Flag::spacing_unknown)) cause = "the spacing of the B-scans is unknown";
    if (numbers.has(Flag::scale_unknown)) cause = "the scale is unknown";
    if (numbers.has(Flag::nothing_gradable)) cause = "nothing could be graded";
    return fmt::format("No {}: {}.", fmt::join(keys, ", "), cause);
}

void add_people(Record& row, const StudyScan& scan, const NamedGrading* final) {
    Words readers;
    for (const NamedGrading* reading : readings_that_count(scan)) {
        readers.push_back(reading->record.made.reader);
    }
    std::string reviewer;
    std::string decided_by;
    if (final) {
        const GradingRecord& record = final->record;
        if (!record.reviews.empty()) reviewer = record.reviews.back().by.reader;
        if (!scan.decision) {
            decided_by = "signature";
            if (!record.masked) readers = {record.signed_off->reader};
        } else if (scan.decision->rule == Uid{}) {
            decided_by = "adjudication";
            reviewer = scan.decision->adjudicator;
        } else {
            decided_by = final->kept.mean_of.empty() ? "primary" : "mean";
        }
    }
    row.insert(row.end(), {{"readers", readers},
                           {"reviewer", text_value(reviewer)},
                           {"decided_by", text_value(decided_by)}});
}

void add_numbers(Record& row, const Measurements& numbers) {
    Words lower_bounds;
    for (const Quantity& quantity : all_quantities()) {
        if (!is_reported(quantity)) continue;
        row.push_back({std::string(quantity.key), number_value(quantity.of(numbers))});
        if (quantity.is_lower_bound(numbers)) lower_bounds.emplace_back(quantity.key);
    }
    Words flags;
    flags.reserve(numbers.flags.size());
    for (const Flag flag : numbers.flags) flags.emplace_back(name_of(flag));
    row.insert(row.end(), {{"lower_bounds", lower_bounds}, {"flags", flags}});
}

void add_readings(Record& row, const Study& study, const StudyScan& scan, bool is_final) {
    std::vector<const NamedGrading*> both = readings_that_count(scan);
    // At another scale they would not be what the final value lies between.
    const auto is_stale = [](const NamedGrading* each) {
        return each->record.signed_at_other_scale;
    };
    const bool has_both = is_final && both.size() == 2 && std::ranges::none_of(both, is_stale) &&
                          (scan.decision || scan.grading_of_record()->record.masked);
    for (const char* key : {"ez_area_mm2", "ez_max_width_um"}) {
        for (const int index : {0, 1}) {
            row.push_back({fmt::format("reading_{}_{}", index + 1, key)});
            if (!has_both) continue;
            row.back().value = number_value(value_of(key, study.numbers(scan.id, both[index]->id)));
        }
    }
    row.push_back({"dice"});
    if (!has_both) return;
    row.back().value = number_value(dice(study.measurements(scan.id, both[0]->id).map,
                                         study.measurements(scan.id, both[1]->id).map));
}

Record row_of(const Study& study, const Slot& slot, const std::string& arm) {
    static const StudyScan no_scan;
    const CheckedScan checked = slot.scans.empty() ? CheckedScan() : slot.scans.front();
    const StudyScan& scan = slot.scans.empty() ? no_scan : study.scan(checked.id);
    const NamedGrading* final = slot.status == VisitStatus::final ? final_grading(scan) : nullptr;
    const Measurements numbers = final ? study.numbers(scan.id, final->id) : Measurements();
    const Patient& patient = study.patient(slot.patient);
    Record row{{"patient", patient.name()},
               {"eye", text_value(name_of(slot.eye))},
               {"visit", text_value(slot.visit)},
               {"arm", text_value(scan.visit.arm.empty() ? arm : scan.visit.arm)},
               {"date", text_value(scan.info.date ? iso_text(*scan.info.date) : "")},
               {"day", checked.day ? Field::Value(std::int64_t{*checked.day}) : Field::Value()},
               {"in_window", yes_or_no(checked.in_window)},
               {"status", std::string(name_of(slot.status))},
               {"reason", text_value(final ? why_values_lack(numbers) : slot.reason)},
               {"eligible", yes_or_no(slot.eligible)}};
    add_people(row, scan, final);
    add_numbers(row, numbers);
    add_readings(row, study, scan, final != nullptr);
    Words deviations;
    deviations.reserve(checked.checks.size());
    for (const ScanCheck& check : checked.checks) deviations.push_back(check.sentence);
    row.insert(row.end(), {{"deviations", text_value(fmt::to_string(fmt::join(deviations, " ")))},
                           {"um_across", number_value(scan.info.um_across)},
                           {"um_deep", number_value(scan.info.um_deep)},
                           {"um_between", number_value(scan.info.um_between)},
                           {"patient_id", text_of(patient.uid)},
                           {"scan_id", text_value(slot.scans.empty() ? "" : text_of(scan.uid))},
                           {"grading_id", text_value(final ? text_of(final->uid) : "")}});
    return row;
}

std::string table_text(const std::vector<Record>& rows) {
    std::string text;
    for (const Record& row : rows) text += json_line(row);
    return text;
}

std::vector<Record> rows_in(const std::string& table) {
    std::vector<Record> rows;
    for (const std::string_view line : split(table, "\n")) rows.push_back(record_from_json(line));
    return rows;
}

Field::Value value_in(const Record& row, std::string_view key) {
    const auto found = std::ranges::find(row, key, &Field::key);
    return found == row.end() ? Field::Value() : found->value;
}

using RowKey = std::array<Field::Value, 3>;

RowKey key_of(const Record& row) {
    return {value_in(row, "patient_id"), value_in(row, "eye"), value_in(row, "visit")};
}

std::map<RowKey, Record> by_key(const std::vector<Record>& rows) {
    std::map<RowKey, Record> keyed;
    for (const Record& row : rows) keyed.emplace(key_of(row), row);
    return keyed;
}

bool differ(const Field::Value& a, const Field::Value& b) {
    const auto is_empty = [](const Field::Value& value) {
        return value == Field::Value() || value == Field::Value(Words());
    };
    return a != b && !(is_empty(a) && is_empty(b));
}

/// Columns that only one program's table has are no change of a result.
Words changed_columns(const Record& before, const Record& after) {
    Words keys;
    for (const Field& field : before.empty() ? after : before) {
        const bool in_both = std::ranges::count(after, field.key, &Field::key) > 0;
        if ((in_both || after.empty()) &&
            differ(value_in(before, field.key), value_in(after, field.key))) {
            keys.push_back(field.key);
        }
    }
    return keys;
}

void add_amendments(std::vector<Record>& all, const std::vector<Record>& before,
                    const std::vector<Record>& after, const Lock& unlocking) {
    const auto add = [&](const Record& was, const Record& is) {
        const Record& whose = is.empty() ? was : is;
        for (const std::string& key : changed_columns(was, is)) {
            all.push_back({{"patient", value_in(whose, "patient")},
                           {"eye", value_in(whose, "eye")},
                           {"visit", value_in(whose, "visit")},
                           {"column", key},
                           {"old_value", value_in(was, key)},
                           {"new_value", value_in(is, key)},
                           {"unlocked_by", unlocking.by.reader},
                           {"unlocked_at", time_text(unlocking.by.time_s)},
                           {"reason", unlocking.reason}});
        }
    };
    std::map<RowKey, Record> earlier = by_key(before);
    for (const Record& row : after) {
        add(earlier[key_of(row)], row);
        earlier.erase(key_of(row));
    }
    for (const auto& [key, row] : earlier) add(row, {});
}

}  // namespace

std::vector<Record> present_rows(const Study& study) {
    std::map<EyeId, std::string> arms;
    for (const StudyScan& scan : study.scans()) {
        if (!scan.visit.arm.empty())
            arms.try_emplace({scan.patient, scan.info.eye}, scan.visit.arm);
    }
    std::vector<Record> rows;
    for (const Slot& slot : schedule_of(study).slots) {
        rows.push_back(row_of(study, slot, arms[{slot.patient, slot.eye}]));
    }
    // As a lock would give them back, so that the two can be compared.
    return rows_in(table_text(rows));
}

void lock_study(Study& study) { study.lock(table_text(present_rows(study))); }

std::vector<Record> final_rows(const Study& study) {
    const std::vector<Lock>& locks = study.data().locks;
    const bool locked = study.is_locked();
    std::vector<Record> rows = locked ? rows_in(locks.back().table) : present_rows(study);
    auto first = by_key(rows_in(locks.empty() ? "" : locks.front().table));
    for (Record& row : rows) {
        const bool amended = !locks.empty() && !changed_columns(first[key_of(row)], row).empty();
        row.insert(row.end(), {{"program", locked ? locks.back().program : "EZMap " EZMAP_VERSION},
                               {"rules", std::string(study.numbers_rules())},
                               {"locked", yes_or_no(locked)},
                               {"amended", yes_or_no(amended)}});
    }
    return rows;
}

std::vector<Record> amendments(const Study& study) {
    std::vector<Record> all;
    const Lock* locking = nullptr;
    const Lock* unlocking = nullptr;
    for (const Lock& lock : study.data().locks) {
        if (!lock.locked) {
            unlocking = &lock;
            continue;
        }
        if (locking) {
            add_amendments(all, rows_in(locking->table), rows_in(lock.table),
                           unlocking ? *unlocking : lock);
        }
        locking = &lock;
        unlocking = nullptr;
    }
    if (locking && unlocking) {
        add_amendments(all, rows_in(locking->table), present_rows(study), *unlocking);
    }
    return all;
}

std::vector<Record> data_dictionary(const std::vector<Record>& final_rows) {
    std::vector<Record> lines;
    if (final_rows.empty()) return lines;
    for (const Field& field : final_rows.front()) {
        Meaning meaning{field.key, "A column of the version that locked the study"};
        if (const auto found = std::ranges::find(meanings, field.key, &Meaning::key);
            found != meanings.end()) {
            meaning = *found;
        } else if (const Quantity* quantity = find_quantity(field.key)) {
            meaning = {field.key, quantity->label, quantity->unit};
        }
        lines.push_back({{"column", field.key},
                         {"meaning", text_value(meaning.text)},
                         {"unit", text_value(meaning.unit)}});
    }
    return lines;
}

std::string progress_text(const Schedule& schedule) {
    std::map<VisitStatus, int, std::greater<>> counts;
    for (const Slot& slot : schedule.slots) ++counts[slot.status];
    Words parts;
    parts.reserve(counts.size());
    for (const auto& [status, count] : counts) {
        parts.push_back(fmt::format("{} {}", count, name_of(status)));
        std::ranges::replace(parts.back(), '_', ' ');
    }
    if (parts.empty()) return "No scan has arrived.";
    return fmt::format("{} visit{}: {}.", schedule.slots.size(),
                       schedule.slots.size() == 1 ? "" : "s", fmt::join(parts, ", "));
}

std::string lock_text(const Study& study) {
    if (study.data().locks.empty()) return {};
    const Lock& last = study.data().locks.back();
    return fmt::format("{} by {}, {}{}", last.locked ? "Locked" : "Unlocked", last.by.reader,
                       time_text(last.by.time_s),
                       last.locked ? ", with " + last.program + "." : ": " + last.reason);
}

Findings status_findings(const Study& study, const Schedule& schedule) {
    TextTable table{"Visits", {"Eye"}};
    table.header.insert(table.header.end(), schedule.visits.begin(), schedule.visits.end());
    Findings findings{.title = "Trial", .lead = progress_text(schedule)};
    std::optional<EyeId> last;
    for (const Slot& slot : schedule.slots) {
        const EyeId eye{slot.patient, slot.eye};
        if (std::exchange(last, eye) != eye) {
            table.rows.emplace_back(table.header.size())[0] = eye_title(study, eye);
        }
        if (slot.column) table.rows.back()[*slot.column + 1] = slot.text();
        const std::string title = eye_title(study, eye) + ", " + slot.visit;
        if (!slot.column) findings.notes.push_back(fmt::format("{}: {}.", title, slot.text()));
        for (const CheckedScan& scan : slot.scans) {
            for (const ScanCheck& check : scan.checks) {
                findings.notes.push_back(fmt::format(
                    "{} (scan {}): {}", title, text_of(study.scan(scan.id).uid), check.sentence));
            }
        }
    }
    if (!schedule.visits.empty()) findings.tables.push_back(std::move(table));
    if (!lock_text(study).empty()) findings.lead += " " + lock_text(study);
    return findings;
}

}  // namespace ezmap
