#include "report/scan/scan_report.hpp"

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <limits>

#include "formats/codecs/picture.hpp"
#include "formats/common/text.hpp"
#include "formats/common/xml.hpp"
#include "report/scan/bscan_figure.hpp"
#include "report/scan/map_figure.hpp"
#include "report/scan/scanned_pixels.hpp"
#include "report/tables/records.hpp"
#include "report/tables/study_records.hpp"
#include "scan/error.hpp"
#include "simulate/simulated_eye.hpp"

namespace ezmap {

using Catch::Approx;

namespace {

struct Case {
    explicit Case(const EyeRecipe& recipe = {.ez_area_mm2 = 5, .bscans = 25, .width = 256}) {
        const SimulatedEye eye(recipe);
        info = eye.info();
        info.source = "/clinic/Hollis_Marta/left.vol";
        info.series = "Hollis-2";
        info.identity = {"Marta Hollis", "MRN-4471", Date{1961, 5, 23}};
        grading = eye.truth();
        measurements = measure(info, grading);
        bscan = eye.bscan(report_bscan(measurements)).image;
    }

    [[nodiscard]] ScanReport report() const {
        return {info, grading, measurements, fundus, bscan, "P-7"};
    }

    ScanInfo info;
    Grading grading;
    Measurements measurements;
    Image fundus;
    Image bscan;
};

/// The words of an SVG file, which must be well-formed.
std::string words_of(const std::string& svg) {
    pugi::xml_document document;
    parse_xml(document, bytes_of(svg));
    std::string words;
    for (const pugi::xml_node text : xml_elements(document, "text")) {
        words += std::string(text.child_value()) + '|';
    }
    return words;
}

bool names_patient(std::string_view text) {
    return contains_any(text, {"Hollis", "MRN-4471", "1961-05-23", "left.vol"});
}

Field::Value value_in(const Record& record, std::string_view key) {
    const auto found = std::ranges::find(record, key, &Field::key);
    REQUIRE(found != record.end());
    return found->value;
}

}  // namespace

TEST_CASE("JSON keeps numbers whole and the unknown null") {
    const Record record{{"area", 0.1 + 0.2},
                        {"bscans", std::int64_t{31}},
                        {"eye", {}},
                        {"label", "\"Ø\"\n"},
                        {"flags", std::vector<std::string>{"a", "b"}}};
    const std::string line = json_line(record);
    CHECK(line == R"({"area":0.30000000000000004,"bscans":31,"eye":null,"label":"\"Ø\"\n",)"
                  R"("flags":["a","b"]})"
                  "\n");
    CHECK(json_line(record_from_json(line)) == line);
    CHECK(json_line({{"x", std::numeric_limits<double>::quiet_NaN()}}) == "{\"x\":null}\n");
    CHECK(json_line({{"latin", "\xF8"}}) == "{\"latin\":\"ø\"}\n");
    CHECK_THROWS_AS(record_from_json(line.substr(0, 20)), InputError);
}

TEST_CASE("CSV keeps text text and numbers numbers") {
    const std::vector<Record> records{
        {{"label", "=1+1"}, {"area", -0.5}},
        {{"label", "a,\"b\""}, {"flags", std::vector<std::string>{"x", "y"}}},
        {{"label", " @SUM(A1)"}, {"area", {}}}};
    CHECK(csv_text(records) ==
          "label,area,flags\n'=1+1,-0.5,\n\"a,\"\"b\"\"\",,\"x;y\"\n' @SUM(A1),,\n");
    CHECK(csv_text(std::span(records).first(1), '\t') == "label\tarea\n'=1+1\t-0.5\n");
}

TEST_CASE("A small island is not shown as 0") {
    const Quantity& area = *find_quantity("ez_area_mm2");
    CHECK(value_text(area, {.ez_area_mm2 = 24.626}) == "24.63 mm²");
    CHECK(value_text(area, {.ez_area_mm2 = 0.0031}) == "0.0031 mm²");
    CHECK(value_text(area, {}) == "–");
}

TEST_CASE("The report says what was measured, how, and by whom") {
    Case eye;
    eye.info = with_entered_values(eye.info, {.axial_length_mm = 24.03});
    eye.grading.origin = {GradingOrigin::Kind::reader, "default", "net", "0a1b2c", "CPU"};
    ScanReport report = eye.report();
    report.record.made = {"A. Reader", 1'700'000'000};
    report.record.signed_off = Signature{"B. Senior", 0};
    const std::string html = scan_report_html(report);
    for (const std::string& part : std::vector<std::string>{
             "P-7 (simulated)", "Right eye (OD), 2024-01-15",
             value_text(*find_quantity("ez_area_mm2"), eye.measurements),
             interval_text(*find_quantity("ez_area_mm2"), eye.measurements), "(spacing only)",
             "computed: axial length 24.03 mm", "default method, corrected by a reader",
             "net 0a1b2c", "A. Reader, 2023-11-14 22:13 UTC", "B. Senior", "inner nasal",
             "B-scan 13 of 25, through the fovea", "not a medical device", EZMAP_VERSION}) {
        CAPTURE(part);
        CHECK(contains(html, part));
    }
}

TEST_CASE("The report names the patient only if asked, and never the source") {
    const Case eye;
    ScanReport report = eye.report();
    CHECK_FALSE(names_patient(scan_report_html(report)));
    report.with_identity = true;
    const std::string html = scan_report_html(report);
    CHECK(contains(html, "Marta Hollis, MRN-4471, born 1961-05-23"));
    CHECK_FALSE(contains_any(html, {"Hollis_Marta", "left.vol", "Hollis-2"}));
}

TEST_CASE("Users' and files' text stays text in the report and in figures") {
    const std::string markup = "<b>x</b> & \"{0}\"";
    Case eye;
    eye.info.device = eye.info.scale_note = eye.info.identity.name = markup;
    eye.info.warnings = {markup};
    eye.grading.origin = {GradingOrigin::Kind::reader, markup, markup, markup, markup};
    ScanReport report = eye.report();
    report.label = report.record.made.reader = markup;
    report.record.name = markup;
    report.record.reviews = {{{markup}, true, markup}};
    report.with_identity = true;
    CHECK_FALSE(contains(scan_report_html(report), "<b>x"));

    const MapLayer& layer = outer_segment_layer();
    const ValueMap values = layer.values({eye.info, eye.grading, eye.measurements.map});
    CHECK(contains(
        words_of(map_svg({eye.info, eye.fundus, eye.measurements, &values, layer.bar, markup})),
        markup));
}

TEST_CASE("Figures have a legend and a scale, and say that the eye is simulated") {
    const Case eye;
    const std::string map = words_of(map_svg({eye.info, eye.fundus, eye.measurements}));
    for (const char* word : {"Simulated eye|", "EZ|", "Fovea|", "Nasal|", "1 mm|"}) {
        CHECK(contains(map, word));
    }
    const std::string bscan = words_of(
        bscan_svg(eye.info, eye.bscan, eye.grading.bscans[12], eye.measurements.map.row(12)));
    CHECK(bscan == "Simulated eye|ILM|dINL|EZ|pRPE|BM|EZ present|200 µm|");
}

TEST_CASE("Without a scale or an eye, no figure shows one") {
    Case eye;
    eye.info.um_across.reset();
    eye.info.eye = Eye::unknown;
    eye.measurements = measure(eye.info, eye.grading);
    const std::string html = scan_report_html(eye.report());
    CHECK_FALSE(contains_any(html, {"mm²", ">1 mm<", ">200 µm<", ">Nasal<"}));
    CHECK(contains(html, "scale is unknown"));
}

TEST_CASE("The drawn island has the measured area, in its place on the fundus") {
    for (const double area_mm2 : {0.25, 1., 12.}) {
        const Case eye({.ez_area_mm2 = area_mm2, .bscans = 31, .shift_mm = {1.5, -0.7}});
        Measurements unmarked = eye.measurements;
        unmarked.fovea.reset();
        const Image picture = to_grey(decode_picture(map_png({eye.info, eye.fundus, unmarked})));
        // Inside the scan's frame, only the island is brighter than the ground.
        const double pixel_mm = 8.7 / picture.width;
        double count = 0;
        Point sum;
        for (int y = 70; y < 700; ++y) {
            for (int x = 10; x < picture.width - 10; ++x) {
                if (picture.row(y)[x] < 50) continue;
                ++count;
                sum = sum + Point{x - 383.5, y - 383.5};
            }
        }
        CHECK(count * pixel_mm * pixel_mm == Approx(*eye.measurements.ez_area_mm2).epsilon(0.03));
        CHECK(length(sum * (pixel_mm / count) - Point{1.5, -0.7}) < 0.3);
    }
}

TEST_CASE("A picture's pixels lie where the geometry puts them, in a turned and uneven raster") {
    ScanInfo info{
        .bscans = 5, .width = 100, .pattern = Pattern::raster, .um_across = 50, .um_between = 750};
    for (const double offset_mm : {0., 0.3, 0.7, 2., 3.}) {
        const Point start = Point{0.6, -0.8} * offset_mm;
        info.paths.push_back({start, start + Point{4, 3}});
    }
    const ScanGeometry geometry(info);
    const Affine map_from_pixel{{0.1, 0}, {0, 0.1}, {-1.013, -4.007}};
    ScannedPixels pixels(geometry, map_from_pixel, 80);
    double area_mm2 = 0;
    double worst = 0;
    for (int y = 0; y < 80; ++y) {
        for (const auto& [x, at] : pixels.row(y)) {
            const ScanPoint expected = geometry.scan_point(map_from_pixel({x + 0.5, y + 0.5}));
            worst = std::max(worst, length(at - Point{expected.column - 0.5, expected.bscan}));
            area_mm2 += 0.01;
        }
    }
    CHECK(worst < 1e-9);
    CHECK(area_mm2 == Approx(5 * 3.65).epsilon(0.02));
}

TEST_CASE("A speck is drawn at about its area, also in the first B-scan") {
    const Case eye;
    for (const int bscan : {0, 9}) {
        EzMap map(25, 256);
        std::fill_n(&map.row(bscan)[100], 4, EzState::excluded);
        const auto field = region_field(map, EzState::excluded, ScanGeometry(eye.info));
        double ascans = 0;
        for (int step = -50; step < 2450; ++step) {
            const int above = std::clamp(step / 100, 0, 23);
            const double part = std::clamp(step / 100. - above, 0., 1.);
            for (int column = 95; column < 110; ++column) {
                const double level =
                    std::lerp(field.row(above)[column], field.row(above + 1)[column], part);
                ascans += level > 127.5 ? 0.01 : 0;
            }
        }
        CHECK(ascans > 2.5);
        CHECK(ascans < 5.5);
    }
}

TEST_CASE("A study's records name the patient only if asked") {
    const Case eye;
    Study study;
    const ScanId scan = study.add_scan(eye.info);
    study.set_fingerprint(scan, "0123456789abcdef");
    study.add_result(scan, eye.grading);
    const Record row = result_row(study, scan);
    CHECK_FALSE(names_patient(json_line(row)));
    CHECK(contains(json_line(result_row(study, scan, true)), "Marta Hollis"));
    CHECK(std::get<std::string>(value_in(row, "patient")).starts_with("P-"));
    CHECK(std::get<double>(value_in(row, "ez_area_mm2")) == eye.measurements.ez_area_mm2);
    CHECK(std::get<double>(value_in(row, "etdrs_centre_ez_area_mm2")) ==
          Approx(0.785).epsilon(0.03));

    study.set_entered_values(scan, {.eye = Eye::unknown});
    const Record unknown_eye = result_row(study, scan);
    CHECK(unknown_eye.size() == row.size());
    CHECK(value_in(unknown_eye, "etdrs_inner_nasal_ez_area_mm2") == Field::Value());
    CHECK(value_in(unknown_eye, "etdrs_inner_superior_ez_area_mm2") != Field::Value());
}

TEST_CASE("Rows, reports and figures say which grading they are from") {
    const Case eye;
    Study study;
    const ScanId scan = study.add_scan(eye.info);
    study.set_fingerprint(scan, "0123456789abcdef");
    const GradingId counted = study.add_result(scan, eye.grading);
    Grading other(25, 256, EzState::absent);
    other.origin.kind = GradingOrigin::Kind::file;
    const GradingId imported = study.import_grading(scan, other, "Other <program>");

    const auto text_in = [&](GradingId grading, std::string_view key) {
        return std::get<std::string>(value_in(study_record(study, scan, grading), key));
    };
    CHECK(text_in(counted, "of_record") == "yes");
    CHECK(text_in(imported, "of_record") == "no");
    CHECK(text_in(imported, "grading") == "Other <program>");
    CHECK(text_in(imported, "grading_id") == text_of(study.grading(scan, imported).uid));

    const ScanPixels none;
    const std::string html = scan_report_html(report_of(study, scan, imported, none));
    CHECK(contains(html, "Other &#60;program&#62;"));
    CHECK(contains(html, "not the scan's grading of record"));
    CHECK_FALSE(contains(scan_report_html(report_of(study, scan, counted, none)), "of record"));

    const std::string name = "Reader <A>" + std::string(200, 'a');
    CHECK(contains(words_of(map_svg({.info = eye.info,
                                     .fundus = eye.fundus,
                                     .measurements = eye.measurements,
                                     .grading = name})),
                   "Reader <A>"));
    CHECK(contains(
        words_of(bscan_svg(eye.info, {}, eye.grading.bscans[0], eye.measurements.map.row(0), name)),
        "Reader <A>"));
}

TEST_CASE("A scan without a result has its row, with the same columns and no numbers") {
    const Case eye;
    Study study;
    const ScanId graded = study.add_scan(eye.info);
    study.set_fingerprint(graded, "0123456789abcdef");
    study.add_result(graded, eye.grading);
    const ScanId failed = study.add_scan(eye.info);
    study.add_stored_lines(failed, eye.grading);

    const Record row = result_row(study, failed, false, "It is cut off.");
    CHECK(std::ranges::equal(row, result_row(study, graded), {}, &Field::key, &Field::key));
    CHECK(std::get<std::string>(value_in(row, "error")) == "It is cut off.");
    for (const Quantity& quantity : all_quantities())
        CHECK(std::holds_alternative<std::monostate>(value_in(row, quantity.key)));
}

}  // namespace ezmap
