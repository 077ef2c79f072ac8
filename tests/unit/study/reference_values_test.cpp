// The published tables' statistics, as SciPy gives them.

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <cmath>

#include "formats/disk_files.hpp"
#include "study/agreement/analysis.hpp"
#include "study/follow_up/cohort_model.hpp"
#include "study/follow_up/table_cohort.hpp"
#include "study/follow_up/yardsticks.hpp"
#include "support/real_data.hpp"

using namespace ezmap;
using Catch::Matchers::WithinAbs;
using Catch::Matchers::WithinRel;
using Names = std::vector<std::string>;

namespace {

constexpr double six_digits = 5e-7;

Tables real_table(const std::string& name) {
    const std::string path = testing::real_data("tables/" + name);
    return read_tables({path, file_source(path)});
}

/// The last name is the reference.
Agreement agreement_of(const Tables& tables, const Names& names) {
    auto columns = find_columns(tables, names);
    return analyse_agreement(
        compare_columns(tables, {{columns.begin(), columns.end() - 1}, columns.back()}));
}

}  // namespace

TEST_CASE("Two graders' EZ areas agree as SciPy says, from the CSV and from the workbook") {
    const bool workbook = GENERATE(false, true);
    const Agreement agreement =
        workbook
            ? agreement_of(real_table("xlrp_os_metrics.xlsx"),
                           {"Grader 1 / EZ Area", "Grader 2 / EZ Area"})
            : agreement_of(real_table("xlrp_os_metrics.csv"), {"g1_ez_area_mm2", "g2_ez_area_mm2"});
    const MethodAgreement& result = agreement.methods.front();
    const Differences& differences = *result.differences;
    CHECK(agreement.comparison.unit == "mm²");
    CHECK(agreement.comparison.methods.front().left_out.items.size() == (workbook ? 3 : 0));
    CHECK(differences.n == 342);
    CHECK_THAT(differences.bias.value, WithinAbs(-0.890146, six_digits));
    CHECK_THAT(differences.sd, WithinAbs(0.921728, six_digits));
    CHECK_THAT(differences.cor, WithinAbs(1.806587, six_digits));
    CHECK_THAT(differences.absolute.mean, WithinAbs(0.917460, six_digits));
    CHECK_THAT(differences.test->t, WithinAbs(-17.8596, 5e-5));
    CHECK(differences.spread_grows);

    const Regression& regression = *result.regression;
    CHECK_THAT(regression.pearson_r.value, WithinAbs(0.995017, six_digits));
    CHECK_THAT(regression.pearson_r.ci->low, WithinAbs(0.993838, six_digits));
    CHECK_THAT(regression.pearson_r.ci->high, WithinAbs(0.995970, six_digits));
    CHECK_THAT(regression.slope.value, WithinAbs(0.890385, six_digits));
    CHECK_THAT(regression.slope.ci->low, WithinAbs(0.880867, six_digits));
    CHECK_THAT(regression.slope.ci->high, WithinAbs(0.899903, six_digits));
    CHECK_THAT(regression.intercept.value, WithinAbs(-0.299586, six_digits));
    CHECK_THAT(result.icc->value, WithinAbs(0.978812, six_digits));
    CHECK_THAT(result.groups[0].differences->cor, WithinAbs(0.46, 0.005));
    CHECK_THAT(result.groups[2].differences->cor, WithinAbs(2.18, 0.005));
}

TEST_CASE("The workbook's model sheet is paired with its graders' sheet") {
    const auto bias = [](const Agreement& agreement) {
        return agreement.methods.front().differences->bias.value;
    };
    const Tables workbook = real_table("xlrp_os_metrics.xlsx");
    const Tables csv = real_table("xlrp_os_metrics.csv");
    CHECK_THAT(
        bias(agreement_of(workbook, {"Deep Learning Model / EZ Area", "Grader 1 / EZ Area"})),
        WithinAbs(bias(agreement_of(csv, {"dlm_ez_area_mm2", "g1_ez_area_mm2"})), 1e-12));
    CHECK_THAT(
        bias(agreement_of(workbook,
                          {"Deep Learning Model / OS Thickness", "Grader 1 / OS Thickness"})),
        WithinAbs(bias(agreement_of(csv, {"dlm_os_thickness_um", "g1_os_thickness_mm"})), 1e-12));
}

TEST_CASE("66 eyes lose EZ as SciPy says") {
    const bool workbook = GENERATE(false, true);
    const Tables tables = real_table(workbook ? "xlrp_os_metrics.xlsx" : "xlrp_os_metrics.csv");
    const auto columns = find_columns(
        tables, workbook ? Names{"ID for Manuscript", "Eye", "Follow-up Time", "Grader 1 / EZ Area"}
                         : Names{"patient", "eye", "followup_yr", "g1_ez_area_mm2"});
    const Cohort cohort =
        cohort_of_table(tables, {{columns[0], columns[1]}, columns[2], columns[3]});
    CHECK(cohort.eyes_with_slope == 66);
    CHECK_THAT(cohort.mean_slope_per_year->value, WithinAbs(-0.687310, six_digits));
    const EyeSeries& first = cohort.eyes.front();
    CHECK(first.name == "P01 OD");
    CHECK_THAT(first.fit.slope_per_year()->value, WithinAbs(-0.777805, six_digits));
    CHECK_THAT(first.fit.percent_per_year()->value, WithinAbs(-3.37731, 5e-6));
    CHECK_FALSE(first.fit.slope_per_year()->ci);
}

TEST_CASE("The typical rates and the noise bands are those of the X-linked table") {
    const Tables tables = real_table("xlrp_os_metrics.csv");
    const auto [key, column, factor] = GENERATE(
        table<const char*, const char*, double>({{"ez_area_mm2", "g1_ez_area_mm2", 1},
                                                 {"os_thickness_um", "g1_os_thickness_mm", 1000},
                                                 {"os_volume_mm3", "g1_os_volume_mm3", 1}}));
    const auto columns = find_columns(tables, Names{"patient", "eye", "followup_yr", column});
    const Cohort cohort =
        cohort_of_table(tables, {{columns[0], columns[1]}, columns[2], columns[3]});
    const Yardstick& yardstick = *find_yardstick(key);
    CHECK_THAT(cohort.mean_percent_per_year->value,
               WithinAbs(yardstick.typical->percent_per_year, 0.05));
    const auto scaled = [&yardstick, unit = factor](double size) {
        return yardstick.band.on_root ? std::sqrt(size) : unit * size;
    };
    double pairs = 0;
    double sum = 0;
    double squares = 0;
    for (EyeSeries eye : cohort.eyes) {
        std::ranges::sort(eye.observations, {}, &Observation::years);
        for (std::size_t i = 1; i < eye.observations.size(); ++i) {
            if (eye.observations[i].years - eye.observations[i - 1].years > 0.02) continue;
            const double difference =
                scaled(eye.observations[i].value) - scaled(eye.observations[i - 1].value);
            ++pairs;
            sum += difference;
            squares += difference * difference;
        }
    }
    CHECK(pairs == 25);
    CHECK_THAT(1.96 * std::sqrt((squares - sum * sum / pairs) / (pairs - 1)),
               WithinRel(yardstick.band.size, 0.02));
}

TEST_CASE("The 66 eyes' mixed model is that of lme4 and lmerTest, singular where theirs is") {
    const Tables tables = real_table("xlrp_os_metrics.csv");
    const auto columns =
        find_columns(tables, Names{"patient", "eye", "followup_yr", "g1_ez_area_mm2"});
    const Cohort cohort =
        cohort_of_table(tables, {{columns[0], columns[1]}, columns[2], columns[3]});
    const auto [transform, slope, se, degrees, criterion] =
        GENERATE(table<Transform, double, double, double, double>(
            {{Transform::none, -0.6379356, 0.1155198, 30.654, 1124.25128},
             {Transform::sqrt, -0.1472412, 0.02121241, 31.102, -71.00345},
             {Transform::log, -0.1707936, 0.02084318, 29.962, 143.03558}}));
    const MixedFit fit = model_cohort(cohort, {transform}).fit;
    CHECK_THAT(fit.slope.value, WithinRel(slope, 1e-5));
    CHECK_THAT(fit.slope.se, WithinRel(se, 1e-4));
    CHECK_THAT(fit.slope.degrees_of_freedom, WithinAbs(degrees, 0.01));
    CHECK_THAT(fit.reml_criterion, WithinAbs(criterion, 1e-4));
    CHECK(fit.eye_is_singular == (transform != Transform::log));
    CHECK_FALSE(fit.patient_is_singular);
}

TEST_CASE("Bland and Altman's peak flow meters differ by their published bias") {
    const auto result = agreement_of(real_table("bland_altman_1986_pefr.csv"), {"wright1", "mini1"})
                            .methods.front();
    CHECK_THAT(result.differences->bias.value, WithinAbs(-2.117647, six_digits));
    CHECK_THAT(result.differences->sd, WithinAbs(38.765130, six_digits));
}

TEST_CASE("Shrout and Fleiss's table gives their ICC over all judges") {
    const auto agreement = agreement_of(real_table("shrout_fleiss_1979.csv"),
                                        {"judge1", "judge2", "judge3", "judge4"});
    CHECK_THAT(agreement.overall_icc->value, WithinAbs(0.29, 0.005));
}
