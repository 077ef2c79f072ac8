#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>

#include "measure/quantities.hpp"
#include "scan/error.hpp"
#include "study/follow_up/thickness_change.hpp"
#include "study/island.hpp"
#include "study/visits.hpp"

using namespace ezmap;
using namespace ezmap::test;
using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::WithinAbs;

namespace {

constexpr double two_years = 731 / 365.25;

/// 0.2 mm narrower, with outer segments of 16 µm for 24, in a retina that is 40 µm thicker.
void worsen(ScanInfo& /*info*/, Grading& grading) {
    for (GradedBScan& bscan : grading.bscans) {
        std::fill(bscan.ez.begin() + 130, bscan.ez.end(), EzState::absent);
        for (float& row : bscan.line(Line::ez)) row += 2;
        for (float& row : bscan.line(Line::ilm)) row -= 10;
        for (float& row : bscan.line(Line::dinl)) row -= 10;
    }
}

}  // namespace

TEST_CASE("Every measure is followed in its own unit, against its own band or none") {
    Study study;
    add_visit(study, 2020, [](ScanInfo& info, Grading&) { info.width_degrees = 8; });
    add_visit(study, 2022, [](ScanInfo& info, Grading& grading) {
        info.width_degrees = 8;
        worsen(info, grading);
    });
    const auto check = [&](const char* key, double change, std::string_view name) {
        CAPTURE(key);
        const FollowUp eye = follow(study, key);
        CHECK_THAT(slope_of(eye) * two_years, WithinAbs(change, 0.01 * std::abs(change) + 1e-9));
        CHECK(change_name(eye.kind, eye.series.fit) == name);
        CHECK_THAT(noise_text(eye.kind), ContainsSubstring(name.empty() ? "none" : "the default"));
    };
    check("ez_horizontal_um", -200, "loss");
    check("ez_horizontal_deg", -0.8, "loss");
    check("ez_vertical_um", 0, "");
    check("os_thickness_um", -8, "loss");
    check("os_volume_mm3", 0.88 * 0.016 - 1.1 * 0.024, "loss");
    check("central_thickness_um", 40, "gain");
    check("etdrs_centre_retinal_thickness_um", 40, "gain");
    check("ez_absent_area_mm2", 0.22, "");
    check("ez_attenuated_area_mm2", 1.1, "");
    // It starts at zero, where a fit of EZ would end.
    check("etdrs_centre_ez_absent_area_mm2", 0.25 * std::acos(0.6) - 0.12, "");
    // The circle's segment beyond 0.3 mm.
    check("etdrs_centre_ez_area_mm2", -(0.25 * std::acos(0.6) - 0.12), "");

    study.set_rate_plan({.measure = "ez_horizontal_um", .own_bands = {{"ez_horizontal_um", 250}}});
    const FollowUp again = follow(reopened(study));
    CHECK(change_name(again.kind, again.series.fit) == "within_noise");
    CHECK(noise_text(again.kind) == "Noise band: ±250 µm, as entered.");
    CHECK_THROWS_AS(study.set_rate_plan({.measure = "ez_area_low_mm2"}), InputError);
}

TEST_CASE(
    "What a visit cannot grade, or did not scan, is no change in a sector or in the area without "
    "EZ") {
    Study study;
    add_visit(study, 2020);
    add_visit(study, 2022, with_shadow(14, 19));
    CHECK_THAT(slope_of(follow(study, "ez_absent_area_mm2")), WithinAbs(0, 0.005));
    CHECK_THAT(slope_of(follow(study, "etdrs_centre_ez_area_mm2")), WithinAbs(0, 0.003));
}

TEST_CASE("A series of line scans is followed by its width, unasked") {
    SimulatedVisits visits;
    std::vector<double> widths_um;
    for (int year = 0; year < 3; ++year) {
        const ScanId id = visits.add({.seed = 5,
                                      .ez_area_mm2 = 12 * std::pow(0.81, year),
                                      .bscans = 1,
                                      .date = {2018 + year, 6, 1},
                                      .shift_mm = {0.1 * year, 0}});
        widths_um.push_back(measured(visits.study, id).ez_horizontal_um.value());
    }
    visits.add({.seed = 6, .bscans = 1, .date = {2022, 6, 1}});
    const FollowUp eye = visits.follow();
    CHECK(eye.kind.key == "ez_horizontal_um");
    CHECK_THAT(eye.visits[3].left_out, ContainsSubstring("another eye"));
    CHECK_THAT(slope_of(eye), WithinAbs((widths_um[2] - widths_um[0]) / two_years, 1));
    CHECK(verdict_headline(eye.kind, eye.series.fit) == "Loss beyond the noise");
    CHECK(stand_in_for({follow_for_cohort(visits.study, eye.eye, {})}, {}) == "ez_horizontal_um");
    CHECK(visits.follow("ez_area_mm2").compared_visits().empty());

    nudge_visit(visits.study, *eye.baseline, eye.visits[3].scan, {}, 0);
    CHECK(visits.follow().compared_visits().size() == 4);
}

TEST_CASE("Where the EZ leaves the scan, the area within a circle is offered and followed") {
    SimulatedVisits visits;
    const auto add = [&](double area_mm2, int year) {
        return visits.add({.seed = 5,
                           .ez_area_mm2 = area_mm2,
                           .bscans = 25,
                           .span_mm = 5.2,
                           .date = {year, 6, 1},
                           .shift_mm = {0, 0.2}});
    };
    REQUIRE(measured(visits.study, add(27, 2016)).has(Flag::ez_reaches_edge));
    add(12, 2020);
    const FollowUp circle = visits.follow();
    CHECK(circle.kind.key == "ez_area_within_6mm_mm2");
    CHECK(change_name(circle.kind, circle.series.fit) == "loss");
    CHECK_THAT(circle.visits[1].compared_value.value(), WithinAbs(12, 0.05));

    add(10, 2022);
    const FollowUp area = visits.follow();
    CHECK(area.kind.key == "ez_area_mm2");
    CHECK_THAT(joined(area.series.warnings),
               ContainsSubstring("central 6 mm can be followed on 3 dates"));
}

TEST_CASE("A circle or sector stays on the baseline's fovea when a later visit's mark slips") {
    Study study;
    const ScanId first = add_visit(study, 2020);
    const ScanId later =
        add_visit(study, 2022, [](ScanInfo&, Grading& grading) { grading.fovea = {10, 130}; });
    nudge_visit(study, first, later, {0.3, 0}, 0);
    const FollowUp eye = follow(study, "etdrs_centre_ez_area_mm2");
    CHECK(eye.visits[1].measured_text == "0.59 mm²");
    CHECK_THAT(slope_of(eye), WithinAbs(0, 0.005));
    CHECK_THAT(joined(eye.series.warnings), ContainsSubstring("0.30 mm from the baseline's"));
}

TEST_CASE("The map of thickness change shows oedema where it is, in a visit that was shifted") {
    SimulatedVisits visits;
    visits.add({.seed = 5, .date = {2018, 6, 1}});
    const ScanId swollen =
        visits.add({.seed = 5, .oedema = 0.5, .date = {2019, 6, 1}, .shift_mm = {0.4, 0.3}});
    const FollowUp eye = visits.follow("central_thickness_um");
    CHECK(verdict_headline(eye.kind, eye.series.fit) == "Rise beyond the noise");
    CHECK(measured(visits.study, swollen).has(Flag::oedema_thickening));
    const ThicknessChange change =
        ThicknessChange::between(visits.study, eye.visits[0], eye.visits[1]).value();
    CHECK(change.um_at(eye.fovea_mm) > 100);
    CHECK_THAT(change.um_at(eye.fovea_mm + Point{-2.8, 0}), WithinAbs(0, 2));
    CHECK(std::isnan(change.um_at(eye.fovea_mm + Point{9, 0})));
}

TEST_CASE(
    "A date in 2099 or 1900 is refused, and one that a file gives is flagged and not followed") {
    Study study;
    const ScanId first = add_visit(study, 2020);
    add_visit(study, 2022, with_bscans(15, 16, EzState::absent));
    for (const int year : {2099, 1900}) {
        CHECK_THROWS_AS(study.set_entered_values(first, {.date = Date{year, 1, 1}}), InputError);
        CHECK(measured(study, add_visit(study, year)).has(Flag::date_impossible));
    }
    const FollowUp eye = follow(study);
    CHECK(eye.baseline == first);
    CHECK_THAT(eye.visits.front().left_out, ContainsSubstring("before there was OCT"));
    CHECK_THAT(eye.visits.back().left_out, ContainsSubstring("in the future"));
    CHECK_THAT(slope_of(eye), WithinAbs(-0.05, 0.001));
}
