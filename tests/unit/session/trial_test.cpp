// A reading centre's whole job, with each reader at a computer of their own.

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "report/trial/final_table.hpp"
#include "report/trial/transfer.hpp"
#include "scan/error.hpp"
#include "session/computer.hpp"
#include "study/file/seal.hpp"
#include "study/island.hpp"
#include "study/study_file.hpp"
#include "study/trial/package.hpp"

namespace ezmap::test {
namespace {

using Catch::Approx;
using Catch::Matchers::ContainsSubstring;

Field::Value cell(const Record& row, std::string_view key) {
    const auto found = std::ranges::find(row, key, &Field::key);
    REQUIRE(found != row.end());
    return found->value;
}

std::string words(const Record& row, std::string_view key) {
    return std::get<std::string>(cell(row, key));
}

double area_in(const Record& row) { return std::get<double>(cell(row, "ez_area_mm2")); }

std::string first_notice(const Tab& tab) { return tab.session.notices(1).at(0).text; }

/// Three of four yearly visits have arrived: 1.1, 0.9 and 0.5 mm² by the method.
struct Centre {
    Computer office;
    std::vector<std::string> paths = office.three_visits();
    Tab tab{office, paths};

    Centre() {
        tab.run([](Session& it) {
            it.trial.edit_protocol();
            it.trial.form = ProtocolForm({.visits = {{"Baseline"},
                                                     {"Year 1", 365, 30},
                                                     {"Year 2", 730, 30},
                                                     {"Year 3", 1096}},
                                          .start = Protocol::Start::model,
                                          .tolerance_mm2 = 0.1});
            it.trial.apply_protocol();
        });
        REQUIRE(tab.session.trial.is_up_to_date());
    }

    Bytes package_for(const std::string& reader) {
        const std::size_t files = office.files.size();
        tab.run([&](Session& it) { it.save_package(package_choices(it.study(), reader)); });
        REQUIRE(office.files.size() == files + 1);
        return std::ranges::find_if(
                   office.files,
                   [&](const auto& file) {
                       return file.first.starts_with(std::to_string(files) + "-package_Reader");
                   })
            ->second;
    }

    /// The reader takes those B-scans' EZ from every scan that has any there.
    void have_read(const std::string& reader, const std::vector<int>& erased) {
        Computer home;
        home.files["sent.ezmap"] = package_for(reader);
        Tab theirs(home, {"sent.ezmap"});
        while (!theirs.session.worklist.place().empty()) {
            for (const int bscan : erased) theirs.erase_bscan(theirs.session.selected(), bscan);
            theirs.run([](Session& it) { it.worklist.sign_off_and_go_on(); });
        }
        office.files[reader + ".ezmap"] = home.files.at(theirs.save());
        tab.open({reader + ".ezmap"});
    }

    /// The first visit's readings are 1.1 and 0.9 mm²; the others agree.
    void read_and_adjudicate() {
        have_read("Reader A", {});
        have_read("Reader B", {5, 6});
        REQUIRE(tab.session.trial.queued() == 1);
        tab.run([](Session& it) {
            it.set_reader("Reader C");
            it.trial.adjudicate();
        });
        CHECK(tab.session.scan()->shown->name == "Reader A (masked)");
        CHECK(tab.session.scan()->compared->name == "Reader B (masked)");
        CHECK(tab.session.bscan() == 5);
        tab.run([](Session& it) { it.trial.step_place(1); });
        CHECK(tab.session.bscan() == 6);
        tab.erase_bscan(tab.session.selected(), 5);
        tab.run([](Session& it) { it.trial.make_final(it.scan()->shown->id, "Between the two"); });
        CHECK(tab.session.trial.queued() == 0);
    }
};

}  // namespace

TEST_CASE("A package opens into its worklist, cannot be left, and survives a reload") {
    Centre centre;
    Computer home;
    home.files["sent.ezmap"] = centre.package_for("Reader A");
    home.scans["own.vol"] = visit_file("RP-1", 2020, 3);
    {
        Tab tab(home, {"sent.ezmap"});
        CHECK(tab.session.reader() == "Reader A");
        CHECK(tab.session.worklist.place() == "1 of 3");
        tab.run([](Session& it) { it.worklist.sign_off_and_go_on(); });
        tab.run([](Session& it) { it.worklist.leave(); });
        tab.open({"own.vol"});
        CHECK(tab.session.worklist.place() == "2 of 3");
        CHECK(tab.session.study().scans().empty());
        CHECK_THAT(tab.text(), !ContainsSubstring("mm²"));
    }
    Tab tab(home, {"sent.ezmap"});
    CHECK(tab.session.worklist.place() == "1 of 2");
    for (int left = 2; left > 0; --left)
        tab.run([](Session& it) { it.worklist.sign_off_and_go_on(); });
    CHECK(tab.session.is_masked());
    CHECK_THAT(tab.session.worklist.package_text(), ContainsSubstring("send that file back"));

    tab.session.saving.images_chosen = false;
    centre.office.files["back.ezmap"] = home.files.at(tab.save());
    centre.tab.open({"back.ezmap"});
    CHECK_THAT(first_notice(centre.tab),
               ContainsSubstring("from Reader A; signed: 3, unsigned: 0"));
    CHECK(centre.tab.session.has_unsaved_work());
    CHECK(progress_text(centre.tab.session.trial.schedule()) == "4 visits: 3 graded, 1 missing.");

    tab.run([](Session& it) { it.worklist.close_package(); });
    tab.open({"own.vol"});
    CHECK(tab.area_mm2(0) == Approx(0.3));
}

TEST_CASE("The final table has each visit's status, people and numbers, as lists and rates do") {
    Centre centre;
    CHECK_FALSE(centre.tab.row(0).numbers);
    centre.read_and_adjudicate();
    const std::vector<Record> rows = final_rows(centre.tab.session.study());
    REQUIRE(rows.size() == 4);
    const std::array areas{1.0, 0.85, 0.5};
    for (std::size_t visit = 0; visit < areas.size(); ++visit) {
        CHECK(words(rows[visit], "status") == "final");
        CHECK(area_in(rows[visit]) == Approx(areas[visit]));
        CHECK(centre.tab.area_mm2(visit) == area_in(rows[visit]));
        CHECK(cell(rows[visit], "readers") ==
              Field::Value(std::vector<std::string>{"Reader A", "Reader B"}));
    }
    CHECK(words(rows[0], "reviewer") == "Reader C");
    CHECK(words(rows[1], "decided_by") == "mean");
    CHECK(std::get<double>(cell(rows[1], "reading_2_ez_area_mm2")) == Approx(0.8));
    CHECK(words(rows[3], "status") == "missing");
    CHECK(words(rows[3], "reason") == "No scan has arrived.");
    CHECK(cell(rows[3], "ez_area_mm2") == Field::Value());
    CHECK(centre.tab.mm2_per_year() == Approx(-0.25).epsilon(0.002));
    for (const Record& line : data_dictionary(rows)) {
        CHECK_THAT(words(line, "meaning"), !ContainsSubstring("A column of the version"));
    }
}

TEST_CASE("A large study, whose gradings stay in its file, comes to the same final values") {
    Centre centre;
    const std::string start = centre.tab.save();
    centre.have_read("Reader A", {});
    centre.have_read("Reader B", {6});
    Tab large(centre.office);
    large.takes_studies_for_large = true;
    large.open({"Reader B.ezmap", start, "Reader A.ezmap"});
    CHECK(large.parts_read > 0);
    CHECK(large.area_mm2(0) == Approx(1.05));
    CHECK(large.area_mm2(1) == Approx(0.85));
}

TEST_CASE("A lock refuses every change, and what follows an unlocking is an amendment") {
    Centre centre;
    centre.read_and_adjudicate();
    const std::string unlocked = centre.tab.save();
    centre.tab.erase_bscan(centre.tab.row(1).id, 9);
    const std::string changed_apart = centre.tab.save();
    Tab first(centre.office, {unlocked});
    first.run([](Session& it) {
        it.set_reader("Reader C");
        it.trial.lock();
    });
    CHECK_FALSE(first.session.autosaving.holds_all());
    const std::string locked = first.save();
    const std::string table = transfer_files(first.session.study()).at(0).text;

    Tab tab(centre.office, {locked, unlocked});
    centre.office.scans["2024.vol"] = visit_file("RP-7", 2024, 3);
    const std::size_t entries = tab.session.study().audit().size();
    const ScanId scan = tab.row(0).id;
    tab.open(centre.paths);
    CHECK_FALSE(tab.scan(0).awaits_images);
    for (const std::string& path : {changed_apart, std::string("2024.vol")}) {
        tab.open({path});
        CHECK_THAT(first_notice(tab), ContainsSubstring("is locked"));
    }
    tab.erase_bscan(tab.row(0).id, 9);
    for (const Session::Command& change : std::vector<Session::Command>{
             [&](Session& it) { it.trial.leave_out(it.selected(), "Poor"); },
             [&](Session& it) { it.close(it.selected()); },
             [&](Session& it) { it.desk.begin_blank(); },
             [&](Session& it) { it.set_label(tab.scan(0).patient, "RP-8"); },
             [&](Session& it) { it.trial.drop_protocol(); },
             [&](Session& it) { it.trial.unlock(" "); }}) {
        CHECK_THROWS_AS(change(tab.session), InputError);
    }
    CHECK(tab.session.study().audit().size() == entries);
    CHECK(tab.session.study().find(scan) == nullptr);
    CHECK(transfer_files(tab.session.study()).at(0).text == table);

    tab.run([&](Session& it) {
        it.set_reader("Reader C");
        it.trial.unlock("Wrong patient");
        it.trial.leave_out(tab.row(2).id, "Another patient's scan");
    });
    CHECK(tab.row(2).summary == "Left out");
    tab.run([](Session& it) { it.trial.lock(); });
    const Bytes& file = centre.office.files.at(tab.save());
    CHECK(verify_study(file_of(file)).faults.empty());
    const Study amended = read_study(file_of(file));
    std::string marks;
    for (const Record& row : final_rows(amended)) marks += words(row, "amended") + " ";
    CHECK(marks == "no no yes no ");
    const std::vector<Record> changes = amendments(amended);
    const auto area = std::ranges::find(changes, "ez_area_mm2",
                                        [](const Record& row) { return words(row, "column"); });
    REQUIRE(area != changes.end());
    CHECK(std::get<double>(cell(*area, "old_value")) == Approx(0.5));
    CHECK(cell(*area, "new_value") == Field::Value());
    CHECK(words(*area, "reason") == "Wrong patient");
}

TEST_CASE("Locked numbers outlast a program that measures differently, until they are unlocked") {
    Centre centre;
    centre.read_and_adjudicate();
    centre.tab.run([](Session& it) { it.trial.lock(); });

    // As another version would have written it: with its rules, and 9.5 for 0.5 mm².
    StudyMembers members = read_study_members(file_of(centre.office.files.at(centre.tab.save())));
    Bytes& bytes = members.at(std::string(study_manifest));
    std::string manifest(as_text(bytes));
    const auto replace = [&](const std::string& from, const std::string& to) {
        for (auto at = manifest.find(from); at != std::string::npos; at = manifest.find(from, at)) {
            manifest.replace(at, from.size(), to);
        }
    };
    replace(std::string(centre.tab.session.study().numbers_rules()), "older");
    for (const std::string quote : {"\":", "\\\":"}) {
        for (const char* half : {"0.5", "0.49"})
            replace("ez_area_mm2" + quote + half, "ez_area_mm2" + quote + "9.5");
    }
    manifest.replace(manifest.rfind(",\"seal\""), std::string::npos, "}");
    add_seal(manifest, members.at("arrays.bin"));
    bytes.assign(manifest.begin(), manifest.end());

    Study study = merged({read_study(std::move(members))});
    const ScanId last = study.scans().back().id;
    CHECK(area_mm2(study, last) > 9);
    CHECK(area_in(final_rows(study).at(2)) > 9);
    CHECK(words(final_rows(study).at(2), "rules") == "older");
    study.set_reader("Reader C");
    study.unlock("A newer program");
    CHECK(area_mm2(study, last) == Approx(0.5));
    CHECK(words(final_rows(study).at(2), "amended") == "yes");
}

TEST_CASE("An adjudication and a protocol come back from the autosave") {
    Centre centre;
    centre.read_and_adjudicate();
    Tab later(centre.office, centre.paths);
    later.open({"Reader A.ezmap", "Reader B.ezmap"});
    for (int offer = 0; offer < 4 && !later.session.autosaving.offers().empty(); ++offer) {
        later.run([](Session& it) { it.autosaving.restore(it.autosaving.offers()[0]); });
    }
    CHECK(later.area_mm2(0) == Approx(1.0));
    CHECK(later.area_mm2(1) == Approx(0.85));
}

}  // namespace ezmap::test
