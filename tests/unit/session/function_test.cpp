// Microperimetry, from dropping it to following it.

#include <fmt/format.h>

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "session/computer.hpp"
#include "simulate/simulated_examination.hpp"
#include "simulate/simulated_eye.hpp"
#include "study/function/attachments.hpp"
#include "study/study_file.hpp"
#include "study/trial/package.hpp"

namespace ezmap::test {
namespace {

using Catch::Approx;
using Catch::Matchers::ContainsSubstring;

const EyeRecipe recipe{.seed = 4, .ez_area_mm2 = 9, .bscans = 13, .width = 128, .height = 128};

const ScanFile& simulated_scan() {
    static const ScanFile file = [] {
        const SimulatedEye eye(recipe);
        return ScanFile{eye.info(), eye.truth(), 7, eye.fundus()};
    }();
    return file;
}

/// Returns their paths.
std::vector<std::string> add_files(Computer& computer, const std::vector<InputFile>& files) {
    std::vector<std::string> paths;
    for (const InputFile& file : files) {
        computer.files[paths.emplace_back("Doe/" + file.path)] = read_all(*file.bytes, 1 << 24);
    }
    return paths;
}

/// Three points about the fovea of that year's visit.
std::string add_table(Computer& computer, int year, int db) {
    const std::string text = fmt::format(
        "patient,date,x,y,dB\nDoe,{0}-01-03,0,0,{1}\nDoe,{0}-01-03,0.1,0,{1}\nDoe,{0}-01-03,40,0,-"
        "1\n",
        year, db);
    const std::string path = fmt::format("Doe-{}.csv", year);
    computer.files[path] = {text.begin(), text.end()};
    return path;
}

/// As `three_visits`, and known to run from left to right.
std::vector<std::string> oriented_visits(Computer& computer) {
    std::vector<std::string> paths = computer.three_visits();
    for (auto& [path, file] : computer.scans) {
        ScanInfo& info = file.info;
        info.paths.clear();
        for (int bscan = 0; bscan < info.bscans; ++bscan) {
            const double y_mm = bscan * *info.um_between / 1000;
            info.paths.push_back({{0, y_mm}, {info.width * *info.um_across / 1000, y_mm}});
        }
    }
    return paths;
}

void place_on_centre(Tab& tab) {
    tab.run([](Session& it) {
        it.move_cursor({10, it.scan()->info.width / 2.});
        it.overlays.put_origin_at_cursor();
    });
}

const StructureFunction& laid_in(const Tab& tab) {
    REQUIRE(tab.session.overlays.laid() != nullptr);
    return tab.session.overlays.laid()->function;
}

std::size_t attachments_in(const Study& study) {
    std::size_t count = 0;
    for (const StudyScan& scan : study.scans()) count += scan.kept.attachments.size();
    return count;
}

}  // namespace

TEST_CASE("A MAIA export dropped with its scan is laid on it, corrected, saved and reopened") {
    Computer computer;
    computer.scans["eye.vol"] = simulated_scan();
    const std::vector<std::string> maia = add_files(computer, simulated_examination(recipe));
    std::vector<std::string> paths = maia;
    paths.emplace_back("eye.vol");
    Tab tab(computer, paths);
    CHECK(tab.session.study().scans().size() == 1);
    CHECK(laid_in(tab).fixation_from_fovea_um.value() == Approx(209).margin(15));
    CHECK_THAT(tab.text(), ContainsSubstring("Simulated microperimetry, 2024-01-15"));
    CHECK(tab.session.has_unsaved_work());

    tab.run([](Session& it) { it.overlays.go_to_point(30); });
    CHECK(tab.session.overlays.point_at_cursor() == &laid_in(tab).points[30]);

    // Landmarks that put the picture 0.1 mm further right.
    const Point before_mm = laid_in(tab).points[30].map_mm;
    const Attachment found = *tab.session.overlays.examination();
    std::vector<Landmark> landmarks;
    for (const Point at : {Point{2, 2}, Point{7, 3}, Point{4, 7}})
        landmarks.push_back({at + Point{0.1, 0}, registration_of(found).pixel_from_fundus(at)});
    for (const bool keep : {false, true}) {
        tab.run([&](Session& it) {
            it.overlays.begin_check(found.uid);
            it.overlays.set_landmarks(landmarks);
            it.overlays.end_check(keep);
        });
        CHECK(laid_in(tab).points[30].map_mm.x - before_mm.x ==
              Approx(keep ? 0.1 : 0).margin(0.01));
    }

    const Point corrected_mm = laid_in(tab).points[30].map_mm;
    for (const bool with_images : {false, true}) {
        tab.session.saving.images_chosen = with_images;
        const std::string path = tab.save();
        const StudyMembers members =
            read_study_members({path, memory_source(computer.files.at(path))});
        CHECK_THAT(std::string(as_text(members.at(std::string(study_manifest)))),
                   !ContainsSubstring("Doe"));
        Tab later(computer, {path});
        CHECK(laid_in(later).points[30].map_mm == corrected_mm);
        CHECK(*later.session.overlays.examination()->examination == *found.examination);
        CHECK(static_cast<bool>(later.session.overlays.examination()->picture) == with_images);

        later.open(maia);
        CHECK(attachments_in(later.session.study()) == 1);
        CHECK(later.session.overlays.examination()->picture);
        CHECK(laid_in(later).points[30].map_mm == corrected_mm);
        CHECK_FALSE(later.session.has_unsaved_work());
    }
}

TEST_CASE("Another eye's examination is refused, and stays out of the study") {
    Computer computer;
    computer.scans["eye.vol"] = simulated_scan();
    EyeRecipe other = recipe;
    other.seed = 5;
    Tab tab(computer, {"eye.vol"});
    tab.open(add_files(computer, simulated_examination(other)));
    CHECK_THAT(tab.session.notices(1).at(0).text, ContainsSubstring("another eye"));
    CHECK(tab.session.overlays.has_refused());
    tab.run([](Session& it) {
        it.overlays.begin_check({});
        it.overlays.end_check(true);
    });
    CHECK(attachments_in(tab.session.study()) == 0);
}

TEST_CASE(
    "A table joins the visit of its date, follows corrections, and is hidden from a masked "
    "reader") {
    Computer computer;
    Tab tab(computer, oriented_visits(computer));
    tab.open({add_table(computer, 2022, 24)});
    REQUIRE(tab.session.selected() == tab.row(1).id);
    CHECK_THAT(tab.text(), ContainsSubstring("nothing says where its points lie"));
    place_on_centre(tab);
    CHECK(laid_in(tab).points[0].ez_share == 1);
    CHECK_THAT(tab.session.overlays.csv().bytes, ContainsSubstring("\n3,40,0,-1,false,,,,,,,,,,"));

    tab.erase_bscan(tab.row(1).id, 10);
    CHECK(laid_in(tab).points[0].ez_share < 0.2);

    tab.run([](Session& it) { it.practice.open_next_case(); }, 0);
    REQUIRE(tab.session.is_masked());
    CHECK_FALSE(tab.session.overlays.has_any());
    CHECK(tab.session.overlays.laid() == nullptr);
}

TEST_CASE("Follow-up follows the sensitivity of the examinations that somebody has placed") {
    Computer computer;
    Tab tab(computer, oriented_visits(computer));
    for (const int year : {2021, 2022, 2023}) {
        tab.open({add_table(computer, year, 24 - 2 * (year - 2021))});
        if (year != 2022) place_on_centre(tab);
    }
    tab.run([](Session& it) {
        it.follow_up.set_plan({.measure = "sensitivity_mean_db", .include_unconfirmed = true});
    });
    const FollowUp& follow_up = tab.follow_up();
    CHECK(follow_up.kind.unit == "dB");
    CHECK(follow_up.visits[0].compared_value.value() == Approx(47. / 3));
    CHECK_THAT(follow_up.visits[1].left_out, ContainsSubstring("origin"));
    CHECK(follow_up.series.fit.slope_per_year().value().value == Approx(-4. / 3).margin(0.01));
}

TEST_CASE("A masked package holds no examination") {
    Computer computer;
    Tab tab(computer, oriented_visits(computer));
    tab.open({add_table(computer, 2021, 24)});
    REQUIRE(attachments_in(tab.session.study()) == 1);
    const MadePackage made =
        make_package(tab.session.study(), {"Reader A"}, [](ScanId) { return true; });
    CHECK(made.study.scans().size() == 3);
    CHECK(attachments_in(made.study) == 0);
}

TEST_CASE("An examination is autosaved, and its removal outlasts a merge") {
    Computer computer;
    const std::vector<std::string> visits = oriented_visits(computer);
    {
        Tab crashed(computer, visits);
        crashed.open({add_table(computer, 2021, 24)});
        place_on_centre(crashed);
    }

    Tab tab(computer, visits);
    REQUIRE(tab.session.autosaving.offers().size() == 1);
    tab.run([](Session& it) { it.autosaving.restore(it.autosaving.offers()[0]); });
    CHECK(laid_in(tab).points[0].test.threshold_db == 24);

    const std::string with_it = tab.save();
    tab.run([](Session& it) { it.overlays.remove(it.overlays.examination()->uid); });
    const std::string without_it = tab.save();
    CHECK(attachments_in(Tab(computer, {with_it}).session.study()) == 1);
    CHECK(attachments_in(Tab(computer, {with_it, without_it}).session.study()) == 0);
    CHECK(attachments_in(Tab(computer, {without_it, with_it}).session.study()) == 0);
}

}  // namespace ezmap::test
