#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <cmath>
#include <numbers>

#include "measure/quantities.hpp"
#include "study/island.hpp"
#include "study/listing.hpp"
#include "study/random_edits.hpp"
#include "study/review_order.hpp"
#include "study/snap.hpp"

namespace ezmap::test {
namespace {

using Catch::Approx;

struct Desk {
    Study study;
    ScanId scan = add_island(study);
    Editor editor{study};
    Tools tools{editor};

    [[nodiscard]] GradingId shown() const { return editor.shown(scan)->id; }
    [[nodiscard]] const Grading& content() const { return study.content(scan, shown()); }
    [[nodiscard]] const Measurements& numbers() const { return study.measurements(scan, shown()); }
    [[nodiscard]] double area() const { return *numbers().ez_area_mm2; }
    [[nodiscard]] const GradedBScan& bscan(int index) const { return content().bscans[index]; }
    [[nodiscard]] std::vector<Columns> ez(int index) const {
        return stretches_of(bscan(index).ez, EzState::present);
    }
    void stroke(Tool tool, const std::vector<Pointer>& path) {
        tools.tool = tool;
        tools.press(scan, path.front(), nullptr);
        for (const Pointer& pointer : path) tools.drag(pointer);
        tools.release();
    }
};

Pointer on_bscan(int bscan, double column, double row = 0) {
    return {Surface::bscan, {1.0 * bscan, column}, row, 4};
}
Pointer on_map(double bscan, double column) { return {Surface::map, {bscan, column}}; }

bool lines_are_ordered(const Grading& grading) {
    for (const GradedBScan& bscan : grading.bscans) {
        for (int column = 0; column < grading.width(); ++column) {
            float above = 0;
            for (const Line line : all_lines) {
                if (bscan.line(line)[column] < above) return false;
                above = std::fmax(above, bscan.line(line)[column]);
            }
            const float thickness = bscan.line(Line::prpe)[column] - bscan.line(Line::ez)[column];
            if (bscan.ez[column] == EzState::absent && thickness > 0) return false;
        }
    }
    return true;
}

}  // namespace

TEST_CASE_METHOD(Desk, "Dragging an end corrects a copy, and the automatic result stays") {
    const GradingId automatic = shown();
    CHECK_FALSE(tools.claims(scan, on_bscan(10, 100)));
    stroke(Tool::ends, {on_bscan(10, 151), on_bscan(10, 61), on_bscan(10, 171)});

    CHECK(ez(10) == std::vector<Columns>{{50, 170}});
    CHECK(area() == Approx(1.12));
    CHECK(bscan(10).line(Line::ez)[100] == 80);
    CHECK(bscan(10).line(Line::ez)[169] == 80);
    CHECK(study.content(scan, automatic) == square_island(true));
    CHECK(of_record(study, scan).record.based_on == "Automatic");
    CHECK(change_text(study.audit().end()[-2]) ==
          "Moved an end of the EZ in B-scan 11: 1.10 mm² → 1.12 mm²");
    CHECK(change_text(study.audit().back()) ==
          "Became the grading of record: Automatic → Corrected");
    CHECK(study.has_unsaved_work());

    CHECK(editor.undo(scan) == 10);
    CHECK(area() == Approx(1.1));
    CHECK_FALSE(editor.can_undo(scan));
    CHECK(editor.redo(scan) == 10);
    CHECK(area() == Approx(1.12));
}

TEST_CASE_METHOD(Desk, "An end dragged past the other removes the run and nothing beyond it") {
    stroke(Tool::present, {on_bscan(10, 170), on_bscan(10, 180)});
    stroke(Tool::ends, {on_bscan(10, 50), on_bscan(10, 199)});
    CHECK(ez(10) == std::vector<Columns>{{170, 180}});
    CHECK(std::isnan(bscan(10).line(Line::ez)[175]));
}

TEST_CASE_METHOD(Desk, "Numbers follow a stroke, and cancelling it leaves no trace") {
    tools.tool = Tool::absent;
    tools.press(scan, on_bscan(10, 150), nullptr);
    tools.drag(on_bscan(3, 100));
    CHECK(area() == Approx(1.05));
    tools.cancel();
    CHECK(area() == Approx(1.1));
    CHECK(study.scan(scan).gradings.size() == 1);
    CHECK_FALSE(study.has_unsaved_work());
}

TEST_CASE_METHOD(Desk, "An empty edit changes no number") {
    const Measurements before = numbers();
    REQUIRE(*before.ez_area_excluded_mm2 > 0);
    stroke(Tool::present, {on_bscan(10, 20)});
    CHECK(study.scan(scan).gradings.size() == 1);
    editor.show(scan, study.begin_copy(scan, shown()));
    CHECK(numbers() == before);
}

TEST_CASE_METHOD(Desk, "Ungradable A-scans inside the island are not loss") {
    stroke(Tool::ungradable, {on_bscan(10, 90), on_bscan(10, 110)});
    CHECK(bscan(10).ez[100] == EzState::ungradable);
    CHECK(area() == Approx(1.1));
}

TEST_CASE_METHOD(Desk, "Lines give way to the one that is drawn") {
    tools.line = Line::ilm;
    stroke(Tool::line, {on_bscan(10, 60, 60), on_bscan(10, 80, 70)});
    CHECK(bscan(10).line(Line::ilm)[70] == Approx(65.25));
    CHECK(bscan(10).line(Line::dinl)[70] == Approx(65.25));
    CHECK(bscan(10).line(Line::ilm)[80] == 20);
    CHECK(area() == Approx(1.1));

    tools.line = Line::ez;
    stroke(Tool::line, {on_bscan(10, 140, 100), on_bscan(10, 160, 100)});
    CHECK(ez(10) == std::vector<Columns>{{50, 140}});
    CHECK(bscan(10).line(Line::prpe)[145] == 86);
    stroke(Tool::line, {on_bscan(10, 160, 83), on_bscan(10, 140, 83)});
    CHECK(ez(10) == std::vector<Columns>{{50, 160}});
}

TEST_CASE("Snapping finds the band that is meant, and leaves a line alone without one") {
    Image image(60, 120, 40);
    const auto fill = [&](int first, int end, int grey) {
        std::fill(image.row(first), image.row(end), grey);
    };
    fill(20, 40, 150);
    fill(79, 82, 200);
    fill(86, 92, 240);
    const auto [line, drawn, band] = GENERATE(table<Line, float, float>({{Line::ilm, 22, 20},
                                                                         {Line::ez, 78.5, 80.5},
                                                                         {Line::ez, 82.5, 80.5},
                                                                         {Line::prpe, 88, 86},
                                                                         {Line::bm, 90, 92},
                                                                         {Line::dinl, 60, 60}}));
    const Trace trace = snapped({10, std::vector<float>(40, drawn)}, line, image, 4.0);
    CHECK(trace.rows.front() == Approx(band).margin(0.51));
    CHECK(trace.rows[20] == Approx(band).margin(0.51));
}

TEST_CASE_METHOD(Desk, "The brush is round in mm, and reaches a B-scan however small it is") {
    tools.brush_radius_mm = 0.45;
    stroke(Tool::absent, {on_map(10, 100)});
    CHECK(1.1 - area() == Approx(std::numbers::pi * 0.45 * 0.45).epsilon(0.03));
    editor.undo(scan);

    tools.brush_radius_mm = 0.02;
    stroke(Tool::present, {on_map(18.4, 60), on_map(18.4, 140)});
    CHECK(ez(18) == std::vector<Columns>{{59, 141}});
    CHECK(ez(19).empty());
}

TEST_CASE_METHOD(Desk, "The lasso adds what it surrounds, or with Shift removes it") {
    stroke(Tool::lasso, {on_map(4.5, 140), on_map(4.5, 170), on_map(9.5, 170), on_map(9.5, 140)});
    CHECK(area() == Approx(1.2));
    Pointer last = on_map(30, 100);
    last.inverted = true;
    stroke(Tool::lasso, {on_map(-9, 100), on_map(-9, 500), on_map(30, 500), last});
    CHECK(area() == Approx(0.55));
}

TEST_CASE_METHOD(Desk, "A click keeps or drops a whole region") {
    stroke(Tool::region, {on_map(1.2, 8)});
    CHECK(area() == Approx(1.11));
    stroke(Tool::region, {on_bscan(7, 60)});
    CHECK(area() == Approx(0.01));
    CHECK(*numbers().ez_area_excluded_mm2 == Approx(1.1));
    stroke(Tool::region, {on_map(15, 149.5)});
    CHECK(*value_of("os_thickness_um", numbers()) == Approx(24));
    CHECK(area() == Approx(1.11));
}

TEST_CASE_METHOD(Desk, "Moving the fovea moves the widths through it") {
    stroke(Tool::fovea, {on_map(10, 100), on_map(19, 100)});
    CHECK(numbers().ez_horizontal_um == 0);
    editor.undo(scan);
    CHECK(*numbers().ez_horizontal_um == Approx(1000));
}

TEST_CASE_METHOD(Desk, "Interpolation blends extent and line corrections between two B-scans") {
    tools.line = Line::ilm;
    stroke(Tool::ends, {on_bscan(6, 150), on_bscan(6, 160)});
    stroke(Tool::line, {on_bscan(6, 0, 24), on_bscan(6, 30, 24)});
    CHECK_FALSE(tools.interpolation_span(scan));
    stroke(Tool::ends, {on_bscan(10, 150), on_bscan(10, 180)});
    stroke(Tool::line, {on_bscan(10, 0, 32), on_bscan(10, 20, 32)});
    REQUIRE(tools.interpolation_span(scan) == std::pair(6, 10));
    tools.interpolate_span(scan);
    CHECK(ez(7) == std::vector<Columns>{{50, 165}});
    CHECK(ez(9) == std::vector<Columns>{{50, 175}});
    CHECK(ez(11) == std::vector<Columns>{{50, 150}});
    CHECK(bscan(8).line(Line::ilm)[10] == Approx(28));
    CHECK(bscan(8).line(Line::ilm)[25] == 20);
}

TEST_CASE_METHOD(Desk, "Interpolation never takes what is ungradable for loss") {
    stroke(Tool::ends, {on_bscan(6, 150), on_bscan(6, 160)});
    SECTION("a whole B-scan") { tools.mark_whole(scan, 10, EzState::ungradable); }
    SECTION("a shadow") { stroke(Tool::ungradable, {on_bscan(10, 70), on_bscan(10, 130)}); }
    REQUIRE(tools.interpolation_span(scan) == std::pair(6, 10));
    tools.interpolate_span(scan);
    REQUIRE(ez(9).size() == 1);
    CHECK(ez(9)[0].first == 50);
    CHECK(ez(9)[0].end >= 150);
}

TEST_CASE_METHOD(Desk, "A scan can be graded from blank by keyboard alone") {
    editor.show(scan, study.begin_blank(scan, nullptr));
    CHECK(area() == 0);
    const std::vector<int> order = review_order(study, scan, shown(), ReviewOrder::from_fovea);
    REQUIRE(order.size() == 21);
    CHECK(std::vector{order[0], order[1], order[11], order[20]} == std::vector{10, 11, 9, 0});

    tools.copy_from_neighbour(scan, 10);
    tools.nudge_end(scan, 10, Side::right, 5);
    tools.nudge_end(scan, 10, Side::left, -5);
    CHECK(ez(10) == std::vector<Columns>{{60, 140}});
    tools.copy_from_neighbour(scan, 11);
    CHECK(ez(11) == ez(10));
    tools.mark_whole(scan, 15, EzState::absent);
    tools.interpolate_span(scan);
    CHECK(ez(13) == std::vector<Columns>{{80, 120}});
    CHECK_FALSE(value_of("os_thickness_um", numbers()));
}

TEST_CASE_METHOD(Desk, "Any sequence of edits, undone, restores the grading exactly") {
    std::mt19937 random(GENERATE(range(0, 20)));
    editor.show(scan, random() % 4 == 0 ? study.begin_blank(scan, nullptr)
                                        : study.begin_copy(scan, shown()));
    std::vector<Grading> states{content()};
    for (int step = 0; step < 50; ++step) {
        edit_at_random(tools, scan, random);
        const Grading& now = content();
        REQUIRE(lines_are_ordered(now));
        if (now != states.back()) states.push_back(now);
    }
    REQUIRE(states.size() > 10);
    for (std::size_t step = states.size() - 1; step > 0; --step) {
        editor.undo(scan);
        REQUIRE(content() == states[step - 1]);
    }
    CHECK_FALSE(editor.can_undo(scan));
    while (editor.can_redo(scan)) editor.redo(scan);
    CHECK(content() == states.back());
}

}  // namespace ezmap::test
