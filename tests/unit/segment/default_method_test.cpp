#include <algorithm>
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <limits>

#include "scan/doubt.hpp"
#include "scan/error.hpp"
#include "segment/method.hpp"

using namespace ezmap;
using Catch::Approx;
using Catch::Matchers::ContainsSubstring;

namespace {

constexpr int width = 384;
constexpr int height = 400;
constexpr std::array<float, 5> rows_above_bm{70, 40, 14, 6, 0};

ScanInfo scan_info(int bscans) {
    ScanInfo info;
    info.bscans = bscans;
    info.width = width;
    info.height = height;
    info.um_across = 11.6;
    info.um_deep = 3.87;
    return info;
}

double bm_row(double column) { return 220 + column / 8; }

/// Dark but for a tilted bright line, which stands for BM.
BScan tilted_line() {
    Image image(width, height, 10);
    for (int x = 0; x < width; ++x) {
        for (int y = 200; y < 290; ++y) {
            const double rows = y + 0.5 - bm_row(x + 0.5);
            image.row(y)[x] = static_cast<std::uint8_t>(10 + 200 * std::exp(-rows * rows / 32));
        }
    }
    return {image, {}};
}

/// Stands in for both networks: it puts BM at each column's centre of brightness.
struct FakeNetworks {
    struct Stretch {
        double from = 0;  ///< Shares of the width.
        double to = 0;
        [[nodiscard]] float logit(double at) const { return at >= from && at < to ? 8 : -8; }
    };

    std::array<Stretch, 3> locator_answers{{{0, 1}}};
    std::array<Stretch, 3> tracer_answers{{{0.25, 0.75}}};
    Stretch unseen_ilm;
    /// Another place for dINL, two rows above the EZ line, and its log odds against the usual one.
    float low_dinl_logit = -50;
    float locator_error_rows = 0;
    int tracer_runs = 0;

    static float centre_of_brightness(const Tensor& input, int image, int cell) {
        float sum = 1e-6F;
        float moment = 0;
        for (int y = 0; y < input.shape[2]; ++y) {
            const float* pair =
                &input.values[(image * input.shape[2] + y) * input.shape[3] + 2 * cell];
            sum += pair[0] + pair[1];
            moment += (pair[0] + pair[1]) * (static_cast<float>(y) + 0.5F);
        }
        return moment / sum;
    }

    std::vector<Tensor> run(const Inference& inference) {
        const bool locating = inference.network == "default_locator.onnx";
        tracer_runs += locating ? 0 : 1;
        const Tensor& input = inference.input;
        const std::vector<float> offsets =
            locating ? std::vector<float>{(70 + locator_error_rows) / 4, locator_error_rows / 4}
                     : std::vector<float>(rows_above_bm.begin(), rows_above_bm.end());
        const auto cells = static_cast<int>(input.shape[3] / 2);
        Tensor rows{{input.shape[0], 2 * std::ssize(offsets), input.shape[2] / 2, cells}, {}};
        Tensor columns{{input.shape[0], 3, 1, cells}, {}};
        for (int image = 0; image < input.shape[0]; ++image) {
            std::vector<float> centres(cells);
            for (int x = 0; x < cells; ++x) centres[x] = centre_of_brightness(input, image, x);
            for (int channel = 0; channel < rows.shape[1]; ++channel) {
                for (int y = channel % 2; y < input.shape[2]; y += 2) {
                    for (int x = 0; x < cells; ++x) {
                        const float away =
                            static_cast<float>(y) + 0.5F - centres[x] + offsets[channel / 2];
                        const bool lost = channel < 2 && unseen_ilm.logit((x + 0.5) / cells) > 0;
                        const float low = away - (rows_above_bm[1] - rows_above_bm[2] - 2);
                        const float other =
                            !locating && channel / 2 == 1 ? low_dinl_logit - low * low : -1e4F;
                        rows.values.push_back(lost ? 0 : std::max(-away * away, other));
                    }
                }
            }
            for (const Stretch& answer : locating ? locator_answers : tracer_answers) {
                for (int x = 0; x < cells; ++x)
                    columns.values.push_back(answer.logit((x + 0.5) / cells));
            }
        }
        return {rows, columns};
    }

    Grading grade(const std::vector<BScan>& bscans) {
        const Method& method = *find_method("default");
        const ScanInfo info = scan_info(static_cast<int>(bscans.size()));
        const auto job = method.prepare(info, bscans);
        while (const Inference* next = job->pending()) job->accept(run(*next));
        Grading grading;
        grading.bscans = job->take_result();
        method.finish(info, grading);
        return grading;
    }
};

GradedBScan flat_bscan(std::uint8_t probability) {
    GradedBScan bscan(width, probability >= 128 ? EzState::present : EzState::absent);
    bscan.ez_probability.assign(width, probability);
    for (std::size_t line = 0; line < rows_above_bm.size(); ++line) {
        if (all_lines[line] != Line::ez || probability >= 128) {
            bscan.lines[line].assign(width, 200 - rows_above_bm[line]);
        }
    }
    return bscan;
}

/// No EZ, and dINL 15 µm above pRPE.
GradedBScan bare_bscan() {
    GradedBScan bscan = flat_bscan(0);
    bscan.line(Line::dinl).assign(width, 190);
    return bscan;
}

void copy_columns(const GradedBScan& from, GradedBScan& to, int first, int end) {
    for (int x = first; x < end; ++x) {
        to.ez[x] = from.ez[x];
        to.ez_probability[x] = from.ez_probability[x];
        for (const Line line : all_lines) to.line(line)[x] = from.line(line)[x];
    }
}

std::vector<GradedBScan> finished(std::vector<GradedBScan> bscans, double um_between) {
    ScanInfo info = scan_info(static_cast<int>(bscans.size()));
    info.um_between = um_between;
    Grading grading;
    grading.bscans = std::move(bscans);
    find_method("default")->finish(info, grading);
    return grading.bscans;
}

GradedBScan between_sure_neighbours(const GradedBScan& middle, double um_between) {
    return finished({flat_bscan(255), middle, flat_bscan(255)}, um_between)[1];
}

}  // namespace

TEST_CASE("Lines come back in the scan's own pixels, and the EZ line only where EZ is") {
    FakeNetworks networks;
    const GradedBScan bscan = networks.grade({tilted_line()}).bscans[0];
    CHECK(networks.tracer_runs == 1);
    for (const int x : {100, 191, 280}) {
        for (std::size_t line = 0; line < rows_above_bm.size(); ++line) {
            CHECK(bscan.lines[line][x] ==
                  Approx(bm_row(x + 0.5) - rows_above_bm[line]).margin(0.1));
        }
    }
    CHECK(std::ranges::count(bscan.ez, EzState::present) == width / 2);
    CHECK(bscan.ez[95] == EzState::absent);
    CHECK(std::isnan(bscan.line(Line::ez)[95]));
    CHECK(bscan.ez_probability[191] == 255);
}

TEST_CASE("A band that the locator misplaced is traced once more") {
    FakeNetworks networks;
    networks.locator_error_rows = 16;
    const GradedBScan bscan = networks.grade({tilted_line()}).bscans[0];
    CHECK(networks.tracer_runs == 2);
    CHECK(bscan.line(Line::bm)[200] == Approx(bm_row(200.5)).margin(0.1));
}

TEST_CASE("What cannot be seen is ungradable, never absent") {
    FakeNetworks networks;
    SECTION("lines run through a vessel's shadow") {
        networks.tracer_answers[1] = {0.5, 0.55};
        const GradedBScan bscan = networks.grade({tilted_line()}).bscans[0];
        CHECK(bscan.ez[200] == EzState::ungradable);
        CHECK(bscan.line(Line::bm)[200] == Approx(bm_row(200.5)).margin(0.1));
    }
    SECTION("but not through a wide one") {
        networks.tracer_answers[1] = {0.5, 0.9};
        const GradedBScan bscan = networks.grade({tilted_line()}).bscans[0];
        CHECK(bscan.ez[330] == EzState::ungradable);
        CHECK(std::isnan(bscan.line(Line::bm)[330]));
    }
    SECTION("columns without data, whatever the network says") {
        BScan scan = tilted_line();
        scan.valid_rows.assign(width, {0, height});
        scan.valid_rows[20] = {};
        scan.valid_rows[200] = {0, 235};
        const GradedBScan bscan = networks.grade({scan}).bscans[0];
        CHECK(bscan.ez[20] == EzState::ungradable);
        CHECK(bscan.ez[200] == EzState::ungradable);
        CHECK(bscan.ez[201] == EzState::present);
    }
    SECTION("a missing B-scan, which changes no other") {
        const Grading grading = networks.grade({BScan{}, tilted_line()});
        CHECK(std::ranges::count(grading.bscans[0].ez, EzState::ungradable) == width);
        CHECK(grading.bscans[1] == networks.grade({tilted_line()}).bscans[0]);
    }
}

TEST_CASE("The disc has no EZ and no line but the ILM") {
    FakeNetworks networks;
    networks.tracer_answers = {{{0, 1}, {}, {0.8, 1}}};
    const GradedBScan bscan = networks.grade({tilted_line()}).bscans[0];
    CHECK(bscan.ez[350] == EzState::absent);
    CHECK(std::isnan(bscan.line(Line::bm)[350]));
    CHECK_FALSE(std::isnan(bscan.line(Line::ilm)[350]));
}

TEST_CASE("No ILM is drawn across a cup that sinks out of sight") {
    FakeNetworks networks;
    networks.tracer_answers = {{{0, 1}, {}, {0.7, 1}}};
    networks.unseen_ilm = {0.85, 1};
    const GradedBScan bscan = networks.grade({tilted_line()}).bscans[0];
    CHECK(bscan.line(Line::ilm)[290] == Approx(bm_row(290.5) - 70).margin(0.1));
    CHECK(std::isnan(bscan.line(Line::ilm)[360]));
}

TEST_CASE("A scan without an upright retina is refused with the cause") {
    FakeNetworks networks;
    networks.locator_answers = {};
    CHECK_THROWS_WITH(networks.grade({tilted_line()}), ContainsSubstring("No retina"));
    networks.locator_answers[1] = {0, 1};
    CHECK_THROWS_WITH(networks.grade({tilted_line()}), ContainsSubstring("upside down"));
}

TEST_CASE("Rows too coarse to show the EZ are refused with the cause") {
    const std::vector<BScan> block{tilted_line()};
    ScanInfo info = scan_info(1);
    info.um_deep = 7.8;
    CHECK(find_method("default")->prepare(info, block)->pending());
    info.um_deep = 10.9;
    CHECK_THROWS_WITH(find_method("default")->prepare(info, block),
                      ContainsSubstring("10.9 µm a row"));
}

TEST_CASE("A network's broken output is an error, never a measurement") {
    const std::vector<BScan> block{tilted_line()};
    const auto job = find_method("default")->prepare(scan_info(1), block);
    std::vector<Tensor> outputs = FakeNetworks().run(*job->pending());
    SECTION("too few values") { outputs[0].values.pop_back(); }
    SECTION("not a number") { outputs[1].values[3] = std::numeric_limits<float>::quiet_NaN(); }
    CHECK_THROWS_AS(job->accept(outputs), InputError);
}

TEST_CASE("Close neighbours settle a doubtful B-scan, and distant ones do not") {
    const GradedBScan settled = between_sure_neighbours(flat_bscan(100), 30);
    CHECK(settled.ez[50] == EzState::present);
    CHECK(settled.line(Line::ez)[50] == 186);
    CHECK(between_sure_neighbours(flat_bscan(100), 240).ez[50] == EzState::absent);
}

TEST_CASE("An inner line that strays from both neighbours is mended") {
    GradedBScan middle = flat_bscan(255);
    middle.line(Line::dinl)[50] = 180;
    middle.line(Line::dinl)[60] = 163;
    const GradedBScan mended = between_sure_neighbours(middle, 60);
    CHECK(mended.line(Line::dinl)[50] == 160);
    CHECK(mended.line(Line::dinl)[60] == 163);
}

TEST_CASE("Sparse B-scans mend a stray dINL too, but keep the foveal pit") {
    GradedBScan middle = flat_bscan(255);
    middle.line(Line::dinl)[50] = 135;
    middle.line(Line::ilm)[90] = 148;
    middle.line(Line::dinl)[90] = 149;
    const GradedBScan mended = between_sure_neighbours(middle, 240);
    CHECK(mended.line(Line::dinl)[50] == 160);
    CHECK(mended.line(Line::ilm)[90] == 148);
    CHECK(mended.line(Line::dinl)[90] == 149);
}

TEST_CASE("EZ needs a nuclear layer above it") {
    FakeNetworks networks;
    SECTION("without one, a bright band is no EZ") {
        networks.low_dinl_logit = 5;
        const GradedBScan bscan = networks.grade({tilted_line()}).bscans[0];
        CHECK(std::ranges::count(bscan.ez, EzState::absent) == width);
        CHECK(bscan.ez_probability[191] < 10);
        CHECK(std::isnan(bscan.line(Line::ez)[191]));
    }
    SECTION("where both readings are possible, it is doubtful and keeps its other lines") {
        networks.low_dinl_logit = -0.3F;
        const GradedBScan bscan = networks.grade({tilted_line()}).bscans[0];
        CHECK(std::ranges::count(bscan.ez, EzState::present) == 0);
        CHECK(is_doubtful(bscan, 191));
        CHECK(bscan.line(Line::bm)[191] == Approx(bm_row(191.5)).margin(0.1));
        CHECK(bscan.ez[20] == EzState::absent);
    }
}

TEST_CASE("EZ behind a leap of dINL is doubtful") {
    GradedBScan slipped = bare_bscan();
    SECTION("along a B-scan, until dINL comes down again") {
        copy_columns(flat_bscan(255), slipped, 100, width);
        const GradedBScan bscan = finished({slipped}, 120)[0];
        CHECK(std::ranges::count(bscan.ez, EzState::present) == 0);
        CHECK(is_doubtful(bscan, 300));
        CHECK(bscan.ez[50] == EzState::absent);
    }
    SECTION("from one B-scan to the next, at any spacing") {
        for (const double um_between : {30, 120, 240, 400}) {
            CHECK(is_doubtful(finished({slipped, flat_bscan(255), slipped}, um_between)[1], 50));
            CHECK(is_doubtful(finished({flat_bscan(255), slipped}, um_between)[0], 50));
        }
    }
    SECTION("but not where the surface rises with it, as at a steep island's edge") {
        slipped.line(Line::ilm).assign(width, 155);
        copy_columns(flat_bscan(255), slipped, 100, 300);
        CHECK(std::ranges::count(finished({slipped}, 120)[0].ez, EzState::present) == 200);
    }
    SECTION("nor where the nuclear layer thickens over half a millimetre") {
        copy_columns(flat_bscan(255), slipped, 130, width);
        for (int x = 100; x < 145; ++x) {
            slipped.line(Line::dinl)[x] = 190 - static_cast<float>(x - 100) * 30 / 45;
        }
        CHECK(std::ranges::count(finished({slipped}, 120)[0].ez, EzState::present) == width - 130);
    }
}
