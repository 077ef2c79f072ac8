// The scan readers. Each target opens a bundle of files through the catalog, from its own seeds.

#include <algorithm>

#include "formats/catalog.hpp"
#include "formats/codecs/picture.hpp"
#include "formats/common/text.hpp"
#include "formats/disk_files.hpp"
#include "formats/study_archive.hpp"
#include "fuzz/targets.hpp"
#include "measure/measurements.hpp"
#include "scan/error.hpp"
#include "writers/writers.hpp"

namespace ezmap::testing {
namespace {

constexpr const char* independent = "tests/unit/formats/independent";

// Larger scans take no other paths, only longer.
constexpr std::int64_t most_pixels = 1 << 16;
constexpr std::int64_t most_ascans = 1 << 10;

void read_scan(const ScanReader& scan) {
    const ScanInfo& info = scan.info();
    try {
        require_sound(info);
    } catch (const InputError&) {
        expect(false, "a scan that opens can be saved in a study");
    }
    if (info.width * info.height > most_pixels) return;
    for (const int index : {0, info.bscans - 1}) {
        const Image image = scan.read_bscan(index).image;
        expect(image.empty() || (image.width == info.width && image.height == info.height &&
                                 std::ssize(image.pixels) == info.width * info.height),
               "a B-scan has the scan's size");
    }
    if (info.bscans * info.width <= most_ascans) {
        if (const auto lines = scan.read_stored_lines()) measure(info, *lines);
    }
    const Image fundus = scan.read_fundus();
    expect(std::ssize(fundus.pixels) == fundus.width * fundus.height, "a fundus image is whole");
}

/// A name may end in a tab and a length, to which the file is padded.
void read_bundle(Input input) {
    std::vector<InputFile> files;
    for (auto& [path, bytes] : unbundled(input)) {
        const std::size_t tab = path.find('\t');
        const int length = parse_integer(path.substr(tab + 1)).value_or(0);
        const bool padded = tab != std::string::npos && length > 0 && contains(path, ".img\t");
        files.push_back(
            {path.substr(0, tab),
             padded ? std::make_shared<PaddedSource>(bytes, length) : memory_source(bytes),
             InputFile::Role::in_folder});
    }
    read_scans(files);
}

Sample tiny() { return phantom(3, 8, 16); }

std::vector<Files> exports_named(std::string_view start) {
    std::vector<Files> found;
    for (const Export& written : every_export(tiny())) {
        if (written.name.starts_with(start)) found.push_back(written.files);
    }
    return found;
}

void add_independent(std::vector<Files>& seeds, std::string_view extension) {
    for (const InputFile& file : list_files({independent})) {
        if (extension_of(file.path) != extension) continue;
        seeds.push_back({{"file", read_all(*file.bytes, 1 << 20)}});
    }
}

std::vector<Files> e2e_seeds() {
    const Sample line = phantom(1, 8, 16);
    const Bytes key = Packer(24).put_text(0, "id").bytes;
    std::vector<E2eRecord> both = e2e_records(line, {.ids = {7, 71, 710}});
    both.push_back(
        {10025, {7, 71, 710}, -1, 0, Packer(56).put_bytes(8, key).put(32, 1.F).put(48, 1.F).bytes});
    both.push_back({10005, {7, 70, 700}, -1, 0, key});
    std::ranges::copy(e2e_records(line), std::back_inserter(both));
    Bytes broken = e2e_file(e2e_records(line));
    overwrite(broken, 76, 0);
    std::vector<E2eRecord> series = e2e_records(line);
    const std::vector<E2eRecord> details(series.begin(), series.begin() + 4);
    series.erase(series.begin(), series.begin() + 4);
    return {exports_named("e2e")[0],
            {{"both", e2e_file(both, true)}},
            {{"broken", broken}},
            {{"1.sdb", e2e_file(series)}, {"00000070.edb", e2e_file(details)}}};
}

std::vector<Files> dicom_seeds() {
    std::vector<Files> seeds = exports_named("dicom");
    const DicomOptions other{DicomCoding::implicit, DicomLevel::frame, DicomPlaces::in_patient};
    seeds.push_back({{"file", dicom_file(dicom_scan(tiny(), other))}});
    Dicom line = dicom_scan(phantom(1, 8, 16));
    seeds.push_back({{"1", dicom_file(line)}, {"2", dicom_file(line.set(0x00200013, "IS", "2"))}});
    line.set(0x00080005, "CS", "ISO 2022 IR 149").set(0x00100010, "PN", "\x1B$)C\xC8\xAB");
    seeds.push_back({{"korean", dicom_file(line)}});
    add_independent(seeds, "dcm");
    return seeds;
}

std::vector<Files> tiff_seeds() {
    std::vector<Files> seeds{exports_named("imagej")[0], exports_named("ome")[0]};
    add_independent(seeds, "tif");
    return seeds;
}

std::vector<Files> image_seeds() {
    const Image image = tiny().bscans[0];
    const Bytes png = encode_png(image);
    return {{{"f/b1.png", png}, {"f/b2.png", png}, {"f/b10.png", png}, {"f/b2_mask.png", png}},
            {{"e1_b01.png", png}, {"e1_b02.png", png}, {"e2_b01.png", png}, {"e2_b03.png", png}},
            {{"b.jpg", encode_jpeg(image.pixels, image.width, image.height, 1)}}};
}

/// With the file of values, where one lies beside its header.
std::vector<Files> array_seeds(std::initializer_list<std::string_view> extensions) {
    std::vector<Files> seeds;
    const std::vector<InputFile> files = list_files({independent});
    for (const InputFile& file : files) {
        if (!is_any_of(extension_of(file.path), extensions)) continue;
        Files& seed = seeds.emplace_back();
        for (const InputFile& part : files) {
            if (part.path != file.path && (stem_of(part.path) != stem_of(file.path) ||
                                           !is_any_of(extension_of(part.path), {"raw", "img"}))) {
                continue;
            }
            seed.push_back({std::string(file_name_of(part.path)), read_all(*part.bytes, 1 << 20)});
        }
    }
    return seeds;
}

std::vector<Files> xml_seeds() {
    const Files whole = exports_named("xml")[0];
    Files renamed{whole[0]};
    for (const char* name : {"b/1.png", "b/2.png", "b/3.png"})
        renamed.push_back({name, whole[2].bytes});
    return {whole, renamed};
}

/// As small as HEYEX's layout is recognised, and uncompressed, so that changes reach its pixels.
std::vector<Files> picture_seeds() {
    Sample sample = phantom(3, 200, 100);
    for (Image& picture : sample.bscans) {
        for (int y = 0; y < 100; ++y) {
            for (int x = 0; x < 100; ++x) picture.row(y)[x] = 100 + (x / 8 + y / 8) % 2 * 40;
        }
    }
    return {{{"stack", tiff_stack(sample, TiffKind::plain)}}};
}

std::vector<Files> cirrus_seeds() {
    return {
        {{"P_1_Macular Cube 16x2_5-8-2021_9-3-7_OS_sn04_cube_z.img\t32768"}},
        {{"Angio (6mmx6mm)_5-8-2021_9-3-7_OD_sn04_cube_z.img\t384000000"}},
        {{"Optic Disc Cube 200x200_cube_raw.img\t40960000"}, {"HD 21 Line_hidef.img\t2097152"}}};
}

std::vector<Files> zip_seeds() {
    const Files vol = exports_named("vol")[0];
    return {exports_named("zip")[0],
            {{"stored.zip", zip_file(exports_named("optovue")[0], 0)}},
            {{"nested.zip", zip_file({{"a/inner.zip", zip_file(vol)}}, 0)}}};
}

FuzzTarget target(const std::string& name, std::function<std::vector<Files>()> seeds = {}) {
    if (!seeds) seeds = [name] { return exports_named(name); };
    return {name, read_bundle, [seeds] {
                std::vector<Bytes> bundles;
                for (const Files& files : seeds()) bundles.push_back(bundled(files));
                return bundles;
            }};
}

}  // namespace

void read_scans(const std::vector<InputFile>& files) {
    Catalog catalog;
    try {
        catalog = catalog_scans(files);
    } catch (const InputError&) {
        expect(false, "no file makes the catalog throw");
    }
    for (const CatalogEntry& entry : catalog.scans) read_scan(*entry.reader);
}

std::vector<FuzzTarget> scan_targets() {
    return {target("vol"),
            target("xml", xml_seeds),
            target("e2e", e2e_seeds),
            target("dicom", dicom_seeds),
            target("topcon", [] { return exports_named("fd"); }),
            target("cirrus", cirrus_seeds),
            target("optovue"),
            target("bioptigen"),
            target("tiff", tiff_seeds),
            target("images", image_seeds),
            target("pictures", picture_seeds),
            target("nifti", [] { return array_seeds({"nii", "gz", "hdr"}); }),
            target("nrrd", [] { return array_seeds({"nrrd", "nhdr"}); }),
            target("metaimage", [] { return array_seeds({"mha", "mhd"}); }),
            target("npy", [] { return array_seeds({"npy"}); }),
            target("matlab", [] { return array_seeds({"mat"}); }),
            target("zip", zip_seeds)};
}

}  // namespace ezmap::testing
