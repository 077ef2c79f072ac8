#include "formats/images/heyex_picture.hpp"

#include <algorithm>
#include <cmath>

#include "formats/byte_source.hpp"
#include "formats/images/appearance.hpp"
#include "scan/error.hpp"

namespace ezmap {
namespace {

constexpr int footer_rows = 100;
constexpr int least_panel_side = 96;

struct Box {
    int left = 0;
    int top = 0;
    int right = 0;
    int bottom = 0;
};

/// Of one value a pixel. Where a picture has no such values, they are zero.
Image cropped(const Bytes& values, int width, Box box) {
    Image part(box.right - box.left, box.bottom - box.top);
    for (int y = 0; y < part.height && !values.empty(); ++y) {
        std::copy_n(&values[(box.top + y) * width + box.left], part.width, part.row(y));
    }
    return part;
}

/// Gives each marked pixel the mean of the unmarked ones around it.
void paint_over(Image& image, const Image& marks, int least_mark) {
    constexpr int reach = 3;
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) {
            if (marks.row(y)[x] < least_mark) continue;
            int sum = 0;
            int count = 0;
            for (int v = std::max(y - reach, 0); v <= std::min(y + reach, image.height - 1); ++v) {
                for (int u = std::max(x - reach, 0); u <= std::min(x + reach, image.width - 1);
                     ++u) {
                    if (marks.row(v)[u] >= least_mark) continue;
                    sum += image.row(v)[u];
                    ++count;
                }
            }
            if (count > 0) image.row(y)[x] = sum / count;
        }
    }
}

Image without_colours(const Samples& picture, Box box) {
    Image image = cropped(picture.grey, picture.width, box);
    if (picture.chroma.empty()) return image;
    paint_over(image, cropped(picture.chroma, picture.width, box), chroma_noise + 1);
    return image;
}

/// For each column, how far it differs from the one before, in the upper half of the picture.
std::vector<double> column_steps(const Image& image) {
    constexpr int block_rows = 8;
    const int blocks = image.height / 2 / block_rows;
    std::vector<double> steps(image.width);
    std::vector<int> sums(image.width);
    for (int block = 0; block < blocks; ++block) {
        std::ranges::fill(sums, 0);
        for (int y = block * block_rows; y < (block + 1) * block_rows; ++y) {
            const std::uint8_t* greys = image.row(y);
            for (int& sum : sums) sum += *greys++;
        }
        for (int x = 1; x < image.width; ++x) steps[x] += std::abs(sums[x] - sums[x - 1]);
    }
    for (double& step : steps) step /= blocks * block_rows;
    return steps;
}

/// The straight line along which the points lie, if they do.
std::optional<BScanPath> line_through(const std::vector<Point>& points, int side) {
    if (std::ssize(points) < side / 5) return std::nullopt;
    const auto count = static_cast<double>(points.size());
    Point centre;
    for (const Point point : points) centre = centre + point * (1 / count);
    double xx = 0;
    double xy = 0;
    double yy = 0;
    for (const Point point : points) {
        const auto [x, y] = point - centre;
        xx += x * x;
        xy += x * y;
        yy += y * y;
    }
    const double angle = std::atan2(2 * xy, xx - yy) / 2;
    const Point along{std::cos(angle), std::sin(angle)};
    double first = 0;
    double last = 0;
    double astray = 0;
    for (const Point point : points) {
        first = std::min(first, dot(point - centre, along));
        last = std::max(last, dot(point - centre, along));
        astray += std::abs(dot(point - centre, {-along.y, along.x})) / count;
    }
    if (astray > side / 100.0 || last - first < side / 5.0) return std::nullopt;
    return BScanPath{centre + along * (first - 0.5), centre + along * (last + 0.5)};
}

/// Through what is at least this colourful in one of the images, and in none of the others.
std::optional<BScanPath> own_line(const Image& own, const std::vector<Image>& chromas, int least) {
    constexpr int highlight = 60;
    std::vector<Point> points;
    for (int at = 0; at < std::ssize(own.pixels); ++at) {
        const auto lacks_it = [&](const Image& other) {
            return &other == &own || own.pixels[at] - other.pixels[at] >= highlight;
        };
        if (own.pixels[at] < std::max(least, highlight) ||
            !std::ranges::all_of(chromas, lacks_it)) {
            continue;
        }
        const int y = at / own.width;
        points.push_back({at % own.width + 0.5, y + 0.5});
    }
    return line_through(points, own.width);
}

}  // namespace

std::optional<HeyexPicture> HeyexPicture::recognise(const Samples& picture) {
    const int width = picture.width;
    const int height = picture.height;
    if (picture.grey.empty() || height < least_panel_side || width <= 2 * least_panel_side) {
        return std::nullopt;
    }
    const Image image = without_colours(picture, {0, 0, width, height});
    const std::vector<double> steps = column_steps(image);
    std::vector<double> sorted = steps;
    std::ranges::sort(sorted);
    const double least_step = std::max(8.0, 2 * sorted[width / 2]);
    const auto sharpest = static_cast<int>(
        std::max_element(steps.begin() + least_panel_side, steps.end() - least_panel_side) -
        steps.begin());

    for (const int seam : {height - footer_rows, height, sharpest}) {
        if (seam < least_panel_side || seam > width - least_panel_side ||
            steps[seam] < least_step) {
            continue;
        }
        const bool square = seam >= 0.7 * height && seam <= height;
        const int rows = square ? seam : height;
        const Image left = cropped(image.pixels, width, {0, 0, seam, rows});
        const Image right = cropped(image.pixels, width, {seam, 0, width, rows});
        if (square && may_be_fundus(left) && !is_fundus(right)) return HeyexPicture(seam);
        const auto is_panel = [](const Image& part) {
            return 2 * part.width > part.height && is_fundus(part);
        };
        if ((is_panel(left) && !may_be_fundus(right)) ||
            (is_panel(right) && !may_be_fundus(left))) {
            throw InputError(
                "This picture has a fundus image beside the B-scan, in a layout that EZMap does "
                "not know. Crop it to the B-scan, or export the scan itself.");
        }
    }
    return std::nullopt;
}

void HeyexPicture::trim(std::span<const Samples> pictures) {
    // Scale marks may lie in the padding, at its left.
    const auto is_padding = [&](int y) {
        return std::ranges::all_of(pictures, [&](const Samples& picture) {
            if (picture.grey.empty()) return false;
            const auto row = std::span(picture.grey).subspan(y * picture.width, picture.width);
            return std::ranges::max(row.subspan((side_ + picture.width) / 2)) < 4;
        });
    };
    int top = top_;
    int bottom = bottom_;
    while (top < bottom && is_padding(top)) ++top;
    while (top < bottom && is_padding(bottom - 1)) --bottom;
    if (bottom - top < least_panel_side || bottom - top > 0.7 * side_) return;
    // At the device's own height, the black rows may be vitreous that other B-scans fill.
    constexpr int device_rows = 496;
    const int spare =
        bottom - top > 0.8 * device_rows ? std::max(device_rows - bottom + top, 0) : 0;
    top_ = std::max(top - spare, 0);
    bottom_ = std::min(bottom + spare, side_);
}

Samples HeyexPicture::bscan(const Samples& picture) const {
    if (picture.grey.empty())
        throw InputError("The pictures of this scan differ in their number of bits.");
    const Box box{side_, top_, picture.width, bottom_};
    Image image = white_on_black(cropped(picture.grey, picture.width, box));
    constexpr int mark_grey = 235;
    const int corner = side_ / 5;
    Image marks(image.width, image.height);
    for (int y = std::max(side_ - corner - top_, 0); y < image.height; ++y) {
        std::copy_n(image.row(y), std::min(corner, image.width), marks.row(y));
    }
    paint_over(image, marks, mark_grey);

    const Bytes chroma = cropped(picture.chroma, picture.width, box).pixels;
    const auto coloured = std::ranges::count_if(chroma, [](int one) { return one > chroma_noise; });
    return {.width = image.width,
            .height = image.height,
            .grey = std::move(image.pixels),
            .coloured_fraction = static_cast<double>(coloured) / std::ssize(chroma)};
}

Image HeyexPicture::fundus(const Samples& picture) const {
    return without_colours(picture, {0, 0, side_, side_});
}

std::vector<BScanPath> HeyexPicture::scan_lines(std::span<const Samples> pictures) const {
    std::vector<Image> chromas;
    for (const Samples& picture : pictures) {
        chromas.push_back(cropped(picture.chroma, picture.width, {0, 0, side_, side_}));
    }
    std::vector<BScanPath> lines;
    for (const Image& own : chromas) {
        // The raster's frame and its other lines are in every picture, and darker. JPEG dims a thin
        // line, but not its arrowhead.
        const int brightest = std::ranges::max(own.pixels);
        std::optional<BScanPath> line = own_line(own, chromas, brightest * 3 / 4);
        if (!line) line = own_line(own, chromas, brightest / 3);
        if (!line) return {};
        lines.push_back(*line);
    }
    return lines;
}

}  // namespace ezmap
