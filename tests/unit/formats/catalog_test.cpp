#include <algorithm>
#include <filesystem>
#include <fstream>
#include <random>

#include "formats/codecs/picture.hpp"
#include "formats/codecs/zip.hpp"
#include "formats/disk_files.hpp"
#include "formats/scale_presets.hpp"
#include "formats/study_archive.hpp"
#include "measure/flags.hpp"
#include "opening.hpp"
#include "scan/error.hpp"
#include "scan/geometry.hpp"

namespace ezmap::testing {
namespace {

Files numbered_images(const Sample& sample, const std::string& prefix) {
    Files files;
    for (int index = 0; index < sample.info.bscans; ++index) {
        files.push_back(
            {prefix + std::to_string(index + 1) + ".png", encode_png(sample.bscans[index])});
    }
    return files;
}

/// As a worker of the page finds a scan again.
Scan found_again(const Files& files, const CatalogEntry& entry) {
    Files own = files;
    std::erase_if(own, [&](auto& file) { return std::ranges::count(entry.paths, file.path) == 0; });
    const ScanInfo& info = entry.reader->info();
    for (const CatalogEntry& again :
         catalog_scans(inputs(own), {.only_source = info.source, .only_series = info.series})
             .scans) {
        if (again.reader->info() == info) return again.reader;
    }
    return nullptr;
}

}  // namespace

TEST_CASE("One simulated eye has the same area and orientation in every format") {
    const Sample sample = simulated({.seed = 3,
                                     .eye = Eye::left,
                                     .ez_area_mm2 = 9,
                                     .bscans = 13,
                                     .width = 128,
                                     .height = 128,
                                     .shift_mm = {0.9, -0.7}});
    const double area_mm2 = ez_area_mm2(sample.info, sample.lines);
    const Point offset_mm = ez_offset_mm(sample.info, sample.lines);
    REQUIRE((offset_mm.x > 0.5 && offset_mm.y < -0.3));

    for (const Export& written : every_export(sample)) {
        CAPTURE(written.name);
        const Catalog catalog = catalog_scans(inputs(written.files));
        const Scan scan = only_scan(catalog);
        const ScanInfo& info = scan->info();
        // Speckle differs between B-scans, so only the right one, upright, is this like it.
        CHECK(likeness(scan, sample, written.lowest_first) > 0.99);
        const Grading truth = truth_in_order(sample, written.lowest_first);
        CHECK(ez_area_mm2(info, truth) == Approx(area_mm2).epsilon(0.001));
        CHECK(length(ez_offset_mm(info, truth) - offset_mm) < 0.01);
        CHECK(*info.um_deep == Approx(*sample.info.um_deep).epsilon(0.001));
        CHECK(ScanGeometry(info).has_orientation() == written.oriented);
        if (written.oriented) CHECK(scan->read_fundus() == sample.fundus);
        if (const auto stored = scan->read_stored_lines()) {
            CHECK(ez_area_mm2(info, *stored) == Approx(area_mm2).epsilon(0.001));
            CHECK(length(ez_offset_mm(info, *stored) - offset_mm) < 0.01);
        }
        if (info.format != "tiff-stack")
            CHECK((info.eye == Eye::left && info.date == sample.info.date));
        CHECK(found_again(written.files, catalog.scans[0]));
    }
}

TEST_CASE("A file cut off anywhere is refused, or keeps whole B-scans and says what is missing") {
    for (const Export& written : every_export(phantom(4))) {
        const Scan whole = open_scan(written.files);
        const std::size_t size = written.files[0].bytes.size();
        int partial = 0;
        for (std::size_t lost = size; lost > 0; lost -= std::min(lost, size / 60 + 1)) {
            CAPTURE(written.name, lost);
            Files files = written.files;
            files[0].bytes = cut(files[0].bytes, lost);
            const Catalog catalog = catalog_scans(inputs(files));
            if (catalog.scans.empty()) {
                REQUIRE_FALSE(catalog.failures.empty());
                continue;
            }
            const Scan scan = catalog.scans[0].reader;
            int present = 0;
            for (int index = 0; index < scan->info().bscans; ++index) {
                const Image image = scan->read_bscan(index).image;
                if (image.empty()) continue;
                ++present;
                REQUIRE(likeness(image, whole->read_bscan(index).image) > 0.95);
            }
            REQUIRE(present > 0);
            if (present == 4) continue;
            ++partial;
            REQUIRE(warns(scan, "missing"));
            if (scan->info().um_between) REQUIRE(*scan->info().um_between == Approx(1500));
        }
        CAPTURE(written.name);
        CHECK((partial > 0) != is_any_of(written.name, {"xml", "zip"}));
    }
}

TEST_CASE("Sizes beyond the limits are refused from the header alone") {
    Bytes vol = vol_file(phantom());
    for (const auto& [offset, value] :
         {std::pair{12, 100000}, {16, 1 << 30}, {20, -1}, {48, 1 << 30}}) {
        Bytes changed = vol;
        overwrite(changed, offset, value);
        const auto file = std::make_shared<PaddedSource>(changed, std::uint64_t{1} << 40);
        CHECK(
            contains_any(only_refusal(catalog_scans({{"huge.vol", file}})), {"limit", "no size"}));
        CHECK(file->bytes_read < 10000);
    }
    for (const char* start : {"<HEDX>", "CMDb", "FOCT", "\xA5\xA7\x7D\x0C", "PK\3\4"}) {
        const auto file = std::make_shared<PaddedSource>(bytes_from(start), std::uint64_t{1} << 40);
        CHECK_FALSE(only_refusal(catalog_scans({{"huge", file}})).empty());
        CHECK(file->bytes_read < 1000000);
    }
}

TEST_CASE("A folder of images sorts as people number, says what it left out, and has no scale") {
    const Sample sample = phantom(12);
    Files files = numbered_images(sample, "eye/B-");
    files.push_back({"eye/B-0.png", encode_png(sample.fundus)});
    files.push_back({"eye/B-3_mask.png", files[2].bytes});
    files.push_back({"eye/._B-1.png", Bytes(9)});
    files.push_back({"eye/notes.txt", bytes_from("seen")});
    const Catalog catalog = catalog_folder(files);
    const Scan scan = only_scan(catalog);
    CHECK(likeness(scan, sample) == Approx(1));
    CHECK(catalog.left_out.size() == 4);
    CHECK(scan_flags(scan->info()) == std::vector{Flag::scale_unknown});

    const ScanInfo scaled = with_entered_values(
        scan->info(), with_preset({}, scale_presets().front(), {.bscans = 12, .width = 512}));
    CHECK(ScanGeometry(scaled).has_area());
    CHECK(std::ranges::count(scan_flags(scaled), Flag::scale_preset) == 1);

    files.erase(files.begin() + 9);
    const Scan gapped = only_scan(catalog_folder(files));
    CHECK(warns(gapped, "1 of 12"));
    CHECK(gapped->read_bscan(10).image == sample.bscans[10]);
    CHECK(catalog_scans(inputs(numbered_images(sample, "")), {.each_image = true}).scans.size() ==
          12);
}

TEST_CASE("Two eyes' images in one folder are two scans") {
    Files files = numbered_images(phantom(5), "both/OD_");
    for (const NamedBytes& file : numbered_images(phantom(6), "both/OS_")) files.push_back(file);
    const Catalog catalog = catalog_folder(files);
    REQUIRE(catalog.scans.size() == 2);
    CHECK(likeness(catalog.scans[1].reader, phantom(6)) == Approx(1));
    CHECK(found_again(files, catalog.scans[1]));
    CHECK(catalog.scans[0].reader->info().eye == Eye::right);
    CHECK(catalog.scans[1].reader->info().eye == Eye::left);
    // Otherwise each of a thousand scans in a folder would list the images of all.
    CHECK((catalog.scans[0].paths.size() == 5 && catalog.scans[1].paths.size() == 6));
}

TEST_CASE("A stack's spacing that is only a program's default is unknown") {
    const auto as_read = [](Sample sample, TiffKind kind, double um_between) {
        sample.info.um_between = um_between;
        return open_scan({{"scan.tif", tiff_stack(sample, kind)}})->info();
    };
    for (const TiffKind kind : {TiffKind::imagej, TiffKind::ome}) {
        CHECK(*as_read(phantom(), kind, 750).um_between == Approx(750));
        for (const double um : {187.5, 1.0, 1000.0, 20.0}) {
            const ScanInfo info = as_read(phantom(), kind, um);
            CHECK(*info.um_across == Approx(187.5));
            CHECK(scan_flags(info) == std::vector{Flag::spacing_unknown});
        }
        CHECK(*as_read(phantom(32), kind, 187.5).um_between == Approx(187.5));
        Sample square_pixels = phantom();
        square_pixels.info.um_deep = 187.5;
        CHECK_FALSE(as_read(square_pixels, kind, 750).um_deep);
    }
}

TEST_CASE("A file that is replaced after it was opened is not read") {
    const std::filesystem::path path = std::filesystem::temp_directory_path() /
                                       ("ezmap-" + std::to_string(std::random_device()()));
    const auto write = [&](const Sample& sample) {
        std::ofstream(path, std::ios::binary) << as_text(vol_file(sample));
    };
    write(phantom());
    std::filesystem::last_write_time(
        path, std::filesystem::last_write_time(path) - std::chrono::hours(1));
    const Scan scan = only_scan(catalog_scans(list_files({path})));
    CHECK(likeness(scan, phantom()) > 0.99);
    write(phantom());
    CHECK_THROWS_AS(scan->read_bscan(0), InputError);
    std::filesystem::remove(path);
}

TEST_CASE("A JPEG that is cut off is an error, not a dark B-scan") {
    const Bytes whole = encode_jpeg(phantom().bscans[0].pixels, 32, 24, 1);
    CHECK(likeness(open_scan({{"b.jpg", whole}})->read_bscan(0).image, phantom().bscans[0]) > 0.99);
    CHECK_THROWS_AS(decode_picture(cut(whole, 90)), InputError);
}

TEST_CASE("A colour photograph is refused as one") {
    Bytes red(30 * 20 * 3);
    for (std::size_t at = 0; at < red.size(); at += 3) red[at] = 200;
    CHECK(contains(refusal({{"photo.jpg", encode_jpeg(red, 30, 20, 3)}}), "colour photograph"));
}

TEST_CASE("A .zip of any formats reads as its folder would, stored or deflated") {
    Files members{{"__MACOSX/._vol", Bytes(9)}, {"broken.vol", bytes_from("HSF-OCT-103")}};
    std::vector<Export> exports = every_export(phantom());
    exports.push_back({"images", numbered_images(phantom(), ""), true});
    for (const Export& written : exports) {
        for (const auto& [path, bytes] : written.files)
            members.push_back({written.name + "/" + path, bytes});
    }
    for (const int level : {0, 6}) {
        const Files archive{{"all.zip", zip_file(members, level)}};
        const Catalog catalog = catalog_scans(inputs(archive));
        CHECK(catalog.scans.size() == exports.size());
        REQUIRE(catalog.failures.size() == 1);
        CHECK(catalog.failures[0].source == "all.zip/broken.vol");
        for (const CatalogEntry& entry : catalog.scans) {
            CAPTURE(entry.reader->info().source);
            const Scan scan = found_again(archive, entry);
            REQUIRE(scan);
            CHECK(std::max(likeness(scan, phantom()), likeness(scan, phantom(), false)) > 0.99);
        }
    }
}

TEST_CASE("A .zip that is nested too deeply, empty or damaged is refused") {
    Bytes nested = vol_file(phantom());
    for (int depth = 0; depth < 3; ++depth) nested = zip_file({{"inner", nested}});
    CHECK(contains(refusal({{"a.zip", nested}}), "inside each other"));
    CHECK(contains(refusal({{"a.zip", zip_file({})}}), "empty"));

    Bytes archive = zip_file({{"a", Bytes(100, 1)}}, 0);
    archive[60] = 2;
    CHECK_THROWS_AS(read_all(*list_zip(memory_source(archive))[0].bytes, 100), InputError);
}

TEST_CASE("A study's images are found after any number of scans without them") {
    const Sample sample = phantom(1);
    const ScanPixels pixels{.bscans = {BScan{.image = sample.bscans[0]}}};
    ZipWriter zip;
    Bytes file = zip.add({std::string(study_manifest), bytes_from(R"({"version": 1})")});
    for (const int number : {9, 40}) {
        for (const Bytes& piece : add_study_images(zip, number, sample.info, pixels)) {
            append_piece(file, piece);
        }
    }
    append_piece(file, zip.finish());
    const Catalog catalog = catalog_scans(inputs({{"a.ezmap", file}}));
    REQUIRE(catalog.scans.size() == 2);
    CHECK(catalog.scans[1].reader->info().series == "40");
    CHECK(catalog.scans[1].reader->read_bscan(0) == pixels.bscans[0]);
}

TEST_CASE("A large deflated member gives any range, in any order") {
    Bytes large(9 << 20);
    for (std::size_t at = 0; at < large.size(); at += 1000) large[at] = at / 1000;
    const auto files = list_zip(memory_source(zip_file({{"a/é", large}})));
    REQUIRE(files.size() == 1);
    CHECK(files[0].path == "a/é");
    for (const std::size_t offset : {8'500'000, 4'194'000, 0, 8'400'000, 9'430'000}) {
        CHECK(std::ranges::equal(read_bytes(*files[0].bytes, offset, 7000),
                                 std::span(large).subspan(offset, 7000)));
    }
}

}  // namespace ezmap::testing
