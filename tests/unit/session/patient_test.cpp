// The patient's page: what it says of each eye, and what is saved of it.

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "formats/common/text.hpp"
#include "formats/dicom/data_set.hpp"
#include "report/patient/page_files.hpp"
#include "report/patient/plain_words.hpp"
#include "scan/error.hpp"
#include "session/computer.hpp"
#include "study/island.hpp"

namespace ezmap::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;

/// The right eye goes from 1.1 to 0.5 mm², and the left from 1.0 to 0.9 mm².
std::vector<std::string> both_eyes(Computer& computer) {
    std::vector<std::string> paths = computer.three_visits();
    for (const auto& [year, bscans] : {std::pair(2021, 10), std::pair(2023, 9)}) {
        ScanFile& file = computer.scans[paths.emplace_back("left" + std::to_string(year))];
        file = visit_file("RP-7", year, bscans);
        file.info.eye = Eye::left;
        file.shade += 50;
    }
    for (auto& [path, file] : computer.scans)
        file.info.identity = {"山田, Marta", "RP-7", Date{1961, 5, 23}};
    return paths;
}

std::string saved(const Tab& tab, PageForm form, bool with_identity = false) {
    return tab.session.patient.file(form, with_identity).bytes;
}

dicom::DataSet saved_dicom(const Tab& tab, bool with_identity) {
    const std::string bytes = saved(tab, PageForm::dicom, with_identity);
    return dicom::read_file(file_of({bytes.begin(), bytes.end()})).data;
}

void show_patient(Tab& tab) {
    tab.run([](Session& it) { it.show(Screen::patient); });
}

/// Also of its insets, with their sizes on the page.
void gather_labels(const Drawing& drawing, Point at, double scale, std::vector<Label>& labels) {
    for (const Drawing::Shape& shape : drawing.shapes) {
        if (const auto* inset = std::get_if<Inset>(&shape))
            gather_labels(*inset->drawing, at + inset->at * scale, scale * inset->scale, labels);
        if (const auto* label = std::get_if<Label>(&shape))
            labels.push_back({at + label->at * scale, label->text, {}, {}, scale * label->size});
    }
}

}  // namespace

TEST_CASE("Both eyes of one patient are on screen without a click") {
    Computer computer;
    const Tab tab(computer, both_eyes(computer));
    REQUIRE(tab.session.screen() == Screen::patient);
    REQUIRE(tab.session.patient.is_final());
    const auto page = tab.session.patient.page();
    REQUIRE(page->eyes.size() == 2);
    CHECK(page->eyes[0].heading == "Right eye (OD), 2023-01-01");
    CHECK(page->eyes[0].main.text == "0.50 mm²");
    CHECK(page->eyes[0].verdict == "Loss beyond the noise");
    CHECK(page->eyes[1].heading == "Left eye (OS), 2023-01-01");
    CHECK(page->eyes[1].main.text == "0.90 mm²");
    CHECK_THAT(page->eyes[1].verdict, StartsWith("Too early to tell"));

    const std::string note = saved(tab, PageForm::note);
    const auto lines = split(note, "\n");
    REQUIRE(lines.size() == 3);
    CHECK(lines[1].starts_with("OD 2023-01-01: EZ area 0.50 mm²"));
    CHECK(contains(lines[1], "3 visits, 2021-01-01 to 2023-01-01): −0.300"));
    CHECK(lines[2].starts_with("OS 2023-01-01: EZ area 0.90 mm²"));

    const std::string plain = saved(tab, PageForm::large_print_html);
    CHECK_THAT(plain, ContainsSubstring("the patch became smaller, by about 55 per cent"));
    CHECK_THAT(plain, ContainsSubstring("too early to tell"));
}

TEST_CASE("One eye, or several patients, stay on the Scan screen, which has the trend") {
    Computer computer;
    Tab tab(computer, computer.three_visits());
    CHECK(tab.session.screen() == Screen::scan);
    REQUIRE(tab.session.patient.trend());
    CHECK(tab.session.patient.trend()->series.fit.visits.size() == 3);
    show_patient(tab);
    CHECK_THAT(saved(tab, PageForm::note), ContainsSubstring("\nOS: No scan.\n"));

    std::vector<std::string> paths = both_eyes(computer);
    computer.scans[paths.emplace_back("other")] = visit_file("RP-8", 2021, 4);
    CHECK(Tab(computer, paths).session.screen() == Screen::scan);
}

TEST_CASE("The page follows a correction, and a scan that is closed") {
    Computer computer;
    Tab tab(computer, both_eyes(computer));
    const ScanId latest = tab.session.patient.page()->eyes[0].scan;
    tab.erase_bscan(latest, 8);
    CHECK_THROWS_AS(saved(tab, PageForm::pdf), InputError);
    show_patient(tab);
    CHECK(tab.session.patient.page()->eyes[0].main.text == "0.40 mm²");
    tab.run([&](Session& it) { it.close(latest); });
    CHECK(tab.session.patient.page()->eyes[0].heading == "Right eye (OD), 2022-01-01");
    tab.run([&](Session& it) { it.select(tab.row(0).id); });
    CHECK(tab.session.screen() == Screen::scan);
}

TEST_CASE("A scan whose date cannot be right is not taken for the latest") {
    Computer computer;
    std::vector<std::string> paths = computer.three_visits();
    computer.scans[paths.emplace_back("2099")] = visit_file("RP-7", 2099, 3);
    Tab tab(computer, paths);
    show_patient(tab);
    const EyeSummary eye = tab.session.patient.page()->eyes[0];
    CHECK(eye.heading == "Right eye (OD), 2023-01-01");
    CHECK(eye.checks.at(0).text == "A later scan, of 2099-01-01, is not shown.");
}

TEST_CASE("A check leads to the B-scan that shows it") {
    Computer computer;
    ScanFile& file = computer.scans["a"] = visit_file("RP-7", 2021, 11);
    std::ranges::fill(file.result.bscans[16].ez, EzState::ungradable);
    file.result.bscans[16].ez.front() = EzState::absent;
    Tab tab(computer, {"a"});
    show_patient(tab);
    const std::vector<Check> checks = tab.session.patient.page()->eyes[0].checks;
    const auto found = std::ranges::find(checks, "ungradable touches EZ", &Check::in_short);
    REQUIRE(found != checks.end());
    CHECK(found->bscan == 16);
    CHECK_THAT(saved(tab, PageForm::note), ContainsSubstring("ungradable touches EZ"));
}

TEST_CASE("DICOM names the patient only on request, and never by a guess") {
    using dicom::Tag;
    Computer computer;
    const std::vector<std::string> paths = both_eyes(computer);
    Tab tab(computer, paths);
    const dicom::DataSet named = saved_dicom(tab, true);
    CHECK(named.text(Tag::sop_class) == "1.2.840.10008.5.1.4.1.1.104.1");
    CHECK(named.text(Tag::patient_name) == "山田^Marta");
    CHECK(named.text(Tag::patient_id) == "RP-7");
    CHECK(named.text(Tag::birth_date) == "19610523");
    CHECK(named.text(Tag::study_date) == "20230101");
    CHECK(named.text(Tag::instance_uid) == saved_dicom(tab, true).text(Tag::instance_uid));

    tab.run([&](Session& it) { it.set_label(tab.row(0).patient, "1042"); });
    CHECK(saved_dicom(tab, false).text(Tag::patient_id) == "EZMap-1042");
    for (const PageFormat& format : page_formats)
        CHECK_FALSE(contains_any(saved(tab, format.form), {"Marta", "RP-7", "19610523"}));

    computer.scans["other"] = visit_file("RP-8", 2024, 4);
    tab.open({"other"});
    tab.run([&](Session& it) {
        const auto& scans = it.study().scans();
        it.follow_up.regroup(scans.back().id, scans.front().patient);
    });
    CHECK_THROWS_WITH(saved(tab, PageForm::dicom, true),
                      ContainsSubstring("different patient numbers"));
}

TEST_CASE("However much there is to check, it fits the page, and large print stays large") {
    Computer computer;
    const std::vector<std::string> paths = both_eyes(computer);
    for (int i = 0; i < 60; ++i)
        computer.scans["2023.vol"].info.warnings.push_back("Warning " + std::to_string(i) + ".");
    const Tab tab(computer, paths);
    const PatientPage& page = *tab.session.patient.page();
    const PageImages none{[](ScanId) { return Image(); }, [](ScanId, int) { return Image(); }};
    std::vector<Label> labels;
    gather_labels(page_drawing(tab.session.study(), page, none, true), {}, 1, labels);
    CHECK(std::ranges::max(labels, {}, [](const Label& label) { return label.at.y; }).at.y < 780);
    CHECK(std::ranges::count_if(labels, [](const Label& label) {
              return label.text.ends_with("more, on the Patient screen.");
          }) == 1);

    labels.clear();
    for (const Drawing& sheet : large_print_pages(plain_words(page, true)))
        gather_labels(sheet, {}, 1, labels);
    CHECK(std::ranges::min(labels, {}, &Label::size).size == 20);
    CHECK(std::ranges::max(labels, {}, [](const Label& label) { return label.at.y; }).at.y < 780);
}

}  // namespace ezmap::test
