// Saving, reopening, and what the browser stores.

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "session/computer.hpp"
#include "simulate/simulated_eye.hpp"
#include "study/island.hpp"
#include "study/listing.hpp"

namespace ezmap::test {
namespace {

using Catch::Approx;
using Catch::Matchers::ContainsSubstring;

void work_as(Tab& tab, const std::string& reader) {
    tab.run([&](Session& it) { it.set_reader(reader); });
}

/// As if another version had measured it.
Bytes with_other_rules(const Bytes& file) {
    StudyMembers members = read_study_members(file_of(file));
    Bytes& manifest = members.at(std::string(study_manifest));
    const std::string_view key = R"("rules":")";
    manifest.at(as_text(manifest).find(key) + key.size()) = 'x';
    std::vector<ZipMember> listed{{std::string(study_manifest), manifest}};
    for (const auto& [path, bytes] : members) {
        if (path != study_manifest) listed.push_back({path, bytes});
    }
    return write_zip(listed);
}

void restore_all(Tab& tab) {
    for (std::size_t left = tab.session.autosaving.offers().size(); left > 0; --left) {
        tab.run([](Session& it) {
            if (!it.autosaving.offers().empty()) it.autosaving.restore(it.autosaving.offers()[0]);
        });
    }
    CHECK(tab.session.autosaving.offers().empty());
}

}  // namespace

TEST_CASE("A whole job: open, correct, sign, review, leave a visit out, save, reopen, same rate") {
    Computer computer;
    const std::vector<std::string> paths = computer.three_visits();
    Tab tab(computer, paths);
    CHECK(tab.mm2_per_year() == Approx(-0.3).epsilon(0.002));
    CHECK_FALSE(tab.session.has_unsaved_work());

    work_as(tab, "Reader A");
    tab.erase_bscan(tab.row(0).id, 5);
    const GradingId corrected = tab.scan(0).of_record;
    tab.run([&](Session& it) { it.desk.sign_off(corrected); });
    work_as(tab, "Reader B");
    tab.run([&](Session& it) {
        it.desk.review(corrected, true, "Agreed");
        it.follow_up.set_left_out(tab.row(2).id, "Blinked");
        it.follow_up.set_plan({.noise = {0.03}});
    });
    const double rate = tab.mm2_per_year();
    CHECK(rate == Approx(-0.1).epsilon(0.002));
    const std::string rates_json = tab.session.screen_text().json;
    CHECK_THAT(rates_json, ContainsSubstring(R"("loss")"));
    CHECK(tab.session.autosaving.holds_all());

    Tab later(computer);
    SECTION("from the file") {
        tab.session.saving.images_chosen = GENERATE(false, true);
        later.open({tab.save()});
        CHECK_FALSE(tab.session.has_unsaved_work());
        CHECK(later.session.autosaving.offers().empty());
        CHECK(later.scan(0).awaits_images == !*tab.session.saving.images_chosen);
    }
    SECTION("from the autosave") {
        later.open(paths);
        restore_all(later);
        CHECK(later.session.has_unsaved_work());
    }
    CHECK(later.mm2_per_year() == rate);
    CHECK(later.session.screen_text().json == rates_json);
    CHECK(later.scan(2).left_out == "Blinked");
    const NamedGrading& record = *later.scan(0).grading_of_record();
    CHECK(record.uid == tab.scan(0).grading_of_record()->uid);
    CHECK(record.record.made.reader == "Reader A");
    CHECK(record.record.status == GradingStatus::approved);
    CHECK(later.session.notice_count() == 0);
}

TEST_CASE("Saved before Follow-up was ever shown, another eye's scan does not count") {
    Computer computer;
    for (const int year : {0, 1, 2}) {
        const SimulatedEye eye({.seed = year == 1 ? 6U : 5U,
                                .ez_area_mm2 = year == 1 ? 14 : 8 - year,
                                .bscans = 25,
                                .width = 256,
                                .date = {2018 + year, 6, 1},
                                .patient_id = "A-17"});
        computer.scans[std::to_string(year)] = {eye.info(), eye.truth(), year, eye.fundus()};
    }
    Tab later(computer, {Tab(computer, {"0", "1", "2"}).save()});
    CHECK_THAT(later.follow_up().visits.at(1).left_out, ContainsSubstring("another eye"));
    CHECK(later.mm2_per_year() == Approx(-1).epsilon(0.05));
}

TEST_CASE("Save, edit, reload and Restore shows each grading once, as it was last") {
    Computer computer;
    const std::string scan = computer.three_visits()[0];
    Tab tab(computer, {scan});
    tab.erase_bscan(tab.row(0).id, 5);
    const std::string file = tab.save();
    tab.erase_bscan(tab.row(0).id, 6);

    Tab later(computer, {file});
    if (GENERATE(false, true)) later.open({scan});
    CHECK(later.area_mm2(0) == Approx(1.0));
    restore_all(later);
    CHECK(later.scan(0).gradings.size() == 2);
    CHECK(later.area_mm2(0) == Approx(0.9));
    CHECK(later.session.scan()->shows_record());
}

TEST_CASE("Files that disagree leave no record until one is chosen, and the page says so") {
    Computer computer;
    const std::string scan = computer.three_visits()[0];
    std::vector<std::string> files;
    for (const char* reader : {"Reader A", "Reader B"}) {
        Tab tab(computer, {scan});
        work_as(tab, reader);
        tab.erase_bscan(tab.row(0).id, 5);
        if (!files.empty()) tab.erase_bscan(tab.row(0).id, 6);
        files.push_back(tab.save());
    }
    if (GENERATE(false, true)) std::swap(files[0], files[1]);
    Tab tab(computer, files);
    CHECK_FALSE(tab.row(0).numbers);
    CHECK_THAT(tab.text(), ContainsSubstring("Reader A and Reader B disagree"));
    tab.run([&](Session& it) { it.desk.choose_record(tab.scan(0).find("Reader B")->id); });
    CHECK(tab.area_mm2(0) == Approx(0.9));
    CHECK(disputes(tab.session.study()).empty());
}

TEST_CASE("Work that another tab erases is stored again") {
    Computer computer;
    const std::string scan = computer.three_visits()[0];
    Tab first(computer, {scan});
    first.erase_bscan(first.row(0).id, 5);
    Tab second(computer, {scan});
    if (GENERATE(false, true)) {
        second.run([](Session& it) { it.autosaving.erase_all(); });
    } else {
        second.run([](Session& it) { it.autosaving.discard(it.autosaving.offers()[0]); });
    }
    REQUIRE(computer.storage.empty());
    first.run([](Session&) {}, 1);
    CHECK_FALSE(first.session.autosaving.holds_all());
    first.wait();
    CHECK(first.session.autosaving.holds_all());

    Tab later(computer, {scan});
    restore_all(later);
    CHECK(later.area_mm2(0) == Approx(1.0));
}

TEST_CASE("Work that this tab erases is not called autosaved") {
    Computer computer;
    Tab tab(computer, computer.three_visits());
    tab.erase_bscan(tab.row(0).id, 5);
    tab.run([](Session& it) { it.autosaving.erase_all(); });
    CHECK(computer.storage.empty());
    CHECK_FALSE(tab.session.autosaving.holds_all());
    tab.erase_bscan(tab.row(1).id, 6);
    CHECK(computer.storage.size() == 2);
}

TEST_CASE("Each of two readers in one browser is offered, and Restore changes no reader") {
    Computer computer;
    const std::vector<std::string> paths = computer.three_visits();
    Tab tab(computer, paths);
    work_as(tab, "Reader A");
    tab.erase_bscan(tab.row(0).id, 5);
    work_as(tab, "Reader B");
    tab.erase_bscan(tab.row(1).id, 6);

    Tab later(computer);
    work_as(later, "Reader B");
    later.open(paths);
    CHECK_THAT(later.text(),
               ContainsSubstring("work by Reader A") && ContainsSubstring("work by Reader B"));
    restore_all(later);
    CHECK(later.session.reader() == "Reader B");
    CHECK(later.row(0).grading == "Reader A");
    CHECK(later.area_mm2(0) == Approx(1.0));
    CHECK(later.row(1).grading == "Reader B");
    CHECK(later.area_mm2(1) == Approx(0.8));
}

TEST_CASE("Only a file that is known to be written counts as saved") {
    Computer computer;
    Tab tab(computer, computer.three_visits());
    tab.erase_bscan(tab.row(0).id, 5);
    tab.save_outcome = GENERATE(SaveOutcome::written, SaveOutcome::downloaded,
                                SaveOutcome::cancelled, SaveOutcome::failed);
    tab.save();
    const bool is_saved = tab.save_outcome == SaveOutcome::written;
    CHECK(tab.session.has_unsaved_work() == !is_saved);
    CHECK((tab.session.announcement() == "The study is saved.") == is_saved);
    CHECK(computer.storage.size() == 1);
}

TEST_CASE("A stroke made while the file is being placed stays unsaved") {
    Computer computer;
    Tab tab(computer, computer.three_visits());
    tab.save_outcome = SaveOutcome::needs_click;
    tab.run([](Session& it) { it.saving.begin(); });
    tab.erase_bscan(tab.row(0).id, 5);
    tab.save_outcome = SaveOutcome::written;
    tab.run([](Session& it) { it.saving.choose_place(); });
    CHECK(computer.files.size() == 1);
    CHECK(tab.session.has_unsaved_work());
}

TEST_CASE("Reopening the file that was just saved changes nothing") {
    Computer computer;
    Tab tab(computer, {Tab(computer, computer.three_visits()).save()});
    tab.erase_bscan(tab.row(1).id, 6);
    const std::string file = tab.save();
    const std::size_t changes = tab.session.study().audit().size();
    tab.run([&](Session& it) { it.opening.reopen({{.path = file}}); });
    CHECK(tab.session.study().audit().size() == changes);
    CHECK(tab.session.selected() == tab.row(1).id);
    CHECK_FALSE(tab.session.has_unsaved_work());
    CHECK(tab.session.desk.can_undo());
    CHECK(tab.area_mm2(1) == Approx(0.8));
}

TEST_CASE("A large study gives its tables and rates from its numbers, or measures them again") {
    Computer computer;
    Tab first(computer, computer.three_visits());
    first.erase_bscan(first.row(0).id, 5);
    const std::string file = first.save();
    const bool other_rules = GENERATE(false, true);
    if (other_rules) computer.files[file] = with_other_rules(computer.files[file]);

    Tab tab(computer);
    tab.takes_studies_for_large = true;
    tab.open({file});
    const auto table_in = [](Tab& of) {
        of.session.exports.every_grading = true;
        return of.session.exports.numbers(Exports::Numbers::all_scans, Exports::Form::csv).bytes;
    };
    CHECK(table_in(tab) == table_in(first));
    CHECK(tab.mm2_per_year() == first.mm2_per_year());
    CHECK(tab.parts_read == (other_rules ? 4 : 0));

    tab.run([&](Session& it) {
        it.open_scan(tab.row(0).id);
        CHECK(it.scan()->is_fetching == !other_rules);
    });
    tab.erase_bscan(tab.row(0).id, 6);
    CHECK(Tab(computer, {tab.save()}).area_mm2(0) == Approx(0.9));
}

TEST_CASE("Next year's scan joins its patient in a study that was saved without identities") {
    Computer computer;
    const std::vector<std::string> paths = computer.three_visits();
    Tab later(computer, {Tab(computer, {paths[0], paths[1]}).save()});
    later.open({paths[2]});
    CHECK(later.session.study().patients().size() == 1);
    CHECK(later.mm2_per_year() == Approx(-0.3).epsilon(0.002));
}

}  // namespace ezmap::test
