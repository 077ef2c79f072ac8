// Tables' questions, mixed models and outliers, as the page meets them.

#include <fmt/format.h>

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "session/computer.hpp"

namespace ezmap::test {
namespace {

using Catch::Approx;
using Catch::Matchers::ContainsSubstring;

void paste(Tab& tab, const std::string& cells) {
    tab.run([&](Session& it) { it.table.adopt("", read_pasted_cells(cells)); });
}

void answer(Tab& tab, const TableAnswers& answers) {
    tab.run([&](Session& it) { it.table.set_options({answers}); });
}

double mean_rate(const Tab& tab) {
    REQUIRE(tab.session.follow_up.many_eyes());
    return tab.session.follow_up.many_eyes()->cohort.mean_slope_per_year->value;
}

}  // namespace

TEST_CASE("A table's patient and unit of time are asked for, and the unit goes with its column") {
    Computer computer;
    Tab tab(computer);
    paste(tab,
          "Klinik,Nr,Time,Follow-up,Area "
          "(mm²)\nUlm,7,0,0,8\nUlm,7,12,1,7\nUlm,9,0,0,5\nUlm,9,24,2,3\n");
    CHECK_THAT(tab.text(), ContainsSubstring("Which column names the patient?"));
    Following::Columns columns = tab.session.follow_up.columns();
    columns.patient = tab.session.table.guess().names.at(1);
    tab.run([&](Session& it) { it.follow_up.set_columns(columns); });
    CHECK(tab.session.follow_up.problem()->question == TableQuestion::Topic::time_unit);
    answer(tab, {.time_unit = TimeUnit::months});
    CHECK(mean_rate(tab) == Approx(-1));
    CHECK_THAT(tab.text(), ContainsSubstring("2 patients (Nr). Time is read as months"));

    columns.time->column += 1;
    tab.run([&](Session& it) { it.follow_up.set_columns(columns); });
    CHECK(tab.session.follow_up.problem());
}

TEST_CASE("A table with a row for each grader gives one's rate, and the two's agreement") {
    Computer computer;
    Tab tab(computer);
    paste(tab, "Patient,Year,Grader,Area (mm²)\nP1,0,A,8\nP1,0,B,9\nP1,1,A,7\nP1,1,B,7.5\n");
    RowChoice rows = tab.session.follow_up.problem()->rows;
    rows.value = rows.values.at(1);
    answer(tab, {.rows = {rows}});
    CHECK(mean_rate(tab) == Approx(-1.5));
    tab.run([](Session& it) { it.show(Screen::agreement); });
    REQUIRE(tab.session.agreement.result());
    CHECK(tab.session.agreement.result()->agreement.methods[0].differences->bias.value == -0.75);
    CHECK(tab.session.agreement.csv().bytes.starts_with("\uFEFFmethod,"));
}

TEST_CASE("A manifest's arms are compared by the mixed model, and a trial is planned from it") {
    Computer computer;
    std::string manifest = "path,arm\n";
    std::vector<std::string> paths{"list.csv"};
    // Tenths of a mm², which fall by 2, 3, 1 and 1.5 a year.
    const std::vector<std::vector<int>> sizes{{11, 10, 7}, {9, 6, 3}, {7, 5, 5}, {10, 9, 7}};
    for (int patient = 0; patient < 4; ++patient) {
        for (int visit = 0; visit < 3; ++visit) {
            paths.push_back(fmt::format("{}-{}.vol", patient, visit));
            computer.scans[paths.back()] =
                visit_file(fmt::format("P{}", patient), 2021 + visit, sizes[patient][visit]);
            manifest += fmt::format("{},{}\n", paths.back(), patient < 2 ? "Sham" : "Drug");
        }
    }
    computer.files["list.csv"] = {manifest.begin(), manifest.end()};
    Tab tab(computer, paths);
    const Modelling& modelling = tab.session.modelling;
    tab.run([](Session& it) {
        it.show(Screen::follow_up);
        it.follow_up.follow(std::nullopt);
        it.modelling.set_choices({Modelling::View::model});
    });
    REQUIRE(modelling.model());
    CHECK(modelling.model()->groups.at(0).name == "Sham");
    CHECK(modelling.model()->fit.differences.at(0).value == Approx(0.125).epsilon(0.002));
    CHECK_THAT(modelling.report().bytes, ContainsSubstring("value ~ years * group"));

    tab.run([](Session& it) {
        it.modelling.set_choices(
            {Modelling::View::trial, {.trial = {.slowing_percent = 30}, .every_scale = true}});
    });
    CHECK(modelling.findings()->tables.at(0).rows.size() == 3);
    CHECK(modelling.values().name == "plan.values.csv");
    tab.run([](Session& it) {
        it.modelling.set_choices(
            {Modelling::View::trial, {.trial = {.power_percent = 8}, .every_scale = true}});
    });
    CHECK_FALSE(modelling.findings());
    CHECK_THAT(tab.text(), ContainsSubstring("The power must be from 50"));
    CHECK(tab.session.study().cohort_plan() ==
          CohortPlan{.trial = {.slowing_percent = 30}, .every_scale = true});
}

TEST_CASE(
    "A point of Agreement opens where the two differ, with the method shown over the reference") {
    Computer computer;
    Tab tab(computer, computer.three_visits());
    for (const int scan : {0, 1}) tab.erase_bscan(tab.row(scan).id, 13 + scan);
    tab.run([](Session& it) { it.show(Screen::agreement); });
    CHECK(tab.session.agreement.result()->agreement.methods[0].differences->bias.value > 0);
    tab.run([](Session& it) { it.agreement.look_at(0, 1); });
    CHECK(tab.session.bscan() == 14);
    const ScanView scan = *tab.session.scan();
    const auto column = static_cast<std::size_t>(tab.session.cursor().column);
    CHECK(scan.measured()->map.row(14)[column] == EzState::present);
    CHECK(scan.compared->measured->map.row(14)[column] == EzState::absent);
}

}  // namespace ezmap::test
