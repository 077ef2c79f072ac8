// Files of each format from its own library are among the independent ones, in dicom_test.cpp.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "formats/npy.hpp"
#include "opening.hpp"

namespace ezmap::testing {
namespace {

/// Of across, deep and between, with the fastest first.
using Order = std::array<int, 3>;
constexpr Order usual{0, 1, 2};

const Sample& eye() {
    static const Sample sample = simulated({.seed = 3, .bscans = 5, .width = 96, .height = 128});
    return sample;
}

std::array<int, 3> sizes_of(const Sample& sample) {
    return {sample.info.width, sample.info.height, sample.info.bscans};
}

Bytes voxels(const Sample& sample, Order order, bool upside_down = false) {
    const std::array<int, 3> sizes = sizes_of(sample);
    Bytes values;
    std::array<int, 3> at{};
    auto& [x, y, bscan] = at;
    for (at[order[2]] = 0; at[order[2]] < sizes[order[2]]; ++at[order[2]]) {
        for (at[order[1]] = 0; at[order[1]] < sizes[order[1]]; ++at[order[1]]) {
            for (at[order[0]] = 0; at[order[0]] < sizes[order[0]]; ++at[order[0]]) {
                values.push_back(sample.bscans[bscan].row(upside_down ? sizes[1] - 1 - y : y)[x]);
            }
        }
    }
    return values;
}

Files nrrd(const Sample& sample, Order order, std::array<double, 3> spacings,
           bool upside_down = false) {
    const auto ordered = [&](const auto& each) {
        return fmt::format("{} {} {}", each[order[0]], each[order[1]], each[order[2]]);
    };
    const std::string header =
        fmt::format("NRRD0004\ntype: unsigned char\nsizes: {}\nspacings: {}\nencoding: raw\n\n",
                    ordered(sizes_of(sample)), ordered(spacings));
    return {{"eye_OS.nrrd",
             Packer().add_text(header).add_bytes(voxels(sample, order, upside_down)).bytes}};
}

}  // namespace

TEST_CASE("An array's axes and its vitreous side are found from its values") {
    Order order = usual;
    do {
        for (const bool upside_down : {false, true}) {
            CAPTURE(order, upside_down);
            const Scan scan = open_scan(nrrd(eye(), order, {0.06, 0.015, 1.5}, upside_down));
            const ScanInfo& info = scan->info();
            CHECK((info.bscans == 5 && info.eye == Eye::left));
            CHECK(scan->read_bscan(4).image == eye().bscans[4]);
            CHECK(*info.um_across == Approx(60));
            CHECK(*info.um_deep == Approx(15));
            CHECK(*info.um_between == Approx(1500));
        }
    } while (std::ranges::next_permutation(order).found);
}

TEST_CASE("Blank B-scans do not make their axis pass for the depth") {
    Sample sample = simulated({.seed = 3, .bscans = 18, .width = 96, .height = 128});
    for (int bscan = 0; bscan < 18; ++bscan) {
        if (bscan < 6 || bscan > 11) std::ranges::fill(sample.bscans[bscan].pixels, 0);
    }
    CHECK(open_scan(nrrd(sample, usual, {1, 1, 1}))->read_bscan(9).image == sample.bscans[9]);
}

TEST_CASE("Where the depth is in doubt it is asked for, and the file's name answers") {
    // As much brighter to the right as downwards.
    Sample sample = phantom(5, 48, 40);
    for (Image& bscan : sample.bscans) {
        for (int y = 0; y < 40; ++y) {
            for (int x = 0; x < 48; ++x) bscan.row(y)[x] = 2 * y + 5 * x / 3 + (x * y) % 7;
        }
    }
    Files files = nrrd(sample, usual, {1, 1, 1});
    CHECK(contains(refusal(files), "is the depth? They have 48, 40, 5 values"));
    files[0].path = "eye_depth2.nrrd";
    CHECK(open_scan(files)->read_bscan(1).image == sample.bscans[1]);
    files[0].path = "eye_depth1.nrrd";
    CHECK(open_scan(files)->info().height == 48);
}

TEST_CASE("An array's spacing of 1 is none, and one in µm needs no unit") {
    const ScanInfo unset = open_scan(nrrd(phantom(), usual, {1, 1, 1}))->info();
    CHECK((!unset.um_across && !unset.um_deep && !unset.um_between));
    const ScanInfo in_part = open_scan(nrrd(phantom(), usual, {0.1875, 0.08, 1}))->info();
    CHECK((in_part.um_across && !in_part.um_between));
    const ScanInfo in_um = open_scan(nrrd(phantom(), usual, {187.5, 80, 750}))->info();
    CHECK(*in_um.um_across == Approx(187.5));
    CHECK(*in_um.um_between == Approx(750));
}

TEST_CASE("Intensities that were never compressed are put on the display curve") {
    for (const int power : {1, 4}) {
        std::vector<float> values;
        for (const int grey : voxels(eye(), usual)) values.push_back(std::pow(grey / 255.0, power));
        CHECK(likeness(open_scan({{"a.npy", npy_bytes({5, 128, 96}, values)}}), eye()) > 0.99);
    }
}

TEST_CASE("An array that is cut off keeps its whole B-scans, if they lie one after another") {
    Files files = nrrd(phantom(), usual, {0.1875, 0.08, 0.75});
    files[0].bytes = cut(files[0].bytes, 32 * 24 + 1);
    const Scan scan = open_scan(files);
    CHECK(warns(scan, "2 of 7"));
    CHECK(scan->read_bscan(4).image == phantom().bscans[4]);
    CHECK(scan->read_bscan(5).image.empty());

    files = nrrd(phantom(), {2, 1, 0}, {0.1875, 0.08, 0.75});
    files[0].bytes = cut(files[0].bytes, 1);
    CHECK(contains(refusal(files), "cut off"));
}

TEST_CASE("Arrays that are no OCT are refused as what they are, and only left out beside one") {
    Bytes mask = voxels(eye(), usual);
    for (std::size_t at = 0; at < mask.size(); ++at) mask[at] = at / 96 % 128 / 40;
    Bytes noise(mask.size());
    for (std::uint32_t state = 1; std::uint8_t& value : noise) value = (state *= 747796405U) >> 24;
    const Files files{{"f/mask.npy", npy_bytes({5, 128, 96}, mask)},
                      {"f/noise.npy", npy_bytes({5, 128, 96}, noise)},
                      {"f/series.npy", npy_bytes({5, 2, 64, 96}, noise)},
                      {"f/oct.npy", npy_bytes({1, 5, 128, 96}, voxels(eye(), usual))}};
    CHECK(contains(refusal({files[0]}), "mask"));
    CHECK(contains(refusal({files[1]}), "no layers"));
    CHECK(contains(refusal({files[2]}), "three dimensions"));
    CHECK(only_scan(catalog_folder(files))->info().source == "f/oct.npy");

    CHECK(contains(refusal({{"a.mat", Packer(200).put_text(0, "MATLAB 7.3").bytes}}), "-v7"));
    const std::string header = "NDims = 3\nElementType = MET_UCHAR\nElementDataFile = oct.raw\n";
    CHECK(contains(refusal({{"a.mhd", bytes_from("DimSize = 32 24 7\n" + header)}}), "oct.raw"));
    const Files huge{{"a.mhd", bytes_from("DimSize = 9000 9000 9000\n" + header)},
                     {"oct.raw", Bytes(9)}};
    CHECK(contains(only_refusal(catalog_folder(huge)), "limit"));
}

}  // namespace ezmap::testing
