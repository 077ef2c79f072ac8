#include <algorithm>
#include <cctype>
#include <cmath>
#include <numbers>

#include "formats/codecs/picture.hpp"
#include "formats/heidelberg/conventions.hpp"
#include "measure/measurements.hpp"
#include "measure/retina/sectors.hpp"
#include "opening.hpp"
#include "scan/geometry.hpp"

namespace ezmap::testing {
namespace {

Sample turned(Sample sample, double degrees, double step_degrees = 0) {
    for (BScanPath& path : sample.info.paths) {
        const double angle = degrees * std::numbers::pi / 180;
        const Point centre{4.5, 4.5};
        const Affine turn{
            {std::cos(angle), std::sin(angle)}, {-std::sin(angle), std::cos(angle)}, centre};
        path = {turn(path.start_mm - centre), turn(path.end_mm - centre)};
        degrees += step_degrees;
    }
    return sample;
}

/// In each format that stores every B-scan's position.
std::vector<Scan> in_placed_formats(const Sample& sample) {
    return {open_scan({{"scan.vol", vol_file(sample)}}), open_scan(xml_export(sample)),
            open_scan({{"scan.e2e", e2e_file(e2e_records(sample))}}),
            open_scan({{"scan.dcm", dicom_file(dicom_scan(sample))}})};
}

/// Without the elements of that name.
std::string stripped(std::string text, const std::string& name) {
    for (auto at = text.find("<" + name + ">"); at != std::string::npos;
         at = text.find("<" + name + ">")) {
        text.erase(at, text.find("</" + name + ">") + name.size() + 3 - at);
    }
    return text;
}

// The phantom has 12 A-scans of EZ in each of 3 B-scans.
constexpr double bscan_ez_mm = 12 * 0.1875;

}  // namespace

TEST_CASE("Vertical and rotated rasters have the area of a horizontal one") {
    for (const double degrees : {0.0, 90.0, 7.0, -135.0}) {
        const Sample sample = turned(phantom(), degrees);
        for (const Scan& scan : in_placed_formats(sample)) {
            CAPTURE(degrees, scan->info().format);
            CHECK(ez_area_mm2(scan->info(), sample.lines) ==
                  Approx(3 * bscan_ez_mm * 0.75).epsilon(1e-3));
            CHECK(length(ez_offset_mm(scan->info(), sample.lines) -
                         ez_offset_mm(sample.info, sample.lines)) < 0.01);
        }
    }
}

TEST_CASE("With uneven gaps each B-scan stands for its own strip") {
    Sample sample = phantom();
    const std::array y_mm{6.5, 5.0, 4.0, 3.6, 3.4, 3.0, 2.0};
    for (int index = 0; index < 7; ++index)
        sample.info.paths[index] = {{2, y_mm[index]}, {8, y_mm[index]}};
    std::vector<Scan> scans = in_placed_formats(sample);
    scans.push_back(open_scan(
        {{"scan.dcm", dicom_file(dicom_scan(sample, {.places = DicomPlaces::in_patient}))}}));
    for (const Scan& scan : scans) {
        CAPTURE(scan->info().format);
        CHECK(ez_area_mm2(scan->info(), sample.lines) ==
              Approx(bscan_ez_mm * (3.8 - 2.5)).epsilon(1e-3));
    }
}

TEST_CASE("Lines, circles and radial scans open, and only a raster has an area") {
    Sample radial = turned(phantom(), 0, 25);
    radial.info.pattern = Pattern::radial;
    Sample circle = phantom(1);
    circle.info.pattern = Pattern::circle;
    circle.info.paths = {{{5.5, 4.5}, {4.5, 4.5}, BScanPath::Shape::anticlockwise_circle}};
    for (const Sample& sample : {phantom(1), circle, radial, phantom(3)}) {
        std::vector<Scan> scans = in_placed_formats(sample);
        if (sample.info.pattern == Pattern::circle) scans.pop_back();
        for (const Scan& scan : scans) {
            CAPTURE(scan->info().format);
            CHECK(scan->info().pattern == sample.info.pattern);
            CHECK(ScanGeometry(scan->info()).has_area() == (sample.info.bscans == 3));
            CHECK(likeness(scan, sample) == Approx(1));
        }
    }
}

TEST_CASE("Sectors that a small raster does not cover have no value") {
    Sample sample = phantom();
    for (BScanPath& path : sample.info.paths)
        path = {{2, path.start_mm.y / 3}, {8, path.end_mm.y / 3}};
    const Scan scan = open_scan({{"small.vol", vol_file(sample)}});
    Grading lines = *scan->read_stored_lines();
    lines.fovea = ScanPoint{3, 16};
    const SectorGrid grid = *measure_sectors(scan->info(), lines, measure(scan->info(), lines));
    CHECK(grid[static_cast<int>(Sector::centre)].ez_area_mm2);
    CHECK_FALSE(grid[static_cast<int>(Sector::outer_top)].ez_area_mm2);
}

TEST_CASE("Linear data is shown on the curve of the maker's viewer, and no data is not dark") {
    const std::vector<float> row{0, 0.001F, 0.01F, 0.1F, 1, heidelberg::no_data};
    const BScan bscan = heidelberg::display_bscan(row, 6, 1);
    for (int x = 0; x < 5; ++x) {
        CHECK(bscan.image.pixels[x] == Approx(255 * std::log2(1 + 4096 * row[x]) / 12).margin(1.5));
        CHECK(bscan.valid_rows[x] == RowSpan{0, 1});
    }
    CHECK(bscan.valid_rows[5] == RowSpan{});
}

TEST_CASE("An angiography .vol is refused, and only left out beside its structural scan") {
    const Bytes file = vol_file(phantom());
    CHECK(contains(refusal({{"Doe_Angio.vol", file}}), "angiography"));
    const Catalog catalog = catalog_folder({{"Doe_Angio.vol", file}, {"Doe.vol", file}});
    CHECK(only_scan(catalog)->info().source == "Doe.vol");
    CHECK(catalog.left_out.size() == 1);
}

TEST_CASE("An XML export reads the same however it was saved again") {
    Files files = xml_export(phantom());
    const Scan original = open_scan(files);
    CHECK(original->info().identity.name == "Müller");
    CHECK(original->read_stored_lines()->origin.kind == GradingOrigin::Kind::file);

    const std::string text(as_text(files[0].bytes));
    const std::string latin1 = replaced(text, "ü", "\xFC");
    for (const Bytes& saved :
         {bytes_from("\xEF\xBB\xBF" + text), bytes_from(latin1), as_utf16(latin1, false),
          as_utf16(latin1, true), bytes_from(replaced(text, "\r\n", "\n")),
          bytes_from(replaced(text, "\r\n", "\r")),
          bytes_from("\r\n<?xml version=\"1.0\"?>" + text),
          bytes_from(replaced(text, "ExamURL", "examurl"))}) {
        files[0].bytes = saved;
        const Scan scan = open_scan(files);
        CHECK(scan->info() == original->info());
        CHECK(scan->read_stored_lines() == original->read_stored_lines());
    }
    files[0].bytes = bytes_from(lower_case(text));
    for (std::size_t index = 1; index < files.size(); ++index) {
        for (char& letter : files[index].path) letter = std::toupper(letter);
    }
    CHECK(open_scan(files)->info().paths == original->info().paths);
    CHECK(open_scan(files)->read_stored_lines() == original->read_stored_lines());
    CHECK(likeness(open_scan(files), phantom()) == Approx(1));
}

TEST_CASE("An export that was stripped by hand opens beside its numbered images") {
    const Sample sample = phantom(11);
    std::string text(as_text(xml_export(sample)[0].bytes));
    text = replaced(replaced(text, "<HEDX>", ""), "</HEDX>", "");
    for (const char* name : {"ImageType", "ImageData", "Laterality"}) text = stripped(text, name);
    Files files{{"data.xml", bytes_from(text)}, {"0.png", encode_png(sample.fundus)}};
    for (int index = 0; index < 11; ++index) {
        files.push_back({std::to_string(index + 1) + ".png", encode_png(sample.bscans[index])});
    }
    const Scan scan = open_scan(files);
    CHECK(likeness(scan, sample) == Approx(1));
    CHECK(scan->read_fundus() == sample.fundus);
    CHECK(*scan->info().um_between == Approx(450));
    CHECK(scan->info().eye == Eye::unknown);

    files.pop_back();
    CHECK(contains(catalog_scans(inputs(files)).failures.at(0).text, "exactly its 11"));
}

TEST_CASE("An export's images are found in a subfolder, also when they were renamed") {
    const Sample sample = phantom(11);
    Files moved = xml_export(sample);
    for (NamedBytes& file : std::span(moved).subspan(1)) file.path = "images/" + file.path;
    CHECK(likeness(only_scan(catalog_folder(moved)), sample) == Approx(1));

    Files files{{"eye/OCT.png", encode_png(sample.fundus)}, {"eye/1F.xml", moved[0].bytes}};
    for (int index = 0; index < 11; ++index) {
        files.insert(files.begin(), {"eye/bscans/" + std::to_string(index + 1) + ".png",
                                     encode_png(sample.bscans[index])});
    }
    const Catalog catalog = catalog_folder(files);
    const Scan scan = only_scan(catalog);
    CHECK(likeness(scan, sample) == Approx(1));
    CHECK(scan->read_fundus() == sample.fundus);
    CHECK(*scan->info().um_between == Approx(450));
    CHECK(catalog.scans[0].paths.size() == files.size());

    // They could be either export's.
    files.push_back({"eye/2F.xml", moved[0].bytes});
    const Catalog contested = catalog_folder(files);
    CHECK(contested.failures.size() == 2);
    for (const CatalogEntry& entry : contested.scans) CHECK_FALSE(entry.reader->info().um_across);
}

TEST_CASE("Images missing from an XML export are ungradable, and without the XML are refused") {
    Files files = xml_export(phantom());
    files.erase(files.begin() + 2 + 4);
    const Scan scan = open_scan(files);
    CHECK(warns(scan, "1 of 7"));
    const Measurements measured = measure(scan->info(), *scan->read_stored_lines());
    CHECK(*measured.ungradable_area_mm2 == Approx(6 * 0.75));
    CHECK(measured.has(Flag::ungradable_touches_ez));

    CHECK(contains(refusal({files[0]}), "images of this Heidelberg export are missing"));
    CHECK(contains(refusal({files.begin() + 1, files.end()}), "only its XML file"));
}

}  // namespace ezmap::testing
