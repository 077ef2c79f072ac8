#include <algorithm>
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <functional>

#include "measure/measurements.hpp"
#include "measure/quantities.hpp"
#include "methods/ensemble.hpp"
#include "segment/default_method.hpp"
#include "segment/published/doctad_method.hpp"
#include "segment/published/repair.hpp"
#include "segment/published/unet_method.hpp"

using namespace ezmap;
using Catch::Approx;
using Catch::Matchers::ContainsSubstring;

namespace {

constexpr int width = 96;
constexpr int columns = 48;
constexpr int height = 300;
constexpr float bm_row = 202;
using Depths = std::array<float, 5>;
constexpr Depths with_ez{100.25F, 140.5F, 163.75F, 170, 176};
constexpr Depths without_ez{100.25F, 140.5F, 170, 170, 176};

ScanInfo scan_info(int bscans) {
    return {.bscans = bscans,
            .width = width,
            .height = height,
            .pattern = Pattern::raster,
            .um_across = 11.6,
            .um_deep = 3.87,
            .um_between = 100};
}

/// Black above, and white from `first_row` down.
BScan step_at(int first_row) {
    Image image(width, height, 10);
    std::fill(image.pixels.begin() + first_row * width, image.pixels.end(), 200);
    return {image, {}};
}

/// Each pixel's probabilities are the shares of it that the layers cover.
Tensor classes_of(const std::function<Depths(int column)>& depths_at) {
    Tensor classes{{2, unet_classes, tile_rows, tile_columns},
                   std::vector<float>(2 * unet_classes * tile_rows * tile_columns)};
    for (int x = 0; x < 2 * tile_columns; ++x) {
        const Depths depths = depths_at(x);
        for (int row = 0; row < tile_rows; ++row) {
            const auto below = [&](int line) {
                return std::clamp(static_cast<float>(row + 1) - depths[line], 0.F, 1.F);
            };
            for (int each = 0; each < unet_classes; ++each) {
                classes.values[((x / tile_columns * unet_classes + each) * tile_rows + row) *
                                   tile_columns +
                               x % tile_columns] =
                    each == 0 ? 1 - below(0) + below(4) : below(each - 1) - below(each);
            }
        }
    }
    return classes;
}

ClassLines lines_of(const std::function<Depths(int column)>& depths_at) {
    return lines_of_classes(classes_of(depths_at), Curve(columns, 0));
}

/// As a window network that sees the lines at `truth` would. Returns how many pixels it was asked.
std::size_t repair(ClassLines& found, const Depths& truth) {
    const Repair repair(found);
    std::vector<float> answers;
    for (const Pixel& pixel : repair.pixels()) {
        answers.push_back(0);
        for (const float depth : truth) {
            answers.push_back(std::abs(static_cast<float>(pixel.row + 1) - depth) < 1 ? 0.9F : 0);
        }
    }
    repair.apply(answers, found);
    return repair.pixels().size();
}

std::vector<Tensor> locate_flat_retina(const Tensor& input) {
    const auto images = input.shape[0];
    const auto cells = input.shape[3] / 2;
    Tensor rows{{images, 2, input.shape[2], cells}, {}};
    Tensor answers{{images, 3, 1, cells}, {}};
    for (int image = 0; image < images; ++image) {
        for (const float depth : {bm_row - 70, bm_row}) {
            for (int y = 0; y < input.shape[2]; ++y) {
                const float away = static_cast<float>(y) + 0.5F - depth / overview_shrink;
                rows.values.insert(rows.values.end(), cells, -away * away);
            }
        }
        answers.values.insert(answers.values.end(), cells, 8);
        answers.values.insert(answers.values.end(), 2 * cells, -8);
    }
    return {rows, answers};
}

using Network = std::function<Tensor(const Inference&)>;

Grading grade(const Method& method, const std::vector<BScan>& bscans, const Network& network) {
    const ScanInfo info = scan_info(static_cast<int>(bscans.size()));
    Grading grading;
    for (int first = 0; first < info.bscans; first += method.block_size()) {
        const int count = std::min(method.block_size(), info.bscans - first);
        const BScanRange read = with_context(method, info, {first, count});
        const auto job = method.prepare_in_context(
            info, std::span(bscans).subspan(read.first, read.count), {first - read.first, count});
        while (const Inference* next = job->pending()) {
            job->accept(next->network == locator_file ? locate_flat_retina(next->input)
                                                      : std::vector{network(*next)});
        }
        std::ranges::move(job->take_result(), std::back_inserter(grading.bscans));
    }
    method.finish(info, grading);
    return grading;
}

Tensor ez_probability(float probability) {
    Tensor classes{{1, 2, 1, columns}, std::vector<float>(columns, 1 - probability)};
    classes.values.insert(classes.values.end(), columns, probability);
    return classes;
}

}  // namespace

TEST_CASE("lines are the edges of the U-Net's areas, to a fraction of a pixel") {
    const ClassLines found = lines_of([](int x) { return x < 40 ? with_ez : without_ez; });
    for (std::size_t line = 0; line < all_lines.size(); ++line) {
        CHECK(found.lines[line][35] == Approx(with_ez[line]));
    }
    CHECK(std::isnan(found.line(Line::ez)[40]));
    CHECK(found.line(Line::prpe)[40] == Approx(170));
    CHECK(found.ez_probability[39] > 0.9);
    CHECK(found.ez_probability[40] < 0.1);
}

TEST_CASE("unet gives lines in the scan's pixels, and where it sees no RPE that is not loss") {
    const Grading grading = grade(UnetMethod("unet", ""), {step_at(150), {}}, [](const Inference&) {
        return classes_of([](int x) {
            if (x < 20) return Depths{100, 176, 176, 176, 176};
            return x < 24 ? Depths{} : (x < 40 ? with_ez : without_ez);
        });
    });
    const GradedBScan& bscan = grading.bscans[0];
    CHECK(bscan.line(Line::bm)[60] == Approx(bm_row).margin(0.01));
    CHECK(bscan.line(Line::ez)[60] == Approx(bm_row - 12.25).margin(0.01));
    CHECK(bscan.ez[10] == EzState::absent);  // the optic disc
    CHECK(bscan.ez[44] == EzState::ungradable);
    CHECK(std::ranges::count(bscan.ez, EzState::present) == 32);
    CHECK(bscan.ez[80] == EzState::absent);
    CHECK(std::ranges::count(grading.bscans[1].ez, EzState::ungradable) == width);
}

TEST_CASE("a model that gives another shape, or no probabilities, is refused as it runs") {
    const auto grade_with = [](const Tensor& answer) {
        grade(UnetMethod("mine", ""), {step_at(150)}, [&](const Inference&) { return answer; });
    };
    CHECK_THROWS_WITH(grade_with({{2, 6}, std::vector<float>(12)}),
                      ContainsSubstring("2 × 5 × 256 × 32, but gave 2 × 6"));
    Tensor logits = classes_of([](int) { return with_ez; });
    logits.values[7] = 4;
    CHECK_THROWS_WITH(grade_with(logits), ContainsSubstring("softmax"));
}

TEST_CASE("the hybrid rejoins a line that jumps or has a gap, and leaves a sound one alone") {
    ClassLines found = lines_of([](int) { return with_ez; });
    CHECK(repair(found, with_ez) == 0);

    std::fill_n(found.line(Line::dinl).begin() + 10, 7, 120);
    std::fill_n(found.line(Line::bm).begin() + 30, 4, std::nanf(""));
    repair(found, with_ez);
    for (int x = 0; x < columns; ++x) {
        CHECK(found.line(Line::dinl)[x] == Approx(140.5).margin(0.6));
        CHECK(found.line(Line::bm)[x] == Approx(176).margin(0.6));
    }
}

TEST_CASE("the hybrid draws no line through a gap in which the window network sees none") {
    ClassLines found = lines_of([](int x) { return x >= 20 && x < 30 ? Depths{} : with_ez; });
    CHECK(repair(found, {}) > 0);
    CHECK(std::isnan(found.line(Line::bm)[25]));
}

TEST_CASE("the hybrid confirms or removes isolated EZ, and never a wide stretch") {
    const auto speck = [](int x) { return (x >= 4 && x < 9) || x >= 25 ? with_ez : without_ez; };
    ClassLines confirmed = lines_of(speck);
    repair(confirmed, with_ez);
    CHECK(confirmed.line(Line::ez)[6] == Approx(163.75));

    ClassLines removed = lines_of(speck);
    repair(removed, without_ez);
    CHECK(std::isnan(removed.line(Line::ez)[6]));
    CHECK(removed.ez_probability[6] < 0.5);
    CHECK(removed.line(Line::ez)[30] == Approx(163.75));
}

TEST_CASE("a patch holds the scan's own greys around its pixel") {
    const std::array pixels{Pixel{0, 150}};
    const Tensor patches = cut_patches(step_at(150).image, WorkingGrid(scan_info(1)), pixels);
    CHECK(patches.values[15 * patch_side] == 10);
    CHECK(patches.values[16 * patch_side] == 200);
}

TEST_CASE("an ensemble of hybrids runs their shared U-Net once") {
    std::vector<std::unique_ptr<const Method>> members;
    for (const char* window : {"a", "b", "c"}) {
        members.push_back(std::make_unique<UnetMethod>("unet", window));
    }
    std::string runs;
    const Grading grading =
        grade(Ensemble(std::move(members)), {step_at(150)}, [&](const Inference& asked) {
            runs += asked.network + ' ';
            if (asked.network == "unet") {
                return classes_of([](int x) { return x >= 4 && x < 10 ? with_ez : without_ez; });
            }
            const auto count = asked.input.shape[0];
            return Tensor{{count, 6}, std::vector<float>(count * 6, asked.network == "a" ? 0 : 1)};
        });
    CHECK(runs == "unet a b c ");
    CHECK(std::ranges::count(grading.bscans[0].ez, EzState::present) == 8);
}

TEST_CASE("doctad shows each B-scan with its four neighbours, across the blocks' borders") {
    std::vector<BScan> bscans(11);
    for (int i = 0; i < 11; ++i) bscans[i] = step_at(150 + 4 * i);
    bscans[2] = {};
    std::vector<std::vector<int>> shown;
    grade(DoctadMethod({}), bscans, [&](const Inference& asked) {
        REQUIRE(asked.input.shape == std::vector<std::int64_t>{1, 5, 256, columns + 15});
        std::vector<int>& channels = shown.emplace_back();
        for (int channel = 0; channel < 5; ++channel) {
            int row = 0;
            while (asked.input.values[(channel * 256 + row) * (columns + 15)] < 0.5) ++row;
            channels.push_back((row + static_cast<int>(bm_row) - tile_bm_row - 150) / 4);
        }
        return ez_probability(1);
    });
    REQUIRE(shown.size() == 10);
    CHECK(shown[0] == std::vector{0, 0, 0, 1, 1});
    CHECK(shown[6] == std::vector{5, 6, 7, 8, 9});
    CHECK(shown[7] == std::vector{6, 7, 8, 9, 10});
    CHECK(shown[9] == std::vector{8, 9, 10, 10, 10});
}

TEST_CASE("doctad averages its models before the threshold of 0.95, and can invert them") {
    const auto state = [](float a, float b, bool inverted) {
        return grade(DoctadMethod({{"a", "b"}, inverted}), {step_at(150)},
                     [&](const Inference& asked) {
                         return ez_probability(asked.network == "a" ? a : b);
                     })
            .bscans[0]
            .ez[50];
    };
    CHECK(state(0.92F, 0.99F, false) == EzState::present);
    CHECK(state(0.9F, 0.99F, false) == EzState::absent);
    CHECK(state(0.08F, 0.01F, true) == EzState::present);
    CHECK(state(0.1F, 0.01F, true) == EzState::absent);
}

TEST_CASE("doctad's map is measured by its own rules, and has no thickness") {
    const ScanInfo info = scan_info(12);
    Grading grading(12, width, EzState::absent);
    const auto paint = [&](int bscan, int first, int count) {
        std::fill_n(grading.bscans[bscan].ez.begin() + first, count, EzState::present);
    };
    for (int bscan = 1; bscan < 6; ++bscan) paint(bscan, 10, 50);
    std::fill_n(grading.bscans[3].ez.begin() + 15, 40, EzState::absent);
    paint(8, 0, 22);    // 0.0255 mm²
    paint(10, 60, 21);  // 0.0244 mm²
    constexpr double ascan_mm2 = 0.00116;

    DoctadMethod({}).finish(info, grading);
    const Measurements measured = measure(info, grading);
    CHECK(*measured.ez_area_mm2 == Approx((250 + 22) * ascan_mm2));
    CHECK(*measured.ez_area_excluded_mm2 == Approx(21 * ascan_mm2));
    CHECK_FALSE(value_of("os_thickness_um", measured));
    CHECK_FALSE(value_of("os_volume_mm3", measured));

    DoctadMethod({.largest_region_only = true}).finish(info, grading);
    CHECK(*measure(info, grading).ez_area_mm2 == Approx(250 * ascan_mm2));
}
