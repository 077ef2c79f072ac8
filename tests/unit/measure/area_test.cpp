#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <random>

#include "drawn_scan.hpp"
#include "measure/ez/overlap.hpp"
#include "measure/quantities.hpp"
#include "scan/doubt.hpp"

namespace ezmap {

using Catch::Approx;
using testing::DrawnScan;
using Kind = GradingOrigin::Kind;
using enum EzState;

namespace {

/// 2 x 2 mm around the fovea.
DrawnScan island(Kind kind = Kind::model) { return DrawnScan(kind).draw(20, 40, 200, 400); }

double area_of(const DrawnScan& scan) { return scan.measured().ez_area_mm2.value(); }

}  // namespace

TEST_CASE("An island gives its area, widths, thickness and volume, and no flag") {
    const Measurements result = DrawnScan().draw(20, 40, 150, 450).measured();
    CHECK(*result.ez_area_mm2 == Approx(6));
    CHECK(*result.ez_max_width_um == Approx(3000));
    CHECK(*result.ez_horizontal_um == Approx(3000));
    CHECK(*result.ez_vertical_um == Approx(2000));
    CHECK(*value_of("os_thickness_um", result) == Approx(20));
    CHECK(*value_of("os_volume_mm3", result) == Approx(0.12));
    CHECK(result.ez_area_excluded_mm2 == 0);
    CHECK(result.ungradable_area_mm2 == 0);
    CHECK(result.flags.empty());
}

TEST_CASE("Each B-scan counts with its own spacing") {
    DrawnScan scan(Kind::reader, 5);
    scan.info.um_between = 250;
    for (const double y_mm : {0., 0.1, 0.2, 0.6, 1.}) {
        scan.info.paths.push_back({{0, y_mm}, {6, y_mm}});
    }
    CHECK(area_of(DrawnScan(scan).draw(1, 2, 100, 200)) == Approx(0.1));
    CHECK(area_of(DrawnScan(scan).draw(2, 3, 100, 200)) == Approx(0.25));
    CHECK(area_of(DrawnScan(scan).draw(3, 4, 100, 200)) == Approx(0.4));
}

TEST_CASE("Without EZ, area, widths and volume are 0 and thickness is unknown") {
    const Measurements result = DrawnScan().measured();
    CHECK(result.ez_area_mm2 == 0);
    CHECK(value_of("os_volume_mm3", result) == 0);
    CHECK(result.ez_max_width_um == 0);
    CHECK(result.ez_horizontal_um == 0);
    CHECK(result.ez_vertical_um == 0);
    CHECK_FALSE(value_of("os_thickness_um", result));
    CHECK(result.flags == std::vector{Flag::no_ez_at_fovea});
}

TEST_CASE("What the scale does not allow stays unknown") {
    DrawnScan scan = island().draw(2, 3, 10, 12);
    scan.info.um_between.reset();
    Measurements result = scan.measured();
    CHECK_FALSE(result.ez_area_mm2);
    CHECK_FALSE(value_of("os_volume_mm3", result));
    CHECK_FALSE(result.ez_vertical_um);
    CHECK(*result.ez_max_width_um == Approx(2000));
    CHECK(result.has(Flag::spacing_unknown));
    CHECK(result.map.row(2)[10] == present);

    scan.info.um_across.reset();
    scan.info.um_deep.reset();
    scan.info.height = 496;
    result = scan.measured();
    for (const Quantity& quantity : all_quantities()) CHECK_FALSE(quantity.of(result));
    CHECK(result.flags == std::vector{Flag::scale_unknown});
}

TEST_CASE("Clean-up keeps the largest central region at any size") {
    const Measurements result =
        DrawnScan().draw(30, 31, 298, 303).draw(33, 34, 298, 301).measured();
    CHECK(*result.ez_area_mm2 == Approx(0.005));
    CHECK(*result.ez_area_excluded_mm2 == Approx(0.003));
    CHECK(result.map.row(33)[299] == excluded);
    CHECK(result.flags == std::vector{Flag::much_excluded, Flag::few_bscans});
}

TEST_CASE("Clean-up keeps other central regions from 0.025 mm², and outer ones from 1 mm²") {
    const DrawnScan centre = DrawnScan().draw(28, 33, 280, 320);
    CHECK(area_of(DrawnScan(centre).draw(36, 37, 280, 305)) == Approx(0.225));
    CHECK(area_of(DrawnScan(centre).draw(36, 37, 280, 304)) == Approx(0.2));
    CHECK(area_of(DrawnScan(centre).draw(2, 12, 10, 110)) == Approx(1.2));
    CHECK(area_of(DrawnScan(centre).draw(2, 12, 10, 109)) == Approx(0.2));
    // Central is any region that comes within 1 mm.
    CHECK(area_of(DrawnScan(centre).draw(30, 31, 399, 500)) == Approx(0.301));
    CHECK(area_of(DrawnScan(centre).draw(30, 31, 401, 500)) == Approx(0.2));
    // The largest region is kept only if it is central.
    CHECK(area_of(DrawnScan().draw(2, 7, 10, 110)) == 0);
}

TEST_CASE("Clean-up fills only holes under 0.025 mm²") {
    CHECK(area_of(island().draw(25, 27, 250, 262, absent)) == Approx(4));
    CHECK(area_of(island().draw(25, 26, 250, 275, absent)) == Approx(3.975));
    CHECK(area_of(island().draw(25, 26, 200, 205, absent)) == Approx(3.995));

    const Measurements ring = island().draw(28, 33, 270, 330, absent).measured();
    CHECK(*ring.ez_area_mm2 == Approx(3.7));
    CHECK(ring.ez_horizontal_um == 0);
    CHECK(ring.has(Flag::no_ez_at_fovea));
}

TEST_CASE("Regions connect across an ungradable gap") {
    CHECK(area_of(island().draw(25, 26, 480, 490)) == Approx(4));
    CHECK(area_of(island().draw(25, 26, 480, 490).draw(25, 26, 400, 480, ungradable)) ==
          Approx(4.01));
    CHECK(area_of(island().draw(40, 48, 0, 600, ungradable).draw(48, 49, 250, 260)) ==
          Approx(4.01));
    // A blink does not tie in a speck that merely lies beside it.
    CHECK(area_of(island().draw(40, 48, 0, 600, ungradable).draw(48, 49, 20, 30)) == Approx(4));
}

TEST_CASE("A person's grading is measured as drawn") {
    for (const Kind kind : {Kind::reader, Kind::file}) {
        const DrawnScan scan = island(kind).draw(2, 3, 10, 20).draw(25, 26, 250, 252, absent);
        CHECK(area_of(scan) == Approx(4.008));
    }
}

TEST_CASE("Up to 0.5 mm that cannot be graded counts as EZ between EZ") {
    for (const DrawnScan& scan : {island().draw(20, 40, 250, 300, ungradable),
                                  island().draw(25, 30, 200, 400, ungradable)}) {
        const Measurements result = scan.measured();
        CHECK(*result.ez_area_mm2 == Approx(4));
        CHECK(result.ungradable_area_mm2 == 0);
        CHECK(*value_of("os_volume_mm3", result) == Approx(0.08));
        CHECK(result.flags.empty());
    }
}

TEST_CASE("A longer ungradable part widens the interval, and no width stops at it") {
    const Measurements whole = island().measured();
    for (const auto& [scan, hidden_mm2] :
         {std::pair(island().draw(20, 40, 220, 271, ungradable), 1.02),
          std::pair(island().draw(22, 28, 200, 400, ungradable), 1.2)}) {
        const Measurements result = scan.measured();
        CHECK(*result.ez_area_mm2 == Approx(4 - hidden_mm2));
        CHECK(*result.ungradable_area_mm2 == Approx(hidden_mm2));
        CHECK(*result.ez_area_high_mm2 > 4);
        CHECK(result.flags == std::vector{Flag::ungradable_touches_ez});
        CHECK(*result.ez_max_width_um == Approx(*whole.ez_max_width_um));
        CHECK(*result.ez_horizontal_um == Approx(*whole.ez_horizontal_um));
        CHECK(*result.ez_vertical_um == Approx(*whole.ez_vertical_um));
    }
}

TEST_CASE("An ungradable speck beside the EZ is in the upper bound, but raises no flag") {
    const Measurements result = island().draw(25, 26, 400, 407, ungradable).measured();
    CHECK(*result.ez_area_high_mm2 == Approx(*island().measured().ez_area_high_mm2 + 0.007));
    CHECK(result.flags.empty());
    CHECK(island().draw(25, 26, 400, 450, ungradable).measured().has(Flag::ungradable_touches_ez));
}

TEST_CASE("An ungradable part away from the EZ changes no bound") {
    const Measurements result = island().draw(0, 10, 0, 600, ungradable).measured();
    CHECK(result.ez_area_high_mm2 == island().measured().ez_area_high_mm2);
    CHECK(*result.ungradable_area_mm2 == Approx(6));
    CHECK(result.flags == std::vector{Flag::much_ungradable});
}

TEST_CASE("An island may lie under a blink at the fovea") {
    const Measurements result = DrawnScan().draw(29, 32, 0, 600, ungradable).measured();
    CHECK(*result.ez_area_high_mm2 >= 1.8);
    CHECK_FALSE(result.ez_horizontal_um);
    CHECK(result.flags == std::vector{Flag::fovea_ungradable});
}

TEST_CASE("A scan that cannot be graded has no area of 0") {
    const Measurements result = DrawnScan().draw(0, 61, 0, 600, ungradable).measured();
    CHECK_FALSE(result.ez_area_mm2);
    CHECK_FALSE(result.ez_max_width_um);
    CHECK_FALSE(value_of("os_volume_mm3", result));
    CHECK(result.flags == std::vector{Flag::nothing_gradable});
}

TEST_CASE("EZ at any edge, or behind a blank margin, has no upper bound") {
    for (const DrawnScan& scan : {island().draw(30, 31, 0, 200), island().draw(30, 31, 400, 600),
                                  island().draw(0, 20, 300, 310), island().draw(40, 61, 300, 310),
                                  island().draw(30, 31, 0, 200).draw(0, 61, 0, 20, ungradable),
                                  island().draw(0, 20, 300, 310).draw(0, 2, 0, 600, ungradable)}) {
        const Measurements result = scan.measured();
        CHECK(result.has(Flag::ez_reaches_edge));
        CHECK(result.ez_area_low_mm2);
        CHECK_FALSE(result.ez_area_high_mm2);
        CHECK(value_text(*find_quantity("ez_area_mm2"), result).starts_with("≥ 4."));
    }
    CHECK_FALSE(island().draw(30, 31, 1, 599).measured().has(Flag::ez_reaches_edge));
}

TEST_CASE("EZ that meets missing B-scans, or may lie wholly in them, is a lower bound") {
    const auto without = [](int first, int end) {
        return island().draw(first, end, 0, 600, ungradable).measured();
    };
    const auto text = [](const char* key, const Measurements& result) {
        return value_text(*find_quantity(key), result);
    };
    CHECK(text("ez_area_mm2", without(27, 61)) == "≥ 1.40 mm²");
    CHECK(text("ez_max_width_um", without(27, 61)).starts_with("≥"));
    CHECK(text("ez_area_mm2", without(10, 61)) == "≥ 0.00 mm²");
    CHECK(text("ez_area_mm2", without(22, 28)) == "≥ 2.80 mm²");
    CHECK(text("ez_vertical_um", without(35, 61)).starts_with("≥"));
    CHECK_FALSE(text("ez_horizontal_um", without(35, 61)).starts_with("≥"));
    CHECK(text("ez_horizontal_um", without(31, 61)).starts_with("≥"));
    CHECK_FALSE(without(27, 61).ez_area_high_mm2);
    for (const Measurements& whole : {without(42, 61), without(22, 25)}) {
        CHECK(text("ez_area_mm2", whole) == "4.00 mm²");
    }
}

TEST_CASE("A width is a lower bound only if the edge cuts that width") {
    const auto cut = [](const DrawnScan& scan) {
        std::string keys;
        for (const char* key : {"ez_max_width_um", "ez_horizontal_um", "ez_vertical_um"}) {
            keys +=
                value_text(*find_quantity(key), scan.measured()).starts_with("≥") ? key[3] : '-';
        }
        return keys;
    };
    CHECK(cut(island()) == "---");
    CHECK(cut(island().draw(0, 20, 210, 250)) == "---");
    CHECK(cut(island().draw(0, 20, 290, 310)) == "--v");
    CHECK(cut(island().draw(40, 61, 290, 310).draw(59, 61, 0, 600, ungradable)) == "--v");
    CHECK(cut(island().draw(40, 61, 150, 450)) == "m-v");
    CHECK(cut(island().draw(22, 24, 0, 200)) == "m--");
    CHECK(cut(island().draw(30, 31, 400, 600)) == "mh-");
    CHECK(cut(island().draw(30, 31, 0, 200).draw(0, 61, 0, 20, ungradable)) == "mh-");

    DrawnScan turned = island().draw(30, 31, 400, 600);
    turned.orient(90);
    CHECK(cut(turned) == "m-v");
    const Record record = result_record(turned.info, {}, turned.measured());
    CHECK(std::get<std::vector<std::string>>(
              std::ranges::find(record, "lower_bounds", &Field::key)->value) ==
          std::vector<std::string>{"ez_area_mm2", "ez_max_width_um", "ez_vertical_um",
                                   "os_volume_mm3"});
}

TEST_CASE("Device lines are flagged, and have no interval") {
    const Measurements result = island(Kind::device).measured();
    CHECK(result.flags == std::vector{Flag::device_lines});
    CHECK_FALSE(result.ez_area_low_mm2);
}

TEST_CASE("Another maker's scan is flagged only where a model graded it") {
    for (const Kind kind : {Kind::model, Kind::file}) {
        DrawnScan scan = island(kind);
        scan.info.device = "Zeiss Cirrus";
        CHECK(scan.measured().has(Flag::untrained_device) == (kind == Kind::model));
        scan.info.device = "SPECTRALIS OCT2";
        CHECK(scan.measured().flags.empty());
    }
}

TEST_CASE("A picture that names no device is flagged unless it is sampled as by a Spectralis") {
    CHECK(is_trained_device({.height = 300, .um_deep = 3.87}));
    CHECK(is_trained_device({.height = 496}));
    CHECK_FALSE(is_trained_device({.height = 496, .um_deep = 1.955}));
    CHECK_FALSE(is_trained_device({.height = 1024}));
}

TEST_CASE("A preset or unlikely scale is flagged") {
    DrawnScan scan = island();
    scan.info.scale_origin = ScaleOrigin::preset;
    scan.info.um_across = 60;
    CHECK(scan_flags(scan.info) == std::vector{Flag::scale_implausible, Flag::scale_preset});
}

TEST_CASE("A reader's copy measures as the model's grading does, mirrored or not") {
    std::mt19937 random(5);
    const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
    for (int trial = 0; trial < 40; ++trial) {
        DrawnScan scan(Kind::model, 31, 300);
        for (int patch = 0; patch < 40; ++patch) {
            const int bscan = below(26);
            const int column = below(220);
            scan.draw(bscan, bscan + 1 + below(5), column, column + 1 + below(80),
                      std::array{present, present, absent, ungradable}[below(4)]);
        }
        const Measurements result = scan.measured();
        CHECK((measure(scan.info, copy_for_correcting(scan.info, scan.grading)) == result));

        std::ranges::reverse(scan.grading.bscans);
        for (GradedBScan& bscan : scan.grading.bscans) std::ranges::reverse(bscan.ez);
        CHECK(area_of(scan) == Approx(*result.ez_area_mm2));
        CHECK(*scan.measured().ez_area_excluded_mm2 == Approx(*result.ez_area_excluded_mm2));
    }
}

TEST_CASE("B-scans in doubt come first") {
    DrawnScan scan = island().draw(24, 25, 200, 300, absent);
    scan.grading.bscans[35].ez_probability.assign(600, 140);
    const std::vector<int> order = bscans_by_doubt(scan.grading, scan.measured());
    REQUIRE(order.size() == 61);
    CHECK(order[0] == 35);
    CHECK(order[1] == 24);
}

TEST_CASE("A B-scan whose layers can be read in two ways comes before all others") {
    DrawnScan scan = island();
    scan.grading.bscans[35].ez_probability.assign(600, 140);
    scan.grading.bscans[7].ez_probability.assign(600, 0);
    for (int column = 20; column < 30; ++column) mark_doubtful(scan.grading.bscans[7], column);
    const std::vector<int> order = bscans_by_doubt(scan.grading, scan.measured());
    CHECK(order[0] == 7);
    CHECK(order[1] == 35);
}

TEST_CASE("Dice and the difference map") {
    const EzMap map = island().measured().map;
    const EzMap shifted = DrawnScan().draw(20, 40, 250, 450).measured().map;
    CHECK(*dice(map, shifted) == Approx(0.75));
    CHECK(dice(map, EzMap(61, 600)) == 0);
    CHECK_FALSE(dice(EzMap(61, 600), EzMap(61, 600)));
    const auto difference = difference_map(map, shifted);
    CHECK(difference.row(30)[210] == Difference::extra);
    CHECK(difference.row(30)[300] == Difference::agreed);
    CHECK(difference.row(30)[440] == Difference::missed);
    CHECK(difference_map(map, EzMap(61, 600, ungradable)).row(30)[300] == Difference::ungradable);
}

}  // namespace ezmap
