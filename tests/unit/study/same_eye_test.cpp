#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "study/island.hpp"
#include "study/visits.hpp"

using namespace ezmap;
using namespace ezmap::test;
using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::WithinAbs;

TEST_CASE("If the earliest scan is of another eye, the majority decides") {
    SimulatedVisits visits;
    const ScanId other = visits.add({.seed = 6, .bscans = 25, .date = {2016, 6, 1}});
    const ScanId first =
        visits.add({.seed = 5, .ez_area_mm2 = 8, .bscans = 25, .date = {2018, 6, 1}});
    const ScanId last =
        visits.add({.seed = 5, .ez_area_mm2 = 6, .bscans = 25, .date = {2020, 6, 1}});
    const FollowUp eye = visits.follow();
    CHECK(eye.baseline == first);
    CHECK_THAT(eye.visits[0].left_out, ContainsSubstring("another eye"));
    CHECK_THAT(slope_of(eye), WithinAbs(-1, 0.02));
    CHECK(follow(reopened(visits.study)).compared_visits().size() == 2);

    visits.study.set_baseline(other, true);
    CHECK(visits.follow().compared_visits().size() == 1);
    visits.study.set_left_out(other, "Misfiled");
    CHECK_THAT(slope_of(visits.follow()), WithinAbs(-1, 0.02));
    visits.study.set_baseline(last, true);
    CHECK(follow(visits.study).baseline == last);
}

TEST_CASE(
    "A scan that lacks the infrared image which the others have is held back until it is "
    "confirmed") {
    SimulatedVisits visits;
    const ScanId odd = visits.add_without_fundus(
        {.seed = 6, .ez_area_mm2 = 20, .bscans = 25, .date = {2016, 6, 1}});
    const ScanId first =
        visits.add({.seed = 5, .ez_area_mm2 = 8, .bscans = 25, .date = {2018, 6, 1}});
    visits.add({.seed = 5, .ez_area_mm2 = 6, .bscans = 25, .date = {2020, 6, 1}});
    const FollowUp eye = visits.follow();
    CHECK(eye.visits[0].left_out == unconfirmed_reason);
    CHECK_THAT(slope_of(eye), WithinAbs(-1, 0.02));
    CHECK(
        follow_eye(visits.study, eye.eye, {.include_unconfirmed = true}).compared_visits().size() ==
        3);
    nudge_visit(visits.study, first, odd, {}, 0);
    CHECK(visits.follow().compared_visits().size() == 3);
}

TEST_CASE("Without infrared images, the inner layers tell a misfiled scan from the eye's own") {
    const auto check = [](int bscans, Point shift_mm, double degrees) {
        SimulatedVisits visits;
        const auto add = [&](std::uint32_t seed, double area_mm2, int year, bool moved) {
            visits.add_without_fundus({.seed = seed,
                                       .ez_area_mm2 = area_mm2,
                                       .bscans = bscans,
                                       .span_mm = 4.8,
                                       .date = {year, 6, 1},
                                       .shift_mm = moved ? shift_mm : Point{},
                                       .rotation_degrees = moved ? degrees : 0});
        };
        add(5, 8, 2018, false);
        add(5, 6, 2020, true);
        add(6, 2, 2022, false);
        visits.study = reopened(visits.study);
        FollowUp eye = visits.follow();
        CHECK(eye.visits[1].left_out.empty());
        CHECK(eye.visits[2].left_out == unconfirmed_reason);
        CHECK(follow(reopened(visits.study)).visits[2].left_out == unconfirmed_reason);
        return eye;
    };
    const FollowUp volumes = check(21, {0.2, -0.1}, 3);
    CHECK_THAT(slope_of(volumes), WithinAbs(-1, 0.03));
    CHECK(check(1, {0.2, 0}, 0).kind.key == "ez_horizontal_um");
}
