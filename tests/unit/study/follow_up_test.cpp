#include "study/follow_up/follow_up.hpp"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>

#include "formats/catalog.hpp"
#include "formats/codecs/picture.hpp"
#include "formats/disk_files.hpp"
#include "study/autosave.hpp"
#include "study/editor.hpp"
#include "study/island.hpp"
#include "study/parts.hpp"
#include "study/visits.hpp"
#include "support/real_data.hpp"

using namespace ezmap;
using namespace ezmap::test;
using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::WithinAbs;
using Catch::Matchers::WithinRel;

TEST_CASE("An eye that loses a tenth a year, shifted and turned at each visit, gives 10 ± 1 %") {
    constexpr std::array degrees{0.0, 3.0, -4.5, 1.5, -2.0};
    constexpr std::array<Point, 5> shifts_mm{
        {{0, 0}, {0.3, -0.2}, {-0.45, 0.1}, {0.1, 0.4}, {-0.2, -0.35}}};
    SimulatedVisits visits;
    for (const int year : {2, 0, 1, 4, 3}) {
        visits.add({.seed = 5,
                    .ez_area_mm2 = 12 * std::pow(0.9, year),
                    .date = {2018 + year, 6, 1},
                    .shift_mm = shifts_mm[year],
                    .rotation_degrees = degrees[year]});
    }
    const FollowUp eye = visits.follow();
    REQUIRE(eye.compared_visits().size() == 5);
    CHECK_THAT(eye.series.fit.percent_per_year()->value, WithinAbs(-10, 1));
    CHECK(change_name(eye.kind, eye.series.fit) == "loss");
    for (std::size_t year = 1; year < 5; ++year) {
        const Placement& placement = *eye.visits[year].placement;
        CHECK(placement.basis == Alignment::Basis::vessels);
        CHECK_THAT(degrees_of(placement.baseline_from_visit), WithinAbs(-degrees[year], 0.1));
        CHECK_THAT(
            length(placement.baseline_from_visit(fovea_mm(visits.study, eye.visits[year].scan)) -
                   eye.fovea_mm),
            WithinAbs(0, 0.011));
    }
    const ChangeMap change = change_between(eye, eye.visits.front(), eye.visits.back());
    CHECK_THAT(change.lost_mm2, WithinRel(12 * (1 - std::pow(0.9, 4)), 0.02));
    CHECK(change.gained_mm2 < 0.02);
    CHECK_FALSE(visits.study.has_unsaved_work());
}

TEST_CASE("Another eye under the patient's number is left out until the user aligns it") {
    SimulatedVisits visits;
    const ScanId first = visits.add({.seed = 5, .date = {2018, 6, 1}});
    const ScanId other = visits.add({.seed = 6, .ez_area_mm2 = 3, .date = {2020, 6, 1}});
    const FollowUp apart = visits.follow();
    CHECK_THAT(alignment_text(apart, apart.visits[1]), ContainsSubstring("not matching"));
    CHECK_THAT(joined(apart.left_out.sentences()), ContainsSubstring("another eye"));
    CHECK_FALSE(apart.series.fit.slope_per_year());

    nudge_visit(visits.study, first, other, {}, 0);
    CHECK_THAT(visits.follow().series.fit.slope_per_year()->value, WithinAbs(-4.5, 0.05));
    CHECK(visits.study.has_unsaved_work());
}

TEST_CASE("A change of the device's scale is flagged, and is no change of the eye") {
    Study study;
    add_visit(study, 2020, [](ScanInfo& info, Grading&) { info.width_degrees = 7; });
    add_visit(study, 2022, [](ScanInfo& info, Grading&) {
        info.width_degrees = 7;
        info.um_across = 9.5;
        info.um_between = 95;
    });
    const FollowUp eye = follow(study);
    CHECK(eye.visits[1].measured_text == "0.99 mm²");
    CHECK_THAT(*eye.visits[1].compared_value, WithinAbs(1.1, 1e-9));
    CHECK_THAT(joined(eye.visits[1].flags),
               ContainsSubstring("differs from the baseline's by 5.0 %"));
}

TEST_CASE("What one visit cannot grade is compared in none, and is never loss") {
    Study study;
    add_visit(study, 2020);
    add_visit(study, 2022, with_shadow(13, 19));
    const FollowUp eye = follow(study);
    CHECK_THAT(*eye.visits[0].compared_value, WithinAbs(0.8, 0.005));
    CHECK_THAT(eye.series.fit.slope_per_year()->value, WithinAbs(0, 0.003));
    CHECK(change_between(eye, eye.visits[0], eye.visits[1]).lost_mm2 == 0);
    CHECK_THAT(joined(eye.visits[0].flags), ContainsSubstring("27 % of its EZ"));
}

TEST_CASE("Without infrared images visits meet at the fovea, and can be nudged") {
    Study study;
    const ScanId first = add_visit(study, 2020);
    const ScanId later = add_visit(study, 2022, with_bscans(15, 16, EzState::absent));
    CHECK_FALSE(awaits_vessel_fit(study, first, later));
    const FollowUp eye = follow(study);
    CHECK(alignment_text(eye, eye.visits[1]) == "on the fovea");
    CHECK_THAT(change_between(eye, eye.visits[0], eye.visits[1]).lost_mm2, WithinAbs(0.1, 0.002));
    CHECK(change_name(eye.kind, eye.series.fit) == "within_noise");
    const FollowUp strict = follow_eye(study, eye.eye, {.noise = {0.01}});
    CHECK(change_name(strict.kind, strict.series.fit) == "loss");

    nudge_visit(study, first, later, {0.2, 0}, 0);
    const FollowUp moved = follow(study);
    CHECK_THAT(change_between(moved, moved.visits[0], moved.visits[1]).gained_mm2,
               WithinAbs(0.2, 0.004));
    CHECK_THAT(matching_point(study, moved.visits[1], moved.fovea_mm)->column, WithinAbs(80, 1e-6));
    CHECK_FALSE(matching_point(study, moved.visits[1], moved.fovea_mm + Point{5, 0}));
}

TEST_CASE("Visits that cannot give a rate are left out, each with its reason") {
    Study study;
    add_visit(study, 2019);
    const ScanId unticked = add_visit(study, 2020);
    add_visit(study, 2021, with_bscans(5, 16, EzState::present));
    add_visit(study, 2022, [](ScanInfo&, Grading& grading) {
        grading.origin.kind = GradingOrigin::Kind::device;
    });
    add_visit(study, std::nullopt);
    study.set_left_out(unticked, "");
    const FollowUp eye = follow(study, "ez_area_mm2");
    REQUIRE(eye.visits.size() == 5);
    CHECK(eye.visits[0].left_out.empty());
    CHECK_THAT(eye.visits[1].left_out, ContainsSubstring("unticked"));
    CHECK_THAT(eye.visits[2].left_out, ContainsSubstring("≥"));
    CHECK_THAT(eye.visits[3].left_out, ContainsSubstring("device"));
    CHECK_THAT(eye.visits[4].left_out, ContainsSubstring("no date"));
    CHECK_THAT(verdict_text(eye.kind, eye.series.fit), ContainsSubstring("two dates"));
    study.set_left_out(unticked, std::nullopt);
    CHECK(follow_eye(study, eye.eye, {.include_lower_bounds = true}).compared_visits().size() == 3);
}

TEST_CASE("One eye that halves and one that doubles are no change in percent") {
    Cohort cohort{.eyes = {{.observations = {{0, 4}, {1, 2}}}, {.observations = {{0, 2}, {1, 4}}}}};
    fit_cohort(cohort);
    CHECK_THAT(cohort.mean_percent_per_year->value, WithinAbs(0, 1e-9));
}

TEST_CASE("visits that different readers graded are flagged") {
    const auto notes_for = [](const std::vector<std::string>& readers) {
        Study study;
        int year = 2020;
        for (const std::string& reader : readers) {
            study.set_reader(reader);
            test::erase_bscan(study, add_visit(study, ++year), 5);
        }
        return joined(follow(study).notes);
    };
    CHECK(notes_for({"Reader A", "", "reader a"}).empty());
    CHECK_THAT(notes_for({"Reader A", "", "Reader B"}), ContainsSubstring("same method or reader"));
}

TEST_CASE("a cohort's mean says that simulated eyes are in it") {
    Study study;
    add_visit(study, 2020);
    add_visit(study, 2022);
    const FollowedEye real = follow_for_cohort(study, eyes_of(study).at(0), {});
    add_visit(study, 2024, [](ScanInfo& info, Grading&) { info.simulated = true; });
    const EyeId last{study.scans().back().patient, Eye::right};
    const FollowedEye simulated = follow_for_cohort(study, last, {});
    CHECK_THAT(joined(cohort_of_eyes({real}, {}).notes), !ContainsSubstring("simulated"));
    CHECK_THAT(joined(cohort_of_eyes({real, simulated}, {}).notes),
               ContainsSubstring("include 1 simulated eye."));
}

TEST_CASE("Looking at another grading changes no rate, and choosing it does") {
    Study study;
    add_visit(study, 2020);
    const ScanId later = add_visit(study, 2021);
    const GradingId automatic = study.scan(later).of_record;
    test::erase_bscan(study, later, 5);
    const std::uint64_t revision = study.revision();
    Editor editor(study);
    editor.show(later, automatic);
    CHECK(editor.shown(later)->id == automatic);
    CHECK(study.revision() == revision);
    CHECK_THAT(slope_of(follow(study)), WithinAbs(-0.1, 0.001));
    CHECK(follow(study).series.gradings == std::vector<std::string>{"Automatic", "Corrected"});

    study.choose_record(later, automatic);
    CHECK_THAT(slope_of(follow(study)), WithinAbs(0, 1e-9));
    CHECK(study.audit().back().old_value == "Corrected");
    CHECK(study.audit().back().new_value == "Automatic");
}

TEST_CASE("A reopened study, and an autosave, give the rate that was on screen") {
    const auto three_visits = [] {
        Study study;
        add_visit(study, 2020);
        add_visit(study, 2021, with_bscans(5, 10, EzState::absent));
        add_visit(study, 2022, [](ScanInfo& info, Grading& grading) {
            info.identity = {};
            with_bscans(5, 7, EzState::absent)(info, grading);
        });
        return study;
    };
    Study study = three_visits();
    study.regroup(study.scans()[2].id, study.scans()[0].patient);
    study.set_left_out(study.scans()[1].id, "Poor fixation");
    study.set_baseline(study.scans()[2].id, true);
    study.set_rate_plan({.noise = {0.01}, .include_lower_bounds = true});

    Study again = test::reopened(study);
    SECTION("from the file") {}
    SECTION("from the autosave") {
        again = three_visits();
        for (Autosave autosave; autosave.is_due(study);) {
            const AutosaveRecord record = autosave.take_next(study);
            if (const auto scan = scan_that_lacks(again, record.label)) {
                recover(again, *scan, record.bytes);
            }
        }
    }
    REQUIRE(again.patients().size() == 1);
    const FollowUp eye = follow(again);
    CHECK_THAT(slope_of(eye), WithinAbs(-0.1, 0.001));
    CHECK(slope_of(eye) == slope_of(follow(study)));
    CHECK(change_name(eye.kind, eye.series.fit) == "loss");
    CHECK(eye.visits[1].left_out == "it is unticked (Poor fixation)");
    CHECK(eye.baseline == eye.visits[2].scan);
    CHECK(again.rate_plan() == study.rate_plan());
}

TEST_CASE("Saved without images before any comparing, another eye still does not count") {
    SimulatedVisits visits;
    visits.add({.seed = 5, .ez_area_mm2 = 8, .date = {2018, 6, 1}});
    visits.add({.seed = 6, .ez_area_mm2 = 14, .date = {2019, 6, 1}});
    visits.study = test::reopened(visits.study);
    CHECK_THAT(follow(visits.study).visits[1].left_out, ContainsSubstring("yet to be compared"));

    // Next year's scan finds its patient, and is aligned, without the earlier files.
    visits.add({.seed = 5, .ez_area_mm2 = 6, .date = {2020, 6, 1}, .rotation_degrees = 3});
    const FollowUp eye = visits.follow();
    REQUIRE(eye.visits.size() == 3);
    CHECK_THAT(eye.visits[1].left_out, ContainsSubstring("another eye"));
    CHECK_THAT(degrees_of(eye.visits[2].placement->baseline_from_visit), WithinAbs(-3, 0.1));
    CHECK_THAT(slope_of(eye), WithinAbs(-1, 0.02));
    CHECK(slope_of(follow(test::reopened(visits.study))) == slope_of(eye));
}

TEST_CASE("The vessels that a study keeps tell a real eye, ten years on, from another") {
    const auto fundus_of = [](std::string_view path) {
        return catalog_scans(list_files({testing::real_data(path)}))
            .scans.at(0)
            .reader->read_fundus();
    };
    const auto kept = [](const Image& fundus) {
        const Image vessels = unpack_vessels(pack_vessels(fundus));
        const double pixel_mm = 8.7 / vessels.width;
        return PlacedImage{vessels, {{pixel_mm, 0}, {0, pixel_mm}, {}}};
    };
    const PlacedImage baseline = kept(fundus_of("rp-volume/export/0005E7E0.xml"));
    const auto late = file_source(testing::real_data("rp-late/infrared.png"));
    const Image later = to_grey(decode_picture(read_all(*late, 1 << 24)));
    const Image other = fundus_of("formats/heidelberg-vol/line_macula_od.vol");
    CHECK(VesselAligner(baseline, kept(later)).finish().correlation > VesselFit::least_match);
    CHECK(VesselAligner(baseline, kept(other)).finish().correlation < VesselFit::least_match / 2);
}
