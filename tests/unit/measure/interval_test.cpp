#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cmath>

#include "drawn_scan.hpp"
#include "measure/quantities.hpp"

namespace ezmap {

using testing::DrawnScan;
using Kind = GradingOrigin::Kind;

namespace {

constexpr std::array keys{"ez_area_mm2", "ez_max_width_um", "ez_horizontal_um", "ez_vertical_um",
                          "os_volume_mm3"};

/// A model's grading of 1 x 1 mm around the fovea, without any doubt.
DrawnScan sure_island() {
    DrawnScan scan = DrawnScan().draw(25, 35, 250, 350);
    for (GradedBScan& bscan : scan.grading.bscans) {
        for (const EzState state : bscan.ez) {
            bscan.ez_probability.push_back(state == EzState::present ? 255 : 0);
        }
    }
    return scan;
}

/// Sets the odds nearly even, and leaves the states as they are.
Measurements doubted(DrawnScan scan, int first_bscan, int end_bscan, int first, int end) {
    for (int index = first_bscan; index < end_bscan; ++index) {
        GradedBScan& bscan = scan.grading.bscans[index];
        bscan.ez_probability.resize(bscan.ez.size());
        for (int x = first; x < end; ++x) {
            bscan.ez_probability[x] = bscan.ez[x] == EzState::present ? 140 : 115;
        }
    }
    return scan.measured();
}

Bounds bounds(const char* key, const Measurements& measured) {
    return interval_of(*find_quantity(key), measured).value();
}

}  // namespace

TEST_CASE("Area, widths and volume lie within their intervals") {
    const Measurements sure = sure_island().measured();
    for (const auto& [key, value] : {std::pair{keys[0], 1.0},
                                     {keys[1], 1000},
                                     {keys[2], 1000},
                                     {keys[3], 1000},
                                     {keys[4], 0.02}}) {
        CAPTURE(key);
        CHECK(bounds(key, sure).low < value);
        CHECK(bounds(key, sure).low > 0.6 * value);
        CHECK(*bounds(key, sure).high > value);
        CHECK(*bounds(key, sure).high < 1.5 * value);
    }
}

TEST_CASE("An interval grows with the model's doubt, on the side of the doubt") {
    const Measurements sure = sure_island().measured();
    const Measurements inside = doubted(sure_island(), 25, 35, 250, 290);
    const Measurements outside = doubted(sure_island(), 25, 35, 350, 390);
    for (const char* key :
         {"ez_area_mm2", "ez_max_width_um", "ez_horizontal_um", "os_volume_mm3"}) {
        CAPTURE(key);
        CHECK(bounds(key, inside).low < 0.9 * bounds(key, sure).low);
        CHECK(bounds(key, inside).high == bounds(key, sure).high);
        CHECK(bounds(key, outside).low == bounds(key, sure).low);
        CHECK(*bounds(key, outside).high > 1.05 * *bounds(key, sure).high);
    }
    CHECK(outside.ez_vertical_high_um == sure.ez_vertical_high_um);
    CHECK(doubted(sure_island(), 35, 39, 250, 350).ez_vertical_high_um > 1400);
}

TEST_CASE("Doubt away from the island changes no interval") {
    const Measurements sure = sure_island().measured();
    const Measurements far = doubted(sure_island(), 0, 20, 0, 600);
    for (const char* key : keys) CHECK(bounds(key, far).high == bounds(key, sure).high);
}

TEST_CASE("Doubt at the fovea counts although no EZ was found") {
    const Measurements result = doubted(DrawnScan(), 28, 33, 275, 325);
    CHECK(result.ez_area_mm2 == 0);
    CHECK(result.ez_area_high_mm2 > 0.25);
    CHECK(result.ez_horizontal_high_um > 500);
    CHECK(value_of("os_volume_high_mm3", result) > 0);
}

TEST_CASE("An unsure speck inside the island does not halve a width's lower bound") {
    CHECK(doubted(sure_island(), 30, 31, 310, 315).ez_horizontal_low_um ==
          sure_island().measured().ez_horizontal_low_um);
}

TEST_CASE("A width may run on under what cannot be graded, and past the scan's edge") {
    DrawnScan scan = sure_island();
    CHECK(scan.draw(30, 31, 350, 450, EzState::ungradable).measured().ez_horizontal_high_um > 2000);
    const Measurements cut = scan.draw(30, 31, 350, 600).measured();
    CHECK(interval_text(*find_quantity("ez_horizontal_um"), cut).starts_with("at least "));
    CHECK_FALSE(value_of("os_volume_high_mm3", cut));
    CHECK(cut.ez_vertical_high_um);
}

TEST_CASE("Device lines have no interval of any kind") {
    const Measurements result = DrawnScan(Kind::device).draw(25, 35, 250, 350).measured();
    for (const char* key : keys) CHECK_FALSE(interval_of(*find_quantity(key), result));
}

TEST_CASE("The interval allows for where sparse B-scans happened to fall") {
    int held = 0;
    constexpr int discs = 100;
    for (int disc = 0; disc < discs; ++disc) {
        const double radius_mm = 0.3 + 0.015 * disc;
        const double centre_mm = 2.5 + 0.25 * std::fmod(0.618 * disc, 1);
        DrawnScan scan(Kind::reader, 21, 500);
        scan.info.um_between = 250;
        for (int bscan = 0; bscan < 21; ++bscan) {
            const double squared = std::pow(radius_mm, 2) - std::pow(0.25 * bscan - centre_mm, 2);
            const auto half = static_cast<int>(std::lround(100 * std::sqrt(std::max(squared, 0.))));
            scan.draw(bscan, bscan + 1, 250 - half, 250 + half);
        }
        const Measurements result = scan.measured();
        const double truth_mm2 = 3.14159 * radius_mm * radius_mm;
        held += *result.ez_area_low_mm2 <= truth_mm2 && truth_mm2 <= *result.ez_area_high_mm2;
        CHECK(*result.ez_area_high_mm2 - *result.ez_area_low_mm2 < 0.6);
    }
    CHECK(held >= 90);
}

}  // namespace ezmap
