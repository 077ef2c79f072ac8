#include "formats/images/appearance.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <span>

namespace ezmap {
namespace {

/// Exports paint what lies outside the scan in white, or after inverting in black.
constexpr int white_grey = 240;
constexpr int black_grey = 15;

using Profile = std::vector<float>;

float percentile(Profile values, double fraction) {
    if (values.empty()) return 0;
    const auto nth = values.begin() + static_cast<std::ptrdiff_t>(fraction * values.size());
    std::ranges::nth_element(values, nth);
    return *nth;
}

/// The mean greys of a grid of blocks, column by column. The image is at least as large.
std::vector<Profile> block_means(const Image& image, int columns, int rows, int brightest = 255) {
    std::vector<Profile> means(columns, Profile(rows));
    for (int row = 0; row < rows; ++row) {
        const int top = row * image.height / rows;
        const int bottom = (row + 1) * image.height / rows;
        for (int column = 0; column < columns; ++column) {
            const int left = column * image.width / columns;
            const int right = (column + 1) * image.width / columns;
            int sum = 0;
            for (int y = top; y < bottom; ++y) {
                for (const int grey : std::span(image.row(y) + left, right - left)) {
                    sum += grey <= brightest ? grey : 0;
                }
            }
            means[column][row] = static_cast<float>(sum) / ((bottom - top) * (right - left));
        }
    }
    return means;
}

/// How an image looks from afar. All zero for one that is too small to tell.
struct Texture {
    explicit Texture(const Image& image) {
        constexpr int side = 48;
        constexpr int margin = 4;
        if (std::min(image.width, image.height) < 2 * side) return;
        const std::vector<Profile> grid = block_means(image, side, side);
        const auto steps = [&grid](int dx, int dy) {
            Profile all;
            for (int x = margin; x < side - margin; ++x) {
                for (int y = margin; y < side - margin; ++y) {
                    all.push_back(std::abs(grid[x + dx][y + dy] - grid[x][y]));
                }
            }
            return all;
        };
        const auto mean_step = [&steps](int dx, int dy) {
            const Profile all = steps(dx, dy);
            return std::accumulate(all.begin(), all.end(), 0.0) / std::ssize(all);
        };
        across = mean_step(1, 0);
        down = mean_step(0, 1);
        far_across = mean_step(margin, 0);
        calm_across = percentile(steps(margin, 0), 0.25);
        Profile shares;
        for (const Profile& column : grid) {
            shares.push_back(percentile(column, 0.15) / std::max(std::ranges::max(column), 1.F));
        }
        lit_share = percentile(shares, 0.5);
    }

    double across = 0;  ///< The mean difference between neighbouring blocks.
    double down = 0;
    double far_across = 0;
    double calm_across = 0;  ///< The first quartile of the differences that far apart.
    double lit_share = 0;    ///< A typical column's dark end, as a share of its brightest block.
};

/// The mean A-scan of a strip of a B-scan.
class DepthProfile {
public:
    explicit DepthProfile(Profile greys)
        : greys_(std::move(greys)),
          background_(percentile(greys_, 0.2)),
          contrast_(std::ranges::max(greys_) - background_) {}

    [[nodiscard]] bool shows_tissue() const { return contrast_ > 20; }

    /// The first and the last row that rise this far from the background to the peak.
    [[nodiscard]] int first_above(float share) const {
        return row_above(greys_.begin(), greys_.end(), share);
    }
    [[nodiscard]] int last_above(float share) const {
        return rows() - 1 - row_above(greys_.rbegin(), greys_.rend(), share);
    }

    /// The mean above the background. Rows outside the image count as none.
    [[nodiscard]] double signal(int first, int count) const {
        double sum = 0;
        for (int row = std::max(first, 0); row < std::min(first + count, rows()); ++row) {
            sum += std::max(greys_[row] - background_, 0.F);
        }
        return sum / count;
    }

private:
    [[nodiscard]] int rows() const { return static_cast<int>(greys_.size()); }

    template <typename Iterator>
    [[nodiscard]] int row_above(const Iterator& first, const Iterator& end, float share) const {
        const auto above = [&](float grey) { return grey >= background_ + share * contrast_; };
        return static_cast<int>(std::find_if(first, end, above) - first);
    }

    Profile greys_;
    float background_;
    float contrast_;
};

std::vector<DepthProfile> tissue_profiles(const Image& bscan) {
    constexpr int strips = 16;
    std::vector<DepthProfile> profiles;
    if (bscan.width < 4 * strips || bscan.height < 64) return profiles;
    for (Profile& greys : block_means(bscan, strips, bscan.height, 253)) {
        DepthProfile profile(std::move(greys));
        if (profile.shows_tissue()) profiles.push_back(std::move(profile));
    }
    return profiles;
}

bool is_black_on_white(const Image& image) {
    std::array<int, 256> counts{};
    constexpr std::size_t step = 7;
    for (std::size_t at = 0; at < image.pixels.size(); at += step) ++counts[image.pixels[at]];
    const auto grey_at = [&counts](double share, int grey = 0, int end = 256) {
        double left = share * std::accumulate(counts.begin() + grey, counts.begin() + end, 0);
        for (; grey + 1 < end && left >= counts[grey]; ++grey) left -= counts[grey];
        return grey;
    };
    // Most of a B-scan is background, from which tissue departs one way only.
    constexpr int light_grey = 160;
    const int median = grey_at(0.5);
    return median >= light_grey && grey_at(0.5, black_grey + 1, white_grey) >= 128 &&
           median - grey_at(0.005) > 1.5 * (grey_at(0.995) - median);
}

/// A bright fundus has the greys of a B-scan in black on white, but not its flat background.
Texture texture_of(const Image& image) {
    const Texture stored(image);
    const bool has_no_background =
        stored.down < 1.5 * stored.across && stored.calm_across > 0.3 * stored.far_across;
    return has_no_background || !is_black_on_white(image) ? stored : Texture(white_on_black(image));
}

}  // namespace

Image white_on_black(Image image) {
    if (is_black_on_white(image)) {
        for (std::uint8_t& grey : image.pixels) grey = 255 - grey;
    }
    return image;
}

bool may_be_fundus(const Image& image) {
    const Texture texture = texture_of(image);
    return texture.across > 0.5 && texture.down < 2 * texture.across && texture.lit_share > 0.22;
}

bool is_fundus(const Image& image) {
    const Texture texture = texture_of(image);
    return texture.across > 0.5 && texture.down < 1.5 * texture.across &&
           texture.across < 1.5 * texture.down && texture.far_across > 1.2 * texture.across &&
           texture.lit_share > 0.3;
}

std::optional<double> shrunk_um_deep(const Image& bscan) {
    constexpr double heidelberg_um_deep = 3.872;
    constexpr double whole_depth_um = 496 * heidelberg_um_deep;
    constexpr double usual_retina_um = 250;
    constexpr double thinnest_retina_um = 110;
    if (bscan.height < 96 || bscan.height > 420) return std::nullopt;
    Profile thicknesses;
    for (const DepthProfile& profile : tissue_profiles(bscan)) {
        thicknesses.push_back(profile.last_above(0.8F) - profile.first_above(0.35F));
    }
    const double rows = percentile(thicknesses, 0.5);
    const double um_deep = whole_depth_um / bscan.height;
    const double if_shrunk_um = rows * um_deep;
    const double if_cropped_um = rows * heidelberg_um_deep;
    if (if_shrunk_um < thinnest_retina_um) return std::nullopt;

    const bool has_shape_of_view = std::ranges::any_of(std::array{15, 20, 30}, [&](int degrees) {
        const double um_per_degree = um_deep * bscan.width / degrees;
        return um_per_degree > 260 && um_per_degree < 330;
    });
    const bool nearer_if_shrunk = if_shrunk_um * if_cropped_um < usual_retina_um * usual_retina_um;
    if (nearer_if_shrunk && (has_shape_of_view || if_cropped_um < thinnest_retina_um)) {
        return um_deep;
    }
    return std::nullopt;
}

double uprightness(const Image& bscan) {
    const int rows = bscan.height / 12;
    double above = 1;
    double below = 1;
    for (const DepthProfile& profile : tissue_profiles(bscan)) {
        const int first = profile.first_above(0.5F);
        const int last = profile.last_above(0.5F);
        if (first < rows || last + rows >= bscan.height) continue;
        above += profile.signal(first - rows, rows);
        below += profile.signal(last + 1, rows);
    }
    return below / above;
}

}  // namespace ezmap
