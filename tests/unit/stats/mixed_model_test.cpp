#include "stats/mixed_model.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <fstream>

#include "stats/made_cohort.hpp"

using namespace ezmap;
using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::WithinAbs;
using Catch::Matchers::WithinRel;

TEST_CASE("Unbalanced cohorts are fitted as by lme4 and lmerTest") {
    std::ifstream file("tests/unit/stats/lme4_reference.txt");
    std::string header;
    std::getline(file, header);
    int cohorts = 0;
    for (testing::CohortRecipe recipe; file >> recipe.seed >> recipe.patients >> recipe.arms >>
                                       recipe.pairs >> recipe.most_visits >> recipe.eye_slope_sd;
         ++cohorts) {
        Effect expected;
        double residual = 0;
        double criterion = 0;
        bool singular = false;
        file >> expected.value >> expected.se >> expected.degrees_of_freedom >> residual >>
            criterion >> singular;
        CAPTURE(recipe.seed);
        const MixedFit fit = fit_mixed_model(testing::made_cohort(recipe));
        const Effect found = recipe.arms > 0 ? fit.differences.front() : fit.slope;
        CHECK_THAT(found.value, WithinRel(expected.value, 1e-3));
        CHECK_THAT(found.se, WithinRel(expected.se, 1e-3));
        CHECK_THAT(found.degrees_of_freedom, WithinRel(expected.degrees_of_freedom, 1e-2));
        CHECK_THAT(fit.variances.residual, WithinRel(residual, 1e-3));
        CHECK_THAT(fit.reml_criterion, WithinAbs(criterion, 1e-3));
        CHECK(fit.is_singular() == singular);
    }
    CHECK(cohorts == 23);
}

TEST_CASE("With equal visits, the mixed model is the t-test on the eyes' own slopes") {
    const MixedFit fit =
        fit_mixed_model(std::vector<EyeValues>{{0, 0, {{0, 10}, {1, 9.1}, {2, 8}}},
                                               {1, 0, {{0, 20}, {1, 17.9}, {2, 16}}},
                                               {2, 0, {{0, 12}, {1, 9.2}, {2, 6}}},
                                               {3, 0, {{0, 17}, {1, 11}, {2, 5}}}});
    const double se = std::sqrt(14.0 / 3) / 2;
    CHECK(fit.terms.eye == RandomTerm::none);
    CHECK_THAT(fit.slope.value, WithinAbs(-3, 1e-9));
    CHECK_THAT(fit.slope.se, WithinRel(se, 1e-4));
    CHECK_THAT(fit.slope.estimate().ci->high, WithinAbs(-3 + 3.182446 * se, 1e-2));
    CHECK_THAT(fit.slope.p(), WithinAbs(0.0691, 1e-3));
    CHECK_THAT(fit.eye_lines[3].slope, WithinAbs(-6, 0.01));
    CHECK_THAT(fit.eye_lines[3].intercept, WithinAbs(17, 0.02));
}

TEST_CASE("10,000 eyes give back the variances that made them, in any unit") {
    auto cohort = testing::made_cohort({.patients = 5000, .pairs = 1});
    for (EyeValues& eye : cohort) {
        for (Observation& scan : eye.observations) scan.value = 1000 * scan.value + 1e6;
    }
    const MixedFit fit = fit_mixed_model(cohort);
    CHECK_THAT(fit.slope.value, WithinAbs(-700, 3 * fit.slope.se));
    CHECK_THAT(fit.variances.patient.intercept, WithinRel(16e6, 0.06));
    CHECK_THAT(fit.variances.patient.slope, WithinRel(120.0 * 120 + 250 * 250, 0.1));
    CHECK_THAT(fit.variances.patient.covariance, WithinRel(-4000.0 * 120, 0.1));
    CHECK_THAT(fit.variances.eye.intercept, WithinRel(1e6, 0.06));
    CHECK_THAT(fit.variances.eye.slope, WithinRel(150.0 * 150, 0.1));
    CHECK_THAT(fit.variances.residual, WithinRel(400.0 * 400, 0.03));
}

TEST_CASE("Too few patients, and values without noise, are refused") {
    std::vector<EyeValues> eyes{
        {0, 0, {{0, 10}, {1, 9}, {2, 8}}}, {1, 0, {{0, 5}, {1, 4.5}, {2, 4}}}, {2, 0, {{0, 7}}}};
    CHECK_THROWS_WITH(fit_mixed_model(eyes), ContainsSubstring("3 patients with two visits"));
    eyes[2].observations.push_back({1, 6});
    CHECK_THROWS_WITH(fit_mixed_model(eyes), ContainsSubstring("straight line"));
    for (EyeValues& eye : eyes) eye.observations = {{0, 3}, {1, 3}};
    CHECK_THROWS_WITH(fit_mixed_model(eyes), ContainsSubstring("noise"));
    CHECK_THROWS_WITH(fit_mixed_model({}), ContainsSubstring("there are 0"));
}
