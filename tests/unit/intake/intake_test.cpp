#include "intake/intake.hpp"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "formats/common/text.hpp"

using namespace ezmap;
using Catch::Matchers::ContainsSubstring;

namespace {

constexpr Date spring{2024, 3, 14};
constexpr Date autumn{2024, 10, 20};

FoundScan scan(const std::string& path, Eye eye = Eye::unknown, std::optional<Date> date = {}) {
    return {{.source = path,
             .eye = eye,
             .date = date,
             .bscans = 3,
             .width = 100,
             .height = 8,
             .um_across = 60,
             .width_degrees = 20},
            {path}};
}

Manifest manifest_of(std::string_view text, std::string path = "list.csv") {
    return read_manifest(read_pasted_cells(text), std::move(path));
}

Intake intake_of(std::string_view text, const std::vector<FoundScan>& found,
                 std::string path = "list.csv") {
    Manifest manifest = manifest_of(text, std::move(path));
    std::vector<std::string> files;
    for (const FoundScan& each : found)
        files.insert(files.end(), each.paths.begin(), each.paths.end());
    locate_rows(manifest, files);
    return plan_intake(found, {}, {.manifest = manifest});
}

std::vector<std::string> patients_of(const Intake& intake) {
    std::vector<std::string> names(intake.arrivals.size());
    std::ranges::transform(intake.arrivals, names.begin(), &Arrival::patient);
    return names;
}

using Names = std::vector<std::string>;

}  // namespace

TEST_CASE("a manifest is read as spreadsheets save it") {
    for (const char* text :
         {"path,patient,eye,visit,date,axial_length_mm,arm\n"
          "p/a.vol,RP1,OD,Baseline,2024-03-14,23.456,sham\nb.vol,RP1,,,,,\n",
          "Our trial\r\n\r\nArm;Axial length (mm);DATE;Visit;Eye;Patient;Path\r\n"
          "sham;23,456;14.03.2024;Baseline;right;RP1;.\\p\\a.vol\r\n;;;;;;\r\n;NA;NA;;NA;rp1;b."
          "vol\r\n"}) {
        CAPTURE(text);
        const Manifest manifest = manifest_of(text);
        REQUIRE(manifest.rows.size() == 2);
        const ManifestRow& first = manifest.rows[0];
        CHECK(first.path == "p/a.vol");
        CHECK(first.visit == TrialVisit{"Baseline", "sham"});
        CHECK(first.entered ==
              EnteredValues{.eye = Eye::right, .date = spring, .axial_length_mm = 23.456});
        CHECK(manifest.rows[1].patient == "RP1");
        CHECK(manifest.rows[1].entered == EnteredValues{});
        CHECK(manifest.unused_columns.empty());
    }
    CHECK(manifest_of("path,patient\na,007\nb,7").rows[0].patient == "007");
    CHECK(manifest_of("path\na.vol").rows.size() == 1);
    CHECK_FALSE(is_manifest(read_pasted_cells("patient,area\nRP1,2")));
}

TEST_CASE("a manifest that could be misread is refused, with the place") {
    CHECK_THROWS_WITH(manifest_of("file,patient\na,1"), ContainsSubstring("column called path"));
    CHECK_THROWS_WITH(manifest_of("path,eye\na,OD\nb,2"), ContainsSubstring("Row 3: the eye"));
    CHECK_THROWS_WITH(manifest_of("path,date\na,03/04/2024"), ContainsSubstring("2024-01-31"));
    CHECK_THROWS_WITH(manifest_of("path,date\na,2024-02-30"), ContainsSubstring("Row 2"));
    CHECK_THROWS_WITH(manifest_of("path,patient\na,RP1\n,RP2"),
                      ContainsSubstring("Row 3: it has no path"));
    CHECK_THROWS_WITH(manifest_of("path,axial_length_mm\na,24\nb,long"),
                      ContainsSubstring("Row 3"));
    CHECK_THROWS_WITH(manifest_of("path,patient,Patient\na,x,y"), ContainsSubstring("Two columns"));
}

TEST_CASE("rows find their scans from the table's folder, or by the ends of their paths") {
    const std::vector found{scan("trial/p1/scan.vol"), scan("trial/p2/scan.vol"),
                            scan("trial/p10/scan.vol")};
    CHECK(patients_of(intake_of("path,patient\np1,A\np2/scan.vol,B\np10/,C", found,
                                "trial/list.csv")) == Names{"A", "B", "C"});
    CHECK(patients_of(intake_of(
              "path,patient\nD:\\oct\\Trial\\p1\\scan.vol,A\np2/scan.vol,B\ntrial,C", found)) ==
          Names{"A", "B", "C"});

    const Intake unclear = intake_of("path,patient,note\nscan.vol,A,x\np3,B,y", found);
    CHECK(patients_of(unclear) == Names{"", "", ""});
    REQUIRE(unclear.failures.size() == 1);
    CHECK(contains(unclear.failures[0].text, "Row 2 of the manifest names it, but several"));
    REQUIRE(unclear.notes.size() == 5);
    CHECK(contains(unclear.notes[0].text, "not used: note"));
    CHECK(contains(unclear.notes[1].text, "1 of 2, the first being row 3"));
    CHECK(unclear.notes[2].text == "It is not in the manifest.");
}

TEST_CASE("in a file of several eyes and dates, a row picks its scan and relabels no other") {
    const std::vector found{scan("a.e2e", Eye::right, spring), scan("a.e2e", Eye::left, spring),
                            scan("a.e2e", Eye::right, autumn)};
    const Intake picked = intake_of(
        "path,eye,date,visit,axial_length_mm\na.e2e,OD,2024-10-20,Second,25\na.e2e,OD,2024-03-14,"
        "First,24",
        found);
    REQUIRE(picked.arrivals.size() == 2);
    CHECK(picked.arrivals[0].visit.name == "First");
    CHECK(picked.arrivals[1].index == 2);
    CHECK(picked.arrivals[1].entered == EnteredValues{.axial_length_mm = 25});
    CHECK(picked.failures.empty());
    CHECK(picked.notes.size() == 1);

    const Intake shared = intake_of("path,axial_length_mm\na.e2e,24", found);
    CHECK(shared.arrivals.empty());
    CHECK(contains(shared.failures.at(0).text, "one axial length for several eyes"));
    CHECK(contains(intake_of("path,patient\na.e2e,A\na.e2e,B", found).failures.at(0).text,
                   "Rows 2 and 3"));
}

TEST_CASE("a row overrides its one scan aloud, and a value that no eye has costs only that scan") {
    const Intake intake = intake_of("path,eye,axial_length_mm\na,OS,24\nb,OS,240",
                                    {scan("a", Eye::right), scan("b", Eye::left)});
    REQUIRE(intake.arrivals.size() == 1);
    CHECK(intake.arrivals[0].entered.eye == Eye::left);
    CHECK(contains(intake.notes.at(0).text, "The file says OD, but row 2 of the manifest says OS"));
    CHECK(intake.failures.at(0).source == "b");
}

TEST_CASE("the same images are one scan, and never join two patients") {
    Study study;
    const auto add = [&](const std::string& patient, const std::string& fingerprint) {
        return recognise(study, admit(study, scan("a").info, {.patient = patient}), fingerprint);
    };
    const Recognition first = add("RP1", "0000000000000001");
    CHECK_FALSE(first.duplicate);
    CHECK_FALSE(add("RP2", "0000000000000002").duplicate);

    const Recognition copy = add("", "0000000000000001");
    CHECK((copy.duplicate && copy.scan == first.scan && copy.error.empty()));
    CHECK(contains(add("RP2", "0000000000000001").error, "another patient"));
    CHECK(study.scans().size() == 2);
    CHECK(study.patients().size() == 2);
    CHECK(study.patient(study.scan(first.scan).patient).name() == "RP1");
}
