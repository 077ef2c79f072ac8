#include <algorithm>
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <numbers>

#include "drawn_scan.hpp"
#include "measure/quantities.hpp"
#include "measure/retina/maps.hpp"
#include "measure/retina/sectors.hpp"
#include "measure/retina/signs.hpp"
#include "scan/entered_values.hpp"
#include "scan/error.hpp"
#include "simulate/simulated_eye.hpp"

namespace ezmap {
namespace {

using Catch::Approx;
using testing::DrawnScan;

Measurements with_signs(const EyeRecipe& recipe) {
    const SimulatedEye eye(recipe);
    Grading grading = eye.truth();
    read_signs(eye.info(), eye.pixels().bscans, grading.bscans);
    return measure(eye.info(), grading);
}

}  // namespace

TEST_CASE(
    "Outer nuclear thickness ends at the EZ or else at pRPE, and attenuation counts short and no "
    "EZ") {
    // The left half has EZ: 20 µm thick in the upper 30 B-scans, and 32 µm in the others.
    DrawnScan scan = DrawnScan().draw(0, 61, 0, 300);
    for (int bscan = 30; bscan < 61; ++bscan)
        std::fill_n(scan.grading.bscans[bscan].line(Line::ez).begin(), 300, 92);
    const Measurements result = scan.measured();
    CHECK(*value_of("ez_absent_area_mm2", result) == Approx(18.3));
    CHECK(*value_of("ez_attenuated_area_mm2", result) == Approx(18.3 + 9));
    CHECK(*value_of("outer_nuclear_thickness_um", result) ==
          Approx(160 / 2. + (140 + 128) / 4.).margin(0.2));
    CHECK(*value_of("central_thickness_um", result) == Approx(300));
    CHECK(*value_of("ez_area_within_3mm_mm2", result) ==
          Approx(std::numbers::pi * 2.25 / 2).epsilon(0.01));

    const SectorGrid grid = measure_sectors(scan.info, scan.grading, result).value();
    const SectorValues right = sector_named(grid, "inner right");
    CHECK(*right.outer_nuclear_thickness_um == Approx(160));
    CHECK(*right.ez_absent_area_mm2 == Approx(std::numbers::pi / 2).epsilon(0.01));
    CHECK(*sector_named(grid, "inner top").ez_attenuated_area_mm2 ==
          Approx(std::numbers::pi / 2).epsilon(0.01));
    CHECK(*sector_named(grid, "inner bottom").ez_attenuated_area_mm2 ==
          Approx(std::numbers::pi / 4).epsilon(0.01));

    const ValueMap nuclear = outer_nuclear_map(scan.info, scan.grading, result.map);
    const ValueMap classes = attenuation_map(scan.info, scan.grading, result.map);
    CHECK(std::vector{nuclear.row(0)[0], nuclear.row(60)[0], nuclear.row(0)[599]} ==
          std::vector{140.F, 128.F, 160.F});
    CHECK(std::vector{classes.row(0)[0], classes.row(60)[0], classes.row(0)[599]} ==
          std::vector{1.F, 2.F, 0.F});
}

TEST_CASE("Relative reflectivity is the EZ's peak over the retina's mean, whatever the gain") {
    for (const int gain : {1, 2}) {
        DrawnScan scan = DrawnScan(GradingOrigin::Kind::model, 1).draw(0, 1, 100, 500);
        BScan bscan{Image(600, 200), {}};
        for (int row = 30; row < 105; ++row)
            std::fill_n(bscan.image.row(row), 600, gain * (row == 94 ? 120 : 45));
        CHECK_FALSE(value_of("ez_relative_reflectivity", scan.measured()));
        read_signs(scan.info, {&bscan, 1}, scan.grading.bscans);
        CHECK(*value_of("ez_relative_reflectivity", scan.measured()) ==
              Approx(120 / 46.).margin(0.01));
    }
}

TEST_CASE(
    "Cysts are flagged even in a retina of normal thickness, and an eye without them is not") {
    const EyeRecipe dry{.bscans = 1};
    CHECK_FALSE(with_signs(dry).has_oedema());
    const Measurements mild = with_signs({.oedema = 0.25, .bscans = 1});
    CHECK(mild.has(Flag::oedema_cysts));
    CHECK_FALSE(mild.has(Flag::oedema_thickening));
    CHECK(with_signs({.oedema = 0.8, .bscans = 1}).has(Flag::oedema_thickening));
}

TEST_CASE("A line through the fovea gives the central thickness of a volume") {
    const auto central_um = [](int bscans) {
        const SimulatedEye eye({.bscans = bscans, .width = 384, .span_mm = 2});
        return *value_of("central_thickness_um", measure(eye.info(), eye.truth()));
    };
    CHECK(central_um(1) == Approx(central_um(33)).margin(4));
}

TEST_CASE("A method without lines has no thickness, volume or attenuation, in any sector") {
    DrawnScan scan = DrawnScan().draw(25, 36, 250, 350);
    scan.grading.fovea.reset();
    for (GradedBScan& bscan : scan.grading.bscans)
        bscan.lines = GradedBScan(600, EzState::absent).lines;
    const Measurements result = scan.measured();
    CHECK(result.has(Flag::fovea_not_found));
    for (const char* key : {"os_thickness_um", "os_volume_mm3", "central_thickness_um",
                            "outer_nuclear_thickness_um", "ez_attenuated_area_mm2"})
        CHECK_FALSE(value_of(key, result));
    const SectorGrid grid = measure_sectors(scan.info, scan.grading, result).value();
    for (const SectorValues& sector : grid) {
        CHECK(sector.ez_area_mm2);
        CHECK_FALSE(
            (sector.os_volume_mm3 || sector.ez_attenuated_area_mm2 || sector.retinal_thickness_um));
    }
}

TEST_CASE("A scan without a scale gets no warning about sizes that it does not have") {
    DrawnScan scan = DrawnScan().draw(0, 20, 0, 200);
    CHECK(scan.measured().has(Flag::ez_reaches_edge));
    CHECK(scan.measured().has(Flag::no_ez_at_fovea));
    scan.info.um_across.reset();
    CHECK(scan.measured().flags == std::vector{Flag::scale_unknown});
}

TEST_CASE("An axial length's messages never send the user from one to the other") {
    const auto refusal = [](const ScanInfo& info, const EnteredValues& entered) -> std::string {
        try {
            with_entered_values(info, entered);
        } catch (const InputError& error) {
            return error.what();
        }
        return "";
    };
    ScanInfo info{.width = 768};
    const std::string without_angle = refusal(info, {.axial_length_mm = 24});
    CHECK(without_angle.starts_with("An axial length needs the scan's angle"));
    CHECK(refusal(info, {.um_across = 11, .axial_length_mm = 24}) == without_angle);
    info.width_degrees = 30;
    CHECK(*with_entered_values(info, {.axial_length_mm = 24}).um_across ==
          Approx(11.315).margin(0.001));
}

}  // namespace ezmap
