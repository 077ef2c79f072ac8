#include "stats/progression.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>

using namespace ezmap;
using Catch::Matchers::WithinAbs;

TEST_CASE("An area that keeps nine tenths each year loses 10 % a year") {
    const auto fit = fit_progression({{2, 8.1}, {0, 10}, {1, 9}, {3, 7.29}});
    CHECK_THAT(fit.percent_per_year()->value, WithinAbs(-10, 1e-9));
    CHECK_THAT(fit.slope_per_year()->value, WithinAbs(-0.903, 1e-9));
    CHECK(fit.span_years() == 3);
}

TEST_CASE("The slope's interval is the textbook's") {
    // Residuals of 1/6, −1/3 and 1/6 on one degree of freedom.
    const auto slope = *fit_progression({{0, 10}, {1, 8}, {2, 7}}).slope_per_year();
    CHECK_THAT(slope.ci->high, WithinAbs(-1.5 + 12.706205 * std::sqrt(1.0 / 12), 1e-5));
}

TEST_CASE("Scans of one day are one visit, and do not narrow the interval") {
    const auto two = fit_progression({{0, 10}, {2, 8}, {2.000002, 8.2}});
    CHECK(two.visits.size() == 2);
    CHECK(two.scans == 3);
    CHECK_FALSE(two.slope_per_year()->ci);

    const auto once = fit_progression({{0, 10}, {1, 8}, {2, 7}});
    const auto twice = fit_progression({{0, 10}, {1, 8}, {2, 7}, {0, 10}, {1, 8}, {2, 7}});
    CHECK_THAT(twice.slope_per_year()->ci->low, WithinAbs(once.slope_per_year()->ci->low, 1e-9));
    CHECK_FALSE(fit_progression({{1, 10}, {1, 9}}).slope_per_year());
    CHECK_FALSE(fit_progression({}).slope_per_year());
}

TEST_CASE("A fit ends at the first zero") {
    const auto fit = fit_progression({{0, 2}, {1, 1}, {2, 0}, {3, 0}, {9, 0}});
    CHECK(fit.scans_after_zero == 2);
    CHECK_THAT(fit.slope_per_year()->value, WithinAbs(-1, 1e-12));
    CHECK_THAT(fit.percent_per_year()->value, WithinAbs(-50, 1e-9));
    CHECK_FALSE(fit_progression({{0, 2}, {1, 0}}).percent_per_year());
}

TEST_CASE("A quantity that can be negative passes through zero, and has no percentage") {
    const auto fit = fit_progression({{0, 1}, {1, 0}, {2, -1}});
    CHECK(fit.scans == 3);
    CHECK_FALSE(fit.percent_per_year());
}

TEST_CASE("Change is judged on the square root of the area") {
    const auto judged = [](double first, double last, double band_mm = 0.2) {
        return judge_change(fit_progression({{0, first}, {1, last}}), {band_mm, true});
    };
    CHECK(judged(25, 23.1) == Change::within_noise);
    CHECK(judged(25, 23.0) == Change::loss);
    CHECK(judged(25, 23.0, 0.3) == Change::within_noise);
    CHECK(judged(1, 1.5) == Change::gain);
    CHECK(judged(0.03, 0) == Change::within_noise);
    CHECK_FALSE(judge_change(fit_progression({{0, 5}}), {}));
}
