#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "study/agreement/analysis.hpp"
#include "study/agreement/column_guess.hpp"
#include "study/agreement/scan_comparison.hpp"
#include "study/agreement/table_comparison.hpp"
#include "study/editor.hpp"
#include "study/island.hpp"

using namespace ezmap;
using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::WithinAbs;
using Kind = GradingOrigin::Kind;
using Names = std::vector<std::string>;

namespace {

/// The island of 1.1 mm², less 0.1 mm² for each B-scan that is erased.
void add_grading(Study& study, ScanId scan, const std::string& name, Kind kind, int erased) {
    Grading grading = test::square_island();
    grading.origin.kind = kind;
    for (int bscan = 5; bscan < 5 + erased; ++bscan)
        std::ranges::fill(grading.bscans[bscan].ez, EzState::absent);
    grading.origin.method = name;
    if (kind != Kind::reader) {
        study.rename_grading(scan, study.add_result(scan, grading), name);
        return;
    }
    Editor editor(study);
    editor.show(scan, study.begin_blank(scan, nullptr));
    editor.apply(scan, "Drew", [&](Grading& blank) { blank = grading; });
    study.rename_grading(scan, editor.shown(scan)->id, name);
}

/// The reader erases 1, 2 and 3 B-scans; the second model always 1.
Study three_graded_scans() {
    Study study;
    for (int erased = 1; erased <= 3; ++erased) {
        const ScanId scan = study.add_scan(test::small_raster());
        add_grading(study, scan, "model", Kind::model, 0);
        add_grading(study, scan, "device", Kind::device, 0);
        add_grading(study, scan, "second", Kind::model, 1);
        add_grading(study, scan, "reader", Kind::reader, erased);
    }
    return study;
}

std::string label_of(const std::optional<ColumnRef>& column) {
    return column ? column->column->label : "";
}

}  // namespace

TEST_CASE("Gradings are compared across scans, a reader's being the reference") {
    const Study study = three_graded_scans();
    GradingsToCompare choice = default_gradings_to_compare(study);
    CHECK(choice.reference == "reader");
    CHECK(choice.methods == Names{"model"});

    const Agreement areas = analyse_agreement(compare_gradings(study, choice));
    CHECK_THAT(areas.methods[0].differences->bias.value, WithinAbs(0.2, 1e-9));
    CHECK_THAT(areas.methods[0].differences->sd, WithinAbs(0.1, 1e-9));
    CHECK_THAT(areas.methods[0].dice->median, WithinAbs(2 * 0.9 / (0.9 + 1.1), 1e-9));
    CHECK_THAT(areas.methods[0].notes.at(0), ContainsSubstring("model is the same throughout"));

    choice.quantity_key = "os_volume_mm3";
    CHECK_THAT(
        analyse_agreement(compare_gradings(study, choice)).methods[0].differences->bias.value,
        WithinAbs(0.2 * 0.024, 1e-9));
}

TEST_CASE("The device's lines are never the reference unless they are chosen") {
    Study study;
    const ScanId scan = study.add_scan(test::small_raster());
    add_grading(study, scan, "device", Kind::device, 0);
    CHECK(default_gradings_to_compare(study).reference.empty());
    add_grading(study, scan, "model", Kind::model, 0);
    CHECK(default_gradings_to_compare(study).reference == "model");
    CHECK_THAT(compare_gradings(study, {{"model"}, "device"}).notes.at(0),
               ContainsSubstring("run on where no EZ"));
}

TEST_CASE("Two methods' Dice are contrasted by size, and their mean has error bars") {
    Comparison comparison = compare_gradings(three_graded_scans(), {{"model", "second"}, "reader"});
    const auto contrast = analyse_agreement(comparison).dice_contrasts.at(0);
    const double gain = (1 - 2 / 2.1 + 1.8 / 1.9 - 1.8 / 2 + 1.6 / 1.8 - 1.6 / 1.9) / 3;
    CHECK_THAT(contrast.groups.back()->bias.value, WithinAbs(gain, 1e-9));
    CHECK_FALSE(contrast.groups[2]);

    combine_into_ensemble(comparison);
    REQUIRE(comparison.methods.size() == 1);
    CHECK_THAT(comparison.methods[0].items[0].values.a, WithinAbs(1.05, 1e-9));
    CHECK_THAT(*comparison.methods[0].items[0].a_sd, WithinAbs(0.0707107, 1e-7));
}

TEST_CASE("Agreement's choices are saved, and fall back where a grading has gone") {
    Study study;
    const ScanId scan = test::add_island(study);
    add_grading(study, scan, "second", Kind::model, 1);
    add_grading(study, scan, "reader", Kind::reader, 2);
    const AgreementPlan plan{{{"reader"}, "second", "ez_max_width_um"}, true, false, false};
    study.set_agreement_plan(plan);
    CHECK(test::reopened(study).agreement_plan() == plan);
    CHECK(planned_gradings(study) == plan.gradings);
    study.set_agreement_plan({{{"reader"}, "gone", "ez_max_width_um"}});
    CHECK(planned_gradings(study) == GradingsToCompare{{"Automatic"}, "reader", "ez_max_width_um"});
}

TEST_CASE("Agreement's choice follows a name once no grading has the old one") {
    Study study = three_graded_scans();
    study.set_agreement_plan({{{"reader"}, "model"}});
    for (const StudyScan& scan : study.scans()) {
        CHECK(planned_gradings(study) == GradingsToCompare{{"reader"}, "model"});
        study.rename_grading(scan.id, scan.find("model")->id, "Network");
    }
    CHECK(planned_gradings(study) == GradingsToCompare{{"reader"}, "Network"});
}

TEST_CASE("The plan for the mixed model and a trial is saved and merged, if it makes sense") {
    Study study;
    test::add_island(study);
    Study copy = test::reopened(study);
    const CohortPlan plan{{Transform::sqrt, false, "Sham"}, {30, 90, 3, 4, {0, 3, 12}, 10}, true};
    study.set_cohort_plan(plan);
    CHECK_THROWS_AS(study.set_cohort_plan({.trial = {.power_percent = 8}}), InputError);
    copy.merge(test::reopened(study));
    CHECK(copy.cohort_plan() == plan);
}

TEST_CASE("A scan whose EZ reaches the edge is left out and counted, unless it is asked for") {
    Study study = three_graded_scans();
    Editor(study).apply(study.scans().front().id, "Widened", [](Grading& grading) {
        std::ranges::fill(grading.bscans[10].ez, EzState::present);
    });
    const ComparedMethod method = compare_gradings(study, {{"model"}, "reader"}).methods[0];
    CHECK(method.items.size() == 2);
    CHECK_THAT(method.left_out.sentences().at(0),
               ContainsSubstring("1 left out because the EZ reaches"));
    CHECK(compare_gradings(study, {{"model"}, "reader", "ez_area_mm2", true})
              .methods[0]
              .items.size() == 3);
}

TEST_CASE("Columns in millimetres and micrometres are converted, and unlike units refused") {
    const Tables tables = read_pasted_cells("a (mm)\tb (µm)\tc (mm²)\n1.5\t1400\t2\n2\t1700\t3\n");
    const auto columns = find_columns(tables, Names{"a", "b", "c"});
    const Agreement agreement =
        analyse_agreement(compare_columns(tables, {{columns[0]}, columns[1]}));
    CHECK_THAT(agreement.methods[0].differences->bias.value, WithinAbs(200, 1e-9));
    CHECK_THROWS_WITH(compare_columns(tables, {{columns[2]}, columns[1]}),
                      ContainsSubstring("cannot be compared"));
}

TEST_CASE("The page's first choice of columns is what their names suggest") {
    const Tables visits = read_pasted_cells(
        "Site,Patient ID,Date of birth,Eye,Visit,Visit date,Age,Baseline (mm²),Reader A (mm²),SD "
        "(mm²),Reader B (mm²)\n"
        "Ulm,7,1980-01-31,OD,1,2020-01-31,40,900,2.5,0.1,2.6\n"
        "Ulm,7,1980-01-31,OD,2,2021-01-31,41,800,2.1,0.1,2.3\n");
    const ColumnGuess guess = guess_columns(visits);
    CHECK(label_of(guess.patient) == "Patient ID");
    CHECK(label_of(guess.eye) == "Eye");
    CHECK(label_of(guess.time) == "Visit date");
    CHECK(label_of(guess.value) == "Reader A (mm²)");
    CHECK(label_of(guess.like_value) == "Reader B (mm²)");

    const Tables own =
        read_pasted_cells("source,width,ez_area_mm2,ez_area_low_mm2\na.vol,768,2.5,2.4\n");
    CHECK(label_of(guess_columns(own).value) == "ez_area_mm2");
    CHECK_FALSE(guess_columns(own).like_value);
    CHECK(label_of(guess_columns(own).names.at(0)) == "source");
}

TEST_CASE("Dice in percent is not dropped in silence") {
    const Tables tables = read_pasted_cells("a\tb\toverlap\n1\t2\t94\n2\t3\t0.9\n3\t5\t88\n");
    const auto column = [&](std::size_t index) {
        return ColumnRef{tables.data(), &tables.front().columns.at(index)};
    };
    const Comparison comparison = compare_columns(
        tables, {.methods = {column(0)}, .reference = column(1), .dice = {column(2)}});
    CHECK(comparison.notes ==
          Names{"Dice runs from 0 to 1, which leaves out 2 values of overlap."});
}
