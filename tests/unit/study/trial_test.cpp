// A protocol's checks, masked packages, and what becomes final. session/ has the lock and the page.

#include <fmt/format.h>

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "scan/calendar.hpp"
#include "scan/error.hpp"
#include "study/file/seal.hpp"
#include "study/island.hpp"
#include "study/listing.hpp"
#include "study/readers.hpp"
#include "study/study_file.hpp"
#include "study/trial/masked_comment.hpp"
#include "study/trial/package.hpp"
#include "study/trial/protocol_file.hpp"
#include "study/trial/reader_quality.hpp"
#include "study/trial/readings.hpp"
#include "study/trial/schedule.hpp"
#include "study/worklist.hpp"

namespace ezmap::test {
namespace {

using Catch::Approx;
using Catch::Matchers::ContainsSubstring;

Protocol two_visits() {
    return {.name = "Secret trial",
            .visits = {{"Baseline", 0, 0}, {"Month 6", 183, 14}},
            .start = Protocol::Start::model,
            .tolerance_mm2 = 0.15};
}

ScanId add_visit(Study& study, const std::string& patient, const std::string& visit, int day,
                 ScanInfo info = small_raster(), Grading result = square_island()) {
    info.date = date_from_days_since_1970(days_since_1970({2021, 3, 4}) + day);
    info.identity = {"Mustermann, " + patient, "4711" + patient};
    const ScanId scan = study.add_scan(info);
    study.set_fingerprint(scan, text_of(random_uid()));
    study.assign_patient(scan, patient);
    study.set_visit(scan, {visit, "sham"});
    study.add_result(scan, std::move(result));
    return scan;
}

Study trial_of(int patients, const Protocol& protocol = two_visits()) {
    Study study;
    study.set_protocol(protocol);
    for (int patient = 1; patient <= patients; ++patient) {
        add_visit(study, fmt::format("RP-{}", patient), "Baseline", 0);
    }
    return study;
}

MadePackage package_for(const Study& master, const std::string& reader) {
    return make_package(master, package_choices(master, reader), [](ScanId) { return true; });
}

/// Signs every scan, after taking 0.1 mm² from it as often as `erased` says for its place.
Study read(const Study& sent, const std::function<int(int place)>& erased) {
    Study package = reopened(sent);
    package.set_reader(package.package()->reader);
    for (const StudyScan& scan : package.scans()) package.note_images_found(scan.id);
    Editor editor(package);
    for (Worklist list(package, Worklist::Start::automatic, 0); !list.is_done();) {
        REQUIRE(list.begin_current(editor, nullptr));
        for (int bscan = 0; bscan < erased(static_cast<int>(list.position())); ++bscan) {
            erase_bscan(package, list.current(), 5 + bscan, list.own());
        }
        list.sign_off_current(editor);
    }
    return reopened(package);
}

Study reading_by(const Study& master, const std::string& reader, int erased) {
    return read(package_for(master, reader).study, [erased](int) { return erased; });
}

void take_back(Study& master, Study returned) {
    master.merge(std::move(returned));
    bring_trial_up_to_date(master);
}

Study read_twice(int by_a, int by_b, const Protocol& protocol = two_visits()) {
    Study master = trial_of(1, protocol);
    take_back(master, reading_by(master, "Reader A", by_a));
    take_back(master, reading_by(master, "Reader B", by_b));
    return master;
}

Slot first_slot(const Study& study) { return schedule_of(study).slots.at(0); }

std::string grid_of(const Study& study) {
    std::string text;
    for (const Slot& slot : schedule_of(study).slots) {
        text += fmt::format("{} {} {}: {}\n", study.patient(slot.patient).name(), name_of(slot.eye),
                            slot.visit, slot.text());
    }
    return text;
}

Bytes with_edit(const Bytes& file, const std::function<void(std::string&)>& edit_manifest,
                bool edits_part = false) {
    StudyMembers members = read_study_members(file_of(file));
    std::string manifest(as_text(members.at(std::string(study_manifest))));
    edit_manifest(manifest);
    std::vector<ZipMember> listed{{std::string(study_manifest), bytes_of(manifest)}};
    for (auto& [path, bytes] : members) {
        if (edits_part && path.starts_with(study_parts_folder) && !bytes.empty()) bytes.back() ^= 1;
        if (path != study_manifest) listed.push_back({path, bytes});
    }
    return write_zip(listed);
}

}  // namespace

TEST_CASE("A protocol's file reads back, and a slip in it is refused by name") {
    CHECK(read_protocol("\uFEFF" + protocol_file_text(two_visits())) == two_visits());
    const auto [text, cause] = GENERATE(table<std::string, std::string>({
        {R"({"visits": [{"name": "B", "day": 0}], "tolerance_mm": 1})", R"("tolerance_mm")"},
        {R"({"visits": [{"name": "B", "day": 0, "window": 3}], "least_dice": 1})", R"("window")"},
        {R"({"visits": [{"name": "B", "day": 0}], "least_dice": 80})", "from 0 to 1"},
        {R"({"visits": [{"name": "B", "day": 0}], "least_dice": "0.8"})", "must be a number"},
        {R"({"visits": [{"name": "B", "day": 0}]})", "when two readings agree"},
        {R"({"visits": [{"name": "B", "day": 7}], "least_dice": 1})", "day 0"},
        {R"({"visits": [{"name": "B", "day": 0}], "least_dice": 1, "rule": "primary"})", "primary"},
        {R"({"visits": [{"name": "B", "day": 0}], "least_dice": 1, "eyes": "OU"})", "one of"},
        {"visits,day", "JSON"},
    }));
    CHECK_THROWS_WITH(read_protocol(text), ContainsSubstring(cause));
}

TEST_CASE("The table says what is missing, out of window, failed and of the wrong eye") {
    Protocol protocol = two_visits();
    protocol.bscans = 21;
    protocol.most_fovea_offset_mm = 0.3;
    protocol.eligible_least_area_mm2 = 1;
    Study study = trial_of(6, protocol);
    add_visit(study, "RP-1", "M06", 197);
    add_visit(study, "RP-2", "", 198);
    ScanInfo left = small_raster();
    left.eye = Eye::left;
    add_visit(study, "RP-3", "Month 6", 183, left);
    const ScanId misfiled = add_visit(study, "RP-4", "Month 6", 183, left);
    study.set_entered_values(misfiled, {.eye = Eye::right});
    Grading off_centre = square_island();
    off_centre.fovea = ScanPoint{10, 140};
    const ScanId shifted = add_visit(study, "RP-5", "Month 6", 183, small_raster(), off_centre);
    add_visit(study, "RP-6", "Month 6", 183);
    const ScanId twin = add_visit(study, "RP-6", "Month 6", 184);
    add_visit(study, "RP-6", "Extra", 300);
    Grading small = square_island();
    small.bscans[5] = small.bscans[6] = small.bscans[0];
    add_visit(study, "RP-7", "Baseline", 0, small_raster(), small);
    CHECK(grid_of(study) == R"(RP-1 OD Baseline: Ungraded
RP-1 OD Month 6: Ungraded
RP-2 OD Baseline: Ungraded
RP-2 OD Month 6: Ungraded, out of window
RP-3 OD Baseline: Ungraded
RP-3 OD Month 6: Missing
RP-3 OS Month 6: Failed
RP-4 OD Baseline: Ungraded
RP-4 OD Month 6: Failed
RP-5 OD Baseline: Ungraded
RP-5 OD Month 6: Failed
RP-6 OD Baseline: Ungraded
RP-6 OD Month 6: Failed
RP-6 OD Extra: Failed
RP-7 OD Baseline: Ungraded, out of range
RP-7 OD Month 6: Missing
)");
    CHECK(schedule_of(study).slots[8].reason == "It is filed as OD, but its file says OS.");
    CHECK(schedule_of(study).slots[10].reason == "Its fovea is 0.40 mm off centre, beyond 0.3.");
    CHECK(package_for(study, "Reader A").originals.size() == 9);

    CHECK_THROWS_WITH(accept_scan(study, twin, "Fine"), ContainsSubstring("leave one of them out"));
    CHECK_THROWS_AS(accept_scan(study, shifted, " "), InputError);
    accept_scan(study, shifted, "The whole island is in the scan");
    study.set_left_out(twin, "Scanned twice");
    CHECK(package_for(reopened(study), "Reader A").originals.size() == 11);

    protocol.bscans = 121;
    study.set_protocol(protocol);
    CHECK(change_text(study.audit().back()) ==
          "Changed the protocol: bscans: 21.0 → bscans: 121.0");
    CHECK(schedule_of(study).slots[10].reason == "It has 21 B-scans, where the protocol has 121.");
    protocol.bscans.reset();
    protocol.most_fovea_offset_mm = 0.1;
    study.set_protocol(protocol);
    CHECK(schedule_of(study).slots[10].reason == "Its fovea is 0.40 mm off centre, beyond 0.1.");
}

TEST_CASE("A package holds no name, date, visit, number, id or other reader's work") {
    Protocol protocol = two_visits();
    protocol.repeat_percent = 25;
    protocol.start = GENERATE(Protocol::Start::blank, Protocol::Start::model);
    Study master = trial_of(4, protocol);
    for (int patient = 1; patient <= 4; ++patient) {
        ScanInfo info = small_raster();
        info.width_degrees = 7;
        info.warnings = {"A warning"};
        const ScanId scan = add_visit(master, fmt::format("RP-{}", patient), "Month 6", 183, info);
        master.set_entered_values(scan, {.axial_length_mm = 23.45});
    }
    Study from_model = master;
    from_model.set_protocol(two_visits());
    take_back(master, reading_by(from_model, "Reader A", 1));

    const MadePackage made = package_for(master, "Reader B");
    CHECK(made.repeats == 2);
    REQUIRE(made.study.scans().size() == 10);
    const std::string bytes = unpacked(study_bytes(made.study));
    std::vector<std::string> secrets{"Mustermann", "4711RP",    "RP-",      "Baseline", "Month",
                                     "sham",       "Secret",    "\"year\"", "Reader A", "mm²",
                                     "ez_area",    "A warning", "23.45",    ".vol"};
    for (const StudyScan& scan : master.scans()) {
        const Patient& patient = master.patient(scan.patient);
        const NamedGrading& others = *readings_of(scan).at(0).first;
        secrets.insert(secrets.end(), {text_of(scan.uid), scan.fingerprint, patient.pseudonym,
                                       text_of(patient.uid), std::to_string(scan.kept.since),
                                       text_of(others.uid), text_of(others.kept.changes.hash)});
    }
    for (const Person& person : master.data().people) {
        secrets.insert(secrets.end(), person.keys.begin(), person.keys.end());
    }
    for (const std::string& secret : secrets) {
        INFO(secret);
        CHECK(bytes.find(secret) == std::string::npos);
    }
    const Study opened = reopened(made.study);
    CHECK(opened.patients().size() == 10);
    CHECK(opened.audit().empty());
    CHECK(opened.scans()[0].gradings.size() == (protocol.start == Protocol::Start::model ? 1 : 0));
    CHECK(package_for(master, "Reader B").study.find(opened.scans()[0].uid) == nullptr);
}

TEST_CASE("Each grading comes back to its own scan, once, and the first of a repeat counts") {
    Protocol protocol = two_visits();
    protocol.repeat_percent = 30;
    Study master = reopened(trial_of(6, protocol));
    const MadePackage made = package_for(master, "Reader A");
    const Study returned = read(made.study, [](int place) { return place; });
    take_back(master, returned);
    const Bytes once = study_bytes(master);
    take_back(master, returned);
    CHECK(study_bytes(master) == once);

    std::map<ScanId, std::vector<double>> expected;
    int place = 0;
    for (const auto& [masked, original] : made.originals) {
        expected[original].push_back(1.1 - 0.1 * place++);
    }
    for (const auto& [scan, areas] : expected) {
        const Reading reading = readings_of(master.scan(scan)).at(0);
        CHECK(reading.first->record.name == "Reader A (masked)");
        CHECK(reading.first->record.from_package);
        CHECK(*master.numbers(scan, reading.first->id).ez_area_mm2 == Approx(areas[0]));
        REQUIRE(reading.repeats.size() == areas.size() - 1);
        for (const NamedGrading* repeat : reading.repeats) {
            CHECK(repeat->record.name == "Reader A (masked), repeat");
            CHECK(*master.numbers(scan, repeat->id).ez_area_mm2 == Approx(areas[1]));
        }
        CHECK(master.scan(scan).grading_of_record() == nullptr);
    }
    CHECK(first_slot(master).reason == "Only Reader A has read it.");
    CHECK(reader_quality(master).within.at(0).sizes.size() == 2);
    CHECK_THROWS_WITH(package_for(master, "reader a"), "No scan awaits reader a.");

    Study other_trial = trial_of(1);
    CHECK_THROWS_WITH(other_trial.merge(returned), ContainsSubstring("none of its scans is open"));
    Study package = returned;
    CHECK_THROWS_AS(package.merge(master), InputError);
    CHECK_THROWS_AS(package.merge(reading_by(master, "Reader B", 0)), InputError);
}

TEST_CASE("Without a protocol, one package's readings count, and a second's must be chosen from") {
    Study master;
    const ScanId scan = add_visit(master, "RP-1", "Baseline", 0);
    const auto by = [&](const char* reader, int erased) {
        const PackageChoices choices{reader, Protocol::Start::model, 100};
        return read(make_package(master, choices, [](ScanId) { return true; }).study,
                    [erased](int place) { return erased + place; });
    };
    take_back(master, by("Reader A", 1));
    CHECK(area_mm2(master, scan) == Approx(1.0));
    take_back(master, by("Reader B", 3));
    CHECK(first_slot(master).status == VisitStatus::to_adjudicate);
}

TEST_CASE("Readings within the tolerance become final as their exact mean, in any order") {
    const Study start = trial_of(1);
    std::vector<Study> returned{reading_by(start, "Reader A", 0), reading_by(start, "Reader B", 1)};
    Study one = start;
    Study other = start;
    for (const int index : {0, 1}) {
        take_back(one, returned[index]);
        take_back(other, returned[1 - index]);
    }
    const Study study = merged({one, other});
    const ScanId scan = study.scans()[0].id;
    CHECK(study.scan(scan).gradings.size() == 4);
    CHECK(first_slot(study).status == VisitStatus::final);
    CHECK(of_record(study, scan).record.name == "Mean of readers");
    CHECK(area_mm2(study, scan) == Approx(1.05));
    CHECK(std::ranges::count(measured(study, scan).map.values, EzState::present) == 1050);

    // Its numbers are the readings' mean also when they are measured anew.
    one.set_entered_values(one.scans()[0].id, {.eye = Eye::left});
    const StudyScan& again = one.scans()[0];
    const auto vertical_um = [&](const char* name) {
        return *one.numbers(again.id, again.find(name)->id).ez_vertical_um;
    };
    CHECK(vertical_um("Mean of readers") ==
          (vertical_um("Reader A (masked)") + vertical_um("Reader B (masked)")) / 2);
}

TEST_CASE("The tolerance is either size, and the Dice as well") {
    Protocol protocol = two_visits();
    // 1.1 and 0.9 mm² are 20 % apart, with a Dice of 0.9.
    const auto [mm2, percent, dice, agree] = GENERATE(table<double, double, double, bool>(
        {{0.2, 0, 0, true}, {0.19, 19.9, 0, false}, {0.1, 20, 0.9, true}, {1, 50, 0.91, false}}));
    protocol.tolerance_mm2 = mm2;
    protocol.tolerance_percent = percent;
    protocol.least_dice = dice;
    protocol.rule = Protocol::Rule::primary;
    protocol.primary_reader = "reader b";
    Study study = read_twice(0, 2, protocol);
    REQUIRE(study.scans()[0].decision.has_value() == agree);
    if (!agree) return;
    CHECK(area_mm2(study, study.scans()[0].id) == Approx(0.9));
    study.set_protocol(two_visits());
    bring_trial_up_to_date(study);
    CHECK(first_slot(study).reason ==
          "It awaits adjudication. The readings differ by 0.20 mm², or 20.0 %.");
}

TEST_CASE("Only a third person decides, by taking a reading or correcting a copy") {
    Study study = read_twice(0, 3);
    const ScanId scan = study.scans()[0].id;
    const GradingId a = study.scan(scan).find("Reader A (masked)")->id;
    const GradingId b = study.scan(scan).find("Reader B (masked)")->id;
    CHECK(places_that_differ(study, scan, a, b) ==
          std::vector<ScanPoint>{{5, 100}, {6, 100}, {7, 100}});
    study.set_reader("reader b");
    CHECK_THROWS_WITH(study.adjudicate(scan, a, ""), ContainsSubstring("third person"));
    study.set_reader("Reader C");
    CHECK_THROWS_AS(study.choose_record(scan, a), InputError);
    const GradingId copy = erase_bscan(study, scan, 5, a);
    CHECK(study.scan(scan).grading_of_record() == nullptr);

    Study elsewhere = study;
    study.adjudicate(scan, copy, "Between the two");
    CHECK(area_mm2(reopened(study), ScanId{1}) == Approx(1.0));
    CHECK(study.scan(scan).decision->adjudicator == "Reader C");
    elsewhere.adjudicate(scan, b, "");
    CHECK(area_mm2(elsewhere, scan) == Approx(0.8));
    CHECK(reader_quality(elsewhere).percent_adjudicated() == 100);
    CHECK(reader_quality(elsewhere).readers.at(1).taken == 1);
    CHECK(first_slot(merged({study, elsewhere})).status == VisitStatus::to_adjudicate);
}

TEST_CASE("A returned reading goes back masked with its comment, and its revision counts") {
    Study study = read_twice(0, 3);
    const ScanId scan = study.scans()[0].id;
    study.set_reader("Reader C");
    study.review(scan, study.scan(scan).find("Reader A (masked)")->id, false,
                 "See B-scan 6 of rp-1 at Baseline, 2021-03-04. Reader B has 0.80 mm² there.");
    CHECK(first_slot(study).reason == "It was returned to Reader A.");
    CHECK_THROWS_AS(package_for(study, "Reader B"), InputError);

    const MadePackage made = package_for(study, "Reader A");
    const Study sent = reopened(made.study);
    REQUIRE(sent.scans().at(0).gradings.size() == 1);
    CHECK(sent.scans()[0].gradings[0].record.reviews.at(0).comment ==
          "See B-scan 6 of [masked] at [masked], [masked]. [masked] has [masked] there.");
    CHECK_THAT(unpacked(study_bytes(sent)), !ContainsSubstring("Reader C"));
    take_back(study, read(sent, [](int) { return 2; }));
    CHECK(area_mm2(study, scan) == Approx(0.85));
    CHECK(study.scan(scan).find("Reader A (masked)")->record.status == GradingStatus::superseded);
    CHECK(reader_quality(study).between.at(0).sizes.at(0).a == Approx(1.1));
    CHECK(reader_quality(study).readers.at(0).returned == 1);
}

TEST_CASE("A comment keeps the numbers of B-scans, and no size or date") {
    const auto words = telling_words(trial_of(1), "Reader A");
    CHECK(masked_comment("B-scans 12-14, 20 and 22 (A-scan 300): too wide.", words) ==
          "B-scans 12-14, 20 and 22 (A-scan 300): too wide.");
    CHECK(masked_comment("Was 3.2, or 3,2mm2; this scan 900 µm on 12/03/2025, March 2025", words) ==
          "Was [masked], or [masked]; this scan [masked] on [masked], [masked] [masked]");
    CHECK(masked_comment("See the scan 2024, visit 3", words) ==
          "See the scan [masked], visit [masked]");
}

TEST_CASE("A final scan that comes to fail a check counts nowhere, until it is put right") {
    Study study = read_twice(0, 1);
    const ScanId scan = study.scans()[0].id;
    const ScanId twin = add_visit(study, "RP-1", "Baseline", 1);
    bring_trial_up_to_date(study);
    CHECK(first_slot(study).status == VisitStatus::failed);
    CHECK(study.scan(scan).grading_of_record() == nullptr);
    CHECK(why_no_record(study.scan(scan)) == "It fails the protocol's checks.");
    study.set_left_out(twin, "Scanned twice");
    bring_trial_up_to_date(study);
    CHECK(area_mm2(study, scan) == Approx(1.05));
}

TEST_CASE("A new scale takes a final value back to the adjudicator, and changes no reading") {
    Study study = trial_of(1);
    const ScanId scan = study.scans()[0].id;
    const Study by_a = reading_by(study, "Reader A", 0);
    take_back(study, by_a);
    take_back(study, reading_by(study, "Reader B", 1));
    study.set_entered_values(scan, {.um_between = 200});
    take_back(study, by_a);
    const GradingId a = study.scan(scan).find("Reader A (masked)")->id;
    CHECK(*study.numbers(scan, a).ez_area_mm2 == Approx(1.1));
    CHECK_THAT(first_slot(study).reason, ContainsSubstring("scale was changed"));
    study.set_reader("Reader C");
    study.adjudicate(scan, a, "");
    CHECK(area_mm2(study, scan) == Approx(2.2));
    CHECK(of_record(study, scan).record.signed_off->reader == "Reader C");
}

TEST_CASE("Readers' quality has their bias, and a reader's drift") {
    Study study = trial_of(5);
    take_back(study, reading_by(study, "Reader A", 0));
    take_back(study, read(package_for(study, "Reader B").study, [](int place) { return place; }));
    const ReaderQuality quality = reader_quality(study);
    CHECK(analyse_differences(quality.between.at(0).sizes)->bias.value == Approx(0.2));
    CHECK(quality.percent_adjudicated() == 60);
    CHECK(quality.readers.at(0).per_100_readings()->value == 0);
    CHECK(quality.readers.at(1).per_100_readings()->value == Approx(-10));
}

TEST_CASE("Verifying finds an edited entry, number, signature or grading, even once saved anew") {
    const Bytes file = study_bytes(read_twice(0, 1));
    CHECK(verify_study(file_of(file)).faults.empty());
    CHECK(verify_study(file_of(with_edit(file, [](std::string&) {}))).faults.empty());
    const auto replacing = [](const std::string& from, const std::string& to) {
        return [=](std::string& text) { text.replace(text.find(from), from.size(), to); };
    };
    Bytes edited;
    std::string fault = "seal is broken";
    SECTION("an entry") {
        edited = with_edit(file, replacing("Signed off", "Looked at"));
        fault = "breaks at entry";
    }
    SECTION("a number") {
        edited = with_edit(file, replacing(R"("ez_area_mm2":1.)", R"("ez_area_mm2":2.)"));
    }
    SECTION("a signature") {
        edited = with_edit(file, replacing(R"("signed_off":{"reader":"Reader A")",
                                           R"("signed_off":{"reader":"Reader X")"));
    }
    SECTION("the seal itself") { edited = with_edit(file, replacing(R"("seal":)", R"("note":)")); }
    SECTION("a grading") {
        edited = with_edit(file, [](std::string&) {}, true);
        fault = "parts/";
    }
    CHECK_THAT(verify_study(file_of(edited)).faults.at(0), ContainsSubstring(fault));
    CHECK_FALSE(verify_study(file_of(study_bytes(read_study(file_of(edited))))).faults.empty());
}

}  // namespace ezmap::test
