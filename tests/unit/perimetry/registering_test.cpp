#include "perimetry/registering.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "formats/catalog.hpp"
#include "formats/disk_files.hpp"
#include "measure/alignment/alignment.hpp"
#include "perimetry/reading/overlay_files.hpp"
#include "support/real_data.hpp"

using namespace ezmap;
using Catch::Matchers::ContainsSubstring;

namespace {

struct RealPair {
    explicit RealPair(const std::string& eye) {
        const std::string folder = testing::real_data("structure-function/" + eye);
        const auto reader = catalog_scans(list_files({folder + "/oct"})).scans.at(0).reader;
        info = reader->info();
        infrared = reader->read_fundus();
        overlay = read_examinations(list_files({folder + "/maia"})).at(0);
    }

    ScanInfo info;
    Image infrared;
    Overlay overlay;
};

/// Model-labelled crossings and forks of vessels: a pixel of the infrared image, and one of the
/// MAIA's picture. Each was picked in the two images apart, without a registration.
std::vector<Landmark> crossings_of(const std::string& eye, const ScanInfo& info) {
    std::vector<Landmark> crossings;
    if (eye == "atrophy-1") {
        crossings = {{{110, 118}, {215, 318}}, {{398, 38}, {518, 260}},  {{597, 96}, {727, 340}},
                     {{684, 181}, {812, 432}}, {{655, 560}, {753, 823}}, {{212, 594}, {279, 826}}};
    } else if (eye == "atrophy-2") {
        crossings = {{{430, 262}, {572, 433}}, {{474, 311}, {619, 484}}, {{222, 406}, {350, 578}},
                     {{654, 180}, {810, 349}}, {{445, 29}, {578, 195}},  {{141, 333}, {265, 506}},
                     {{681, 335}, {838, 503}}};
    } else {
        crossings = {{{587, 88}, {752, 210}},  {{440, 139}, {594, 259}}, {{357, 273}, {503, 395}},
                     {{145, 304}, {281, 416}}, {{299, 631}, {425, 765}}, {{486, 687}, {614, 834}},
                     {{672, 540}, {818, 690}}, {{468, 450}, {606, 584}}};
    }
    for (Landmark& each : crossings) each.from_mm = each.from_mm * (info.fundus_size_mm->x / 768);
    return crossings;
}

double worst_um(const Registration& registration, const std::vector<Landmark>& crossings) {
    double worst = 0;
    for (const Landmark& each : crossings) {
        worst = std::max(
            worst, 1000 * length(registration.pixel_from_fundus.source_of(each.to) - each.from_mm));
    }
    return worst;
}

}  // namespace

TEST_CASE("Each real examination registers to its scan within 60 µm") {
    const std::string eye = GENERATE("atrophy-1", "atrophy-2", "healthy");
    const RealPair pair(eye);
    const Registration found = register_overlay(pair.overlay, pair.info, pair.infrared);
    CAPTURE(eye);
    CHECK(found.match > 0.9);
    CHECK(worst_um(found, crossings_of(eye, pair.info)) < 60);
}

TEST_CASE("A picture of unknown field registers turned, shifted, shrunk and as a negative") {
    const RealPair pair("healthy");
    const Image& from = pair.overlay.picture;
    const Affine old_from_new =
        compose(turn_and_shift({512, 512}, 17, {90, -60}), {{2.6, 0}, {0, 2.6}, {-140, -140}});
    Overlay changed{.picture = Image(500, 500)};
    for (int y = 0; y < 500; ++y) {
        for (int x = 0; x < 500; ++x) {
            const Point at = old_from_new({x + 0.5, y + 0.5});
            if (at.x < 0 || at.y < 0 || at.x >= from.width || at.y >= from.height) continue;
            changed.picture.row(y)[x] =
                160 - from.row(static_cast<int>(at.y))[static_cast<int>(at.x)] / 2;
        }
    }
    std::vector<Landmark> crossings = crossings_of("healthy", pair.info);
    for (Landmark& each : crossings) each.to = old_from_new.inverse()(each.to);
    CHECK(worst_um(register_overlay(changed, pair.info, pair.infrared), crossings) < 60);
}

TEST_CASE("Landmarks place a picture, and a slip or another eye shows") {
    const RealPair pair("healthy");
    const std::vector<Landmark> crossings = crossings_of("healthy", pair.info);
    const auto by_hand = [&](const Overlay& overlay, const std::vector<Landmark>& landmarks) {
        return register_by_landmarks(overlay, pair.info, pair.infrared, landmarks);
    };
    std::vector<Landmark> marked{crossings[0], crossings[3], crossings[4], crossings[6]};
    const Registration found = by_hand(pair.overlay, marked);
    CHECK(found.basis == Registration::Basis::by_hand);
    CHECK(found.match > 0.6);
    CHECK(worst_um(found, crossings) < 70);
    CHECK(by_hand(RealPair("atrophy-1").overlay, marked).match < 0.1);

    CHECK_THROWS_WITH(by_hand(pair.overlay, {marked[0], marked[1]}),
                      ContainsSubstring("three pairs"));
    marked[2].to.x += 40;
    CHECK_THROWS_WITH(by_hand(pair.overlay, marked), ContainsSubstring("most of all pair 3"));
}

TEST_CASE("What cannot be a fundus picture is no match") {
    const PlacedImage infrared{Image(128, 128, 90), {{0.07, 0}, {0, 0.07}, {}}};
    CHECK_FALSE(PictureAligner(infrared, Image(3, 1), {}).finish().matches());
    CHECK_FALSE(PictureAligner(infrared, Image(1500, 64), {}).finish().matches());
    CHECK_FALSE(PictureAligner(infrared, Image(100, 100), 900).finish().matches());
}
