#include <algorithm>
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "formats/common/text.hpp"
#include "formats/disk_files.hpp"
#include "measure/quantities.hpp"
#include "measure/retina/maps.hpp"
#include "scan/json_fields.hpp"
#include "scan/scan_json.hpp"
#include "study/autosave.hpp"
#include "study/grading_files.hpp"
#include "study/island.hpp"
#include "study/listing.hpp"
#include "study/study_file.hpp"
#include "support/real_data.hpp"

namespace ezmap::test {
namespace {

using Catch::Approx;
using nlohmann::json;

Study released(const std::string& name) {
    return read_study({"", file_source(testing::real_data("released/" + name + ".ezmap"))});
}

/// A file of one scan, as release 0.2.0 wrote it. The last grading is shown.
class OldFile {
public:
    /// An autosave's patient has no pseudonym.
    explicit OldFile(const std::string& pseudonym)
        : manifest_{{"version", 1},
                    {"patients", {{{"id", 1}, {"pseudonym", pseudonym}, {"label", ""}}}},
                    {"scans",
                     {{{"id", 1},
                       {"patient", 1},
                       {"fingerprint", "00000000000000a1"},
                       {"info", without_identity(small_raster())},
                       {"entered", EnteredValues()},
                       {"alignment", nullptr}}}},
                    {"audit", json::array()}} {}

    /// A reader has erased one B-scan a minute.
    OldFile& add(const std::string& name, GradingOrigin::Kind kind, int erased) {
        Grading grading = square_island();
        grading.origin.kind = kind;
        const bool by_reader = kind == GradingOrigin::Kind::reader;
        json made{{"reader", by_reader ? name : ""}, {"time_s", 0}};
        for (int step = 1; step <= erased; ++step) {
            grading.bscans[4 + step] = grading.bscans[4];
            made["time_s"] = 60 * step;
            if (!by_reader) continue;
            manifest_["audit"].push_back(
                {{"by", made}, {"scan", 1}, {"grading", name}, {"what", "Marked EZ absent"}});
        }
        json& scan = manifest_["scans"][0];
        scan["gradings"].push_back({{"name", name},
                                    {"based_on", by_reader ? "Automatic" : ""},
                                    {"origin", grading.origin},
                                    {"fovea", grading.fovea},
                                    {"made", made},
                                    {"masked", false},
                                    {"signed_off", nullptr},
                                    {"review", nullptr},
                                    {"has_probability", false},
                                    {"bscans_without_probability", json::array()}});
        scan["shown"] = scan["gradings"].size();
        const std::string stem = "gradings/1/" + scan["shown"].dump();
        arrays_[stem + ".ez.npy"] = ez_npy(states_of(grading));
        arrays_[stem + ".lines.npy"] = lines_npy(grading);
        return *this;
    }

    /// The release counted a scan twice if it was opened under two names.
    OldFile& add_the_scan_again() {
        json scan = manifest_["scans"][0];
        scan["id"] = 2;
        manifest_["scans"].push_back(scan);
        for (const auto& [path, bytes] : StudyMembers(arrays_)) {
            arrays_["gradings/2" + path.substr(path.rfind('/'))] = bytes;
        }
        return *this;
    }

    OldFile& add_a_namesake() {
        add_the_scan_again();
        manifest_["scans"][1].update({{"patient", 2}, {"fingerprint", "00000000000000b2"}});
        manifest_["patients"][0]["label"] = "JS";
        manifest_["patients"].push_back({{"id", 2}, {"pseudonym", "P-2"}, {"label", "JS"}});
        return *this;
    }

    [[nodiscard]] Bytes bytes() const {
        const std::string text = manifest_.dump(1);
        std::vector<ZipMember> members{{std::string(study_manifest), bytes_of(text)}};
        for (const auto& [path, bytes] : arrays_) members.push_back({path, bytes, 0});
        return write_zip(members);
    }

private:
    json manifest_;
    StudyMembers arrays_;
};

constexpr auto model = GradingOrigin::Kind::model;
constexpr auto reader = GradingOrigin::Kind::reader;

}  // namespace

TEST_CASE("What the release saved opens whole, with the same areas, widths and thicknesses") {
    const std::string name = GENERATE("reader-a", "reader-b", "reviewed");
    const Study study = GENERATE(false, true) ? reopened(released(name)) : released(name);
    const Bytes printed =
        read_all(*file_source(testing::real_data("released/" + name + ".jsonl")), 1 << 20);
    const std::vector<std::string_view> rows = split(as_text(printed), "\n");
    auto line = rows.begin();
    for (const ScanId id : scans_in_order(study)) {
        const StudyScan& scan = study.scan(id);
        CHECK(scan.of_record == scan.gradings.at(2).id);
        for (const NamedGrading& grading : scan.gradings) {
            REQUIRE(line != rows.end());
            const json row = json::parse(*line++);
            CHECK(row["patient"].get<std::string>() == study.patient(scan.patient).name());
            CHECK(row["grading"].get<std::string>() == grading.record.name);
            for (const std::string& key : measure_keys()) {
                if (!row.contains(key)) continue;
                CHECK(value_of(key, study.numbers(id, grading.id)).value() ==
                      Approx(row[key].get<double>()).epsilon(1e-9));
            }
        }
    }
    CHECK(line == rows.end());
}

TEST_CASE("The release's files merge without doubling anything") {
    std::vector<Study> files{released("reader-a"), released("reader-b")};
    if (GENERATE(false, true)) std::ranges::reverse(files);
    const Study readers = merged(files);
    CHECK(readers.patients().size() == 1);
    CHECK(disputes(readers).size() == 3);

    const Study all = merged({files[0], released("reviewed"), files[1]});
    CHECK(disputes(all).empty());
    for (const StudyScan& scan : all.scans()) CHECK(scan.gradings.size() == 4);
    const StudyScan& first = all.scan(scans_in_order(all).at(0));
    CHECK(first.grading_of_record()->record.name == "Reader A (masked)");
    CHECK(first.grading_of_record()->record.status == GradingStatus::approved);
    CHECK(first.find("Reader B (masked)")->record.reviews.at(0).comment ==
          "Edge too wide in the foveal B-scan");
}

TEST_CASE("An autosave of format 1 is offered once, and carries on the saved draft") {
    Study study = read_study(
        file_of(OldFile("P-7K3QXM").add("Automatic", model, 0).add("Reader A", reader, 1).bytes()));
    const ScanId scan = add_island(study);
    CHECK(area_mm2(study, scan) == Approx(1.0));
    const AutosaveLabel label{"00000000000000a1", "Reader A", 180,
                              "180 Reader A: Marked EZ absent"};
    REQUIRE(scan_that_lacks(study, label) == scan);

    recover(study, scan, OldFile("").add("Reader A", reader, 3).bytes());
    CHECK_FALSE(scan_that_lacks(study, label));
    CHECK(study.scan(scan).gradings.size() == 2);
    CHECK(area_mm2(study, scan) == Approx(0.8));
    CHECK(of_record(study, scan).record.based_on == "Automatic");
    CHECK(study.patients().at(0).pseudonym == "P-7K3QXM");
    CHECK(study.has_unsaved_work());
}

TEST_CASE("A scan that a file of format 1 holds twice counts once") {
    Study study;
    study.merge(read_study(
        file_of(OldFile("P-7K3QXM").add("Automatic", model, 0).add_the_scan_again().bytes())));
    study = reopened(study);
    REQUIRE(study.scans().size() == 1);
    CHECK(study.scans()[0].gradings.size() == 1);
    CHECK(area_mm2(study, study.scans()[0].id) == Approx(1.1));
}

TEST_CASE("Two patients with one label in a file of format 1 stay two") {
    const Study study = reopened(read_study(
        file_of(OldFile("P-7K3QXM").add("Automatic", model, 0).add_a_namesake().bytes())));
    REQUIRE(study.patients().size() == 2);
    CHECK(study.patient(patients_in_order(study)[0]).name() == "JS");
    CHECK(study.patient(patients_in_order(study)[1]).name() == "JS (P-2)");
}

TEST_CASE("Two runs of a method in a file of format 1 both stay") {
    const Study study = reopened(read_study(file_of(
        OldFile("P-7K3QXM").add("Automatic", model, 0).add("Automatic 2", model, 1).bytes())));
    const StudyScan& scan = study.scans().at(0);
    CHECK(scan.gradings.at(0).record.status == GradingStatus::superseded);
    CHECK(*study.numbers(scan.id, scan.gradings[0].id).ez_area_mm2 == Approx(1.1));
    CHECK(area_mm2(study, scan.id) == Approx(1.0));
}

}  // namespace ezmap::test
