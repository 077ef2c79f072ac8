#include "intake/intake.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "intake/row_matching.hpp"
#include "scan/error.hpp"
#include "study/readers.hpp"

namespace ezmap {
namespace {

std::set<std::string> sources_with_macula(std::span<const FoundScan> found) {
    std::set<std::string> sources;
    for (const FoundScan& scan : found) {
        if (scan.info.macular) sources.insert(scan.info.source);
    }
    return sources;
}

FileNote note_on(const ScanInfo& info, const std::string& text) {
    return {info.source, info.series.empty() ? text : "Series " + info.series + ": " + text};
}

void follow_row(const ManifestRow& row, const ScanInfo& info, Arrival& arrival, Intake& intake) {
    arrival.patient = row.patient;
    arrival.visit = row.visit;
    const EnteredValues& given = row.entered;
    // What the file says too is no entered value.
    if (given.eye) arrival.entered.eye = given.eye == info.eye ? std::nullopt : given.eye;
    if (given.date && given.date != info.date) arrival.entered.date = given.date;
    if (given.axial_length_mm) arrival.entered.axial_length_mm = given.axial_length_mm;

    const auto note_override = [&](std::string_view in_file, std::string_view in_row) {
        if (in_file.empty() || in_file == in_row) return;
        intake.notes.push_back(
            note_on(info, fmt::format("The file says {}, but row {} of the manifest says {}, which "
                                      "is used. Check it.",
                                      in_file, row.number, in_row)));
    };
    if (given.eye) note_override(name_of(info.eye), name_of(*given.eye));
    if (given.date && info.date) note_override(iso_text(*info.date), iso_text(*given.date));
}

std::vector<FileNote> notes_on(const Manifest& manifest) {
    std::vector<FileNote> notes;
    if (!manifest.unused_columns.empty()) {
        notes.push_back(
            {manifest.path, fmt::format("These columns are not used: {}. A manifest has path, "
                                        "patient, eye, visit, date, axial_length_mm and arm.",
                                        fmt::join(manifest.unused_columns, ", "))});
    }
    // One manifest may serve for every batch of a trial.
    constexpr auto absent = ManifestRow::Place::absent;
    if (const auto count = std::ranges::count(manifest.rows, absent, &ManifestRow::place)) {
        notes.push_back(
            {manifest.path,
             fmt::format(
                 "Rows whose scans are not among the files: {} of {}, the first being row {}.",
                 count, manifest.rows.size(),
                 std::ranges::find(manifest.rows, absent, &ManifestRow::place)->number)});
    }
    return notes;
}

bool differ(const std::string& a, const std::string& b) {
    return !a.empty() && !b.empty() && a != b;
}

}  // namespace

bool is_result_file(std::string_view path) {
    const auto ends_path = [&](std::string_view end) { return path.ends_with(end); };
    return ends_path(journal_ending) || std::ranges::any_of(result_endings, ends_path) ||
           std::ranges::any_of(page_endings, ends_path);
}

bool are_of_one_eye(std::span<const FoundScan> scans) {
    std::set<Eye> eyes;
    std::set<std::string> names;
    std::set<std::string> numbers;
    for (const auto& [info, paths] : scans) {
        if (info.eye != Eye::unknown) eyes.insert(info.eye);
        if (!info.identity.name.empty()) names.insert(info.identity.name);
        if (!info.identity.patient_number.empty()) numbers.insert(info.identity.patient_number);
    }
    return eyes.size() <= 1 && names.size() <= 1 && numbers.size() <= 1;
}

Intake plan_intake(std::span<const FoundScan> found, std::vector<FileNote> failures,
                   const IntakeOptions& options) {
    Intake intake{.failures = std::move(failures)};
    RowMatches matches{.of_scans = std::vector<RowMatch>(found.size())};
    if (const auto& manifest = options.manifest) {
        matches = match_rows(*manifest, found);
        std::set<std::string> failed;
        for (const FileNote& failure : intake.failures) failed.insert(plain_path(failure.source));
        std::ranges::copy_if(matches.unmatched_rows, std::back_inserter(intake.failures),
                             [&](const FileNote& row) { return !failed.contains(row.source); });
        intake.notes = notes_on(*manifest);
    }
    const std::set<std::string> with_macula = sources_with_macula(found);
    for (std::size_t index = 0; index < found.size(); ++index) {
        const ScanInfo& info = found[index].info;
        const auto& [row, outcome, text] = matches.of_scans[index];
        using Others = IntakeOptions::Others;
        const bool wanted =
            info.macular || (row && !row->series.empty()) || options.others == Others::always ||
            (options.others == Others::if_alone ? found.size() == 1
                                                : !with_macula.contains(info.source));
        Arrival arrival{.index = index, .entered = options.entered, .unasked = !wanted};
        if (!text.empty() && !arrival.unasked) {
            (outcome == RowMatch::Outcome::fails ? intake.failures : intake.notes)
                .push_back(note_on(info, text));
        }
        if (outcome != RowMatch::Outcome::enters) continue;
        if (row) follow_row(*row, info, arrival, intake);
        try {
            with_entered_values(info, arrival.entered);
            require_possible_date(info, arrival.entered);
            intake.arrivals.push_back(std::move(arrival));
        } catch (const InputError& error) {
            if (!arrival.unasked) intake.failures.push_back(note_on(info, error.what()));
        }
    }
    return intake;
}

ScanId admit(Study& study, ScanInfo as_read, const Arrival& arrival) {
    const ScanId id = study.add_scan(std::move(as_read));
    // A locked study takes in nothing but the images of its own scans.
    if (study.is_locked()) return id;
    if (!arrival.patient.empty()) study.assign_patient(id, arrival.patient);
    study.set_visit(id, arrival.visit);
    study.set_entered_values(id, arrival.entered);
    return id;
}

Recognition recognise(Study& study, ScanId id, const std::string& fingerprint) {
    const StudyScan& fresh = study.scan(id);
    if (study.is_locked() &&
        std::ranges::count(study.scans(), fingerprint, &StudyScan::fingerprint) == 0) {
        study.remove_scan(id);
        return {{}, true, std::string(locked_refusal)};
    }
    const auto twin = std::ranges::find_if(study.scans(), [&](const StudyScan& other) {
        return other.fingerprint == fingerprint && other.id != id && !other.awaits_files;
    });
    // Joining the two would join their patients, or put one visit's numbers in another's place.
    if (twin != study.scans().end() &&
        (differ(study.patient(fresh.patient).label, study.patient(twin->patient).label) ||
         differ(fresh.visit.name, twin->visit.name))) {
        const ScanId kept = twin->id;
        study.remove_scan(id);
        return {kept, true, "It has the very images of a scan of another patient or visit."};
    }
    const ScanId kept = study.set_fingerprint(id, fingerprint);
    return {kept, kept != id};
}

}  // namespace ezmap
