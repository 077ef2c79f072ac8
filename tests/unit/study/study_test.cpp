#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <set>

#include "measure/quantities.hpp"
#include "scan/error.hpp"
#include "study/fingerprint.hpp"
#include "study/identity.hpp"
#include "study/island.hpp"
#include "study/listing.hpp"
#include "study/readers.hpp"
#include "study/study_file.hpp"
#include "study/tools.hpp"
#include "study/worklist.hpp"

namespace ezmap::test {
namespace {

const Date birth{1964, 8, 12};
const Identity erika{"Mustermann, Erika", "4711", birth};

}  // namespace

TEST_CASE("A fingerprint depends on every pixel and on the B-scans' order, and never changes") {
    ScanPixels pixels{.bscans = {{Image(8, 4, 10)}, {Image(8, 4, 20)}, {}}};
    const std::string original = fingerprint_of(pixels);
    CHECK(original == "6191a0ebcfe1666a");
    CHECK(pseudonym_for(original) == "P-JT861J");
    std::swap(pixels.bscans[0], pixels.bscans[1]);
    CHECK(fingerprint_of(pixels) != original);
    std::swap(pixels.bscans[0], pixels.bscans[1]);
    pixels.bscans[1].image.pixels.back() = 21;
    CHECK(fingerprint_of(pixels) != original);
}

TEST_CASE("Scans of one person are grouped") {
    CHECK(is_same_person(erika, {"MUSTERMANN^ERIKA", "4711", birth}));
    CHECK(is_same_person(erika, {"Mustermann Erika", "", birth}));
    CHECK(is_same_person(erika, {"", "4711"}));
    CHECK(is_same_person({"Anonymous", "RP-022"}, {"Anonymous", "RP-022"}));
    CHECK(is_same_person({"RP-022", "1"}, {"RP-022", "1"}));

    CHECK_FALSE(is_same_person(erika, {"Mustermann, Erika", "4712", birth}));
    CHECK_FALSE(is_same_person(erika, {"Mustermann, Max", "4711"}));
    CHECK_FALSE(is_same_person(erika, {erika.name, "4711", Date{1994, 2, 3}}));
}

TEST_CASE("No name, a placeholder or a bare name never joins two scans") {
    const Identity identity =
        GENERATE(Identity{}, Identity{"Anonymous", "0"}, Identity{"ANONYMIZED^PATIENT", "000000"},
                 Identity{"Doe, John", "12345", Date{1900, 1, 1}}, Identity{"xxx", "XXXX", birth},
                 Identity{"n/a", "Unknown"}, Identity{"Test", "1"}, Identity{"-", "-"},
                 Identity{"Smith, Mary"}, Identity{"Study, RP", "999999", Date{1970, 1, 1}});
    Study study;
    add_island(study, "01", identity);
    add_island(study, "02", identity);
    REQUIRE(study.patients().size() == 2);
    CHECK(study.patients()[0].pseudonym != study.patients()[1].pseudonym);
}

TEST_CASE("Visits are listed by date, and can be regrouped") {
    Study study;
    const ScanId later = add_island(study, "01", erika);
    const ScanId earlier = add_island(study, "02", erika);
    CHECK_FALSE(study.has_unsaved_work());
    study.set_entered_values(earlier, {.date = Date{2019, 1, 2}});
    const PatientId patient = study.scan(later).patient;
    CHECK(study.visits(patient, Eye::right) == std::vector{earlier, later});
    CHECK(study.visits(patient, Eye::left).empty());

    study.regroup(earlier, std::nullopt);
    CHECK(study.visits(patient, Eye::right) == std::vector{later});
    study.regroup(earlier, patient);
    CHECK(study.patients().size() == 1);
}

TEST_CASE("Entered values are measured at once, and refused ones change nothing") {
    Study study;
    const ScanId scan = add_island(study);
    CHECK(*measured(study, scan).ez_area_mm2 == Catch::Approx(1.1));
    study.set_entered_values(scan, {.um_between = 200});
    CHECK(*measured(study, scan).ez_area_mm2 == Catch::Approx(2.2));
    CHECK_THROWS_AS(study.set_entered_values(scan, {.um_across = -1}), InputError);
    CHECK(study.scan(scan).entered == EnteredValues{.um_between = 200});
    CHECK_THROWS_AS(study.add_result(scan, Grading(3, 200, EzState::absent)), InputError);
}

TEST_CASE("A signed grading is frozen, and only a second reader reviews it") {
    Study study;
    const ScanId scan = add_island(study);
    erase_bscan(study, scan, 5);
    const GradingId first = study.scan(scan).of_record;
    CHECK_THROWS_AS(study.sign_off(scan, first), InputError);

    study.set_reader("Reader A");
    CHECK_THROWS_AS(study.review(scan, first, true, ""), InputError);
    CHECK(study.sign_off(scan, first) == first);
    const Grading as_signed = study.content(scan, first);
    erase_bscan(study, scan, 6);
    CHECK(study.scan(scan).of_record != first);
    CHECK(study.content(scan, first) == as_signed);

    study.set_reader(" reader a");
    CHECK_THROWS_AS(study.review(scan, first, true, ""), InputError);
    study.set_reader("Reader B");
    study.review(scan, first, false, "Too wide nasally");
    const std::string text = readers_text(study.grading(scan, first));
    CHECK(text.starts_with("Corrected by Reader A, 2"));
    CHECK(text.find("Returned by Reader B") != std::string::npos);

    CHECK(study.grading(scan, first).record.status == GradingStatus::returned);
    study.review(scan, first, true, "Agreed after all");
    const GradingRecord reviewed = study.grading(scan, first).record;
    CHECK(reviewed.status == GradingStatus::approved);
    CHECK(reviewed.reviews.at(0).comment == "Too wide nasally");

    const GradingId second = study.scan(scan).of_record;
    erase_bscan(study, scan, 7);
    CHECK(of_record(study, scan).record.name == "Reader B");
    CHECK(study.grading(scan, second).record.made.reader == "Reader A");
    CHECK_THROWS_AS(study.delete_grading(scan, second), InputError);
    study.set_reader("Reader A");
    study.sign_off(scan, second);
    CHECK(study.grading(scan, first).record.status == GradingStatus::superseded);
    CHECK(of_record(study, scan).record.name == "Reader B");
    CHECK(study.scan(scan).gradings.size() == 4);
    CHECK(time_text(86'400 + 3'660) == "1970-01-02 01:01 UTC");
}

TEST_CASE("A masked worklist is shuffled, hides others' work, and resumes") {
    Study study;
    std::vector<ScanId> as_opened;
    as_opened.reserve(8);
    for (int i = 0; i < 8; ++i) as_opened.push_back(add_island(study, std::to_string(i)));
    CHECK_THROWS_AS(Worklist(study, Worklist::Start::blank, 1), InputError);
    study.set_reader("Reader A");
    for (const ScanId scan : as_opened) erase_bscan(study, scan, 5);

    study.set_reader("Reader B");
    Editor editor(study);
    Worklist worklist(study, Worklist::Start::automatic, 1);
    const ScanId skipped = worklist.current();
    worklist.begin_current(editor, nullptr);
    worklist.skip_current(editor);
    CHECK(editor.shown(skipped)->record.name == "Reader A");
    CHECK(study.scan(skipped).gradings.size() == 2);

    std::vector<ScanId> seen;
    while (seen.size() < 7) {
        seen.push_back(worklist.current());
        worklist.begin_current(editor, nullptr);
        const GradingId own = editor.shown(seen.back())->id;
        CHECK(*study.numbers(seen.back(), own).ez_area_mm2 == Catch::Approx(1.1));
        CHECK(of_record(study, seen.back()).record.name == "Reader A");
        worklist.sign_off_current(editor);
        CHECK(study.grading(seen.back(), own).record.signed_off);
        CHECK(study.scan(seen.back()).record_disputed);
    }
    CHECK_FALSE(std::ranges::is_sorted(seen));
    CHECK(std::set(seen.begin(), seen.end()).size() == 7);
    CHECK(worklist.current() == skipped);
    CHECK(Worklist(study, Worklist::Start::blank, 2).size() == 1);
}

TEST_CASE("A result is replaced only by a finished one, and then in place") {
    Study study;
    const ScanId scan = add_island(study);
    const NamedGrading first = of_record(study, scan);
    Grading smaller = square_island();
    smaller.bscans[5] = smaller.bscans[4];
    Grading by_unet = square_island();
    by_unet.origin.method = "unet";
    const GradingId unet = study.add_result(scan, by_unet);
    CHECK(study.scan(scan).of_record == first.id);
    study.add_result(scan, by_unet, Study::Takes::record_from_method);
    REQUIRE(study.scan(scan).of_record == unet);

    study.set_entered_values(scan, {.um_between = 200});
    CHECK(study.is_stale(scan, first.id));
    study.discard(scan, study.begin_result(scan, smaller));
    study.discard(scan, first.id);
    CHECK(*study.numbers(scan, first.id).ez_area_mm2 == Catch::Approx(2.2));

    CHECK(study.add_result(scan, smaller) == first.id);
    REQUIRE(study.scan(scan).gradings.size() == 2);
    CHECK(study.grading(scan, first.id).record.name == "Automatic");
    CHECK(study.grading(scan, first.id).uid == first.uid);
    CHECK(*study.numbers(scan, first.id).ez_area_mm2 == Catch::Approx(2.0));
    CHECK_FALSE(study.is_stale(scan, first.id));
    CHECK(study.scan(scan).of_record == unet);

    const GradingId corrected = erase_bscan(study, scan, 5);
    study.add_result(scan, smaller, Study::Takes::record_from_method);
    CHECK(study.scan(scan).of_record == corrected);
    study.delete_grading(scan, corrected);
    CHECK(study.scan(scan).of_record == unet);
}

TEST_CASE("A file's own lines do not stand in for a result") {
    Study study;
    const ScanId scan = study.add_scan(small_raster());
    Grading lines = square_island();
    lines.origin = {.kind = GradingOrigin::Kind::file};
    const GradingId stored = study.add_stored_lines(scan, lines);
    CHECK(study.add_stored_lines(scan, lines) == stored);
    study.discard(scan, study.begin_result(scan, square_island()));
    CHECK(study.scan(scan).grading_of_record() == nullptr);
    CHECK(Editor(study).shown(scan) == nullptr);
    study.choose_record(scan, stored);
    CHECK(area_mm2(study, scan) == Catch::Approx(1.1));
}

TEST_CASE("One scan under two names counts once, and joins no two patients") {
    Study study;
    const ScanId scan = add_island(study, "01", erika);
    const ScanId other = add_island(study, "02", {"Mustermann, Max", "815", birth});
    CHECK(add_island(study, "01", study.scan(other).info.identity) == scan);
    CHECK(study.scans().size() == 2);
    CHECK(study.patients().size() == 2);
    CHECK(study.scan(scan).gradings.size() == 1);
}

TEST_CASE("A preset stays flagged while any of it is left, and a typed spacing is not read") {
    Study study;
    const ScanId scan = add_island(study);
    study.set_entered_values(scan, {.um_between = 200});
    CHECK(study.scan(scan).info.scale_origin == ScaleOrigin::entered);
    CHECK(scale_text(study.scan(scan).info)
              .ends_with("(entered: pixel width read; spacing entered)"));

    study.set_entered_values(scan, {11, 3.9, 120, {}, {}, {}, true});
    study.set_entered_values(scan, {11, 3.9, 60});
    CHECK(measured(study, scan).has(Flag::scale_preset));
    study.set_entered_values(scan, {12, 4, 61});
    CHECK_FALSE(measured(study, scan).has(Flag::scale_preset));
}

TEST_CASE("Every change is logged, with who made it, when, and the old and new value") {
    Study study;
    const ScanId scan = add_island(study);
    const GradingId automatic = study.scan(scan).of_record;
    const std::string pseudonym = study.patients()[0].pseudonym;
    study.set_reader("Reader A");
    const auto logged = [&] {
        const AuditEntry& entry = study.audit().back();
        CHECK(entry.by.reader == "Reader A");
        CHECK(entry.by.time_s > 1'700'000'000);
        CHECK(study.has_unsaved_work());
        study.mark_saved();
        return entry.old_value + " > " + entry.new_value;
    };
    study.set_entered_values(scan, {.eye = Eye::left});
    CHECK(logged() == "nothing > eye OS");
    study.set_visit(scan, {"Month 6", "sham"});
    CHECK(logged() == "no visit > Month 6, arm sham");
    study.set_label(study.scan(scan).patient, "RP2");
    CHECK(logged() == " > RP2");
    study.set_left_out(scan, "Blink");
    CHECK(logged() == "counted > left out: Blink");
    study.set_baseline(scan, true);
    CHECK(logged() == "not chosen > the baseline");
    study.set_rate_plan({.noise = {0.1}});
    CHECK(logged().ends_with(
        "0.2 mm, lower bounds left out > ez_area_mm2 where possible, noise band 0.1 mm, lower "
        "bounds left out"));
    study.rename_grading(scan, automatic, "Model");
    CHECK(logged() == "Automatic > Model");
    const GradingId imported = study.import_grading(scan, square_island(), "Other");
    CHECK(logged() == " > 1.10 mm²");
    study.choose_record(scan, imported);
    CHECK(logged() == "Model > Other");
    study.delete_grading(scan, imported);
    CHECK(logged() == "Other > Model");
    study.regroup(scan, std::nullopt);
    CHECK(logged() == pseudonym + " > " + study.patients()[0].pseudonym);

    study.set_left_out(scan, "Blink");
    CHECK_THROWS_AS(study.set_rate_plan({.noise = {0}}), InputError);
    CHECK_FALSE(study.has_unsaved_work());
}

TEST_CASE("A patient stays the same in a study without identities") {
    Study first;
    add_island(first, "01", erika);
    add_island(first, "02", {"Mustermann, Max", "815", birth});
    const Patient patient = first.patient(first.scans()[0].patient);
    CHECK(identity_key(first.scans()[0].info) == "07c93cce4f");
    const Identity respelt{"MUSTERMANN^ERIKA", "4711", birth};

    Study later;
    SECTION("for next year's scan") {
        later = reopened(first);
        add_island(later, "03", respelt);
    }
    SECTION("for a second batch, opened first") {
        add_island(later, "03", respelt);
        later = merged({later, first});
    }
    REQUIRE(later.patients().size() == 2);
    const auto scan = std::ranges::find(later.scans(), "03", &StudyScan::fingerprint);
    CHECK(later.patient(scan->patient).uid == patient.uid);
    CHECK(later.patient(scan->patient).pseudonym == patient.pseudonym);
}

TEST_CASE("A manifest's names count for more than identities, and are sorted as people count") {
    const auto batch = [](const std::vector<std::string>& names, const std::string& prefix) {
        Study study;
        for (const std::string& name : names) {
            study.assign_patient(add_island(study, prefix + name, erika), name);
        }
        return study;
    };
    Study study = merged({batch({"RP10", "RP2"}, "a"), batch({"RP2", "RP1", "RP10"}, "b")});
    std::string names;
    for (const ScanId scan : scans_in_order(study)) {
        names += study.patient(study.scan(scan).patient).name() + " ";
    }
    CHECK(names == "RP1 RP2 RP2 RP10 RP10 ");
    CHECK(study.patients().size() == 3);

    const std::vector<PatientId> patients = patients_in_order(study);
    CHECK_THROWS_AS(study.set_label(patients[1], "RP10"), InputError);
    study.set_label(patients[1], "RP20");
    CHECK(reopened(study).patients().size() == 3);
    CHECK(study.visits(patients[1], Eye::right).size() == 2);
}

TEST_CASE("A second batch's spelling of a name in other letter case is the same patient") {
    Study first;
    first.assign_patient(add_island(first, "01"), "RP1");
    Study second;
    second.assign_patient(add_island(second, "02"), "rp1");
    CHECK(merged({first, second}).patients().size() == 1);
    first.assign_patient(add_island(first, "03"), "rp1");
    REQUIRE(first.patients().size() == 1);
    CHECK(first.patients()[0].name() == "RP1");
}

TEST_CASE("Closing a scan takes its work and its patient's label with it") {
    Study study;
    const ScanId scan = add_island(study, "01");
    add_island(study, "02");
    study.set_label(study.scan(scan).patient, "Mustermann");
    erase_bscan(study, scan, 5);
    study.remove_scan(scan);
    CHECK_FALSE(study.has_unsaved_work());
    CHECK(unpacked(study_bytes(study)).find("Mustermann") == std::string::npos);
}

}  // namespace ezmap::test
