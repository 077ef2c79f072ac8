#include "stats/agreement.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <numbers>
#include <random>

#include "stats/distributions.hpp"
#include "stats/intraclass.hpp"

using namespace ezmap;
using Catch::Matchers::WithinAbs;

namespace {

bool covers(const Estimate& estimate, double truth) {
    return estimate.ci && estimate.ci->low < truth && truth < estimate.ci->high;
}

}  // namespace

TEST_CASE("Critical values are those of the printed tables") {
    CHECK_THAT(t_critical(1), WithinAbs(12.706, 5e-4));
    CHECK_THAT(t_critical(16), WithinAbs(2.120, 5e-4));
    CHECK_THAT(t_probability(-2.228, 10), WithinAbs(0.05, 5e-5));
    CHECK_THAT(f_critical(5, 10), WithinAbs(4.236, 5e-4));
}

TEST_CASE("Shrout and Fleiss's four judges have an ICC(2,1) of 0.29") {
    const auto icc = icc_estimate(mean_squares_of(
        {{9, 6, 8, 7, 10, 6}, {2, 1, 4, 1, 5, 2}, {5, 3, 6, 2, 6, 4}, {8, 2, 8, 6, 9, 7}}));
    CHECK_THAT(icc->value, WithinAbs(0.29, 0.005));
    CHECK_THAT(icc->ci->low, WithinAbs(0.019, 0.0005));
    CHECK_THAT(icc->ci->high, WithinAbs(0.76, 0.005));
}

TEST_CASE("Differences of 1, 2, 3 and 6 are analysed as by hand") {
    const std::vector<Measured> measured{{11, 10}, {22, 20}, {33, 30}, {46, 40}};
    const auto result = *analyse_differences(measured);
    const double sd = std::sqrt(14.0 / 3);
    CHECK_THAT(result.bias.value, WithinAbs(3, 1e-12));
    CHECK_THAT(result.sd, WithinAbs(sd, 1e-12));
    CHECK_THAT(result.bias.ci->high, WithinAbs(3 + 3.182446 * sd / 2, 1e-5));
    CHECK_THAT(result.upper_limit.value, WithinAbs(3 + 1.96 * sd, 1e-12));
    CHECK_THAT(result.lower_limit.ci->low,
               WithinAbs(3 - 1.96 * sd - 3.182446 * sd * std::sqrt(0.25 + 1.96 * 1.96 / 6), 1e-5));
    CHECK_THAT(result.absolute.median, WithinAbs(2.5, 1e-12));
    CHECK_THAT(result.test->t, WithinAbs(6 / sd, 1e-12));
    CHECK_THAT(intraclass_correlation(measured)->value,
               WithinAbs(icc_value(mean_squares_of({{11, 22, 33, 46}, {10, 20, 30, 40}})), 1e-12));
}

TEST_CASE("A difference in percent is of the pair's mean, which must be positive") {
    const std::vector<Measured> measured{{11, 9}, {0, 0}, {105, 95}};
    const auto result = *analyse_differences(measured, DifferenceScale::percent);
    CHECK(result.n == 2);
    CHECK_THAT(result.bias.value, WithinAbs(15, 1e-12));
}

TEST_CASE("Too few pairs and constant columns give no statistic rather than NaN") {
    CHECK_FALSE(analyse_differences(std::vector<Measured>{{1, 2}}));
    CHECK_FALSE(regress(std::vector<Measured>{{1, 2}, {2, 3}}));
    CHECK_FALSE(regress(std::vector<Measured>{{1, 0.1}, {2, 0.1}, {3, 0.1}}));
    CHECK_FALSE(intraclass_correlation(std::vector<Measured>{{2, 2}, {2, 2}, {2, 2}}));
    CHECK_FALSE(
        analyse_differences(std::vector<Measured>{{0.3, 0.2}, {0.2, 0.1}, {0.8, 0.7}})->test);

    const std::vector<Measured> equal{{1, 1}, {2, 2}, {4, 4}, {8, 8}};
    CHECK_FALSE(analyse_differences(equal)->test);
    CHECK_THAT(regress(equal)->pearson_r.value, WithinAbs(1, 1e-12));
    CHECK(intraclass_correlation(equal)->value == 1);
}

TEST_CASE("Intervals still cover the truth when patients are repeated") {
    std::mt19937 random(1);
    std::normal_distribution<double> noise;
    constexpr int trials = 400;
    int naive = 0;
    int bias = 0;
    int limit = 0;
    int slope = 0;
    for (int trial = 0; trial < trials; ++trial) {
        std::vector<Measured> measured;
        for (int patient = 0; patient < 30; ++patient) {
            const double size = 20 + 5 * noise(random);
            const double offset = noise(random);
            for (int scan = 0; scan < 6; ++scan) {
                measured.push_back({size + offset + 0.3 * noise(random), size, patient});
            }
        }
        const auto differences = *analyse_differences(measured);
        bias += covers(differences.bias, 0);
        limit += covers(differences.upper_limit, 1.96 * std::sqrt(1.09));
        slope += covers(regress(measured)->slope, 1);
        for (Measured& one : measured) one.patient.reset();
        naive += covers(analyse_differences(measured)->bias, 0);
    }
    CHECK(naive < 0.7 * trials);
    for (const int covered : {bias, limit, slope}) {
        CHECK(covered > 0.9 * trials);
        CHECK(covered < 0.99 * trials);
    }
}

// R's aov gives mean squares of 298/9 between the patients and 1 within them.
TEST_CASE("With few patients and many scans, the SD is Bland and Altman's of 2007") {
    std::vector<Measured> measured;
    const std::vector<std::vector<double>> differences{{1, 2, 3}, {5, 7}, {-2, -1, 0, -1}};
    for (int patient = 0; patient < 3; ++patient) {
        for (const double a : differences[patient]) measured.push_back({a, 0, patient});
    }
    const auto result = *analyse_differences(measured);
    const double sd = std::sqrt((298.0 / 9 - 1) / ((81.0 - 29) / (2 * 9)) + 1);
    CHECK_THAT(result.sd, WithinAbs(sd, 1e-12));
    CHECK_THAT(result.cor, WithinAbs(1.96 * sd, 1e-12));
    CHECK_THAT(result.lower_limit.value, WithinAbs(14.0 / 9 - 1.96 * sd, 1e-12));
}

TEST_CASE("The limits' intervals cover the truth with only six patients") {
    std::mt19937 random(2);
    std::normal_distribution<double> noise;
    constexpr int trials = 1000;
    int covered = 0;
    double variance = 0;
    for (int trial = 0; trial < trials; ++trial) {
        std::vector<Measured> measured;
        for (int patient = 0; patient < 6; ++patient) {
            const double offset = noise(random);
            for (int scan = 0; scan < 4 + 3 * patient; ++scan)
                measured.push_back({offset + 0.5 * noise(random), 0, patient});
        }
        const auto differences = *analyse_differences(measured);
        covered += covers(differences.lower_limit, -1.96 * std::sqrt(1.25));
        variance += differences.sd * differences.sd / trials;
    }
    CHECK_THAT(variance, WithinAbs(1.25, 0.07));
    CHECK_THAT(1.0 * covered / trials, WithinAbs(0.95, 0.025));
}

TEST_CASE("One patient's scans give no interval") {
    const std::vector<Measured> measured{{1, 2, 0}, {2, 2.5, 0}, {3, 5, 0}};
    CHECK_FALSE(analyse_differences(measured)->bias.ci);
}

TEST_CASE("A spread that grows with size is noticed, and an even one is not") {
    std::vector<Measured> growing;
    std::vector<Measured> even;
    for (int i = 1; i <= 40; ++i) {
        const double sign = i % 2 == 0 ? 1 : -1;
        growing.push_back({i * (1 + 0.1 * sign), 1.0 * i});
        even.push_back({i + sign * (0.5 + 0.1 * (i % 3)), 1.0 * i});
    }
    CHECK(analyse_differences(growing)->spread_grows);
    CHECK_FALSE(analyse_differences(even)->spread_grows);
}

TEST_CASE("Circles one radius apart share 39 % of their area") {
    CHECK_THAT(shifted_circle_dice(std::numbers::pi, 1), WithinAbs(0.391002, 1e-6));
    CHECK(shifted_circle_dice(0.05, published_circle_shift_mm) == 0);
    CHECK(shifted_circle_dice(0, published_circle_shift_mm) == 0);
}
