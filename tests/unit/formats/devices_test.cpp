#include <algorithm>
#include <numbers>

#include "opening.hpp"
#include "scan/error.hpp"
#include "scan/geometry.hpp"

namespace ezmap::testing {
namespace {

Bytes& chunk(Files& chunks, std::string_view name) {
    return std::ranges::find(chunks, name, &NamedBytes::path)->bytes;
}

Scan open_topcon(const Files& chunks) { return open_scan({{"scan.fda", topcon_file(chunks)}}); }

Catalog catalog_img(const std::string& name, std::uint64_t size, const Bytes& start = {}) {
    return catalog_scans({{name, std::make_shared<PaddedSource>(start, size)}});
}

std::string img_name(const std::string& protocol, const std::string& kind = "cube_z") {
    return "P_12_" + protocol + "_5-8-2021_9-3-7_OS_sn0456_" + kind + ".img";
}

constexpr std::uint64_t cube_bytes = 512 * 1024 * 128;

}  // namespace

TEST_CASE("Topcon's contours, stored against the B-scans' order, all lie on their B-scans") {
    const Sample sample = phantom();
    const Scan scan = open_topcon(topcon_chunks(sample));
    const Grading lines = *scan->read_stored_lines();
    CHECK(lines.bscans == truth_in_order(sample, false).bscans);
    for (int index = 0; index < 7; ++index) {
        const int row = static_cast<int>(lines.bscans[index].line(Line::prpe)[30]);
        CHECK(scan->read_bscan(index).image.row(row)[30] == 200);
    }
    CHECK(scan->read_fundus() == sample.fundus);
    CHECK(length(scan->info().paths[0].start_mm - Point{2, 2}) < 1e-9);
    CHECK(length(*scan->info().fundus_size_mm - Point{9, 9}) < 1e-9);
    CHECK(scan->info().device == "Topcon Maestro2");
}

TEST_CASE("A Topcon file is read by its chunks, whatever its name and their order") {
    const Sample sample = phantom();
    Files chunks = topcon_chunks(sample, false);
    chunks.push_back({"@NOT_YET_INVENTED", Bytes(300, 1)});
    chunks.push_back({"@PATIENT_INFO_03", Bytes(600, 0xEE)});
    chunk(chunks, "@PARAM_SCAN_04").resize(200);
    std::ranges::reverse(chunks);
    const Scan scan = open_topcon(chunks);
    CHECK(scan->info().format == "topcon-fds");
    CHECK(likeness(scan, sample, false) > 0.999);
    CHECK(scan->read_fundus() == sample.fundus);
    CHECK(open_scan({{"scan.fds", topcon_file(topcon_chunks(sample))}})->info().format ==
          "topcon-fda");
}

TEST_CASE("An older Topcon file gives its eye and date too") {
    Files chunks = topcon_chunks(phantom());
    *std::ranges::find(chunks, "@CAPTURE_INFO_02", &NamedBytes::path) = {
        "@CAPTURE_INFO",
        Packer().add<std::uint8_t>(1).add(std::array<std::uint16_t, 6>{2009, 2, 3}).bytes};
    const ScanInfo info = open_topcon(chunks)->info();
    CHECK((info.eye == Eye::left && info.date == Date{2009, 2, 3}));
}

TEST_CASE("Only Topcon's cubes have an area, and only the horizontal one an orientation") {
    Files chunks = topcon_chunks(phantom());
    const auto in_mode = [&](int mode) {
        chunk(chunks, "@IMG_JPEG")[0] = mode;
        return open_topcon(chunks)->info();
    };
    CHECK(ez_area_mm2(in_mode(6), phantom().lines) ==
          Approx(ez_area_mm2(in_mode(2), phantom().lines)));
    CHECK(ScanGeometry(in_mode(2)).has_orientation());
    CHECK_FALSE(ScanGeometry(in_mode(6)).has_orientation());
    for (const int mode : {0, 1, 3, 4, 7, 9, 11})
        CHECK_FALSE(ScanGeometry(in_mode(mode)).has_area());
    CHECK(*in_mode(1).um_across == Approx(187.5 * std::numbers::pi));

    chunk(chunks, "@PARAM_SCAN_04")[3] = 1;
    CHECK_FALSE(in_mode(2).macular);
}

TEST_CASE("Other images never stand in for a Topcon volume") {
    Files chunks = topcon_chunks(phantom());
    std::fill_n(chunk(chunks, "@IMG_JPEG").begin() + 29, 20, 0);
    CHECK_THROWS_AS(open_topcon(chunks)->read_bscan(0), InputError);

    chunks.resize(6);
    CHECK(contains(refusal({{"scan.fda", topcon_file(chunks)}}), "fundus photograph"));
    chunks.push_back({"@IMG_MOT_COMP_03", topcon_chunks(phantom(), false).back().bytes});
    CHECK(contains(refusal({{"scan.fda", topcon_file(chunks)}}), "does not know"));
}

TEST_CASE("A Cirrus cube is turned upright, and its scale is a preset") {
    const Sample sample = phantom(2, 512);
    const Scan scan =
        only_scan(catalog_img(img_name("Macular Cube 512x128"), cube_bytes, cirrus_file(sample)));
    const ScanInfo& info = scan->info();
    CHECK((info.width == 512 && info.height == 1024 && info.bscans == 128));
    CHECK(*info.um_across == Approx(11.742).margin(0.001));
    CHECK(*info.um_between == Approx(47.244).margin(0.001));
    CHECK(*info.um_deep == Approx(1.955).margin(0.001));
    CHECK(info.scale_origin == ScaleOrigin::preset);
    CHECK((info.eye == Eye::left && info.date == Date{2021, 5, 8} && info.macular));
    CHECK(info.identity.patient_number == "P_12");
    CHECK_FALSE(ScanGeometry(info).has_orientation());
    const Bytes& expected = sample.bscans[0].pixels;
    CHECK(std::equal(expected.begin(), expected.end(), scan->read_bscan(1).image.pixels.begin()));
}

TEST_CASE("An .img's size comes from its name and length, or is asked for") {
    struct Case {
        std::string name;
        int width, height, bscans;
        double side_mm;
        bool macular;
    };
    for (const Case& each :
         std::vector<Case>{{img_name("Macular Cube 200x200"), 200, 1024, 200, 6, true},
                           {img_name("OpticDiscCube200x200"), 200, 1024, 200, 6, false},
                           {img_name("Macular_Cube_512x128"), 512, 1024, 128, 6, true},
                           {img_name("Anterior Segment Cube 512x128"), 512, 1024, 128, 0, false},
                           {img_name("Angiography 3x3 mm"), 245, 1024, 245, 3, true},
                           {img_name("ONH Angiography 6x6 mm"), 350, 1024, 350, 6, false},
                           {img_name("ONH_Angiography 6x6 mm"), 350, 1024, 350, 6, false},
                           {img_name("Angiography 8x8 mm"), 350, 1024, 350, 8, true},
                           {img_name("Angio (12mmx12mm)"), 500, 1536, 500, 12, true},
                           {img_name("Macular Cube 512x32"), 512, 1024, 32, 0, true},
                           {img_name("HD 21 Line", "lineEnhanced"), 1024, 1024, 21, 0, true},
                           {img_name("Macular Cube 512x128", "hidef"), 1024, 1024, 2, 0, false},
                           {"renamed.IMG", 512, 1024, 128, 6, true},
                           {"renamed.img", 500, 1536, 500, 0, true}}) {
        CAPTURE(each.name);
        const std::uint64_t size = std::uint64_t{1} * each.width * each.height * each.bscans;
        const ScanInfo info = only_scan(catalog_img(each.name, size))->info();
        CHECK(
            (info.width == each.width && info.height == each.height && info.bscans == each.bscans));
        CHECK(info.um_between.value_or(0) * (each.bscans - 1) == Approx(1000 * each.side_mm));
        CHECK(info.macular == each.macular);
    }
    CHECK(
        contains(only_refusal(catalog_img("renamed.img", 12345678)), "name that the device gave"));
    CHECK(contains(only_refusal(catalog_img(img_name("Macular Cube 200x200"), cube_bytes)),
                   "fit no protocol"));
    CHECK(
        contains(only_refusal(catalog_img(img_name("Angiography 6x6 mm", "FlowCube_z"), 125440000)),
                 "angiography"));
    CHECK(warns(only_scan(catalog_img(img_name("Macular Cube 512x128"), cube_bytes / 2 + 9)),
                "64 of 128"));
    CHECK(contains(only_refusal(catalog_img(img_name("Macular Cube 512x128"), 5000)), "cut off"));
}

TEST_CASE("A Cirrus folder gives each scan once") {
    std::vector<InputFile> files;
    for (const char* kind : {"cube_raw", "cube_z"}) {
        files.push_back({img_name("Macular Cube 512x128", kind),
                         std::make_shared<PaddedSource>(Bytes(), cube_bytes),
                         InputFile::Role::in_folder});
    }
    CHECK(only_scan(catalog_scans(files))->info().source == files[1].path);
}

TEST_CASE("An Optovue side file reads the same however it was saved again") {
    Files files = optovue_files(phantom());
    const ScanInfo original = open_scan(files)->info();
    CHECK(original.bscans == 7);
    CHECK(*original.um_across == Approx(187.5));
    CHECK(*original.um_between == Approx(750));
    CHECK((original.eye == Eye::left && original.date == Date{2021, 5, 18}));

    const std::string text(as_text(files[1].bytes));
    files[1].path = replaced(lower_case(files[1].path), ".txt", ".TXT");
    for (const Bytes& saved :
         {bytes_from("\xEF\xBB\xBF" + to_utf8(text)), as_utf16(text, false), as_utf16(text, true),
          bytes_from(lower_case(text)), bytes_from(replaced(text, "\r\n", "\n")),
          bytes_from(replaced(text, "\r\n", " \r")), bytes_from(replaced(text, " = ", "\t=")),
          bytes_from(replaced(text, ".", ","))}) {
        files[1].bytes = saved;
        CHECK(open_scan(files)->info() == original);
    }
}

TEST_CASE("Of an Optovue scan's steps, the volume's own details give its scale") {
    Files files = optovue_files(phantom());
    files[1].bytes = bytes_from(
        "[General]\nOCT Window Height = 24\n"
        "[Retina Step 1]\nXY Scan Length = 32\nXY Scan Usage = 1\n"
        "[Retina Step 2]\nXY Scan Length = 32\nXY Scan Usage = 7\n"
        "[Retina Step 1 Detail]\nXY Scan Size1 = 4 mm\nXY Scan Interval1 = 0.15\n"
        "[Retina Step 2 Detail]\nXY Scan Size1 = 6 mm\nXY Scan Interval1 = 0.75\n");
    const ScanInfo info = open_scan(files)->info();
    CHECK(*info.um_across == Approx(187.5));
    CHECK(*info.um_between == Approx(750));

    files[1].bytes = bytes_from(replaced(as_text(files[1].bytes), "2 Detail", "3 Detail"));
    CHECK_FALSE(open_scan(files)->info().um_between);
}

TEST_CASE("The makers of .oct files are told apart by content") {
    Files optovue = optovue_files(phantom());
    CHECK(open_scan({{optovue[0].path, bioptigen_file(phantom())}})->info().format == "bioptigen");
    CHECK(contains(refusal({{"scan.oct", zip_file({{"Header.xml", Bytes(9)}})}}), "Thorlabs"));
    CHECK(contains(refusal({optovue[0]}), ".txt of the same name, which is missing"));
    CHECK(contains(refusal({optovue[1]}), "side file of an Optovue"));

    const auto refusal_at = [&](std::size_t size) {
        optovue[0].bytes.resize(size);
        const Catalog catalog = catalog_scans(inputs(optovue));
        CHECK(catalog.scans.empty());
        return catalog.failures.at(0).text;
    };
    CHECK(contains(refusal_at(7 * 32 * 160 * 2), "angiography"));
    CHECK(contains(refusal_at(99999), "do not belong together"));
}

TEST_CASE("Bioptigen's repeats are not counted as B-scans, in either order") {
    const Sample sample = phantom();
    for (const int repeats : {1, 3}) {
        for (const bool adjoin : {true, false}) {
            const Scan scan =
                open_scan({{"mouse_OS_V.OCT", bioptigen_file(sample, repeats, adjoin)}});
            CHECK(likeness(scan, sample, false) > 0.999);
            CHECK(*scan->info().um_between == Approx(750));
            CHECK((scan->info().eye == Eye::left && scan->info().date == Date{2021, 5, 18}));
            CHECK(warns(scan, "Confirm the scale"));
        }
    }
}

TEST_CASE("An unknown format is refused with the exports that would do") {
    const std::string text = refusal({{"exam.opt", Bytes(500, 3)}});
    CHECK((contains(text, "Optopol") && contains(text, "DICOM") && contains(text, ".e2e")));
    CHECK(contains(refusal({{"report", bytes_from("%PDF-1.4")}}), "PDF"));
    CHECK(contains(refusal({{"scan.e2e", Bytes(500)}}), "damaged"));
    CHECK(contains(refusal({{"scan.vol", {}}}), "empty"));
}

}  // namespace ezmap::testing
