#include "perimetry/structure_function.hpp"

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "measure/drawn_scan.hpp"
#include "perimetry/reading/overlay_files.hpp"
#include "perimetry/registering.hpp"
#include "scan/geometry.hpp"
#include "simulate/simulated_examination.hpp"
#include "simulate/simulated_eye.hpp"

using namespace ezmap;
using Catch::Approx;
using Catch::Matchers::ContainsSubstring;

namespace {

/// A degree is 0.3 mm. The EZ reaches 1.5 mm left and right of the fovea, and 1.05 mm up and down.
testing::DrawnScan island() {
    testing::DrawnScan scan(GradingOrigin::Kind::reader);
    scan.draw(20, 41, 150, 450).orient();
    scan.info.width_degrees = 20;
    return scan;
}

StructureFunction laid_on(const testing::DrawnScan& scan, std::vector<TestPoint> points,
                          const Registration& registration = {}) {
    return lay_on_scan({.points = std::move(points), .fixation_deg = Point{}}, registration,
                       scan.info, scan.grading, scan.measured());
}

}  // namespace

TEST_CASE("Each point has what lies under its stimulus") {
    const StructureFunction laid = laid_on(
        island(),
        {{1, {0, 1}, 30}, {2, {-1, 0}, 26}, {3, {5, 0}, 15}, {4, {6, 4.5}, -1}, {5, {11, 0}, 4}});
    const PointOnScan& inside = laid.points[0];
    CHECK(inside.on_scan->bscan == Approx(33));
    CHECK(inside.on_scan->column == Approx(300));
    CHECK(inside.radius_mm == Approx(0.0645));
    CHECK(inside.ez_share == 1);
    CHECK(inside.ez_edge_distance_um.value() == Approx(750));
    CHECK_FALSE(inside.edge_may_be_nearer);
    CHECK(inside.os_thickness_um.value() == Approx(20));
    CHECK(inside.outer_nuclear_thickness_um.value() == Approx(140));
    CHECK(inside.retinal_thickness_um.value() == Approx(300));

    const PointOnScan& on_edge = laid.points[2];
    CHECK(on_edge.ez_share.value() == Approx(0.5));
    CHECK(on_edge.ez_edge_distance_um.value() == Approx(0).margin(1e-6));
    CHECK(on_edge.os_thickness_um.value() == Approx(10));

    const PointOnScan& off_corner = laid.points[3];
    CHECK(off_corner.ez_edge_distance_um.value() == Approx(-300 * std::sqrt(2)));
    CHECK(off_corner.os_thickness_um == 0);
    CHECK(off_corner.outer_nuclear_thickness_um.value() == Approx(160));

    const PointOnScan& off_scan = laid.points[4];
    CHECK_FALSE((off_scan.on_scan || off_scan.ez_share || off_scan.ez_edge_distance_um ||
                 off_scan.zone || off_scan.retinal_thickness_um));

    CHECK(laid.mean(Zone::inside).db == 28);
    CHECK(laid.mean(Zone::transition).db == 15);
    CHECK(laid.mean(Zone::outside).db == -1);
    CHECK(laid.mean(std::nullopt).db.value() == Approx(74. / 5));
    // Nothing says where an examination without a picture fixated.
    CHECK_FALSE(laid.fixation_from_fovea_um);
}

TEST_CASE("What is ungradable is neither loss nor an edge") {
    testing::DrawnScan scan = island();
    scan.draw(0, 61, 330, 430, EzState::ungradable);
    const StructureFunction laid = laid_on(scan, {{1, {2.5, 0}, 30}, {2, {0.9, 0}, 30}});
    CHECK(laid.points[0].on_scan);
    CHECK_FALSE(
        (laid.points[0].ez_share || laid.points[0].zone || laid.points[0].retinal_thickness_um));
    CHECK(laid.points[1].ez_share == 1);
    CHECK(laid.points[1].ez_edge_distance_um.value() == Approx(1050));
    CHECK(laid.points[1].edge_may_be_nearer);
}

TEST_CASE("An EZ without an edge in the scan gives no distance") {
    const PointOnScan point = laid_on(island().draw(0, 61, 0, 600), {{1, {9.9, 0}, 30}}).points[0];
    CHECK(point.zone == Zone::inside);
    CHECK_FALSE(point.ez_edge_distance_um);
}

TEST_CASE("A placed examination stays on its A-scans when the scale is entered") {
    testing::DrawnScan scan = island();
    const Registration placed = register_by_origin(scan.info, {3.6, 3});
    scan.info.um_across = 11;
    scan.info.um_between = 110;
    const StructureFunction laid = laid_on(scan, {{1, {1, -1}, 30}}, placed);
    CHECK(laid.points[0].on_scan->column == Approx(390));
    CHECK(laid.points[0].on_scan->bscan == Approx(27));
    CHECK(laid.fixation_from_fovea_um.value() == Approx(660));
}

TEST_CASE("The other eye's examination, and a simulated one, do not go on a real scan") {
    ScanInfo info = island().info;
    info.eye = Eye::right;
    const auto obstacle = [&](const Examination& examination) {
        return obstacle_to({std::make_shared<const Examination>(examination)}, info);
    };
    CHECK(obstacle({.eye = Eye::right}).empty());
    CHECK_THAT(obstacle({.eye = Eye::left}), ContainsSubstring("another eye"));
    CHECK_THAT(obstacle({.device = Examination::Device::simulated}),
               ContainsSubstring("simulated eye"));
    info.paths.clear();
    CHECK_THAT(obstacle({}), ContainsSubstring("which way"));
}

TEST_CASE("A simulated left eye's examination is found where it was made, off the fovea") {
    const EyeRecipe recipe{.seed = 4,
                           .eye = Eye::left,
                           .ez_area_mm2 = 9,
                           .bscans = 25,
                           .width = 256,
                           .shift_mm = {0.4, -0.3},
                           .rotation_degrees = 5};
    const SimulatedEye eye(recipe);
    const Overlay overlay = read_examinations(simulated_examination(recipe)).at(0);
    CHECK(overlay.examination->device == Examination::Device::simulated);
    CHECK(overlay.examination->points.size() == 68);
    const Measurements measured = measure(eye.info(), eye.truth());
    const StructureFunction laid =
        lay_on_ez(*overlay.examination, register_overlay(overlay, eye.info(), eye.fundus()),
                  eye.info(), measured);
    const Point off_fovea_mm =
        *laid.fixation_mm - ScanGeometry(eye.info()).position_mm(*measured.fovea);
    CHECK(length(off_fovea_mm - simulated_fixation_deg * 0.29) < 0.04);
    CHECK(laid.fixation_from_fovea_um.value() ==
          Approx(290 * length(simulated_fixation_deg)).margin(10));
    CHECK(laid.mean(Zone::inside).db > laid.mean(Zone::transition).db.value() + 3);
    CHECK(laid.mean(Zone::transition).db > laid.mean(Zone::outside).db.value() + 3);
}
