// What the record says of a grading is what happened to it.

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "report/map_as_drawn.hpp"
#include "report/scan/bscan_figure.hpp"
#include "report/tables/study_records.hpp"
#include "scan/error.hpp"
#include "session/computer.hpp"
#include "study/island.hpp"
#include "study/readers.hpp"

namespace ezmap::test {
namespace {

using Catch::Approx;
using Catch::Matchers::ContainsSubstring;

void work_as(Tab& tab, const std::string& reader) {
    tab.run([&](Session& it) { it.set_reader(reader); });
}

const NamedGrading& shown(const Tab& tab) {
    const ScanView view = tab.session.scan().value();
    return *view.whole->find(view.shown->id);
}

void sign(Tab& tab) {
    tab.run([&](Session& it) { it.desk.sign_off(shown(tab).id); });
}

void review(Tab& tab, const std::string& reader, bool approved, const std::string& comment = "") {
    work_as(tab, reader);
    tab.run([&](Session& it) { it.desk.review(shown(tab).id, approved, comment); });
}

void start_worklist(Tab& tab, const std::string& reader,
                    Worklist::Start start = Worklist::Start::automatic) {
    work_as(tab, reader);
    tab.run([&](Session& it) { it.worklist.start(start); });
}

void sign_and_go_on(Tab& tab) {
    tab.run([](Session& it) { it.worklist.sign_off_and_go_on(); });
}

std::string first_row(const Tab& tab) {
    return json_line(result_row(tab.session.study(), tab.row(0).id));
}

/// Of three visits, Reader A has corrected the first to 1.0 mm².
struct Corrected {
    Computer computer;
    Tab tab{computer, computer.three_visits()};

    Corrected() {
        work_as(tab, "Reader A");
        tab.erase_bscan(tab.row(0).id, 5);
    }
};

}  // namespace

TEST_CASE_METHOD(Corrected, "Who has opened another reader's study is not masked") {
    tab.session.saving.images_chosen = true;
    Tab other(computer, {tab.save()});
    start_worklist(other, "Reader B");
    CHECK_THAT(other.session.worklist.why_not_masked(), ContainsSubstring("earlier work"));
    for (int left = 3; left > 0; --left) sign_and_go_on(other);
    for (const int visit : {0, 1, 2}) {
        const NamedGrading& reading = *other.scan(visit).find("Reader B");
        CHECK_FALSE(reading.record.masked);
        CHECK_THAT(readers_text(reading), ContainsSubstring("Not masked"));
    }
}

TEST_CASE("Leaving the worklist is on record, and unmasks what was not signed") {
    Computer computer;
    Tab tab(computer, computer.three_visits());
    start_worklist(tab, "Reader A");
    const ScanId done = tab.session.selected();
    sign_and_go_on(tab);
    const ScanId scan = tab.session.selected();
    const bool had_begun = GENERATE(false, true);
    if (had_begun) tab.erase_bscan(scan, 10);
    tab.run([](Session& it) { it.worklist.leave(); });
    const Study& study = tab.session.study();
    CHECK(std::ranges::count(study.audit(), "Left the masked worklist", &AuditEntry::what) == 1);

    tab.run([&](Session& it) { it.compare_with(study.scan(scan).find("Automatic")->id); });
    if (had_begun) {
        tab.erase_bscan(scan, 9);
        sign(tab);
    } else {
        start_worklist(tab, "Reader A");
        for (int left = 2; left > 0; --left) sign_and_go_on(tab);
    }
    CHECK(of_record(study, scan).record.name == "Reader A");
    CHECK_FALSE(of_record(study, scan).record.masked);
    CHECK(of_record(study, done).record.masked);
}

TEST_CASE("A masked draft that is finished outside the worklist is not masked") {
    Computer computer;
    const std::vector<std::string> paths{computer.three_visits()[0]};
    Tab tab(computer, paths);
    start_worklist(tab, "Reader A");
    tab.erase_bscan(tab.session.selected(), 10);
    Tab later(computer, {tab.save()});
    work_as(later, "Reader A");
    later.run([&](Session& it) { it.show_grading(later.scan(0).find("Reader A (masked)")->id); });
    sign(later);
    CHECK(later.row(0).grading == "Reader A");
    CHECK_THAT(first_row(later), ContainsSubstring(R"("masked":null)"));
}

TEST_CASE_METHOD(Corrected,
                 "Who only signs has not corrected, and nobody reviews their own strokes") {
    work_as(tab, "Reader B");
    sign(tab);
    CHECK_THAT(readers_text(shown(tab)), ContainsSubstring("Corrected by Reader A") &&
                                             !ContainsSubstring("Corrected by Reader B"));
    CHECK_THAT(first_row(tab),
               ContainsSubstring(R"("corrected_by":"Reader A","signed_off_by":"Reader B")"));
    review(tab, "Reader A", true);
    CHECK(shown(tab).record.reviews.empty());
    CHECK_THAT(tab.session.notices(1).at(0).text, ContainsSubstring("your own corrections"));

    tab.run([&](Session& it) { it.open_scan(tab.row(1).id); });
    sign(tab);
    CHECK_THAT(readers_text(shown(tab)), !ContainsSubstring("Corrected by"));
    CHECK_THAT(tab.session.exports.report().bytes,
               ContainsSubstring(">nobody<") && !ContainsSubstring("corrected by a reader"));
    CHECK(authors_of(of_record(reopened(tab.session.study()), ScanId{2})).empty());
}

TEST_CASE_METHOD(Corrected,
                 "A returned grading counts nowhere, and is called returned everywhere") {
    sign(tab);
    review(tab, "Reader B", false, "Too wide");
    CHECK_FALSE(tab.row(0).numbers);
    CHECK(tab.row(0).summary == "Returned");
    CHECK_THAT(first_row(tab),
               ContainsSubstring(R"("ez_area_mm2":null)") &&
                   ContainsSubstring(R"("review":"returned","reviewed_by":"Reader B")"));
    CHECK_THAT(tab.session.exports.report().bytes,
               ContainsSubstring("Returned by") && !ContainsSubstring("Rejected"));
    CHECK_THROWS_AS(tab.session.desk.choose_record(shown(tab).id), InputError);
    CHECK(tab.mm2_per_year() == Approx(-0.4).epsilon(0.002));
    tab.run([](Session& it) { it.show(Screen::cohort); });
    CHECK(std::ranges::count(tab.session.cohort.rows()[0].cells, "Returned by Reader B") == 1);

    SECTION("and a second review keeps the first") {
        review(tab, "Reader C", true, "Right after all");
        CHECK(tab.area_mm2(0) == Approx(1.0));
        Tab later(computer, {tab.save()});
        later.run([&](Session& it) { it.open_scan(later.row(0).id); });
        CHECK_THAT(later.session.exports.report().bytes,
                   ContainsSubstring("Too wide") && ContainsSubstring("Right after all"));
    }
}

TEST_CASE_METHOD(Corrected, "An axial length changes no signed number") {
    sign(tab);
    review(tab, "Reader B", true);
    const GradingId approved = shown(tab).id;
    tab.run([](Session& it) { it.enter_values({.numbers = {"", "", "", "26"}}); });
    CHECK(*tab.session.scan()->measured()->ez_area_mm2 == Approx(1.0));
    CHECK(tab.session.scan()->info.um_across == 10);
    CHECK(tab.row(0).summary == "To be signed again");
    Study saved = reopened(tab.session.study());
    const StudyScan& scan = saved.scan(ScanId{1});
    CHECK(Editor(saved).shown(scan.id)->record.name == "Reader A");
    CHECK_THAT(json_line(study_record(saved, scan.id, scan.held_back()->id)),
               ContainsSubstring(R"("um_across":10.0)"));

    sign(tab);
    const double scale = 1000 * 0.01306 * (26 - 1.82) * 7 / 200 / 10;
    CHECK(tab.area_mm2(0) == Approx(scale * scale));
    CHECK(shown(tab).record.reviews.empty());
    CHECK(*tab.session.study().numbers(tab.row(0).id, approved).ez_area_mm2 == Approx(1.0));
}

TEST_CASE_METHOD(Corrected, "The same images at a slightly other scale change no signed number") {
    sign(tab);
    Tab later(computer, {tab.save()});
    computer.scans.at("2021.vol").info.um_across = 10.2;
    later.open({"2021.vol"});
    CHECK_FALSE(later.scan(0).awaits_images);
    CHECK(later.area_mm2(0) == Approx(1.0));
}

TEST_CASE("A worklist that is started before Restore goes on where it was") {
    Computer computer;
    const std::vector<std::string> paths = computer.three_visits();
    {
        Tab tab(computer, paths);
        start_worklist(tab, "Reader A");
        sign_and_go_on(tab);
    }
    Tab tab(computer, paths);
    start_worklist(tab, "Reader A");
    CHECK(tab.session.worklist.place() == "1 of 2");
    for (int left = 2; left > 0; --left) sign_and_go_on(tab);
    CHECK(tab.session.autosaving.offers().empty());
    for (const int visit : {0, 1, 2}) {
        CHECK(tab.scan(visit).gradings.size() == 2);
        CHECK(tab.row(visit).grading == "Reader A (masked)");
    }
}

TEST_CASE("An untouched blank is signed only on the reader's word that there is no EZ") {
    Computer computer;
    Tab tab(computer, {computer.three_visits()[0]});
    start_worklist(tab, "Reader A", Worklist::Start::blank);
    CHECK(tab.session.worklist.is_empty_blank());
    sign_and_go_on(tab);
    CHECK(tab.session.worklist.place() == "1 of 1");
    tab.run([](Session& it) { it.worklist.sign_off_and_go_on(true); });
    CHECK(tab.area_mm2(0) == 0);

    tab.run([](Session& it) { it.desk.begin_blank(); });
    CHECK_THROWS_AS(tab.session.desk.sign_off(shown(tab).id), InputError);
}

TEST_CASE_METHOD(Corrected, "A stretch that is marked ungradable inside the EZ shows") {
    tab.run([&](Session& it) {
        it.desk.take_up(Tool::ungradable);
        it.desk.press({.surface = Surface::bscan, .at = {10, 90}});
        it.desk.drag({.surface = Surface::bscan, .at = {10, 110}});
        it.desk.tools.release();
        it.move_cursor({10, 100});
    });
    const ScanView view = tab.session.scan().value();
    CHECK(*view.measured()->ez_area_mm2 == Approx(1.0));
    CHECK(states_as_drawn(*view.shown->content, view.measured()->map, 10)[100] ==
          EzState::ungradable);
    for (const Download& file :
         {tab.session.exports.map(nullptr, false, false), tab.session.exports.bscan(false)}) {
        CHECK_THAT(file.bytes, ContainsSubstring("Ungradable"));
    }
}

TEST_CASE("The B-scan of a grading with only a short EZ line is drawn whole") {
    Image image(200, 120);
    for (int row = 0; row < image.height; ++row) std::fill_n(image.row(row), 200, 2 * row);
    const auto picture_of = [&](const GradedBScan& graded) {
        const std::string svg = bscan_svg(small_raster(), image, graded, graded.ez);
        const std::size_t start = svg.find("base64,");
        return svg.substr(start, svg.find('"', start) - start);
    };
    const GradedBScan blank(200, EzState::absent);
    GradedBScan short_line = blank;
    std::fill_n(short_line.line(Line::ez).begin() + 90, 20, 80.F);
    short_line.line(Line::ez)[95] = 81;
    CHECK(picture_of(short_line) == picture_of(blank));
    CHECK(picture_of(square_island().bscans[10]) != picture_of(blank));
}

TEST_CASE_METHOD(Corrected, "The map is exported as shown") {
    const Exports& exports = tab.session.exports;
    CHECK_THAT(exports.map(nullptr, false, false).bytes, ContainsSubstring("1.00 mm²"));
    tab.run([&](Session& it) { it.compare_with(tab.scan(0).find("Automatic")->id); });
    CHECK_THAT(exports.map(nullptr, false, false).bytes,
               ContainsSubstring("Extra: only Reader A") &&
                   ContainsSubstring("Missed: only Automatic") && ContainsSubstring("Dice 0.952"));
    const Download bare = exports.map(nullptr, false, true, false);
    CHECK_THAT(exports.map(nullptr, false, false, false).bytes,
               !ContainsSubstring("No EZ") && !ContainsSubstring("Dice 0"));
    tab.erase_bscan(tab.row(0).id, 10);
    CHECK(exports.map(nullptr, false, true, false).bytes == bare.bytes);
}

}  // namespace ezmap::test
