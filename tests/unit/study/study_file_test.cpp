#include "study/study_file.hpp"

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>

#include "formats/disk_files.hpp"
#include "formats/npy.hpp"
#include "measure/quantities.hpp"
#include "scan/error.hpp"
#include "study/autosave.hpp"
#include "study/fingerprint.hpp"
#include "study/grading_files.hpp"
#include "study/island.hpp"
#include "study/listing.hpp"
#include "study/parts.hpp"
#include "study/random_edits.hpp"

namespace ezmap::test {
namespace {

using Catch::Approx;
using Catch::Matchers::ContainsSubstring;

const Identity erika{"Mustermann, Erika", "4711815", Date{1964, 8, 12}};

/// Every B-scan differs; one is missing, and one marks its valid rows.
ScanPixels some_pixels() {
    ScanPixels pixels{.fundus = Image(16, 12, 90)};
    for (int bscan = 0; bscan < 21; ++bscan) pixels.bscans.push_back({Image(200, 120, bscan)});
    pixels.bscans[3] = {};
    pixels.bscans[9].valid_rows.assign(200, {2, 100});
    return pixels;
}

/// As in version_2.ezmap, and in version_1.ezmap, which also holds `some_pixels` for its first
/// scan.
Study two_visits() {
    Study study;
    const ScanId first = add_island(study, "00000000000000a1", erika);
    const ScanId second = add_island(study, "00000000000000a2", erika);
    study.set_label(study.scan(first).patient, "<b>x");
    study.set_entered_values(second, {.um_between = 200, .date = Date{2023, 5, 6}});
    study.align_by_hand(
        second, Alignment{study.scan(first).uid, {.origin = {0.25, 0}}, Alignment::Basis::manual});
    study.set_reader("Reader A");
    const GradingId corrected = study.sign_off(first, erase_bscan(study, first, 5));
    study.set_reader("Reader B");
    study.review(first, corrected, true, "Agreed");
    return study;
}

/// Another model's result, which is smaller by 0.1 mm² for each B-scan that it misses.
Grading island_by(const std::string& method, int missed_bscans) {
    Grading grading = square_island();
    grading.origin.method = method;
    grading.origin.model_hash = "def456";
    std::fill_n(grading.bscans.begin() + 5, missed_bscans, grading.bscans[4]);
    return grading;
}

StudyMembers with_manifest_changed(const Bytes& file, const std::string& from,
                                   const std::string& to,
                                   std::uint64_t most_part_bytes = UINT64_MAX) {
    StudyMembers members = read_study_members(file_of(file), most_part_bytes);
    Bytes& manifest = members.at(std::string(study_manifest));
    std::string text(as_text(manifest));
    text.replace(text.find(from), from.size(), to);
    manifest.assign(text.begin(), text.end());
    return members;
}

/// As in the page: a part is there the second time that it is asked for.
struct SlowParts final : PartSource {
    explicit SlowParts(const Bytes& file) : archive(file_of(file)) {}

    bool fetch(const std::string& member) const override { return !asked.insert(member).second; }
    Bytes read(const std::string& member) const override {
        REQUIRE(asked.contains(member));
        return archive.read(member);
    }

    StudyArchive archive;
    mutable std::set<std::string> asked;
};

}  // namespace

TEST_CASE("Saving and opening changes nothing") {
    std::mt19937 random(GENERATE(range(0, 6)));
    Study study = two_visits();
    Editor editor(study);
    Tools tools(editor);
    editor.show(study.scans()[1].id, study.begin_blank(study.scans()[1].id, nullptr));
    for (int step = 0; step < 30; ++step) edit_at_random(tools, study.scans()[step % 2].id, random);

    const Bytes file = study_bytes(study);
    Study opened;
    opened.merge(read_study(file_of(file)));
    CHECK_FALSE(opened.has_unsaved_work());
    CHECK(study_bytes(opened) == file);
    REQUIRE(opened.scans().size() == 2);
    for (std::size_t i = 0; i < 2; ++i) {
        const StudyScan& before = study.scans()[i];
        const StudyScan& after = opened.scans()[i];
        REQUIRE(after.gradings.size() == before.gradings.size());
        for (std::size_t k = 0; k < before.gradings.size(); ++k) {
            const GradingId now = after.gradings[k].id;
            const GradingId then = before.gradings[k].id;
            CHECK(opened.content(after.id, now) == study.content(before.id, then));
            CHECK(opened.measurements(after.id, now) ==
                  measure(before.info, study.content(before.id, then)));
            CHECK(after.gradings[k].uid == before.gradings[k].uid);
            CHECK(after.gradings[k].record == before.gradings[k].record);
        }
        CHECK(measured(opened, after.id) == measured(study, before.id));
    }
}

TEST_CASE("A file of each format version opens") {
    const std::string path = GENERATE("version_1.ezmap", "version_2.ezmap");
    const Study file = read_study({"", file_source("tests/unit/study/" + path)});
    const Study study = GENERATE(false, true) ? reopened(file) : file;
    REQUIRE(study.scans().size() == 2);
    const StudyScan& first = study.scans()[0];
    const StudyScan& second = study.scans()[1];
    REQUIRE(study.patients().size() == 1);
    CHECK(study.patients()[0].label == "<b>x");
    CHECK(study.patients()[0].pseudonym == "P-DCCJ8V");
    CHECK(study.content(first.id, first.gradings[0].id) == square_island(true));
    CHECK(area_mm2(study, first.id) == Approx(1.0));
    CHECK(first.grading_of_record()->parent == first.gradings[0].uid);
    CHECK(first.grading_of_record()->record.signed_off->reader == "Reader A");
    CHECK(first.grading_of_record()->record.reviews.at(0).comment == "Agreed");
    CHECK(area_mm2(study, second.id) == Approx(2.2));
    CHECK(second.info.date == Date{2023, 5, 6});
    CHECK(second.aligned_by_hand ==
          Alignment{first.uid, {.origin = {0.25, 0}}, Alignment::Basis::manual});
    CHECK(std::ranges::count(study.audit(), "Approved on review", &AuditEntry::what) == 1);
    CHECK(disputes(study).empty());

    Catalog catalog = catalog_scans({{"a", file_source("tests/unit/study/version_1.ezmap")}});
    REQUIRE(catalog.scans.size() == 1);
    CHECK(catalog.scans[0].reader->read_bscan(9) == some_pixels().bscans[9]);
}

TEST_CASE("A study file names nobody unless asked, with images or without") {
    Study study;
    const ScanId scan = add_island(study, fingerprint_of(some_pixels()), erika);
    const bool asked = GENERATE(false, true);
    Bytes file;
    StudyWriter writer(study, asked, [&](const Bytes& piece) { append_piece(file, piece); });
    writer.add_images(scan, some_pixels());
    writer.finish();
    const std::string content = unpacked(file);
    for (const char* secret : {"Mustermann", "4711815", ":1964", "visits/"}) {
        CHECK((content.find(secret) != std::string::npos) == asked);
    }
    const PatientId patient = study.scan(scan).patient;
    CHECK(study_file_stem(study) == study.patient(patient).pseudonym);
    study.set_label(patient, "../=1+1 <b>Zoë");
    CHECK(scan_file_stem(study, study.scan(scan)) == "1_1__b_Zoë_OD_2021-03-04");
}

TEST_CASE("Images come back exactly, and only the graded ones go in") {
    const ScanPixels pixels = some_pixels();
    Study study;
    add_island(study);
    const ScanId scan = add_island(study, fingerprint_of(pixels));
    Bytes file;
    StudyWriter writer(study, false, [&](const Bytes& piece) { append_piece(file, piece); });
    CHECK_THROWS_AS(writer.add_images(study.scans()[0].id, pixels), InputError);
    writer.add_images(scan, pixels);
    writer.finish();

    const Catalog catalog = catalog_scans({file_of(file, "renamed.zip")});
    REQUIRE(catalog.studies.size() == 1);
    REQUIRE(catalog.scans.size() == 1);
    const ScanReader& reader = *catalog.scans[0].reader;
    for (const int bscan : {20, 0, 9, 3, 8, 15, 16})
        CHECK(reader.read_bscan(bscan) == pixels.bscans[bscan]);
    CHECK(reader.read_fundus() == pixels.fundus);
    Study opened;
    const std::vector<ScanId> ids = opened.merge(read_study(catalog.studies[0]));
    CHECK(opened.scan(scan_with_images(opened, ids, reader.info())).uid == study.scan(scan).uid);
}

TEST_CASE("A study finds its scans again by content, and no others") {
    Study study;
    study.merge(read_study(file_of(study_bytes(two_visits()))));
    const ScanId stranger = add_island(study, "00000000000000b7");
    CHECK(study.scan(stranger).gradings.size() == 1);
    const ScanId new_visit = add_island(study, "00000000000000a3", erika);

    const ScanId found = add_island(study, "00000000000000a1", erika);
    REQUIRE(study.scans().size() == 4);
    CHECK_FALSE(study.scan(found).awaits_images);
    CHECK(study.scan(found).gradings.size() == 2);
    CHECK(of_record(study, found).record.name == "Reader A");
    CHECK(study.scans()[0].aligned_by_hand->baseline == study.scan(found).uid);
    CHECK(study.patient(study.scan(new_visit).patient).label == "<b>x");
    CHECK(study.patients().size() == 2);
    CHECK(std::ranges::find(study.audit(), "Signed off", &AuditEntry::what)->scan == found);
}

TEST_CASE("A damaged or newer file is refused with its cause") {
    const Bytes file = study_bytes(two_visits());
    CHECK_THROWS_WITH(read_study(file_of({file.begin(), file.end() - 30})),
                      ContainsSubstring("cut off"));
    Bytes flipped = file;
    flipped[as_text(file).find("parts/") + 60] ^= 1;
    CHECK_THROWS_WITH(read_study(file_of(flipped)), ContainsSubstring("checksum"));

    const auto [from, to, cause] = GENERATE(table<std::string, std::string, std::string>(
        {{R"("version":2)", R"("version":3)", "newer EZMap"},
         {R"("bscans":21)", R"("bscans":22)", "does not fit"},
         {R"("um_across":10.0)", R"("um_across":-10.0)", "impossible"},
         {R"("scan":1)", R"("scan":7)", "belong together"},
         {R"("bscans":21)", R"("bscans":21.5)", "wrong kind"},
         {R"("bscans":21)", R"("bscans":4294967317)", "wrong kind"},
         {R"("time_s":)", R"("time_s":1e100,"was":)", "wrong kind"},
         {R"("scan":)", R"("scan":-1e30,"was":)", "wrong kind"},
         {R"("changes":")", R"("changes":"x)", "id cannot be read"},
         {R"("changes":")", R"("changes":"0123456789abcdef","was":")", "is missing"},
         {R"("paths":[0,0])", R"("paths":[0,4000000])", "too short"},
         {R"("fingerprint")", R"("finger")", "lacks an entry"},
         {R"("audit":[)", "", "cannot be read"},
         {"{", "", "cannot be read"}}));
    CHECK_THROWS_WITH(read_study(with_manifest_changed(file, from, to)), ContainsSubstring(cause));
}

TEST_CASE("A correction is stored as what it changed") {
    const Study study = two_visits();
    const StudyScan& scan = study.scans()[0];
    CHECK(scan.gradings[0].kept.changes.bytes->size() > 70'000);
    CHECK(scan.gradings[1].kept.changes.bytes->size() < 1000);
}

TEST_CASE("A large study gives its numbers at once, and fetches a grading when it is needed") {
    const Study saved = two_visits();
    const Bytes file = study_bytes(saved);
    const auto parts = std::make_shared<SlowParts>(file);
    Study study;
    const ScanId scan = study.merge(read_study(read_study_members(file_of(file), 0), parts)).at(0);
    const GradingId id = study.scan(scan).of_record;
    REQUIRE(study.fetch_numbers(scan, id));
    CHECK(measured(study, scan) == measured(saved, saved.scans()[0].id));
    CHECK(study.sector_fields(scan, id).at(0).value ==
          saved.sector_fields(saved.scans()[0].id, saved.scans()[0].of_record).at(0).value);
    CHECK(parts->asked.empty());

    SECTION("to correct it") {
        CHECK_FALSE(Editor(study).can_edit(scan));
        erase_bscan(study, scan, 6);
        CHECK(area_mm2(study, scan) == Approx(0.9));
    }
    SECTION("to measure it after a change of scale, which leaves it as it was signed") {
        study.set_entered_values(scan, {.um_between = 200});
        CHECK_FALSE(study.fetch_numbers(scan, id));
        CHECK(*study.numbers(scan, id).ez_area_mm2 == Approx(1.0));
    }
    SECTION("to save it") {
        Bytes again;
        StudyWriter writer(study, false, [&](const Bytes& piece) { append_piece(again, piece); });
        CHECK(writer.write_next() == StudyWriter::Progress::waiting);
        writer.finish();
        CHECK(again == file);
    }
}

TEST_CASE("Numbers that other rules gave are measured again") {
    const Bytes file = study_bytes(two_visits());
    const auto parts = std::make_shared<SlowParts>(file);
    const Study study =
        read_study(with_manifest_changed(file, R"("rules":")", R"("rules":"x)", 0), parts);
    const StudyScan& scan = study.scans()[0];
    CHECK_FALSE(study.fetch_numbers(scan.id, scan.of_record));
    CHECK(area_mm2(study, scan.id) == Approx(1.0));
}

TEST_CASE("Only a few gradings are unpacked at a time") {
    Study study;
    for (int i = 0; i < 30; ++i)
        erase_bscan(study, add_island(study, std::to_string(i)), 5 + i % 11);
    int unpacked = 0;
    for (const StudyScan& scan : study.scans()) {
        for (const NamedGrading& grading : scan.gradings)
            unpacked += grading.cache->content ? 1 : 0;
    }
    CHECK(unpacked <= 12);
    const StudyScan& first = study.scans()[0];
    CHECK(study.content(first.id, first.gradings[0].id) == square_island(true));
}

TEST_CASE("A study of more members than any other .zip may have reopens") {
    const StudyMembers members = read_study_members(file_of(study_bytes(two_visits())));
    std::vector<ZipMember> listed;
    for (const auto& [path, bytes] : members) listed.push_back({path, bytes, 0});
    for (std::size_t i = 0; i < limits::zip_entries; ++i) {
        listed.push_back({"images/1/" + std::to_string(i), {}, 0});
    }
    const InputFile file = file_of(write_zip(listed));
    CHECK(catalog_scans({file}).studies.size() == 1);
    CHECK(read_study(file).scans().size() == 2);
}

TEST_CASE("A study that would not reopen is refused before anything is written") {
    Study study = two_visits();
    study.align_by_hand(study.scans()[1].id, Alignment{study.scans()[0].uid, {.origin = {NAN, 0}}});
    int pieces = 0;
    CHECK_THROWS_WITH(StudyWriter(study, false, [&](const Bytes&) { ++pieces; }),
                      ContainsSubstring("not saved"));
    CHECK(pieces == 0);
}

TEST_CASE("Autosave keeps a reader's work without identities, and offers it once") {
    Study study;
    Autosave autosave;
    const ScanId scan = add_island(study, "00000000000000a1", erika);
    CHECK_FALSE(autosave.is_due(study));
    study.set_reader("Reader A");
    study.set_label(study.scan(scan).patient, "Erika");
    study.set_entered_values(scan, {.um_between = 200});
    erase_bscan(study, scan, 5);
    REQUIRE(autosave.is_due(study));
    const AutosaveRecord record = autosave.take_next(study);
    CHECK_FALSE(autosave.is_due(study));
    CHECK_FALSE(scan_that_lacks(study, record.label));
    for (const char* secret : {"Erika", "4711815", ":2021", "images/", R"("keys":[")"}) {
        CHECK(unpacked(record.bytes).find(secret) == std::string::npos);
    }
    autosave.repeat();
    CHECK(autosave.is_due(study));

    Study reloaded;
    const ScanId other = add_island(reloaded, "00000000000000a2");
    const ScanId same = add_island(reloaded, "00000000000000a1");
    const Patient patient = reloaded.patient(reloaded.scan(same).patient);
    reloaded.set_reader("Reader B");
    CHECK(scan_that_lacks(reloaded, record.label) == same);
    CHECK_THROWS_AS(recover(reloaded, other, record.bytes), InputError);

    recover(reloaded, same, record.bytes);
    CHECK(measured(reloaded, same) == measured(study, scan));
    CHECK(reloaded.scan(same).info.date == small_raster().date);
    CHECK(reloaded.patient(reloaded.scan(same).patient) == patient);
    CHECK(reloaded.reader() == "Reader B");
    CHECK(reloaded.has_unsaved_work());
    CHECK_FALSE(scan_that_lacks(reloaded, record.label));
}

TEST_CASE("Save, edit, reload and restore gives each grading once, as it was last") {
    Study study;
    const ScanId scan = add_island(study);
    Autosave autosave;
    std::vector<AutosaveRecord> records;
    const auto work = [&](const std::string& reader, int bscan) {
        study.set_reader(reader);
        erase_bscan(study, scan, bscan);
        REQUIRE(autosave.is_due(study));
        records.push_back(autosave.take_next(study));
    };
    work("Reader A", 5);
    Study reloaded = reopened(study);
    work("Reader A", 6);
    work("Reader B", 7);
    CHECK(records[0].slot == records[1].slot);
    CHECK(records[1].slot != records[2].slot);

    const ScanId found = add_island(reloaded);
    if (GENERATE(false, true)) std::ranges::reverse(records);
    for (const AutosaveRecord& record : records) {
        if (scan_that_lacks(reloaded, record.label)) recover(reloaded, found, record.bytes);
    }
    REQUIRE(reloaded.scan(found).gradings.size() == 3);
    CHECK(*reloaded.numbers(found, reloaded.scan(found).find("Reader A")->id).ez_area_mm2 ==
          Approx(0.9));
    CHECK(area_mm2(reloaded, found) == Approx(0.8));
}

TEST_CASE("An autosave brings the record that a person chose, and disputes no newer model's") {
    Study study;
    const ScanId scan = add_island(study);
    const bool chosen = GENERATE(false, true);
    if (chosen) study.choose_record(scan, study.add_result(scan, island_by("unet", 2)));
    study.set_left_out(scan, "Blinked");
    Autosave autosave;
    REQUIRE(autosave.is_due(study));

    Study later;
    const ScanId same = later.add_scan(small_raster());
    later.set_fingerprint(same, study.scan(scan).fingerprint);
    later.add_result(same, island_by("default", 1));
    recover(later, same, autosave.take_next(study).bytes);
    CHECK(disputes(later).empty());
    CHECK(later.scan(same).left_out == "Blinked");
    CHECK(area_mm2(later, same) == Approx(chosen ? 0.9 : 1.0));
}

TEST_CASE("A study's record stands whether a newer model's scan is opened before it or after") {
    Study saved;
    add_island(saved);
    const bool scan_first = GENERATE(false, true);
    Study study;
    if (!scan_first) study.merge(reopened(saved));
    const ScanId scan = study.add_scan(small_raster());
    study.set_fingerprint(scan, saved.scans()[0].fingerprint);
    study.add_result(scan, island_by("default", 1));
    if (scan_first) {
        // Once it is in a file, two files disagree.
        CHECK(merged({study, saved}).scans()[0].record_disputed);
        study.merge(reopened(saved));
    }
    CHECK(study.scan(scan).gradings.size() == 2);
    CHECK(area_mm2(study, scan) == Approx(1.1));
}

TEST_CASE("Gradings go out and come in as arrays and masks") {
    Study study;
    const ScanId scan = add_island(study);
    const ScanInfo& info = study.scan(scan).info;
    const Measurements& before = measured(study, scan);
    const InputFile lines = file_of(lines_npy(square_island(true)), "x");
    const InputFile map =
        file_of(GENERATE(true, false) ? ez_npy(before.map) : mask_png(before.map), "y");

    const Measurements after = measure(info, read_grading_files(info, std::vector{map, lines}));
    CHECK(after.map == before.map);
    CHECK(value_of("os_volume_mm3", after) == value_of("os_volume_mm3", before));
    CHECK(*measure(info, read_grading_files(info, {&lines, 1})).ez_area_mm2 == Approx(1.11));
    CHECK_THROWS_WITH(read_grading_files(info, std::vector{map, map}),
                      ContainsSubstring("one of each"));
}

TEST_CASE("Another program's grading is read only if it is unambiguous") {
    const ScanInfo info = small_raster();
    const auto read = [&](const std::vector<std::int64_t>& shape, float first, float rest) {
        std::vector<float> values(shape.size() == 3 ? 21'000 : 4200, rest);
        std::fill_n(values.begin(), 200, first);
        return read_grading_files(info, std::vector{file_of(npy_bytes(shape, values), "z")});
    };
    for (const float no_number : {INFINITY, NAN}) {
        CHECK_THROWS_AS(read({info.bscans, info.width}, no_number, 0), InputError);
    }
    CHECK(*measure(info, read({21, 200}, 128, 0)).ez_area_mm2 == Approx(0.2));
    CHECK_THROWS_WITH(read({200, 21}, 1, 0), ContainsSubstring("200 x 21"));
    CHECK_THROWS_WITH(read({21, 200}, 0.9F, 0.1F), ContainsSubstring("probabilities"));
    CHECK_THROWS_WITH(read({21, 5, 200}, 300, 400), ContainsSubstring("pixel rows"));
    CHECK_THROWS_WITH(read({21, 5, 200}, 0.3F, 0.4F), ContainsSubstring("pixel rows"));
    CHECK_THROWS_WITH(read({21, 5, 200}, 90, 30), ContainsSubstring("upside down"));
}

}  // namespace ezmap::test
