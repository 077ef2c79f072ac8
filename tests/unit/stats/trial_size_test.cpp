#include "stats/trial_size.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <cmath>

#include "stats/made_cohort.hpp"

using namespace ezmap;
using Catch::Matchers::WithinAbs;

namespace {

constexpr Variances variances{{16, 0.09, -0.48}, {1, 0.04, 0}, 0.04};

StraightLine drawn_line(const LineVariance& of, testing::Draws& draws) {
    const double size = draws.normal();
    const double r = *of.correlation();
    return {std::sqrt(of.intercept) * size,
            std::sqrt(of.slope) * (r * size + std::sqrt(1 - r * r) * draws.normal())};
}

std::vector<EyeValues> drawn_trial(TrialDesign design, const TrialSchedule& schedule, int patients,
                                   double difference, testing::Draws& draws) {
    std::vector<EyeValues> trial;
    for (int patient = 0; patient < patients; ++patient) {
        const StraightLine shared = drawn_line(variances.patient, draws);
        const double years_staying =
            std::log(draws.uniform()) / std::log(1 - schedule.drop_out_per_year);
        for (int eye = 0; eye < (design == TrialDesign::one_eye ? 1 : 2); ++eye) {
            EyeValues values{patient, design == TrialDesign::fellow_eye ? eye : patient % 2};
            const StraightLine own = drawn_line(variances.eye, draws);
            for (const double months : schedule.visit_months) {
                const double years = months / 12;
                if (years > years_staying) break;
                values.observations.push_back(
                    {years, shared.at(years) + own.at(years) + values.group * difference * years +
                                std::sqrt(variances.residual) * draws.normal()});
            }
            trial.push_back(std::move(values));
        }
    }
    return trial;
}

/// The share of simulated trials whose fit finds the difference, and the share that was planned.
std::pair<double, double> simulated_power(TrialDesign design, int trials, double true_share = 1) {
    const TrialSchedule schedule{{0, 3, 12, 24}, 0.15};
    const double difference = design == TrialDesign::fellow_eye ? 0.25 : 0.45;
    const TrialSize size(variances, design, schedule);
    const int patients = *size.patients(difference, 0.8);
    testing::Draws draws(1 + static_cast<int>(design));
    int found = 0;
    for (int trial = 0; trial < trials; ++trial) {
        const auto eyes = drawn_trial(design, schedule, patients, true_share * difference, draws);
        found += fit_mixed_model(eyes).differences.front().p() < 0.05;
    }
    return {1.0 * found / trials, size.power(patients, difference)};
}

}  // namespace

TEST_CASE("Visits are regular up to the last") {
    CHECK(regular_visits(24, 12) == std::vector<double>{0, 12, 24});
    CHECK(regular_visits(18, 12) == std::vector<double>{0, 12, 18});
}

// R's power.t.test(delta = 0.2, sd = ..., power = 0.9). Each eye's own slope has a variance of
// 0.04 / 2.5 from the residual.
TEST_CASE("Without drop-out, a trial is as large as a t-test on slopes asks") {
    const auto patients = [](TrialDesign design) {
        return TrialSize(variances, design, {}).patients(0.2, 0.9);
    };
    CHECK(patients(TrialDesign::one_eye) == 2 * 78);
    CHECK(patients(TrialDesign::both_eyes) == 2 * 63);
    CHECK(patients(TrialDesign::fellow_eye) == 32);
    CHECK_FALSE(TrialSize(variances, TrialDesign::one_eye, {}).patients(0, 0.9));
    CHECK(TrialSize(variances, TrialDesign::one_eye, {}).patients(1e9, 0.9) == 4);
}

TEST_CASE("Simulated trials of the planned size have the planned power") {
    const TrialDesign design =
        GENERATE(TrialDesign::one_eye, TrialDesign::both_eyes, TrialDesign::fellow_eye);
    const auto [found, planned] = simulated_power(design, 100);
    CHECK_THAT(planned, WithinAbs(0.82, 0.02));
    // Three standard errors of so few trials.
    CHECK_THAT(found, WithinAbs(planned, 0.12));
}

TEST_CASE("Many simulated trials have the planned power, and 5 % without an effect", "[.long]") {
    const TrialDesign design =
        GENERATE(TrialDesign::one_eye, TrialDesign::both_eyes, TrialDesign::fellow_eye);
    const auto [found, planned] = simulated_power(design, 4000);
    CHECK_THAT(found, WithinAbs(planned, 0.025));
    CHECK_THAT(simulated_power(design, 4000, 0).first, WithinAbs(0.05, 0.012));
}
