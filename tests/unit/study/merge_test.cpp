#include <algorithm>
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <random>

#include "study/editor.hpp"
#include "study/island.hpp"
#include "study/listing.hpp"
#include "study/readers.hpp"
#include "study/study_file.hpp"

namespace ezmap::test {
namespace {

using Catch::Approx;

ScanId only_scan(const Study& study) {
    REQUIRE(study.scans().size() == 1);
    return study.scans()[0].id;
}

Study corrected_by(const std::string& reader, int bscan) {
    Study study;
    study.set_reader(reader);
    erase_bscan(study, add_island(study), bscan);
    return study;
}

void change_at_random(Study& study, std::mt19937& random) {
    const auto below = [&](std::size_t limit) { return static_cast<int>(random() % limit); };
    const StudyScan& scan = study.scans()[below(study.scans().size())];
    const NamedGrading& grading = scan.gradings[below(scan.gradings.size())];
    const std::string word = "w" + std::to_string(random());
    study.set_reader(below(2) == 0 ? "Reader A" : "Reader B");
    switch (below(14)) {
        case 0:
            if (obstacle_to_sign_off(study, grading).empty()) study.sign_off(scan.id, grading.id);
            break;
        case 1:
            if (obstacle_to_review(study, grading).empty()) {
                study.review(scan.id, grading.id, below(2) == 0, word);
            }
            break;
        case 2:
            if (can_delete(study, grading)) study.delete_grading(scan.id, grading.id);
            break;
        case 3:
            if (obstacle_to_record(study, grading).empty())
                study.choose_record(scan.id, grading.id);
            break;
        case 4:
            if (!scan.record_disputed && scan.of_record == grading.id) {
                study.rename_grading(scan.id, grading.id, word);
            }
            break;
        case 5:
            study.set_entered_values(scan.id, {.um_between = 100 + below(3)});
            break;
        case 6:
            study.set_left_out(scan.id, below(2) == 0 ? std::optional(word) : std::nullopt);
            break;
        case 7:
            study.set_rate_plan({.noise = {0.1 * (1 + below(3))}});
            break;
        case 8:
            study.regroup(scan.id, study.patients()[below(study.patients().size())].id);
            break;
        case 9:
            study.set_label(scan.patient, word);
            break;
        default:
            erase_bscan(study, scan.id, 5 + below(11), grading.id);
    }
}

}  // namespace

TEST_CASE("Where two files disagree on the record, there is none until someone chooses") {
    std::vector<Study> files{corrected_by("Reader A", 5), corrected_by("Reader B", 15)};
    erase_bscan(files[1], only_scan(files[1]), 14);
    if (GENERATE(false, true)) std::ranges::reverse(files);
    Study study = merged(files);
    const ScanId scan = only_scan(study);
    CHECK(study.scan(scan).gradings.size() == 3);
    CHECK(study.scan(scan).grading_of_record() == nullptr);
    CHECK(disputes(study).at(0).sentence ==
          "There is no grading of record until one is chosen: Reader A and Reader B disagree.");
    study.add_result(scan, square_island(true), Study::Takes::record_from_method);
    CHECK(reopened(study).scans()[0].record_disputed);

    study.choose_record(scan, study.scan(scan).find("Reader B")->id);
    const Study again = merged({files[0], study, files[1]});
    CHECK(area_mm2(again, only_scan(again)) == Approx(0.9));
    CHECK(disputes(again).empty());
}

TEST_CASE("A reviewed copy beside its original gives each grading once, as it was last") {
    const Study original = corrected_by("Reader A", 5);
    Study copy = reopened(original);
    const ScanId scan = only_scan(copy);
    copy.set_reader("Reader A");
    const GradingId signed_off = copy.sign_off(scan, erase_bscan(copy, scan, 6));
    copy.rename_grading(scan, signed_off, "Final");
    copy.set_label(copy.scan(scan).patient, "RP2");
    copy.set_reader("Reader B");
    copy.review(scan, signed_off, true, "");

    const Study study = GENERATE(false, true) ? merged({original, copy}) : merged({copy, original});
    CHECK(study_bytes(study) == study_bytes(merged({copy, copy})));
    const NamedGrading& record = of_record(study, only_scan(study));
    CHECK(study.scans()[0].gradings.size() == 2);
    CHECK(record.uid == of_record(original, only_scan(original)).uid);
    CHECK(record.record.name == "Final");
    CHECK(record.record.status == GradingStatus::approved);
    CHECK(area_mm2(study, only_scan(study)) == Approx(0.9));
    CHECK(study.patients().at(0).uid == original.patients()[0].uid);
}

TEST_CASE("A deleted grading does not come back from an earlier file") {
    const Study original = corrected_by("Reader A", 5);
    Study copy = original;
    copy.delete_grading(only_scan(copy), copy.scans()[0].of_record);
    const Study study = merged({copy, original});
    CHECK(study.scans()[0].gradings.size() == 1);
    CHECK(area_mm2(study, only_scan(study)) == Approx(1.1));
}

TEST_CASE("A draft that was changed in two places comes back as two") {
    Study here = corrected_by("Reader A", 5);
    Study there = here;
    erase_bscan(here, only_scan(here), 6);
    erase_bscan(there, only_scan(there), 15);
    erase_bscan(there, only_scan(there), 14);
    Study study = merged({here, there});
    const ScanId scan = only_scan(study);
    REQUIRE(study.scan(scan).gradings.size() == 3);
    CHECK(study.scan(scan).record_disputed);

    const GradingId chosen = study.scan(scan).gradings[GENERATE(1, 2)].id;
    const double area = *study.numbers(scan, chosen).ez_area_mm2;
    study.choose_record(scan, chosen);
    const Study again = merged({there, study, here});
    CHECK(again.scans()[0].gradings.size() == 3);
    CHECK(area_mm2(again, only_scan(again)) == area);
}

TEST_CASE("Undo ends where a later copy has replaced the grading") {
    Study study;
    const ScanId scan = add_island(study);
    Editor editor(study);
    editor.apply(scan, "Moved the fovea", [](Grading& grading) { grading.fovea->column = 90; });
    Study later = reopened(study);
    erase_bscan(later, only_scan(later), 5);
    REQUIRE(editor.can_undo(scan));
    study.merge(later);
    CHECK_FALSE(editor.can_undo(scan));
    CHECK(area_mm2(study, scan) == Approx(1.0));
}

TEST_CASE("Values that were entered apart are combined, or else disputed") {
    Study here;
    const ScanId scan = add_island(here);
    Study there = here;
    here.set_entered_values(scan, {.um_between = 200});
    there.set_entered_values(scan, {.eye = Eye::left});
    CHECK(merged({here, there}).scans()[0].entered ==
          EnteredValues{.um_between = 200, .eye = Eye::left});
    CHECK(disputes(merged({here, there})).empty());

    there.set_entered_values(scan, {.um_between = 50});
    Study study = merged({here, there});
    CHECK(study.scans()[0].entered_disputed);
    study.set_entered_values(only_scan(study), {.um_between = 200});
    CHECK(disputes(merged({study, there})).empty());
    CHECK(area_mm2(study, only_scan(study)) == Approx(2.2));
}

TEST_CASE("A scan that was moved does not join its two patients") {
    const Identity filed{"", "RP-7"};
    Study original;
    add_island(original, "01", filed);
    const ScanId misfiled = add_island(original, "02", filed);
    const ScanId other = add_island(original, "03");
    Study copy = original;
    copy.regroup(misfiled, copy.scan(other).patient);
    const Study study = merged({original, copy});
    CHECK(study.patients().size() == 2);
    CHECK(study.find(copy.scan(misfiled).uid)->patient ==
          study.find(copy.scan(other).uid)->patient);
}

TEST_CASE("One mistyped row of another batch's manifest is disputed, and joins no two patients") {
    const bool has_numbers = GENERATE(false, true);
    const auto add = [&](Study& study, int scan, const std::string& name) {
        const Identity identity{"", !has_numbers ? "" : scan < 3 ? "X-2" : "X-10"};
        study.assign_patient(add_island(study, std::to_string(scan), identity), name);
    };
    std::vector<Study> files(2);
    for (const int scan : {1, 2, 3, 4}) add(files[0], scan, scan < 3 ? "RP2" : "RP10");
    const int mistyped = GENERATE(1, 2);
    add(files[1], mistyped, "RP10");
    const Uid other = files[0].scans()[2 - mistyped].uid;
    if (GENERATE(false, true)) std::ranges::reverse(files);

    const Study study = merged(files);
    CHECK(study.patients().size() == 2);
    CHECK(study.patient(study.find(other)->patient).name() == "RP2");
    CHECK(disputes(study).size() == 1);
}

TEST_CASE("Copies that were changed at random merge to the same study in any order") {
    std::mt19937 random(GENERATE(range(0, 12)));
    Study start;
    add_island(start, "01", {"", "RP-7"});
    add_island(start, "02", {"", "RP-7"});
    add_island(start, "03");
    std::vector<Study> copies(3, start);
    for (int step = 0; step < 45; ++step) {
        Study& copy = copies[random() % 3];
        change_at_random(copy, random);
        if (random() % 8 == 0) copy.merge(copies[random() % 3]);
    }
    const auto outcome = [](const Study& study) {
        std::string text = std::to_string(study.rate_plan().noise.root_area_mm);
        for (const ScanId id : scans_in_order(study)) {
            const StudyScan& scan = study.scan(id);
            text +=
                "\n" + scan_title(study, scan) + text_of(scan.uid) + scan.left_out.value_or("-");
            for (const NamedGrading& grading : scan.gradings) {
                text += "\n " + text_of(grading.uid) + grading.record.name + readers_text(grading) +
                        std::to_string(*study.numbers(id, grading.id).ez_area_mm2) +
                        (grading.id == scan.of_record ? "*" : "");
            }
        }
        for (const Dispute& dispute : disputes(study)) text += "\n" + dispute.sentence;
        return text;
    };
    const std::string expected = outcome(merged(copies));
    CHECK(outcome(merged({copies[2], copies[1], copies[0], start})) == expected);
    CHECK(outcome(merged({copies[1], merged({copies[2], copies[0]}), copies[1]})) == expected);
}

}  // namespace ezmap::test
