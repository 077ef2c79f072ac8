#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "formats/codecs/picture.hpp"
#include "formats/codecs/zip.hpp"
#include "formats/disk_files.hpp"
#include "perimetry/reading/overlay_files.hpp"
#include "support/real_data.hpp"

using namespace ezmap;
using Catch::Matchers::ContainsSubstring;

namespace {

InputFile text_file(std::string path, std::string_view text) {
    return {std::move(path), memory_source({text.begin(), text.end()})};
}

InputFile picture_file(std::string path, int width = 1024, int height = 1024) {
    return {std::move(path), memory_source(encode_png(Image(width, height, 90)))};
}

const std::string header =
    "MAIA s/n:\n1\nPatient ID:\n7\nFollow up Exam, ID:\n42\nEye:\nL\nExam date :\n2023-05-06 "
    "11:38\nPix2deg ratio:\n0.0356\nFixation Losses :\n25%\n\nAverage sensitivity :\n11.5\nPRL_i "
    "pos (deg) :\n17.00\n19.00\nPRL_f pos (deg) :\n17.50\n21.00\n\n";
const std::string thresholds =
    header +
    "ID\tx_deg\ty_deg\tThreshold\n0\t-14.5\t1\t0\n1\t1.50\t-2.00\t24\n9\t-0.00\t3.00\t-1\n";
const std::string trace = header +
                          "Registration points:\nx_deg\ty_deg\ttime\n9\t9\t0\n\nFixation points:\n"
                          "x_deg\ty_deg\ttime\n17.00\t19.50\t0.00\n18.00\t19.00\t0.04\t#9\n";

std::vector<InputFile> maia_files(std::string_view table = thresholds) {
    static const InputFile picture = picture_file("MAIA_exam_7_42.png");
    return {text_file("a_threshold.txt", table), text_file("a_fixation.txt", trace), picture};
}

Examination read_one(const std::vector<InputFile>& files) {
    const std::vector<Overlay> overlays = read_examinations(files);
    REQUIRE(overlays.size() == 1);
    return *overlays.front().examination;
}

Examination read_table(std::string_view text) { return read_one({text_file("points.csv", text)}); }

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
        text.replace(at, from.size(), to);
    return text;
}

const std::vector<TestPoint> two_points{{1, {1.5, -2}, 24}, {9, {0, 3}, -1}};

/// Whether the export has drawn a dot there: 9 pixels across, and of one colour.
bool has_dot(const Samples& drawn, const Image& plain, Point centre) {
    const auto at = [&](Point p) {
        return static_cast<int>(p.y) * drawn.width + static_cast<int>(p.x);
    };
    int alike = 0;
    int changed = 0;
    for (const Point arm : {Point{3, 0}, Point{-3, 0}, Point{0, 3}, Point{0, -3}}) {
        const Point place = centre + arm;
        if (place.x < 0 || place.y < 0 || place.x >= drawn.width || place.y >= drawn.height)
            return false;
        alike += drawn.grey[at(place)] == drawn.grey[at(centre)];
        changed += drawn.grey[at(place)] != plain.pixels[at(place)];
    }
    return alike == 4 && changed >= 3;
}

}  // namespace

TEST_CASE("A MAIA export gives its points from the first locus, without the check on the disc") {
    const Examination read = read_one(maia_files());
    CHECK(read.points == two_points);
    CHECK_FALSE(read.points[1].seen());
    CHECK(read.eye == Eye::left);
    CHECK(read.date == Date{2023, 5, 6});
    CHECK(read.fixation_losses_percent == 25);
    CHECK(read.pixels_per_degree == 28);
    CHECK(read.origin_pixel == Point{17 * 28, 19 * 28});
    CHECK(read.fixation_deg == Point{0.5, 2});
    CHECK(read.fixation_cloud == std::vector<Point>{{0, 0.5}, {1, 0}});
}

TEST_CASE("The exports' own pictures prove the signs and both origins") {
    const std::string eye = GENERATE("atrophy-1", "atrophy-2", "healthy");
    const auto files = list_files({testing::real_data("structure-function/" + eye + "/maia")});
    const Overlay overlay = read_examinations(files).at(0);
    const Examination& read = *overlay.examination;
    const auto with_points = std::ranges::find_if(
        files, [](const InputFile& file) { return file.path.ends_with("_PSF.png"); });
    const Samples drawn = decode_picture(read_all(*with_points->bytes, 1 << 24));
    const auto share_on_dots = [&](Point sign, Point origin) {
        const auto is_on_dot = [&](const TestPoint& point) {
            const Point deg{sign.x * point.deg.x, sign.y * point.deg.y};
            return has_dot(drawn, overlay.picture, origin + deg * *read.pixels_per_degree);
        };
        return 1. * std::ranges::count_if(read.points, is_on_dot) / read.points.size();
    };
    CAPTURE(eye);
    CHECK(overlay.notes.empty());
    // The healthy eye's grid is symmetric, and its central dots lie on each other.
    CHECK(share_on_dots({1, 1}, read.origin_pixel) > (eye == "healthy" ? 0.6 : 0.9));
    CHECK(share_on_dots({1, 1}, {512, 512}) < 0.1);
    if (eye != "healthy") {
        CHECK(share_on_dots({-1, 1}, read.origin_pixel) < 0.2);
        CHECK(share_on_dots({1, -1}, read.origin_pixel) < 0.2);
        CHECK(share_on_dots({1, 1}, read.origin_pixel + *read.fixation_deg * 28) < 0.2);
    }

    // The trace is drawn in colour on a grey picture.
    const auto share_on_trace = [&](double y_sign) {
        const auto is_coloured = [&](Point deg) {
            const Point at =
                read.origin_pixel + Point{deg.x, y_sign * deg.y} * *read.pixels_per_degree;
            const int index = static_cast<int>(at.y) * drawn.width + static_cast<int>(at.x);
            return drawn.chroma[index] > 0 || drawn.grey[index] != overlay.picture.pixels[index];
        };
        return 1. * std::ranges::count_if(read.fixation_cloud, is_coloured) /
               read.fixation_cloud.size();
    };
    CHECK(share_on_trace(1) > 0.95);
    if (eye != "healthy") CHECK(share_on_trace(-1) < 0.7);
}

TEST_CASE("A MAIA export reads the same once a spreadsheet has saved it, and from a .zip") {
    const std::string commas = replaced(thresholds, ".", ",");
    for (const std::string& text :
         {replaced(thresholds, "\n", "\r\n"), replaced(thresholds, "\t", ","), commas,
          replaced(commas, "\t", ";"), "\uFEFF" + thresholds + "\n\n",
          replaced(thresholds, "\t-1\n", "\t<0\n")}) {
        CAPTURE(text);
        CHECK(read_one(maia_files(text)) == read_one(maia_files()));
    }
    const Bytes picture = encode_png(Image(1024, 1024, 90));
    const Bytes zip = write_zip({{"x/a_threshold.txt", bytes_of(thresholds)},
                                 {"x/a_fixation.txt", bytes_of(trace)},
                                 {"x/MAIA_exam_7_42.png", picture}});
    CHECK(read_one({{"export.zip", memory_source(zip)}}) == read_one(maia_files()));
}

TEST_CASE("A value in a MAIA's header is never taken for a label, nor a label for a value") {
    CHECK(read_one(maia_files(replaced(thresholds, "s/n:\n1\n", "s/n:\neye03\n"))).eye ==
          Eye::left);
    CHECK(read_one(maia_files(replaced(thresholds, "Eye:\nL\n", "Eye:\n"))).eye == Eye::unknown);
}

TEST_CASE("A scotopic export gives both colours") {
    const Examination read = read_one(maia_files(
        header + "ID\tx_deg\ty_deg\tC-Threshold\tR-Threshold\tDiff.\n1\t1\t2\t-1\t14\t-15\n"));
    CHECK(read.scotopic);
    CHECK(read.points == std::vector<TestPoint>{{1, {1, 2}, -1, 14}});
}

TEST_CASE("A MAIA's points lie only on their own picture, whole") {
    std::vector<InputFile> files = maia_files();
    files.back() = picture_file("renamed.png", 512, 512);
    CHECK(read_one(files).origin_pixel == Point{17 * 14, 19 * 14});
    CHECK(read_one(files).pixels_per_degree == 14);
    files.back() = picture_file("MAIA_exam_7_42.png", 100, 90);
    CHECK_THROWS_WITH(read_one(files), ContainsSubstring("cut or framed"));
    files.back() = picture_file("MAIA_exam_7_43.png", 64, 64);
    CHECK_THROWS_WITH(read_one(files), ContainsSubstring("is missing"));
}

TEST_CASE("A damaged MAIA export says what is wrong") {
    const auto [from, to, cause] = GENERATE(table<const char*, const char*, const char*>(
        {{"\t3.00\t-1\n", "\t3.", "Row 28: the threshold is empty"},
         {"17.00\n19.00", "[not set]\n[not set]", "no PRL_i"},
         {"0.0356", "", "no Pix2deg"},
         {"\t24\n", "\t240\n", "Row 27"},
         {"9\t-0.00", "1\t-0.00", "ID of its own"},
         {"\tThreshold", "", "no column Threshold"}}));
    CHECK_THROWS_WITH(read_one(maia_files(replaced(thresholds, from, to))),
                      ContainsSubstring(cause));
}

TEST_CASE("A MAIA table that is cut off at a line's end is noticed by its mean") {
    const Overlay cut =
        read_examinations(maia_files(replaced(thresholds, "9\t-0.00\t3.00\t-1\n", ""))).at(0);
    REQUIRE(cut.notes.size() == 1);
    CHECK_THAT(cut.notes[0], ContainsSubstring("mean is 24.0 dB, but the file's header says 11.5"));
}

TEST_CASE("A plain table gives the same points however it is written") {
    const char* text =
        GENERATE("id,x,y,dB\n1,1.5,-2,24\n9,0,3,-1\n",
                 "id,x,y,dB\n1,1.5,-2,24\nblind spot,15,1,\n9,0,3,-1\n",
                 "MP-3 export\n\nPoint;X (deg);Y (deg);Sensitivity "
                 "(dB)\n1;1,5;-2;24\n9;0;3;<0\nMean;;;11,5\n",
                 "threshold\ty_up\tx_deg\tID\n24 dB\t2\t1.5\t1\nnot seen\t-3\t0\t9\n",
                 "id,x,y,db,seen\n1,1.5°,−2°,24,yes\n5,1,1,NA,\n9,0,3,0,no\n");
    CAPTURE(text);
    const Examination read = read_table(text);
    CHECK(read.points == two_points);
    CHECK_FALSE(read.has_picture);
}

TEST_CASE("A plain table's picture is centred on its origin, and its patient is not kept") {
    const Examination read = read_one(
        {text_file("a.csv",
                   "id,eye,date,x,y,dB\n4711,OD,2024-01-31,0,0,20\n4711,OD,2024-01-31,2,0,22\n"),
         picture_file("fundus.png", 2000, 1600)});
    CHECK(read.origin_pixel == Point{500, 400});
    CHECK(read.eye == Eye::right);
    CHECK(read.date == Date{2024, 1, 31});
    CHECK(read.points.at(0).id == 1);
}

TEST_CASE("A table that could be misread is refused") {
    const auto [text, cause] = GENERATE(table<const char*, const char*>(
        {{"x (mm),y (mm),dB\n1,1,20\n", "not in degrees"},
         {"x,y,dB\n512,300,20\n", "no position in degrees"},
         {"x,y,baseline dB,year 1 dB\n1,1,20,18\n", "may mean the same"},
         {"eye,x,y,dB\nOD,1,1,20\nOS,2,1,20\n", "several examinations"},
         {"x,y,dB\n1,1,20\n2,1,20\n1,1,18\n2,1,18\n", "several examinations"},
         {"date,x,y,dB\n03/04/2024,1,1,20\n", "two ways"},
         {"date,x,y,dB\nspring,1,1,20\n", "cannot be read"},
         {"x,y,dB\n1,1,20\n2,1,20\n3,1,good\n", "Row 4"},
         {"a,b,c\n1,1,20\n", "columns named x, y and dB"}}));
    CHECK_THROWS_WITH(read_table(text), ContainsSubstring(cause));
}
