// B-scans as people export them from a viewer.

#include <algorithm>
#include <array>

#include "formats/codecs/picture.hpp"
#include "formats/scale_presets.hpp"
#include "opening.hpp"
#include "scan/geometry.hpp"

namespace ezmap::testing {
namespace {

constexpr int side = 248;

/// At half of a Spectralis's pixels.
const Sample& eye() {
    static const Sample sample = simulated({.seed = 3, .bscans = 3, .width = 384, .height = side});
    return sample;
}

Image resized(const Image& image, int width, int height) {
    Image result(width, height);
    for (int y = 0; y < height; ++y) {
        const std::uint8_t* row = image.row(y * image.height / height);
        for (int x = 0; x < width; ++x) result.row(y)[x] = row[x * image.width / width];
    }
    return result;
}

Image inverted(Image image) {
    for (std::uint8_t& grey : image.pixels) grey = 255 - grey;
    return image;
}

class Picture {
public:
    Picture(int width, int height) : width_(width), height_(height), rgb_(3 * width * height) {}

    void paste(const Image& image, int left, int top) {
        for (int y = 0; y < image.height; ++y) {
            std::uint8_t* to = &rgb_[3 * ((top + y) * width_ + left)];
            for (int x = 0; x < 3 * image.width; ++x) to[x] = image.row(y)[x / 3];
        }
    }

    void draw_green(Point from, Point to, std::uint8_t green) {
        for (int step = 0; step <= 2 * side; ++step) {
            const Point at = from + (to - from) * (step / (2.0 * side));
            std::ranges::copy(
                std::array<std::uint8_t, 3>{0, green, 0},
                &rgb_[3 * (static_cast<int>(at.y) * width_ + static_cast<int>(at.x))]);
        }
    }

    [[nodiscard]] Bytes png() const { return encode_png(rgb_, width_, height_, 3); }

private:
    int width_;
    int height_;
    Bytes rgb_;
};

/// With scale marks and a footer, and with every line dark but the picture's own.
Files heyex_pictures(const std::vector<BScanPath>& lines, bool black_on_white = false) {
    Files files;
    for (int index = 0; index < 3; ++index) {
        Picture picture(side + 384, side + 50);
        picture.paste(resized(eye().fundus, side, side), 0, 0);
        picture.paste(black_on_white ? inverted(eye().bscans[index]) : eye().bscans[index], side,
                      0);
        picture.paste(Image(2, 26, black_on_white ? 0 : 255), side + 6, side - 32);
        picture.paste(Image(150, 8, 255), 8, side + 20);
        for (const BScanPath& line : lines) picture.draw_green(line.start_mm, line.end_mm, 120);
        if (!lines.empty()) picture.draw_green(lines[index].start_mm, lines[index].end_mm, 255);
        files.push_back({"b" + std::to_string(index) + ".png", picture.png()});
    }
    return files;
}

}  // namespace

TEST_CASE("B-scans in black on white read as those in white on black") {
    Sample light = eye();
    for (Image& bscan : light.bscans) bscan = inverted(bscan);
    for (const Files& files :
         {Files{{"b.tif", tiff_stack(light, TiffKind::imagej)}},
          Files{{"b.dcm", dicom_file(dicom_scan(light))}}, xml_export(light)}) {
        CHECK(open_scan(files)->read_bscan(1).image == eye().bscans[1]);
    }
}

TEST_CASE("A fundus image is refused as one, and only left out beside a scan") {
    const NamedBytes photo{"visit/picture.png", encode_png(resized(eye().fundus, side, side))};
    CHECK(contains(refusal({photo}), "fundus photograph"));
    const Catalog catalog = catalog_folder({photo, {"visit/scan.vol", vol_file(phantom())}});
    CHECK(only_scan(catalog)->info().bscans == 7);
    CHECK(catalog.left_out.size() == 1);
}

TEST_CASE("HEYEX's pictures are split, and placed on their infrared image by the green line") {
    const std::vector<BScanPath> lines{
        {{24, 200}, {223, 200}}, {{24, 130}, {223, 130}}, {{24, 60}, {223, 60}}};
    for (const bool black_on_white : {false, true}) {
        const Scan scan = open_scan(heyex_pictures(lines, black_on_white));
        const ScanInfo& info = scan->info();
        REQUIRE((info.width == 384 && info.height == side));
        CHECK(likeness(scan, eye()) > 0.999);
        CHECK(scan->read_bscan(0).image.row(side - 20)[6] < 100);
        CHECK(likeness(scan->read_fundus(), resized(eye().fundus, side, side)) > 0.98);
        CHECK_FALSE(warns(scan, "coloured marks"));

        CHECK((!info.um_across && !info.um_between && ScanGeometry(info).has_orientation()));
        const double pixels_per_mm = side / info.fundus_size_mm.value().x;
        CHECK(length(info.paths[0].start_mm * pixels_per_mm - Point{24, 200.5}) < 1);
        CHECK(length(info.paths[2].end_mm * pixels_per_mm - Point{224, 60.5}) < 1);
    }
}

TEST_CASE("HEYEX's pictures of a radial scan get no area, and those without a line no place") {
    const Scan radial = open_scan(
        heyex_pictures({{{24, 124}, {224, 124}}, {{74, 37}, {174, 211}}, {{174, 37}, {74, 211}}}));
    CHECK(radial->info().pattern == Pattern::radial);

    const Scan unplaced = open_scan(heyex_pictures({}));
    CHECK(likeness(unplaced, eye()) > 0.999);
    CHECK((unplaced->info().paths.empty() && warns(unplaced, "cannot be placed")));
    CHECK((unplaced->info().fundus_size_mm && unplaced->read_fundus().width == side));
}

TEST_CASE("A fundus image on the other side of the B-scan is not taken for retina") {
    Picture picture(side + 384, side);
    picture.paste(eye().bscans[1], 0, 0);
    picture.paste(resized(eye().fundus, side, side), 384, 0);
    CHECK(contains(refusal({{"b.png", picture.png()}}), "Crop it"));
}

TEST_CASE("B-scans at 1:1 µm are told from cropped ones, and a preset keeps their depth") {
    const Sample line = simulated({.seed = 3, .bscans = 1, .width = 768});
    const Image& whole = line.bscans[0];
    const ScanInfo shrunk = open_scan({{"b.png", encode_png(resized(whole, 768, 176))}})->info();
    CHECK(shrunk.um_deep.value() == Approx(10.9).margin(0.05));
    CHECK(with_preset({}, scale_presets()[1], shrunk).um_deep == shrunk.um_deep);

    Image cropped(768, 176);
    const int top = static_cast<int>(line.lines.bscans[0].line(Line::bm)[384]) - 140;
    std::copy_n(whole.row(top), cropped.pixels.size(), cropped.row(0));
    CHECK_FALSE(open_scan({{"b.png", encode_png(cropped)}})->info().um_deep);
    CHECK_FALSE(open_scan({{"b.png", encode_png(whole)}})->info().um_deep);
}

}  // namespace ezmap::testing
