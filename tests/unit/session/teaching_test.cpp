// Practice, what a student hands in, and what a teacher makes of a class's files.

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "session/computer.hpp"

namespace ezmap::test {
namespace {

using Catch::Approx;
using Catch::Matchers::ContainsSubstring;
using Stage = Practice::Stage;
using Cells = std::vector<std::string>;

/// The first two eyes of the set "week 3", with 1.1 and 0.5 mm². Their numbers must never change.
Computer classroom_computer() {
    Computer computer;
    computer.scans["practice-540764001.vol"] = visit_file("P-1", 2021, 11);
    computer.scans["practice-540764002.vol"] = visit_file("P-2", 2021, 5);
    for (auto& [path, file] : computer.scans) {
        file.info.simulated = true;
        file.info.has_stored_lines = true;
    }
    return computer;
}

void begin(Tab& tab) {
    tab.run([](Session& it) {
        it.practice.choose_set(" Week 3");
        it.practice.open_next_case();
    });
    REQUIRE(tab.session.practice.stage() == Stage::grading);
}

/// Marks whole B-scans, of 0.2 mm² each, and asks for the truth.
void grade(Tab& tab, int first_bscan, int bscans) {
    tab.run([&](Session& it) {
        for (int bscan = first_bscan; bscan < first_bscan + bscans; ++bscan)
            it.desk.tools.mark_whole(it.selected(), bscan, EzState::present);
        it.practice.reveal();
    });
}

std::string hand_in(Computer& computer, const Tab& tab, const std::string& student) {
    const Download file = tab.session.practice.file(student);
    computer.files[file.name] = Bytes(file.bytes.begin(), file.bytes.end());
    return file.name;
}

}  // namespace

TEST_CASE("An untouched eye is not scored, and a marked one only once", "[teaching]") {
    Computer computer = classroom_computer();
    Tab tab(computer);
    begin(tab);
    const Practice& practice = tab.session.practice;
    grade(tab, 0, 0);
    CHECK(practice.stage() == Stage::grading);
    CHECK(tab.session.is_masked());
    CHECK(practice.scores().cases.empty());
    CHECK_THAT(tab.text(), ContainsSubstring("Mark the EZ first"));

    // 0.5 of its 1.0 mm² lie in the truth's 1.1.
    grade(tab, 8, 5);
    grade(tab, 0, 0);
    REQUIRE(practice.scores().cases.size() == 1);
    CHECK(practice.shown()->dice() == Approx(1 / 2.1));
    CHECK_THAT(tab.text(),
               ContainsSubstring("Case 1: Dice 0.48. You found 1.00 mm²; the truth is 1.10 mm²."));
    CHECK(tab.session.notice_count() == 0);
}

TEST_CASE("A second student has the same eyes, blank, and none of the first one's scores",
          "[teaching]") {
    Computer computer = classroom_computer();
    Tab tab(computer);
    const Practice& practice = tab.session.practice;
    const bool named = GENERATE(false, true);
    if (named) tab.run([](Session& it) { it.set_reader("Reader A"); });
    begin(tab);
    const ScanId first_eye = tab.session.selected();
    grade(tab, 8, 5);
    tab.run([&](Session& it) { named ? it.set_reader("Reader B") : it.practice.end(); });
    CHECK(practice.stage() == Stage::off);

    begin(tab);
    CHECK(tab.session.selected() == first_eye);
    grade(tab, 9, 3);
    REQUIRE(practice.scores().cases.size() == 1);
    CHECK(practice.shown()->area_mm2 == Approx(0.6));
    if (!named) return;
    tab.run([](Session& it) { it.set_reader("Reader A"); });
    CHECK(practice.scores().cases.at(0).area_mm2 == Approx(1));
    CHECK(tab.session.scan()->measured()->ez_area_mm2 == Approx(1));
}

TEST_CASE("A student revisits a score with its truth, and starts over", "[teaching]") {
    Computer computer = classroom_computer();
    Tab tab(computer);
    const Practice& practice = tab.session.practice;
    begin(tab);
    const ScanId first_eye = tab.session.selected();
    grade(tab, 8, 5);
    begin(tab);
    grade(tab, 9, 3);

    const bool from_list = GENERATE(false, true);
    tab.run([&](Session& it) { from_list ? it.select(first_eye) : it.practice.revisit(1); });
    CHECK(practice.shown()->number == 1);
    CHECK(tab.session.scan()->measured()->ez_area_mm2 == Approx(1));
    CHECK(tab.session.scan()->compared->measured->ez_area_mm2 == Approx(1.1));

    tab.run([](Session& it) { it.practice.start_over(); });
    CHECK(practice.stage() == Stage::grading);
    CHECK(practice.scores().cases.empty());
    CHECK(tab.session.selected() == first_eye);
}

TEST_CASE("A class's files give its agreement with the truth, and where it erred", "[teaching]") {
    Computer computer = classroom_computer();
    Tab first(computer);
    begin(first);
    grade(first, 8, 5);
    const std::string halfway = hand_in(computer, first, "=A/1");
    CHECK(halfway == "practice--A-1.ezpractice");
    begin(first);
    grade(first, 8, 5);
    Tab second(computer);
    begin(second);
    grade(second, 5, 11);

    const Tab teacher(
        computer, {hand_in(computer, second, "=B"), halfway, hand_in(computer, first, "Reader A")});
    CHECK(teacher.session.screen() == Screen::agreement);
    CHECK_THAT(teacher.text(), ContainsSubstring("count once"));
    const Findings& findings = *teacher.session.classroom.findings();
    CHECK_THAT(findings.lead, ContainsSubstring("2 students graded 2 eyes"));
    CHECK(findings.tables[0].rows[0] == Cells{"Case 1", "2", "1.10", "0.57", "0.30", "0.80", "6"});
    CHECK(findings.tables[1].rows[1] == Cells{"Reader A", "2", "0.57", "0.20", "0.30", "0.50"});

    const std::vector<Point>& points = findings.plots[0].series.back().points;
    REQUIRE(points.size() == 3);
    CHECK(points[1].x == Approx(1.05));
    CHECK(points[1].y == Approx(-0.1));
    CHECK(teacher.session.classroom.describe(1) == "Reader A, case 1");
    CHECK(findings.plots[1].title == "Where they erred: Case 1");
    CHECK_THAT(teacher.session.classroom.csv().bytes, ContainsSubstring("'=B,week 3,1,2.2"));
}

TEST_CASE("A damaged file of scores is named, and the others still count", "[teaching]") {
    Computer computer = classroom_computer();
    Tab student(computer);
    begin(student);
    grade(student, 8, 5);
    const std::string good = hand_in(computer, student, "Reader A");
    std::string text = student.session.practice.file("Reader B").bytes;
    const auto [from, to] = GENERATE(table<std::string, std::string>({
        {"\"width\":200", "\"width\":2"},
        {"\"marked\":[", "\"marked\":[-5,-1,"},
        {"\"number\":1", "\"number\":1.5"},
        {"\"ezmap_practice\":1", "\"ezmap_practice\":2"},
        {"{", "["},
    }));
    text.replace(text.find(from), from.size(), to);
    computer.files["bad.ezpractice"] = Bytes(text.begin(), text.end());

    const Tab teacher(computer, {"bad.ezpractice", good});
    REQUIRE(teacher.session.notice_count() == 1);
    CHECK(teacher.session.notices(1)[0].error);
    CHECK_THAT(teacher.session.notices(1)[0].text, ContainsSubstring("bad.ezpractice: "));
    CHECK_THAT(teacher.session.classroom.findings()->lead, ContainsSubstring("1 student graded"));
}

TEST_CASE("No practice eye joins a trial", "[teaching]") {
    Computer computer;
    Tab tab(computer, computer.three_visits());
    tab.run([](Session& it) {
        it.trial.edit_protocol();
        it.trial.apply_protocol();
    });
    REQUIRE(tab.session.study().protocol() != nullptr);
    tab.run([](Session& it) { it.practice.open_next_case(); });
    CHECK(tab.session.study().scans().size() == 3);
    CHECK_THAT(tab.text(), ContainsSubstring("Practise in another tab"));
}

TEST_CASE("An unknown simulated case is refused with the names that there are", "[teaching]") {
    Computer computer;
    Tab tab(computer);
    tab.run([](Session& it) { it.opening.open_simulated("late"); });
    CHECK_THAT(tab.text(), ContainsSubstring("normal, early, moderate, advanced, oedema"));
}

}  // namespace ezmap::test
