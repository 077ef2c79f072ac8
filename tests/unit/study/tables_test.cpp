// Tables as people keep them, through to their rates and agreement.

#include <fmt/format.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "study/agreement/analysis.hpp"
#include "study/agreement/column_guess.hpp"
#include "study/agreement/grader_comparison.hpp"
#include "study/follow_up/table_cohort.hpp"
#include "study/follow_up/trial_plan.hpp"

using namespace ezmap;
using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::WithinAbs;
using Numbers = std::vector<double>;
using Names = std::vector<std::string>;

namespace {

/// With the columns that the page starts from.
Cohort guessed_cohort(const std::string& text, const TableOptions& options = {}) {
    const Tables tables = read_pasted_cells(text);
    const ColumnGuess guess = guess_columns(tables);
    ColumnsOverTime columns{{guess.patient ? *guess.patient : guess.names.at(0)},
                            guess.time.value(),
                            guess.value.value(),
                            guess.group};
    if (guess.eye) columns.eye.push_back(*guess.eye);
    return cohort_of_table(tables, columns, options);
}

/// The last two are time and value.
Cohort named_cohort(const std::string& text, const Names& names) {
    const Tables tables = read_pasted_cells(text);
    const auto columns = find_columns(tables, names);
    return cohort_of_table(
        tables, {{columns.begin(), columns.end() - 2}, columns.end()[-2], columns.back()});
}

Numbers slopes(const Cohort& cohort) {
    Numbers rounded;
    for (const EyeSeries& eye : cohort.eyes)
        rounded.push_back(std::round(100 * eye.fit.slope_per_year()->value) / 100);
    return rounded;
}

std::string by_graders(const std::string& heading) {
    return "Patient,Eye,Year," + heading +
           ",EZ area (mm²)\n"
           "P1,OD,0,A,7\nP1,OD,0,B,8\nP1,OD,1,A,6\nP1,OD,1,B,6.5\nP1,OD,2,B,5\nP1,OD,2,A,5\nP1,OD,"
           "3,B,3.5\n";
}

/// Eight patients, whose first eye loses about 1 a year and whose second about 0.5.
std::string trial_table(const std::string& first_arm, const std::string& second_arm) {
    std::string text = "Patient,Eye,Arm,Date,EZ area (mm²)\n";
    for (int patient = 0; patient < 8; ++patient) {
        for (int eye = 0; eye < 2; ++eye) {
            for (int visit = 0; visit < 3; ++visit) {
                const int pair = patient / 2;
                const double rate = 1 - 0.5 * eye + 0.1 * (patient % 2 - 0.5) * (1 + eye * pair);
                const double noise = (visit == 1 ? 0.04 : -0.02) * (patient % 3 - 1);
                text += fmt::format("P{},{},{},{}-01-01,{:.4f}\n", patient, eye == 0 ? "OD" : "OS",
                                    visit > 0  ? ""
                                    : eye == 0 ? first_arm
                                               : second_arm,
                                    2000 + patient + 4 * visit,
                                    20 + patient + eye * (patient % 3) - 4 * visit * rate + noise);
            }
        }
    }
    return text;
}

}  // namespace

TEST_CASE("Patients who are numbers stay apart, whatever their column is called") {
    const std::string heading = GENERATE("MRN", "Hospital no.", "Fallnummer", "Study ID");
    const std::string text = "Sex," + heading +
                             ",Eye,Date,Width\n"
                             "F,4711,OD,2020-01-01,8.5\nF,4711,OD,2024-01-01,4.5\nM,815,OD,2021-06-"
                             "01,2\nM,815,OD,2025-06-01,1\n";
    CAPTURE(heading);
    const Cohort cohort = guessed_cohort(text);
    CHECK(slopes(cohort) == Numbers{-1, -0.25});
    CHECK(cohort.reading ==
          "4 rows are read as 2 eyes (Eye) of 2 patients (" + heading +
              "). Date is read as dates, from 2020-01-01 to 2025-06-01. Width names no unit.");
    if (heading == "MRN")
        CHECK_THROWS_WITH(named_cohort(text, {"Eye", "Date", "Width"}),
                          ContainsSubstring("several patients"));
}

TEST_CASE("Eyes that are coded are two eyes of one patient") {
    const std::string rows = ",Year,Area\nP1,1,0,8\nP1,2,0,3\nP1,1,2,6\nP1,2,2,2.6\n";
    const Cohort cohort = guessed_cohort("Patient,Eye" + rows);
    CHECK(slopes(cohort) == Numbers{-1, -0.2});
    CHECK(cohort.eyes[0].patient == cohort.eyes[1].patient);
    CHECK_THAT(cohort.reading, ContainsSubstring("Which of 1 and 2 is the right eye is unknown"));
    CHECK_THROWS_WITH(named_cohort("Patient,Eye" + rows, {"Patient", "Year", "Area"}),
                      ContainsSubstring("both eyes"));

    CHECK_THROWS_AS(named_cohort("Patient,Silmä" + rows, {"Patient", "Year", "Area"}),
                    TableQuestion);
    CHECK_THAT(named_cohort("Patient,Silmä" + rows, {"Patient", "Silmä", "Year", "Area"}).reading,
               ContainsSubstring("2 eyes (Silmä) of 1 patient"));
    CHECK_THAT(guessed_cohort("ID,Year,Area\nP1_OD,0,8\nP1_OS,0,3\nP2_OD,0,6\n").reading,
               ContainsSubstring("3 eyes of 2 patients"));
}

TEST_CASE("Graders' rows count together only if that is the answer") {
    const std::string heading = GENERATE("Grader", "Auswerter");
    const std::string text = by_graders(heading);
    CHECK_THROWS_WITH(guessed_cohort(text), ContainsSubstring(heading + ", which is A or B"));
    const auto answered = [&](std::optional<std::string> grader) {
        return guessed_cohort(text, {{.rows = {{heading, std::move(grader)}}}});
    };
    CHECK(slopes(answered("a")) == Numbers{-1});
    CHECK(slopes(answered("B")) == Numbers{-1.5});
    CHECK(answered(std::nullopt).eyes[0].fit.scans == 7);
    CHECK_THROWS_WITH(answered("C"), ContainsSubstring("It holds A, B"));
}

TEST_CASE("Repeated scans, and a grader for each patient, raise no question") {
    CHECK(slopes(guessed_cohort("Patient,Year,Scan,Grader,Area\nP1,0,1,A,8\nP1,0,2,A,8\nP1,1,1,A,"
                                "7\nP1,1,2,A,7\nP2,0,1,B,4\nP2,1,1,B,2\n")) == Numbers{-1, -2});
}

TEST_CASE("Agreement pairs graders' rows of one scan") {
    const Tables tables = read_pasted_cells(by_graders("Reader"));
    const ColumnGuess guess = guess_columns(tables);
    GradersToCompare columns{*guess.value, guess.grader.value(), {"b"}, "A", guess.scan_columns()};
    const Agreement agreement = analyse_agreement(compare_graders(tables, columns));
    CHECK(agreement.methods[0].differences->bias.value == 0.5);
    CHECK(agreement.comparison.methods[0].left_out.sentences() ==
          Names{"1 left out because A has no row of that scan: row 8."});
    columns.scan.pop_back();
    CHECK_THROWS_WITH(compare_graders(tables, columns), ContainsSubstring("Rows 2 and 4 are both"));
}

TEST_CASE("Times without a unit are asked about, and named visits are times") {
    const std::string text = "Patient,Time,Area\nP1,0,8\nP1,6,7.5\nP1,24,6\n";
    CHECK_THROWS_AS(guessed_cohort(text), TableQuestion);
    CHECK(slopes(guessed_cohort(text, {{.time_unit = TimeUnit::months}})) == Numbers{-1});
    CHECK(slopes(guessed_cohort(
              "Patient,Visit,Area\nM1,Baseline,8\nM1,Month 6,7.5\nM2,Baseline,6\nM2,Year 2,5\n")) ==
          Numbers{-1, -0.5});
}

TEST_CASE("A chosen unit converts the columns that name another") {
    const Tables tables = read_pasted_cells("a (mm)\tb (µm)\tYear\n1.5\t1400\t0\n2\t1700\t1\n");
    const auto columns = find_columns(tables, Names{"a", "b", "Year"});
    const auto bias = [&](const std::string& unit) {
        return analyse_agreement(
                   compare_columns(tables, {{columns[0]}, columns[1]}, {.unit = unit}))
            .methods[0]
            .differences->bias.value;
    };
    const Tables untimed = read_pasted_cells("a (mm)\tb (µm)\n1.5\t1400\n2\t1700\n");
    CHECK(guess_columns(untimed).like_value.value().column->title == "b");
    CHECK_THAT(bias("um"), WithinAbs(200, 1e-9));
    CHECK_THAT(bias("mm"), WithinAbs(0.2, 1e-12));
    CHECK_THROWS_WITH(bias("mm2"), ContainsSubstring("a is in mm and b in µm"));
    CHECK(slopes(cohort_of_table(tables, {{}, columns[2], columns[0]}, {.unit = "µm"})) ==
          Numbers{500});
}

TEST_CASE("Patients called NA, ND or by a Japanese name all count") {
    const Cohort cohort = guessed_cohort(
        "Patient,Year,Area\nNA,0,8\nNA,1,7\nND,0,6\nND,1,4\n山田,0,5\n山田,1,2\n山口,0,5\n山口,1,"
        "1\n");
    CHECK(slopes(cohort) == Numbers{-1, -2, -3, -4});
    CHECK(slopes(guessed_cohort(
              "Patient,Remark,Year,Area\nNA,NA,0,8\nNA,NA,1,7\nND,NA,0,6\nND,NA,1,4\n")) ==
          Numbers{-1, -2});
}

TEST_CASE("Treated eyes are compared with their fellows, from each patient's first visit") {
    const Cohort cohort = guessed_cohort(trial_table("Sham", "Drug"));
    const CohortModel model = model_cohort(cohort, {.by_group = true});
    CHECK(model.groups[0].name == "Sham");
    CHECK(model.patients_in_two_groups == 8);
    CHECK(model.eyes.back().observations.front().years == 0);
    CHECK_THAT(model.fit.group_slopes[0].value, WithinAbs(-1, 1e-6));
    CHECK_THAT(model.fit.differences[0].value, WithinAbs(0.5, 1e-6));
    CHECK_THAT(model_cohort(cohort, {.by_group = true, .control = "drug"}).fit.differences[0].value,
               WithinAbs(-0.5, 1e-6));
    CHECK_THROWS_WITH(model_cohort(cohort, {.by_group = true, .control = "x"}),
                      ContainsSubstring("They are Drug, Sham"));
    CHECK(model_cohort(guessed_cohort(trial_table("None", "Drug")), {.by_group = true})
              .groups[0]
              .eyes == 8);
    CHECK_THROWS_WITH(model_cohort(guessed_cohort(trial_table("A", "B") + "P0,OD,B,2020-01-01,1\n"),
                                   {.by_group = true}),
                      ContainsSubstring("P0 OD is in the groups A and B"));
}

TEST_CASE("The model ends at an eye's first zero, which has no logarithm") {
    const Cohort cohort =
        guessed_cohort(trial_table("A", "B") + "P0,OD,,2020-01-01,0\nP0,OD,,2021-01-01,0\n");
    CHECK(model_cohort(cohort, {Transform::sqrt}).scans == 49);
    CHECK(model_cohort(cohort, {Transform::sqrt}).unit() == "mm");
    const CohortModel model = model_cohort(cohort, {Transform::log});
    CHECK(model.scans == 48);
    CHECK_THAT(model.notes.at(0), ContainsSubstring("leaves out 1 scan"));
}

TEST_CASE("A trial is planned to slow the control's rate") {
    const Cohort cohort = guessed_cohort(trial_table("Sham", "Drug"));
    const auto planned = [&](const TrialPlan& plan) {
        return plan_trial({cohort}, std::array{ModelPlan{.by_group = true}}, plan).measures.at(0);
    };
    const PlannedMeasure measure =
        planned({.slowing_percent = 10, .visit_months = {24, 0, 12}, .drop_out_percent = 10});
    REQUIRE(measure.designs.size() == 3);
    const auto expected =
        TrialSize(measure.model.fit.variances, TrialDesign::fellow_eye, {{0, 12, 24}, 0.1})
            .patients(0.1, 0.8);
    CHECK(measure.designs[2].patients == expected.value());
    CHECK(measure.designs[2].patients_by_slowing.front() == std::pair(10, *expected));
    CHECK_THROWS_WITH(planned({.power_percent = 0.8}), ContainsSubstring("from 50 to 99.9 %"));
    CHECK_THROWS_WITH(planned({.visit_months = {6}}), ContainsSubstring("two times"));
}
