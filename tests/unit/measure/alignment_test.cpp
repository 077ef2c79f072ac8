#include "measure/alignment/alignment.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <random>

#include "formats/catalog.hpp"
#include "formats/codecs/picture.hpp"
#include "formats/disk_files.hpp"
#include "support/real_data.hpp"

using namespace ezmap;
using Catch::Matchers::WithinAbs;

namespace {

PlacedImage real_fundus(std::string_view path) {
    const auto reader = catalog_scans(list_files({testing::real_data(path)})).scans.at(0).reader;
    const Image image = reader->read_fundus();
    return {image, map_from_fundus_pixel(reader->info(), image).value()};
}

PlacedImage rp_fundus() { return real_fundus("rp-volume/export/0005E7E0.xml"); }

// As a later visit would show it: moved, lit unevenly, with other noise, and black where unknown.
PlacedImage seen_again(const PlacedImage& baseline, const Affine& baseline_from_visit) {
    std::mt19937 random(3);
    std::normal_distribution<double> noise(0, 8);
    const Image& from = baseline.image;
    const Affine source = compose(baseline.mm_from_pixel.inverse(),
                                  compose(baseline_from_visit, baseline.mm_from_pixel));
    PlacedImage visit{Image(from.width, from.height), baseline.mm_from_pixel};
    for (int y = 0; y < from.height; ++y) {
        for (int x = 0; x < from.width; ++x) {
            const Point at = source({x + 0.5, y + 0.5});
            if (at.x < 0 || at.y < 0 || at.x >= from.width || at.y >= from.height) continue;
            const double grey = from.row(static_cast<int>(at.y))[static_cast<int>(at.x)];
            visit.image.row(y)[x] = static_cast<std::uint8_t>(
                std::clamp(grey * (0.5 + 0.5 * x / from.width) + noise(random), 0.0, 255.0));
        }
    }
    return visit;
}

}  // namespace

TEST_CASE("Transforms compose from the inside out") {
    const Affine both = compose(turn_and_shift({}, 0, {1, 0}), turn_and_shift({1, 1}, 90, {}));
    CHECK_THAT(length(both({2, 1}) - Point{2, 2}), WithinAbs(0, 1e-12));
    CHECK_THAT(degrees_of(both), WithinAbs(90, 1e-12));
}

TEST_CASE("A shift and turn of a real infrared image is recovered within one pixel") {
    const auto [degrees, x_mm, y_mm, magnification] =
        GENERATE(table<double, double, double, double>({{0, 0.013, 0, 1},
                                                        {3.7, 0.41, -0.27, 1},
                                                        {-8.8, -0.9, 0.6, 1},
                                                        {13, 1.7, 1.2, 1},
                                                        {1.2, 0.2, 0.3, 1.05}}));
    const PlacedImage baseline = rp_fundus();
    const Point size = baseline.size_mm();
    const Affine truth = compose(turn_and_shift(size * 0.5, degrees, {x_mm, y_mm}),
                                 {{magnification, 0}, {0, magnification}, {}});
    const VesselFit fit = VesselAligner(baseline, seen_again(baseline, truth)).finish();
    double worst_pixels = 0;
    for (const Point corner : {Point{}, size, Point{size.x, 0}, Point{0, size.y}}) {
        worst_pixels =
            std::max(worst_pixels, length(fit.baseline_from_visit(corner) - truth(corner)) /
                                       baseline.mm_from_pixel.x_axis.x);
    }
    CAPTURE(degrees, fit.correlation);
    CHECK(fit.matches());
    CHECK(worst_pixels < 1);
}

TEST_CASE("A real eye's infrared images match after ten years, and agree both ways") {
    const PlacedImage baseline = rp_fundus();
    const auto file = file_source(testing::real_data("rp-late/infrared.png"));
    const Image image = to_grey(decode_picture(read_all(*file, 1 << 24)));
    // Both span 30 degrees.
    const double pixel_mm = baseline.size_mm().x / image.width;
    const PlacedImage late{image, {{pixel_mm, 0}, {0, pixel_mm}, {}}};
    const VesselFit fit = VesselAligner(baseline, late).finish();
    const VesselFit back = VesselAligner(late, baseline).finish();
    CAPTURE(fit.correlation, back.correlation, degrees_of(fit.baseline_from_visit),
            magnification_of(fit.baseline_from_visit));
    CHECK(fit.matches());
    CHECK(back.matches());
    for (const Point place_mm : {Point{2, 2}, Point{6, 2}, Point{4, 4}, Point{2, 6}, Point{6, 6}})
        CHECK_THAT(length(back.baseline_from_visit(fit.baseline_from_visit(place_mm)) - place_mm),
                   WithinAbs(0, 0.02));
    // Five forks of vessels, model-labelled in each image at 768 pixels across.
    const double forks_mm = baseline.size_mm().x / 768;
    for (const auto& [then, now] : {std::pair<Point, Point>{{280, 38}, {267, 52}},
                                    {{373, 100}, {359, 107}},
                                    {{211, 632}, {233, 635}},
                                    {{517, 648}, {524, 631}},
                                    {{650, 119}, {627, 115}}}) {
        CHECK_THAT(length(fit.baseline_from_visit(now * forks_mm) - then * forks_mm),
                   WithinAbs(0, 0.11));
    }
    CHECK_FALSE(VesselAligner(real_fundus("formats/heidelberg-vol/line_macula_od.vol"), late)
                    .finish()
                    .matches());
}

TEST_CASE("Another eye, a mirror image and a blank do not match") {
    const PlacedImage baseline = rp_fundus();
    PlacedImage mirrored = baseline;
    for (int y = 0; y < mirrored.image.height; ++y)
        std::reverse(mirrored.image.row(y), mirrored.image.row(y) + mirrored.image.width);
    const PlacedImage blank{Image(baseline.image.width, baseline.image.height, 90),
                            baseline.mm_from_pixel};
    for (const PlacedImage& other :
         {real_fundus("formats/heidelberg-vol/line_macula_od.vol"), mirrored, blank}) {
        CHECK(VesselAligner(baseline, other).finish().correlation < VesselFit::least_match / 2);
    }
}

TEST_CASE("An image of a few pixels, or of another field, does not match") {
    const PlacedImage tiny{Image(3, 1, 9), {}};
    CHECK_FALSE(VesselAligner(tiny, tiny).finish().matches());
    CHECK_FALSE(VesselAligner(tiny, {Image(3000, 20, 9), {}}).finish().matches());
}
