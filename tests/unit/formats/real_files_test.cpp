// The values are those that other programs read from the same files.

#include <fmt/format.h>

#include <algorithm>
#include <boost/hash2/sha2.hpp>
#include <cmath>
#include <numeric>

#include "formats/common/fields.hpp"
#include "formats/dicom/frames.hpp"
#include "formats/disk_files.hpp"
#include "formats/file_kind.hpp"
#include "formats/heidelberg/conventions.hpp"
#include "formats/heidelberg/e2e_database.hpp"
#include "formats/heidelberg/e2e_pixels.hpp"
#include "formats/images/appearance.hpp"
#include "formats/images/image_file.hpp"
#include "opening.hpp"
#include "support/real_data.hpp"

namespace ezmap::testing {
namespace {

InputFile real_file(const std::string& name) {
    const std::string path = real_data("formats/" + name);
    return {path, file_source(path)};
}

Scan open_real(const std::string& name) { return only_scan(catalog_scans({real_file(name)})); }

long sum_of(const Bytes& pixels) { return std::accumulate(pixels.begin(), pixels.end(), 0L); }

std::string sha256_start(std::span<const std::uint8_t> bytes) {
    boost::hash2::sha2_256 hash;
    hash.update(bytes.data(), bytes.size());
    return to_string(hash.result()).substr(0, 16);
}

double mean_power(const std::vector<float>& values, double power) {
    double sum = 0;
    for (const float value : values) sum += std::pow(value, power);
    return sum / static_cast<double>(values.size());
}

long valid_points(const std::vector<float>& rows) {
    return std::ranges::count_if(rows, [](float row) { return !std::isnan(row); });
}

}  // namespace

TEST_CASE("The real XML export gives the expert's EZ area") {
    const Catalog catalog = catalog_scans(list_files({real_data("rp-volume/export")}));
    REQUIRE(catalog.scans.size() == 1);
    REQUIRE(catalog.failures.size() == 1);
    CHECK(catalog.failures[0].source.ends_with("0D234280.xml"));
    const ScanReader& scan = *catalog.scans[0].reader;
    const Grading lines = *scan.read_stored_lines();
    double present = 0;
    for (const GradedBScan& bscan : lines.bscans)
        present += std::ranges::count(bscan.ez, EzState::present);
    CHECK(present * *scan.info().um_across * *scan.info().um_between / 1e6 ==
          Approx(24.63).margin(0.005));
    CHECK((scan.info().eye == Eye::left && scan.info().date == Date{2009, 7, 20}));
    CHECK(scan.read_bscan(3).image.width == 768);
    CHECK(scan.read_fundus().height == 768);
}

TEST_CASE("Three more real XML exports open whole") {
    for (const auto& [name, bscans] :
         {std::pair{"atrophy-1", 49}, {"atrophy-2", 49}, {"healthy", 97}}) {
        CAPTURE(name);
        const Scan scan = only_scan(
            catalog_scans(list_files({real_data(fmt::format("structure-function/{}/oct", name))})));
        const ScanInfo& info = scan->info();
        CHECK((info.bscans == bscans && info.warnings.empty() && info.fundus_size_mm));
        // Each is a square of 20 degrees.
        CHECK(*info.um_between * (bscans - 1) ==
              Approx(*info.um_across * info.width).epsilon(0.02));
        CHECK(scan->read_bscan(bscans - 1).image.height == 496);
    }
}

TEST_CASE("Real B-scans of four makers are taken as they are, and real fundus images refused") {
    int count = 0;
    for (const InputFile& file :
         list_files({real_data("other-devices"), real_data("optovue-bscans")})) {
        if (!has_scan_extension(file.path) || contains(file_name_of(file.path), "_g")) continue;
        CAPTURE(file.path);
        const Image stored = to_grey(ImageFile(file).decode());
        const Scan scan = only_scan(catalog_scans({file}));
        CHECK((scan->read_bscan(0).image == stored && !scan->info().um_deep));
        ++count;
    }
    CHECK(count == 24);
    for (const char* name : {"rp-late/infrared.png", "structure-function/healthy/oct/16344930.tif",
                             "structure-function/healthy/maia/MAIA_exam_10_69.png",
                             "structure-function/atrophy-1/maia/MAIA_exam_63_357.png"}) {
        CHECK(contains(only_refusal(catalog_scans(list_files({real_data(name)}))), "fundus"));
    }
}

TEST_CASE("Diseased B-scans with white wedges are neither split nor inverted, unless they were") {
    const std::vector<InputFile> files = list_files({real_data("clinic-bscans")});
    REQUIRE(files.size() > 400);
    for (std::size_t at = 0; at < files.size(); at += 20) {
        if (!has_scan_extension(files[at].path)) continue;
        CAPTURE(files[at].path);
        const Image stored = to_grey(ImageFile(files[at]).decode());
        CHECK((only_scan(catalog_scans({files[at]}))->read_bscan(0).image == stored));
        Image light = stored;
        for (std::uint8_t& grey : light.pixels) grey = 255 - grey;
        CHECK((white_on_black(light) == stored));
    }
}

TEST_CASE("Real .vol files") {
    struct Expected {
        const char* name;
        double across_mm, fundus_mm, focus;
        int header_bytes;
        Point start, end;
        double mean, mean_fourth_root;
        const char* hash;
        long fundus_sum, ilm_points, bm_points;
        double ilm, bm;
    };
    for (const Expected& expected : std::vector<Expected>{{"line_macula_od",
                                                           0.011820577085,
                                                           0.011820576154,
                                                           -1.77,
                                                           55296,
                                                           {0, 4.539101},
                                                           {9.078202, 4.539101},
                                                           0.01255034,
                                                           0.131903,
                                                           "d5c2db2f25a75ec2",
                                                           90447504,
                                                           759,
                                                           633,
                                                           123.455,
                                                           181.070},
                                                          {"circle_onh_od",
                                                           0.014721997082,
                                                           0.011715392582,
                                                           -1.24,
                                                           55296,
                                                           {3.788758, 4.030095},
                                                           {5.588242, 4.030095},
                                                           0.02513771,
                                                           0.194400,
                                                           "6df1bce1ef5885d6",
                                                           84528350,
                                                           768,
                                                           768,
                                                           162.897,
                                                           240.450},
                                                          {"circle_myopia_od",
                                                           0.015612569638,
                                                           0.012424087152,
                                                           -4.6375,
                                                           55296,
                                                           {3.359473, 4.497520},
                                                           {5.267813, 4.497520},
                                                           0.02203259,
                                                           0.195038,
                                                           "14417039fc2cc0dd",
                                                           78529198,
                                                           768,
                                                           768,
                                                           172.089,
                                                           240.667},
                                                          {"circle_high_myopia_od",
                                                           0.017890999094,
                                                           0.014237204567,
                                                           -11.79,
                                                           46080,
                                                           {2.749890, 4.663723},
                                                           {4.933877, 4.663723},
                                                           0.01207725,
                                                           0.153065,
                                                           "ee7f485e84c5d39f",
                                                           34461893,
                                                           581,
                                                           768,
                                                           313.684,
                                                           346.037}}) {
        CAPTURE(expected.name);
        const InputFile file = real_file(fmt::format("heidelberg-vol/{}.vol", expected.name));
        const Scan scan = only_scan(catalog_scans({file}));
        const ScanInfo& info = scan->info();
        CHECK((info.bscans == 1 && info.width == 768 && info.height == 496 && !info.um_between));
        CHECK((info.eye == Eye::right && info.date == Date{2000, 1, 1}));
        CHECK(info.pattern == (contains(expected.name, "line") ? Pattern::line : Pattern::circle));
        CHECK(*info.um_across == Approx(1000 * expected.across_mm).epsilon(1e-9));
        CHECK(*info.um_deep == Approx(3.8716697599738836).epsilon(1e-9));
        CHECK(info.fundus_size_mm->x == Approx(768 * expected.fundus_mm).epsilon(1e-9));
        CHECK(30 * heidelberg::mm_per_degree(7.7, expected.focus) ==
              Approx(info.fundus_size_mm->x).epsilon(1e-4));
        CHECK(length(info.paths[0].start_mm - expected.start) < 1e-6);
        CHECK(length(info.paths[0].end_mm - expected.end) < 1e-6);
        CHECK(sum_of(scan->read_fundus().pixels) == expected.fundus_sum);

        const auto stored =
            read_fields(*file.bytes, 2048 + 768 * 768 + expected.header_bytes, 4 * 768 * 496)
                .array<float>(0, 768 * 496);
        CHECK(sha256_start(bytes_of(stored)) == expected.hash);
        CHECK(mean_power(stored, 1) == Approx(expected.mean));
        CHECK(mean_power(stored, 0.25) == Approx(expected.mean_fourth_root));
        CHECK((scan->read_bscan(0) == heidelberg::display_bscan(stored, 768, 496)));
        CHECK(scan->read_bscan(0).valid_rows.empty());

        const GradedBScan lines = scan->read_stored_lines()->bscans[0];
        CHECK(valid_points(lines.line(Line::ilm)) == expected.ilm_points);
        CHECK(valid_points(lines.line(Line::bm)) == expected.bm_points);
        CHECK(lines.line(Line::ilm)[384] == Approx(expected.ilm).margin(0.001));
        CHECK(lines.line(Line::bm)[384] == Approx(expected.bm).margin(0.001));
        CHECK(lines.ez[384] == EzState::ungradable);
    }
}

TEST_CASE("A real .e2e without its directory") {
    const InputFile file = real_file("heidelberg-e2e/e2e_minimized.E2E");
    const Scan scan = only_scan(catalog_scans({file}));
    const ScanInfo& info = scan->info();
    CHECK((info.bscans == 1 && info.width == 512 && info.height == 496));
    CHECK((info.eye == Eye::left && !info.um_across && !info.um_deep));
    CHECK(warns(scan, "directory is broken"));
    CHECK((scan->read_fundus().width == 3 && scan->read_fundus().height == 2));

    const e2e::Container container(file.bytes);
    const e2e::Record record = container.records().back();
    CHECK(record.offset + 20 == 428);
    const auto words =
        read_fields(*file.bytes, 428, 2 * 512 * 496).array<std::uint16_t>(0, 512 * 496);
    CHECK(std::accumulate(words.begin(), words.end(), std::int64_t{0}) == 7805506202);
    CHECK(sha256_start(bytes_of(words)) == "2478944b5d360e1a");
    const std::vector<float> values =
        read_intensities(container, *stored_image(record, *container.read(record)), 1);
    CHECK(values[0] == Approx(3.65972519e-05));
    CHECK(values[1] == Approx(2.87443399e-05));
    CHECK(std::ranges::count(values, 0.F) == 98492);
    CHECK(std::ranges::max(values) == 1);
    CHECK(mean_power(values, 1) == Approx(0.0017116304));
    CHECK(mean_power(values, 0.25) == Approx(0.0708474));
    CHECK((scan->read_bscan(0) == heidelberg::display_bscan(values, 512, 496)));
}

TEST_CASE("Real Heidelberg containers without OCT") {
    const InputFile details = real_file("heidelberg-e2e/embedded_metadata.bin");
    const InputFile images = real_file("heidelberg-e2e/embedded_images.bin");
    CHECK(contains(only_refusal(catalog_scans({details})), "no OCT"));
    CHECK(contains(only_refusal(catalog_scans({images})), "no OCT"));

    const Folder folder({});
    e2e::Database database(details, folder);
    const e2e::Ids ids{131, 213, 642};
    CHECK(database.container()->records().size() == 41 - 5);
    CHECK_FALSE(database.container()->recovered());
    CHECK(database.eye(ids) == Eye::right);
    CHECK(database.optics(ids).cornea_mm == 7.7);
    CHECK(database.visit_date(ids) == Date{2000, 1, 1});
    CHECK(database.name(ids, e2e::Type::structure_name) == "retina");
    CHECK(database.name(ids, e2e::Type::pattern_name) == "images");
    CHECK(database.container()->read_first(ids, e2e::Type::image_field).u16(24) == 30);

    const e2e::Container container(images.bytes);
    CHECK(container.records().size() == 4);
    const e2e::Record record = container.find({1, 1, 1}, e2e::Type::image).front();
    const Image fundus = read_grey(container, *stored_image(record, *container.read(record)));
    CHECK((fundus.width == 768 && sum_of(fundus.pixels) == 47064626));
}

TEST_CASE("Real DICOM fundus images are refused alone, and decode exactly") {
    for (const auto& [name, pixel_mm, sum, hash] :
         {std::tuple{"spectralis_localizer_jpeg_lossless.dcm", 0.010994, 98539971,
                     "630de5ebea055dbc"},
          {"spectralis_fundus_embedded_e2e", 0.011807, 47064626, "14023c6dce8e16ac"}}) {
        const InputFile input = real_file(fmt::format("dicom-spectralis-fundus/{}", name));
        CHECK(
            contains(only_refusal(catalog_scans({input})), "fundus photograph, with no OCT in it"));
        const dicom::File file = dicom::read_file(input);
        CHECK(file.data.text(dicom::Tag::image_laterality) == "R");
        CHECK(file.data.numbers(dicom::Tag::pixel_spacing) == std::vector{pixel_mm, pixel_mm});
        const Samples pixels = dicom::Frames(file).decode(0);
        CHECK((pixels.width == 768 && pixels.height == 768 && sum_of(pixels.grey) == sum));
        CHECK(sha256_start(pixels.grey) == hash);
    }
}

TEST_CASE("Real Topcon files") {
    const Scan fda = open_real("topcon/fda_minimized.fda");
    const Scan fds = open_real("topcon/fds_minimized.fds");
    for (const Scan& scan : {fda, fds}) {
        const ScanInfo& info = scan->info();
        CHECK((info.eye == Eye::left && info.date == Date{2010, 7, 9} && info.macular));
        CHECK(info.identity == Identity{"1", "1"});
        CHECK(*info.um_across * info.width == Approx(6000));
        CHECK(*info.um_deep == Approx(3.5));
        CHECK((scan->read_fundus().width == 2 && scan->read_fundus().height == 3));
    }
    CHECK((fda->info().width == 512 && fda->info().height == 650 && fda->info().bscans == 1));
    CHECK(sum_of(fda->read_bscan(0).image.pixels) == Approx(8996012).margin(100));
    const GradedBScan lines = fda->read_stored_lines()->bscans[0];
    for (const auto& [line, rows] : {std::pair{Line::ilm, std::array{241, 294, 215}},
                                     {Line::ez, {295, 352, 262}},
                                     {Line::prpe, {299, 355, 268}},
                                     {Line::bm, {312, 371, 283}}}) {
        const std::vector<float>& read = lines.line(line);
        CHECK((read[0] == rows[0] && read[256] == rows[1] && read[511] == rows[2]));
    }

    CHECK((fds->info().width == 2 && fds->info().height == 3 && fds->info().bscans == 4));
    CHECK(*fds->info().um_between == Approx(2000));
    CHECK_FALSE(fds->info().has_stored_lines);
    // Its first values are 18417, 18857, 16765 and 16123.
    const Bytes greys = fds->read_bscan(0).image.pixels;
    CHECK((greys[0] - greys[3]) / 2294.0 == Approx((greys[2] - greys[3]) / 642.0).epsilon(0.06));
    CHECK(greys[1] > greys[0]);
}

TEST_CASE("The real Topcon contours, with their one B-scan repeated to fill the volume") {
    const Bytes real = read_all(*real_file("topcon/fda_minimized.fda").bytes, 1 << 20);
    constexpr int first_length = 949 - 4;
    const auto bscan = std::span(real).subspan(first_length, 4 + 33171);
    Packer file = Packer().add_bytes(std::span(real).first(first_length));
    file.put<int>(first_length - 29, 25 + 128 * bscan.size()).put(first_length - 8, 128);
    for (int index = 0; index < 128; ++index) file.add_bytes(bscan);
    file.add_bytes(std::span(real).subspan(first_length + bscan.size()));

    const Scan scan = open_scan({{"whole.fda", file.bytes}});
    CHECK(*scan->info().um_between == Approx(6000.0 / 127));
    const Grading lines = *scan->read_stored_lines();
    CHECK(lines.bscans[127].line(Line::ilm)[256] == 294);
    for (const auto& [line, median] :
         {std::pair{Line::ilm, 268}, {Line::ez, 340}, {Line::prpe, 345}, {Line::bm, 356}}) {
        std::vector<float> rows;
        for (const GradedBScan& each : lines.bscans) {
            std::ranges::copy_if(each.line(line), std::back_inserter(rows),
                                 [](float row) { return row >= 0; });
        }
        std::ranges::nth_element(rows, rows.begin() + std::ssize(rows) / 2);
        CHECK(rows[rows.size() / 2] == median);
    }
}

}  // namespace ezmap::testing
