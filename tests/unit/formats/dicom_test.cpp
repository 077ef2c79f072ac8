#include <algorithm>
#include <cmath>
#include <numbers>

#include "formats/disk_files.hpp"
#include "opening.hpp"
#include "scan/error.hpp"

namespace ezmap::testing {
namespace {

constexpr std::uint32_t pixel_data = 0x7FE00010;
constexpr std::uint32_t frame_groups = 0x52009230;

Files file_of(const Dicom& data) { return {{"scan", dicom_file(data)}}; }

Dicom of_class(Dicom data, const std::string& kind) {
    return data.set(0x00080016, "UI", "1.2.840.10008.5.1.4.1.1." + kind);
}

Dicom& measures(Dicom& data) { return data.item(0x52009229).item(0x00289110); }

}  // namespace

TEST_CASE("DICOM spacing is found at each of its three levels, and axial comes first") {
    const Sample sample = phantom();
    for (const auto level : {DicomLevel::top, DicomLevel::shared, DicomLevel::frame}) {
        for (const auto coding : {DicomCoding::plain, DicomCoding::implicit}) {
            const Scan scan =
                open_scan(file_of(dicom_scan(sample, {coding, level, DicomPlaces::none})));
            const ScanInfo& info = scan->info();
            CHECK(*info.um_across == Approx(187.5));
            CHECK(*info.um_deep == Approx(80));
            CHECK(*info.um_between == Approx(750));
            CHECK(info.scale_origin == ScaleOrigin::read);
            CHECK(info.identity == Identity{"Doe, Jo", "P-17"});
            CHECK((info.eye == Eye::left && info.date == Date{2021, 5, 18}));
            CHECK(scan->read_bscan(6).image == sample.bscans[6]);
        }
    }
}

TEST_CASE("A frame's own spacing wins, and none at all gives no scale") {
    Dicom data = dicom_scan(phantom(), {.spacing = DicomLevel::frame});
    data.set(0x00280030, "DS", "1\\1");
    CHECK(*open_scan(file_of(data))->info().um_across == Approx(187.5));

    data = dicom_scan(phantom());
    data.elements.erase(0x52009229);
    const ScanInfo info = open_scan(file_of(data))->info();
    CHECK((!info.um_across && !info.um_between && info.scale_origin == ScaleOrigin::unknown));
}

TEST_CASE("Positions win over a slice thickness that disagrees, with a warning") {
    for (const auto places : {DicomPlaces::on_fundus, DicomPlaces::in_patient}) {
        Dicom data = dicom_scan(phantom(), {.places = places});
        CHECK(open_scan(file_of(data))->info().warnings.empty());
        measures(data).set(0x00180050, "DS", "0.015");
        const Scan scan = open_scan(file_of(data));
        CHECK(*scan->info().um_between == Approx(750));
        CHECK(scan->info().paths_oriented == (places == DicomPlaces::on_fundus));
        CHECK(warns(scan, "also states 15.0"));
    }
}

TEST_CASE("A converter's made-up spacing is no scale") {
    for (const auto& [pixel, between] :
         {std::pair{"0.0039\\0.01", "0.05"}, {"0.02\\0.02", "0.2"}}) {
        Dicom data = dicom_scan(phantom(31, 256), {.places = DicomPlaces::none});
        measures(data).set(0x00280030, "DS", pixel).set(0x00180050, "DS", between);
        const Scan scan = open_scan(file_of(data));
        const ScanInfo& info = scan->info();
        CHECK((!info.um_across && !info.um_deep && !info.um_between));
        CHECK(info.scale_origin == ScaleOrigin::unknown);
        CHECK(warns(scan, "converting programs"));
    }
}

TEST_CASE("The visit is the day of the acquisition or the study, never of a conversion") {
    Dicom data = dicom_scan(phantom());
    const auto date = [&] { return open_scan(file_of(data))->info().date; };
    data.set(0x00080020, "DA", "20210517").set(0x00080023, "DA", "20260101");
    CHECK(date() == Date{2021, 5, 18});
    data.elements.erase(0x0008002A);
    CHECK(date() == Date{2021, 5, 17});
    data.elements.erase(0x00080020);
    CHECK_FALSE(date());
    data.set(0x00080008, "CS", "ORIGINAL\\PRIMARY");
    CHECK(date() == Date{2026, 1, 1});
}

TEST_CASE("Names are read in the file's character set") {
    for (const auto& [set, stored, name] : std::vector<std::array<const char*, 3>>{
             {"ISO_IR 100", "M\xFCller^Jo", "Müller, Jo"},
             {"ISO_IR 192", "Müller^Jo", "Müller, Jo"},
             {"ISO_IR 101",
              "\xA3\xF3"
              "d\xBC^Jo",
              "Łódź, Jo"},
             {"ISO_IR 144", "\xB8\xD2\xD0\xDD", "Иван"},
             {"GB18030", "\xCD\xF5^\xD0\xA1\xB6\xAB", "王, 小东"},
             {"\\ISO 2022 IR 149", "=\x1B$)C\xC8\xAB^\x1B$)C\xB1\xE6\xB5\xBF", "홍, 길동"},
             {"\\ISO 2022 IR 87", "=\x1B$B;3ED\x1B(B^\x1B$BB@O:\x1B(B", "山田, 太郎"}}) {
        Dicom data = dicom_scan(phantom());
        data.set(0x00080005, "CS", set).set(0x00100010, "PN", stored);
        CHECK(open_scan(file_of(data))->info().identity.name == name);
    }
}

TEST_CASE("B-scans that cross are no raster, whatever their slice thickness") {
    for (const auto places : {DicomPlaces::none, DicomPlaces::in_patient}) {
        Dicom data = dicom_scan(phantom(2), {.places = places});
        CHECK(open_scan(file_of(data))->info().pattern == Pattern::raster);
        Dicom named = data;
        named.item(0x00221618).set(0x00080104, "LO", "Cross B-scan pattern");
        data.item(frame_groups, 0).item(0x00209116).set(0x00200037, "DS", R"(1\0\0\0\1\0)");
        data.item(frame_groups, 1).item(0x00209116).set(0x00200037, "DS", R"(0\0\1\0\1\0)");
        for (const Dicom* crossing : {&data, &named}) {
            const ScanInfo info = open_scan(file_of(*crossing))->info();
            CHECK((info.pattern == Pattern::radial && info.um_across && !info.um_between));
        }
    }
    Sample star = phantom(3);
    star.info.paths[2] = {{5, 1.5}, {5, 7.5}};
    Dicom data = dicom_scan(star);
    data.item(frame_groups, 0).elements.erase(0x00220031);
    CHECK(open_scan(file_of(data))->info().pattern == Pattern::radial);
}

TEST_CASE("A converter's fundus image is no line scan") {
    const Dicom photo = of_class(dicom_fundus(phantom()), "77.1.5.4").set(0x00080060, "CS", "OP");
    CHECK(contains(refusal(file_of(photo)), "fundus photograph"));
    const Catalog catalog =
        catalog_folder({{"a/ir", dicom_file(photo)}, {"a/oct", dicom_file(dicom_scan(phantom()))}});
    CHECK(only_scan(catalog)->read_fundus() == phantom().fundus);
}

TEST_CASE("Frames stored out of order are put in the order in which they lie") {
    Sample shuffled = phantom();
    for (const auto& [a, b] : {std::pair{0, 4}, {2, 6}}) {
        std::swap(shuffled.bscans[a], shuffled.bscans[b]);
        std::swap(shuffled.info.paths[a], shuffled.info.paths[b]);
    }
    const Scan scan = open_scan(file_of(dicom_scan(shuffled)));
    CHECK(likeness(scan, phantom(), false) == Approx(1));
    CHECK(scan->info().paths[0].start_mm.y == Approx(2));
    CHECK(*scan->info().um_between == Approx(750));
}

TEST_CASE("A series with a file for each B-scan is one scan") {
    const Sample sample = phantom();
    Files files;
    for (int index = 0; index < 7; ++index) {
        Sample one = sample;
        one.info.bscans = 1;
        one.info.paths = {sample.info.paths[index]};
        one.bscans = {sample.bscans[index]};
        Dicom data = dicom_scan(one);
        data.set(0x00200013, "IS", std::to_string(index + 1));
        files.push_back({"I" + std::to_string(index * 3 % 7), dicom_file(data)});
    }
    const Scan scan = open_scan(files);
    CHECK(likeness(scan, sample) == Approx(1));
    CHECK(*scan->info().um_between == Approx(750));
}

TEST_CASE("A DICOM circle or radial scan gets no area from its slice thickness") {
    Dicom radial = dicom_scan(phantom(), {.places = DicomPlaces::none});
    radial.set(0x0008103E, "LO", "Radial 12 lines");
    CHECK_FALSE(open_scan(file_of(radial))->info().um_between);

    Dicom circle = dicom_scan(phantom(1));
    Packer pairs;
    for (int step = 0; step < 32; ++step) {
        const double angle = step * std::numbers::pi / 16;
        pairs.add<float>(9 - 2 * std::sin(angle)).add<float>(9 - 2 * std::cos(angle));
    }
    circle.item(frame_groups).item(0x00220031).elements[0x00220032].value = pairs.bytes;
    const ScanInfo info = open_scan(file_of(circle))->info();
    CHECK((info.pattern == Pattern::circle && !info.macular));
    CHECK(info.paths.at(0).shape == BScanPath::Shape::clockwise_circle);
}

TEST_CASE("A folder without extensions lists its volumes, each with its fundus image") {
    const Sample sample = phantom();
    Dicom other_photo = dicom_fundus(sample);
    other_photo.set(0x00080018, "UI", "2.25.9");
    Dicom index;
    index.set(0x00020002, "UI", "1.2.840.10008.1.3.10")
        .set(0x00020010, "UI", "1.2.840.10008.1.2.1");
    Dicom disc = dicom_scan(sample, {.places = DicomPlaces::none});
    disc.set(0x00181030, "LO", "Optic Disc Cube 200x200");
    const Files files{{"cd/DICOMDIR", dicom_file(index)},
                      {"cd/A/1", dicom_file(other_photo)},
                      {"cd/A/2", dicom_file(of_class(other_photo, "104.1"))},
                      {"cd/A/3", dicom_file(dicom_scan(sample))},
                      {"cd/A/4", dicom_file(disc)},
                      {"cd/B/1", dicom_file(dicom_fundus(sample))}};
    const Catalog catalog = catalog_folder(files);
    REQUIRE(catalog.scans.size() == 2);
    CHECK(catalog.failures.empty());
    CHECK(catalog.left_out.size() == 3);
    CHECK(catalog.scans[0].paths == std::vector<std::string>{"cd/A/3", "cd/B/1"});
    CHECK(catalog.scans[0].reader->read_fundus() == sample.fundus);
    CHECK(catalog.scans[0].reader->info().fundus_size_mm->y == Approx(9));
    CHECK_FALSE(catalog.scans[1].reader->info().macular);

    std::vector<InputFile> chosen = inputs(files, InputFile::Role::beside);
    chosen[3].role = InputFile::Role::named;
    CHECK(only_scan(catalog_scans(chosen))->read_fundus() == sample.fundus);
    CHECK(contains(refusal({files[0]}), "Open the whole folder"));
}

TEST_CASE("Of fundus images that share a UID, a scan takes only the one beside it") {
    const Bytes scan = dicom_file(dicom_scan(phantom()));
    const Bytes fundus = dicom_file(dicom_fundus(phantom()));
    const Catalog catalog =
        catalog_folder({{"a/ir", fundus}, {"b/ir", fundus}, {"b/oct", scan}, {"c/oct", scan}});
    CHECK(catalog.scans.at(0).paths.back() == "b/ir");
    CHECK(catalog.scans.at(1).reader->read_fundus().empty());
}

TEST_CASE("A DICOM file that is no tomography is refused as what it is") {
    const Dicom scan = dicom_scan(phantom());
    for (const auto& [kind, words] : {std::pair{"77.1.5.1", "fundus photograph, with no OCT"},
                                      {"77.1.5.8", "angiography"},
                                      {"77.1.5.7", "en face"},
                                      {"7.2", "screenshot"},
                                      {"66.8", "segmentation"}}) {
        CHECK(contains(refusal(file_of(of_class(scan, kind))), words));
    }
    Dicom other = scan;
    for (const char* uid : {"1.2.840.10008.1.2.4.201", "1.2.840.10008.1.2.4.100"}) {
        CHECK(contains(refusal(file_of(other.set(0x00020010, "UI", uid))), uid));
    }
}

TEST_CASE("Zeiss's scrambled and pixel-less DICOM is named, and its standard DICOM read") {
    Dicom data = dicom_scan(phantom(), {DicomCoding::jpeg2000});
    data.set(0x00080070, "LO", "Carl Zeiss Meditec").set(0x00200062, "CS", "OD");
    measures(data).set(0x00280030, "DS", "0.08,0.1875");
    CHECK(open_scan(file_of(data))->info().eye == Eye::right);
    CHECK(*open_scan(file_of(data))->info().um_across == Approx(187.5));

    SECTION("scrambled") {
        for (Bytes& frame : data.elements[pixel_data].fragments) std::ranges::reverse(frame);
    }
    SECTION("no item") { data.elements[pixel_data] = {"OB", Bytes(64, 7)}; }
    SECTION("raw data") {
        data = of_class(data, "66");
        data.elements.erase(pixel_data);
    }
    const std::string text = refusal(file_of(data));
    CHECK((contains(text, "scrambled Zeiss export") && contains(text, "standard DICOM or .img")));
}

TEST_CASE("Frames in several fragments are joined, and a lost or damaged one is reported") {
    const Sample sample = phantom();
    Dicom data = dicom_scan(sample, {DicomCoding::jpeg2000});
    std::vector<Bytes>& fragments = data.elements[pixel_data].fragments;
    fragments.insert(fragments.begin() + 3, Bytes(fragments[2].begin() + 100, fragments[2].end()));
    fragments[2].resize(100);
    CHECK(likeness(open_scan(file_of(data)), sample) == Approx(1));

    fragments[0].resize(50);
    const Scan damaged = open_scan({file_of(data)[0], {"photo", dicom_file(dicom_fundus(sample))}});
    CHECK_THROWS_AS(damaged->read_bscan(0), InputError);

    fragments.erase(fragments.begin(), fragments.begin() + 2);
    CHECK(contains(refusal(file_of(data)), "damaged"));
}

TEST_CASE("Sequences nested beyond the limit are refused") {
    Dicom data = dicom_scan(phantom());
    Dicom* inner = &data;
    for (int depth = 0; depth < 17; ++depth) {
        inner->item(0x00091001, 1);
        inner = &inner->item(0x00091001);
        if (depth == 15) CHECK(open_scan(file_of(data))->info().bscans == 7);
    }
    CHECK(contains(refusal(file_of(data)), "16 nested"));
}

TEST_CASE("Files from other programs decode to the same pixels") {
    // independent/write.py says how each was made.
    const Catalog catalog = catalog_scans(list_files({"tests/unit/formats/independent"}));
    if (!catalog.failures.empty())
        FAIL(catalog.failures[0].source << ": " << catalog.failures[0].text);
    CHECK(catalog.scans.size() == 39);
    for (const CatalogEntry& entry : catalog.scans) {
        const ScanInfo& info = entry.reader->info();
        CAPTURE(info.source);
        REQUIRE((info.bscans == 3 && info.width == 24 && info.height == 16));
        int worst = 0;
        for (int frame = 0; frame < 3; ++frame) {
            const Image image = entry.reader->read_bscan(frame).image;
            for (int pixel = 0; pixel < 24 * 16; ++pixel) {
                const int grey = pixel % 24 * 4 + pixel / 24 * 8 + frame * 20 + pixel % 3;
                worst = std::max(worst, std::abs(image.pixels[pixel] - grey));
            }
        }
        CHECK(worst <= (contains(info.source, "lossy") ? 3 : 0));
        if (contains(info.source, "unscaled")) {
            CHECK_FALSE(info.um_across);
        } else {
            CHECK(*info.um_across == Approx(250));
            CHECK(*info.um_deep == Approx(100));
            CHECK(*info.um_between == Approx(400));
        }
    }
}

}  // namespace ezmap::testing
