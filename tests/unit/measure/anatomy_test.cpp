#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <map>
#include <numbers>

#include "drawn_scan.hpp"
#include "formats/catalog.hpp"
#include "formats/disk_files.hpp"
#include "measure/quantities.hpp"
#include "measure/retina/fovea.hpp"
#include "measure/retina/maps.hpp"
#include "measure/retina/sectors.hpp"
#include "simulate/simulated_eye.hpp"
#include "support/real_data.hpp"

namespace ezmap {

using Catch::Approx;
using testing::DrawnScan;
using Kind = GradingOrigin::Kind;

namespace {

SectorGrid sectors_of(const DrawnScan& scan) {
    return measure_sectors(scan.info, scan.grading, scan.measured()).value();
}

}  // namespace

TEST_CASE("Horizontal and vertical are the fundus's, however the raster is turned") {
    DrawnScan scan = DrawnScan().draw(20, 41, 150, 450);
    scan.orient(90);
    CHECK(*scan.measured().ez_horizontal_um == Approx(2100));
    CHECK(*scan.measured().ez_vertical_um == Approx(3000));
    scan.orient(45);
    CHECK(*scan.measured().ez_horizontal_um == Approx(2100 * std::numbers::sqrt2).margin(10));
    CHECK(*scan.measured().ez_area_mm2 == Approx(6.3));
}

TEST_CASE("A line scan gives the width in its own direction, and no area") {
    DrawnScan scan = DrawnScan(Kind::model, 1).draw(0, 1, 220, 350).draw(0, 1, 380, 590);
    scan.orient(90);
    const Measurements result = scan.measured();
    CHECK(*result.ez_vertical_um == Approx(1300));
    CHECK(*result.ez_max_width_um == Approx(2100));
    CHECK(*value_of("os_thickness_um", result) == Approx(20));
    CHECK_FALSE(result.ez_horizontal_um);
    CHECK_FALSE(result.ez_area_mm2);
    CHECK_FALSE(value_of("os_volume_mm3", result));
    CHECK_FALSE(measure_sectors(scan.info, scan.grading, result));
    CHECK(result.flags.empty());
}

TEST_CASE("A radial scan gives both widths") {
    DrawnScan scan(Kind::model, 4);
    scan.info.pattern = Pattern::radial;
    scan.info.um_between.reset();
    scan.grading.fovea = {1, 300};
    for (int bscan = 0; bscan < 4; ++bscan) {
        const double angle = (2 - bscan) * std::numbers::pi / 4;
        const Point arm = Point{std::cos(angle), std::sin(angle)} * 3;
        scan.info.paths.push_back({Point{4, 4} - arm, Point{4, 4} + arm});
        scan.draw(bscan, bscan + 1, 250, 350 + 20 * bscan);
    }
    const Measurements result = scan.measured();
    CHECK(*result.ez_vertical_um == Approx(1000));
    CHECK(*result.ez_horizontal_um == Approx(1400));
    CHECK(*result.ez_max_width_um == Approx(1600));
    CHECK_FALSE(result.ez_area_mm2);
}

TEST_CASE("A circle has no edge and no fovea") {
    DrawnScan scan = DrawnScan(Kind::model, 1).draw(0, 1, 0, 100).draw(0, 1, 550, 600);
    scan.info.pattern = Pattern::circle;
    const Measurements result = scan.measured();
    CHECK(*result.ez_max_width_um == Approx(1500));
    CHECK_FALSE(result.fovea);
    CHECK_FALSE(result.ez_horizontal_um);
    CHECK(result.flags.empty());
    CHECK(*scan.draw(0, 1, 0, 600).measured().ez_max_width_um == Approx(6000));
}

TEST_CASE("The fovea is found off centre, in oedema and without EZ") {
    const std::vector<EyeRecipe> recipes{{.seed = 1, .ez_area_mm2 = std::nullopt},
                                         {.seed = 2, .shift_mm = {1.8, -1.2}},
                                         {.seed = 3, .ez_area_mm2 = 0, .shift_mm = {-1, 0.6}},
                                         {.seed = 4, .oedema = 0.5, .shift_mm = {0.5, 0.9}},
                                         {.seed = 5, .oedema = 1, .shift_mm = {-1.3, 0}},
                                         {.seed = 6, .ez_area_mm2 = 0.5, .blinks = 5},
                                         {.seed = 7, .bscans = 1, .shift_mm = {1, 0}}};
    for (EyeRecipe recipe : recipes) {
        CAPTURE(recipe.seed);
        recipe.width = 384;
        const SimulatedEye eye(recipe);
        const ScanGeometry geometry(eye.info());
        const auto found = find_fovea(eye.info(), geometry, eye.truth());
        REQUIRE(found);
        CHECK(length(geometry.position_mm(found->point) - geometry.position_mm(*eye.fovea())) <
              0.15);
    }
}

TEST_CASE("Cysts in the inner layers put the fovea at their summit, not at their foot") {
    for (const int bscans : {1, 61}) {
        DrawnScan scan(Kind::model, bscans);
        scan.grading.fovea.reset();
        for (int bscan = 0; bscan < bscans; ++bscan) {
            for (int column = 0; column < 600; ++column) {
                const double mm =
                    length({(column - 350) * 0.01, (bscan - std::floor(bscans / 2.)) * 0.1});
                const double ring_um = 60 * std::exp(-std::pow(mm - 2, 2) * 2);
                const double cysts_um = 220 * std::exp(-mm * mm * 2);
                scan.grading.bscans[bscan].line(Line::ilm)[column] = -(ring_um + cysts_um) / 4;
            }
        }
        const Measurements result = scan.measured();
        CHECK(result.fovea->column == Approx(350).margin(15));
        CHECK(result.fovea->bscan == Approx(bscans / 2).margin(1));
        CHECK(result.has(Flag::fovea_uncertain));
    }
}

TEST_CASE("Oedema to one side never moves the fovea without a flag") {
    for (const int bscans : {1, 31}) {
        const SimulatedEye eye({.seed = 3, .ez_area_mm2 = 3, .bscans = bscans, .width = 384});
        const ScanGeometry geometry(eye.info());
        const Point fovea_mm = geometry.position_mm(*eye.fovea());
        Grading dry = eye.truth();
        dry.fovea.reset();
        CHECK_FALSE(measure(eye.info(), dry).has(Flag::fovea_uncertain));
        for (const double aside_mm : {0.4, 0.7, 1., 1.5, 2.2}) {
            for (const float outer_share : {0.F, 0.6F, 1.F}) {
                CAPTURE(bscans, aside_mm, outer_share);
                const Point cysts_mm =
                    fovea_mm + (bscans > 1 ? Point{0.6, 0.8} : Point{1, 0}) * aside_mm;
                Grading swollen = dry;
                for (int bscan = 0; bscan < bscans; ++bscan) {
                    for (int column = 0; column < 384; ++column) {
                        const Point mm =
                            geometry.position_mm({1. * bscan, column + 0.5}) - cysts_mm;
                        const auto rows = static_cast<float>(80 * std::exp(-2 * dot(mm, mm)));
                        swollen.bscans[bscan].line(Line::ilm)[column] -= rows;
                        swollen.bscans[bscan].line(Line::dinl)[column] -= outer_share * rows;
                    }
                }
                const Measurements result = measure(eye.info(), swollen);
                const bool right = length(geometry.position_mm(*result.fovea) - fovea_mm) < 0.25;
                // Swelling of the outer layers leaves the pit to be found.
                CHECK((right || (outer_share == 0 && result.has(Flag::fovea_uncertain))));

                swollen.fovea = eye.fovea();
                CHECK_FALSE(measure(eye.info(), swollen).has(Flag::fovea_uncertain));
            }
        }
    }
}

TEST_CASE("Without a pit, the scan's centre stands in and is flagged") {
    DrawnScan scan = DrawnScan().draw(20, 40, 200, 400);
    scan.grading.fovea.reset();
    const Measurements result = scan.measured();
    CHECK(result.fovea == ScanPoint{30, 300});
    CHECK(result.flags == std::vector{Flag::fovea_not_found});
}

TEST_CASE("Sectors add up to the grid") {
    const SectorGrid grid = sectors_of(DrawnScan().draw(0, 61, 0, 600));
    double sum_mm2 = 0;
    for (const SectorValues& sector : grid) {
        sum_mm2 += *sector.ez_area_mm2;
        CHECK(*sector.os_thickness_um == Approx(20));
        CHECK(*sector.retinal_thickness_um == Approx(300));
    }
    CHECK(sum_mm2 == Approx(9 * std::numbers::pi).epsilon(0.002));
    CHECK(*grid[0].ez_area_mm2 == Approx(std::numbers::pi / 4).epsilon(0.01));
    CHECK(*grid[0].os_volume_mm3 == Approx(0.02 * std::numbers::pi / 4).epsilon(0.01));
}

TEST_CASE("Nasal is on the right in a right eye, and unknown without eye or orientation") {
    DrawnScan scan = DrawnScan(Kind::reader).draw(28, 33, 370, 420);
    const auto sector_with_ez = [&] {
        const SectorGrid grid = sectors_of(scan);
        return std::ranges::max(grid, {}, &SectorValues::ez_area_mm2).name;
    };
    scan.info.eye = Eye::right;
    CHECK(sector_with_ez() == "inner right");
    scan.orient();
    CHECK(sector_with_ez() == "inner nasal");
    scan.info.eye = Eye::left;
    CHECK(sector_with_ez() == "inner temporal");
    scan.info.eye = Eye::unknown;
    CHECK(sector_with_ez() == "inner right");
    scan.orient(90);
    CHECK(sector_with_ez() == "inner inferior");
}

TEST_CASE("A sector that was not scanned or cannot be graded has no area") {
    DrawnScan scan = DrawnScan(Kind::reader).draw(0, 14, 0, 600, EzState::ungradable);
    scan.grading.fovea = {30, 400};
    const SectorGrid grid = sectors_of(scan);
    CHECK(sector_named(grid, "outer right").scanned_part > 0.2);
    CHECK_FALSE(sector_named(grid, "outer right").ez_area_mm2);
    CHECK_FALSE(sector_named(grid, "outer right").retinal_thickness_um);
    CHECK_FALSE(sector_named(grid, "outer top").ez_area_mm2);
    CHECK(sector_named(grid, "outer left").ez_area_mm2 == 0);
}

TEST_CASE("Maps of thickness, probability and reflectance") {
    DrawnScan scan = DrawnScan(Kind::reader, 2, 200).draw(0, 1, 10, 20);
    scan.grading.bscans[0].ez_probability.assign(200, 51);
    const ValueMap outer = os_thickness_map(scan.info, scan.grading, scan.measured().map);
    CHECK(outer.row(0)[15] == 20);
    CHECK(std::isnan(outer.row(0)[25]));
    CHECK(thickness_map(scan.info, scan.grading, Line::ilm, Line::bm).row(1)[0] == 300);
    CHECK(ez_probability_map(scan.grading).row(0)[0] == Approx(0.2));
    CHECK(std::isnan(ez_probability_map(scan.grading).row(1)[0]));

    std::vector<BScan> bscans{{Image(200, 200)}, {}};
    for (int row = 85; row < 98; ++row) bscans[0].image.row(row)[15] = 255;
    for (int row = 98; row < 105; ++row) bscans[0].image.row(row)[25] = 255;
    const ValueMap slab = ez_reflectance_map(scan.info, scan.grading, bscans);
    CHECK(slab.row(0)[15] == Approx(1));
    CHECK(slab.row(0)[25] == 0);
    CHECK(std::isnan(slab.row(1)[15]));
}

TEST_CASE("The expert's lines of the real volume give the published and the device's values") {
    const Catalog catalog =
        catalog_scans(list_files({testing::real_data("rp-volume/export/0005E7E0.xml")}));
    const ScanInfo& info = catalog.scans.at(0).reader->info();
    const Grading lines = catalog.scans[0].reader->read_stored_lines().value();
    const Measurements result = measure(info, lines);
    CHECK(*result.ez_area_mm2 == Approx(24.63).margin(0.005));
    CHECK(*value_of("os_volume_mm3", result) == Approx(0.525).epsilon(0.02));
    CHECK(*value_of("os_thickness_um", result) == Approx(21.3).epsilon(0.02));
    CHECK(*result.ez_max_width_um == Approx(6360).margin(60));

    const ScanGeometry geometry(info);
    const Point centre_mm = geometry.map_from_fundus()(info.grid_centre_mm.value());
    CHECK(length(geometry.position_mm(*result.fovea) - centre_mm) < 0.15);
    const SectorGrid grid = measure_sectors(info, lines, result, centre_mm).value();
    const std::map<std::string_view, double> device_um{
        {"centre", 279},         {"inner temporal", 316}, {"outer temporal", 254},
        {"inner superior", 329}, {"outer superior", 265}, {"inner nasal", 335},
        {"outer nasal", 292},    {"inner inferior", 325}, {"outer inferior", 259}};
    for (const auto& [name, um] : device_um) {
        CAPTURE(name);
        CHECK(sector_named(grid, name).retinal_thickness_um.value() == Approx(um).margin(2));
    }
}

}  // namespace ezmap
