// Opening and analysing, looking, and what a masked reader sees.

#include <algorithm>
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "formats/common/text.hpp"
#include "scan/error.hpp"
#include "session/computer.hpp"

namespace ezmap::test {
namespace {

using Catch::Approx;
using Catch::Matchers::ContainsSubstring;

/// For a table without quoted cells before that column.
std::vector<std::string> column_of(const std::string& csv, std::size_t column) {
    std::vector<std::string> cells;
    for (const std::string_view line :
         split(std::string_view(csv).substr(byte_order_mark.size()), "\r\n")) {
        cells.emplace_back(split(line, ",").at(column));
    }
    return cells;
}

Bytes text_file(std::string_view text) { return {text.begin(), text.end()}; }

void enter(Tab& tab, const std::function<void(TypedValues&)>& type) {
    TypedValues typed = TypedValues::of(*tab.session.scan()->whole);
    type(typed);
    tab.run([&](Session& it) { it.enter_values(typed); });
}

}  // namespace

TEST_CASE("Looking at another grading, or at a point in Agreement, changes no result") {
    Computer computer;
    Tab tab(computer, computer.three_visits());
    for (const int scan : {0, 1}) tab.erase_bscan(tab.row(scan).id, 5 + scan);
    const double rate = tab.mm2_per_year();
    CHECK(rate == Approx(-0.25).epsilon(0.002));
    const std::uint64_t revision = tab.session.study().revision();
    const GradingId automatic = tab.scan(0).find("Automatic")->id;

    if (GENERATE(false, true)) {
        tab.run([&](Session& it) {
            it.open_scan(tab.row(0).id);
            it.show_grading(automatic);
        });
        CHECK_THAT(tab.text(), ContainsSubstring("Automatic, not of record"));
    } else {
        tab.run([](Session& it) { it.show(Screen::agreement); });
        tab.run([](Session& it) { it.agreement.look_at(0, 0); });
        CHECK(tab.session.scan()->shown->id == automatic);
        CHECK_THAT(tab.text(), ContainsSubstring("Automatic, not of record"));
    }
    CHECK(tab.mm2_per_year() == rate);
    CHECK(tab.session.study().revision() == revision);

    tab.run([&](Session& it) { it.desk.choose_record(automatic); });
    CHECK(tab.mm2_per_year() == Approx(-0.3).epsilon(0.002));
    CHECK(tab.session.study().audit().back().new_value == "Automatic");
}

TEST_CASE("Cancelling another analysis leaves the finished result on screen") {
    Computer computer;
    Tab tab(computer, {computer.three_visits()[0]});
    const std::string method = GENERATE("default", "unet");
    tab.run([&](Session& it) { it.method.choose({.name = method}); }, 1);
    REQUIRE(tab.session.analysis());
    tab.run([](Session& it) { it.cancel_analysis(); });
    CHECK(tab.scan(0).gradings.size() == 1);
    CHECK(tab.area_mm2(0) == Approx(1.1));
    CHECK(tab.session.scan()->shows_record());
}

TEST_CASE("After a switch of method, each number stands under the method that made it") {
    Computer computer;
    const std::vector<std::string> paths = computer.three_visits();
    Tab tab(computer, {paths[0]});
    tab.run([](Session& it) { it.method.choose({.name = "unet"}); }, 1);
    CHECK(tab.row(0).grading == "Automatic");
    CHECK(tab.area_mm2(0) == Approx(1.1));
    if (GENERATE(false, true)) {
        tab.wait();
        CHECK(tab.row(0).grading == "Automatic (unet)");
        CHECK(tab.area_mm2(0) == Approx(1.0));
    }
    tab.open({paths[1], paths[2]}, 3);
    tab.run([](Session& it) {
        it.method.choose({});
        it.method.analyse_all();
    });
    for (const int scan : {0, 1, 2}) CHECK(tab.row(scan).grading == "Automatic");
    CHECK(tab.area_mm2(0) == Approx(1.1));
}

TEST_CASE("A scan whose analysis fails has no number, though its file has lines") {
    Computer computer;
    const std::vector<std::string> paths = computer.three_visits();
    computer.scans.at(paths[2]).is_cut_short = true;
    computer.scans.at(paths[2]).info.has_stored_lines = true;
    Tab tab(computer, paths);
    tab.run([&](Session& it) { it.open_scan(tab.row(2).id); });
    REQUIRE(tab.scan(2).find("Lines in the file") != nullptr);
    CHECK(tab.row(2).summary == "Failed");
    CHECK_FALSE(tab.session.scan()->shown);
    CHECK(tab.mm2_per_year() == Approx(-0.2).epsilon(0.002));
}

TEST_CASE("One scan under two names counts once") {
    Computer computer;
    std::vector<std::string> paths = computer.three_visits();
    computer.scans["copy/again.vol"] = computer.scans.at(paths[2]);
    paths.insert(paths.begin() + GENERATE(0, 3), "copy/again.vol");
    Tab tab(computer, paths);
    CHECK(tab.session.list.rows().size() == 3);
    CHECK_THAT(tab.text(), ContainsSubstring("counts once"));
    CHECK(tab.mm2_per_year() == Approx(-0.3).epsilon(0.002));
}

TEST_CASE("An axial length makes each result again in its place, and the shown one stays") {
    Computer computer;
    Tab tab(computer, {computer.three_visits()[0]});
    tab.run([](Session& it) { it.method.choose({.name = "unet"}); });
    enter(tab, [](TypedValues& typed) { typed.numbers[3] = "26"; });
    REQUIRE(tab.scan(0).gradings.size() == 2);
    for (const NamedGrading& grading : tab.scan(0).gradings) {
        CHECK(grading.made_with.axial_length_mm == 26);
    }
    CHECK(tab.session.scan()->shown->name == "Automatic (unet)");
    const double magnification = 0.01306 * (26 - 1.82) * 7 / 2;
    CHECK(tab.area_mm2(0) == Approx(magnification * magnification));
}

TEST_CASE("A preset stays flagged when one field is edited, and a typed spacing is not read") {
    Computer computer;
    Tab tab(computer, {computer.three_visits()[0]});
    const bool from_preset = GENERATE(false, true);
    if (from_preset) {
        enter(tab, [&](TypedValues& typed) { typed.fill_from_preset(0, tab.scan(0).info); });
    }
    enter(tab, [](TypedValues& typed) { typed.numbers[2] = "120"; });
    CHECK(tab.scan(0).info.um_between == 120);
    CHECK(tab.scan(0).info.scale_origin ==
          (from_preset ? ScaleOrigin::preset : ScaleOrigin::entered));
}

TEST_CASE("A manifest names the patients, and Cohort's CSV is the table as it is shown") {
    Computer computer;
    computer.scans["trial/a.vol"] = visit_file("X-2", 2021, 11);
    computer.scans["trial/b.vol"] = visit_file("X-3", 2021, 5);
    computer.scans["trial/c.vol"] = visit_file("X-4", 2021, 9);
    computer.scans["trial/c.vol"].is_cut_short = true;
    computer.files["trial/list.csv"] =
        text_file("path,patient,visit\na.vol,RP10,Month 0\nb.vol,RP2,Month 0\nc.vol,RP3,Month 6\n");
    Tab tab(computer, {"trial/a.vol", "trial/b.vol", "trial/c.vol", "trial/list.csv"});
    tab.session.exports.every_grading = tab.session.exports.with_identity = true;
    tab.erase_bscan(tab.row(2).id, 5);
    tab.run([](Session& it) { it.show(Screen::cohort); });
    using Cells = std::vector<std::string>;
    CHECK(column_of(tab.session.cohort.csv().bytes, 0) == Cells{"patient", "RP2", "RP3", "RP10"});
    CHECK(tab.scan(1).visit.name == "Month 6");

    tab.run([](Session& it) { it.cohort.sort_by("EZ area", true); });
    Cells shown{"patient"};
    for (const CohortTable::Row& row : tab.session.cohort.rows()) shown.push_back(row.cells[0]);
    CHECK(shown == Cells{"patient", "RP10", "RP2", "RP3"});
    const std::string csv = tab.session.cohort.csv().bytes;
    CHECK(column_of(csv, 0) == shown);
    CHECK_THAT(csv, ContainsSubstring("It is cut short.") && !ContainsSubstring("X-2"));
}

TEST_CASE("A manifest that is opened alone waits for its scans") {
    Computer computer;
    const std::vector<std::string> paths = computer.three_visits();
    computer.files["list.csv"] = text_file(
        "path;patient;axial_length_mm\n2021.vol;RP1;24,5\n2022.vol;RP1;\n2023.vol;RP2;\n");
    Tab tab(computer, {"list.csv"});
    CHECK_THAT(tab.text(), ContainsSubstring("This is a manifest"));
    tab.open(paths);
    CHECK(tab.scan(0).entered.axial_length_mm == 24.5);
    CHECK(tab.row(1).patient_name == "RP1");
    CHECK(tab.row(2).patient_name == "RP2");
}

TEST_CASE("A manifest with a bad cell opens none of its scans") {
    Computer computer;
    computer.three_visits();
    computer.files["list.csv"] = text_file("path,eye\n2021.vol,OD\n2022.vol,both\n");
    const Tab tab(computer, {"list.csv", "2021.vol", "2022.vol"});
    CHECK(tab.session.list.rows().empty());
    CHECK_THAT(tab.text(), ContainsSubstring("both") && ContainsSubstring("were not opened"));
}

TEST_CASE("A left-out visit goes by the name that the list shows") {
    Computer computer;
    Tab tab(computer, computer.three_visits());
    if (GENERATE(false, true)) {
        tab.run([&](Session& it) { it.set_label(tab.row(0).patient, "RP2"); });
    }
    tab.run([&](Session& it) {
        it.follow_up.set_left_out(tab.row(2).id, "");
        it.follow_up.follow(std::nullopt);
        it.show(Screen::follow_up);
    });
    const std::string& name = tab.row(2).patient_name;
    CHECK_THAT(tab.row(2).patient_title, ContainsSubstring(name));
    CHECK_THAT(tab.session.modelling.report().bytes, ContainsSubstring(name + " OD 2023-01-01"));
}

TEST_CASE("A masked reader gets no name, date, number or other grading") {
    Computer computer;
    Tab tab(computer, computer.three_visits());
    tab.run([](Session& it) {
        it.set_reader("Reader A");
        it.worklist.start(Worklist::Start::automatic);
    });
    for (int left = 3; left > 0; --left) {
        REQUIRE(tab.session.is_masked());
        CHECK(tab.session.study().scans().empty());
        CHECK(tab.session.list.rows().empty());
        const ScanView view = tab.session.scan().value();
        CHECK(view.shown->name == "Reader A (masked)");
        CHECK(view.gradings.empty());
        CHECK(view.info.identity == Identity{});
        CHECK_FALSE(view.info.date);
        CHECK_FALSE(view.measured()->ez_area_mm2);
        for (const char* secret : {"RP-7", "202", ".vol", "mm²"}) {
            CHECK_THAT(tab.text(), !ContainsSubstring(secret));
        }
        CHECK_THROWS_AS(tab.session.exports.report(), InputError);
        tab.run([](Session& it) { it.worklist.sign_off_and_go_on(); });
    }
    CHECK_FALSE(tab.session.is_masked());
    for (const int scan : {0, 1, 2}) CHECK(tab.scan(scan).grading_of_record()->record.masked);
}

}  // namespace ezmap::test
