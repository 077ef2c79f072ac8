#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "report/agreement/agreement_findings.hpp"
#include "report/agreement/agreement_plots.hpp"
#include "report/cohort/model_findings.hpp"
#include "report/follow_up/follow_up_findings.hpp"

using namespace ezmap;
using Catch::Matchers::ContainsSubstring;

namespace {

Cohort four_eyes() {
    Cohort cohort{.kind = {"EZ area", "mm²"},
                  .eyes = {{"P10", 0, {{0, 9}, {1, 8.1}, {2, 7}}},
                           {"P2", 1, {{0, 5}}},
                           {"P9", 2, {{0, 16}, {1, 12.8}, {2, 10}}},
                           {"P1", 3, {{0, 12}, {1, 10.1}, {2, 8}}}}};
    fit_cohort(cohort);
    return cohort;
}

}  // namespace

TEST_CASE("Rates sort by name as people number, and an eye without one comes last either way") {
    const Cohort cohort = four_eyes();
    CHECK(rates_order(cohort, 0, false) == std::vector{3, 1, 2, 0});
    CHECK(rates_order(cohort, 0, true) == std::vector{0, 2, 1, 3});
    CHECK(rates_order(cohort, 3, false) == std::vector{2, 3, 0, 1});
    CHECK(rates_order(cohort, 3, true) == std::vector{0, 3, 2, 1});
    CHECK(rates_order(cohort, 5, false).back() == 1);
}

TEST_CASE("The methods paragraph and its R are of the model that was fitted") {
    const Cohort cohort = four_eyes();
    CHECK_THAT(progress_report(cohort, nullptr, false).methods.paragraph,
               ContainsSubstring("the 3 eyes") && !ContainsSubstring("mixed"));
    const CohortModel model = model_cohort(cohort, {Transform::sqrt});
    const Findings report = progress_report(cohort, &model, true);
    CHECK_THAT(report.methods.paragraph,
               ContainsSubstring("of the square root of EZ area") &&
                   ContainsSubstring("10 values of 4 eyes of 4 patients") &&
                   ContainsSubstring("one eye each"));
    CHECK_THAT(report.methods.r_lines,
               ContainsSubstring("lmer(sqrt(value) ~ years + (1 + years | patient), used"));
    CHECK_THAT(values_csv({&cohort, 1}), ContainsSubstring("\nP2,1,2,2,,0,5\n"));

    const std::vector<Series>& layers = report.plots.front().series;
    CHECK(layers.front().points.size() == 8);
    CHECK(layers.back().legend == "the cohort");
}

TEST_CASE("The limits' values are in the legend, where they cover no point") {
    const Agreement agreement = analyse_agreement(
        {.reference = "b",
         .methods = {{"a", {{.values = {2, 1}}, {.values = {4, 2}}, {.values = {6, 3}}}}}});
    const Plot plot = agreement_plots(agreement, false).front();
    CHECK(plot.labels.empty());
    CHECK(std::ranges::count(plot.series, "limits 0.04 and 3.96", &Series::legend) == 1);
    CHECK_THAT(agreement_findings(agreement).methods.paragraph,
               ContainsSubstring("taken as independent"));
}
