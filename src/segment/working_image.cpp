#include "segment/working_image.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "scan/error.hpp"
#include "segment/no_data.hpp"

namespace ezmap {
namespace {

constexpr double most_mm_across = 40;
constexpr double most_mm_deep = 16;
/// In coarser rows the EZ merges with the RPE: at 11 µm a real eye's area comes out 5 % short.
constexpr double most_um_deep = 8;
constexpr float brightest_value = 1.25F;

/// Heidelberg's 30 degree scans have 768 or 1536 A-scans; most other scans span 6 mm.
double guessed_um_across(int width) { return (width % 768 == 0 ? 8900.0 : 6000.0) / width; }

/// Devices image about 2 mm of depth. An image with fewer rows than Heidelberg's is usually
/// cropped.
double guessed_um_deep(int height) { return height <= 600 ? working_um_deep : 2100.0 / height; }

int nearest_multiple(double value, int factor) {
    return std::max(1, static_cast<int>(std::lround(value / factor))) * factor;
}

struct Range {
    int first;
    int end;
};

/// The source pixels under target pixel `index`: at least one.
Range covered(int index, double sources_per_target, int sources) {
    const auto edge = [&](int i) { return static_cast<int>(std::lround(i * sources_per_target)); };
    const int first = edge(index);
    const int end = std::min(edge(index + 1), sources);
    if (first < end) {
        return {first, end};
    }
    const int nearest = std::min(static_cast<int>((index + 0.5) * sources_per_target), sources - 1);
    return {nearest, nearest + 1};
}

}  // namespace

WorkingGrid::WorkingGrid(const ScanInfo& info)
    : um_across(info.um_across.value_or(guessed_um_across(info.width))),
      rows_per_row(working_um_deep / info.um_deep.value_or(guessed_um_deep(info.height))) {
    const double mm_across = um_across * info.width / 1000;
    const double mm_deep = info.height / rows_per_row * working_um_deep / 1000;
    if (!(mm_across > 0 && mm_across <= most_mm_across && mm_deep > 0 && mm_deep <= most_mm_deep)) {
        throw InputError(fmt::format(
            "At this scale a B-scan would be {:.1f} mm wide and {:.1f} mm deep, and EZMap takes up "
            "to {} by {} mm. Check the scale.",
            mm_across, mm_deep, most_mm_across, most_mm_deep));
    }
    if (info.um_deep > most_um_deep) {
        throw InputError(fmt::format(
            "At {:.1f} µm a row the EZ cannot be told from the RPE, and EZMap takes up to {} µm. "
            "Check the scale, or export the B-scans at their full size.",
            *info.um_deep, most_um_deep));
    }
    const double exact_columns = mm_across * 1000 / working_um_across;
    columns = nearest_multiple(exact_columns, 16);
    rows = static_cast<int>(std::ceil(info.height / rows_per_row - 0.5));
    overview_columns = nearest_multiple(exact_columns / overview_shrink, 16);
    overview_rows = (rows / overview_shrink / 32 + 1) * 32;
}

WorkingImage::WorkingImage(const BScan& bscan, const WorkingGrid& grid)
    : original_(&bscan), cleaned_(without_white_borders(bscan)), grid_(grid) {
    shrink_to_overview();
    find_grey_range();
    for (float& value : overview_) {
        value = normalised(value);
    }
}

float WorkingImage::normalised(float grey) const {
    return std::clamp((grey - black_) * per_grey_, 0.0F, brightest_value);
}

RowSpan WorkingImage::valid_rows(int column) const {
    const BScan& scan = bscan();
    return scan.valid_rows.empty() ? RowSpan{0, static_cast<std::uint16_t>(scan.image.height)}
                                   : scan.valid_rows[column];
}

void WorkingImage::shrink_to_overview() {
    const Image& image = bscan().image;
    const int columns = grid_.overview_columns;
    overview_.assign(static_cast<std::size_t>(grid_.overview_rows) * columns, 0);
    std::vector<Range> across(columns);
    for (int x = 0; x < columns; ++x) {
        across[x] = covered(x, static_cast<double>(image.width) / columns, image.width);
    }
    std::vector<std::uint32_t> sums(image.width);
    for (int y = 0; y < grid_.rows / overview_shrink; ++y) {
        const Range down = covered(y, grid_.rows_per_row * overview_shrink, image.height);
        std::ranges::fill(sums, 0);
        for (int row = down.first; row < down.end; ++row) {
            const std::uint8_t* greys = image.row(row);
            for (std::uint32_t& sum : sums) sum += *greys++;
        }
        for (int x = 0; x < columns; ++x) {
            std::uint32_t sum = 0;
            for (int column = across[x].first; column < across[x].end; ++column) {
                sum += sums[column];
            }
            const int count = (across[x].end - across[x].first) * (down.end - down.first);
            overview_[y * columns + x] = static_cast<float>(sum) / static_cast<float>(count);
        }
    }
}

void WorkingImage::find_grey_range() {
    std::array<int, 256> histogram{};
    for (const float grey : overview_) {
        ++histogram[static_cast<int>(grey)];
    }
    // Pure black is padding or no data more often than it is background.
    const double counted = static_cast<double>(overview_.size()) - histogram[0];
    const auto grey_at = [&](double share) {
        int grey = 1;
        for (int below = histogram[1]; grey < 255 && below < share * counted;) {
            below += histogram[++grey];
        }
        return static_cast<float>(grey);
    };
    constexpr float least_range = 24;
    black_ = grey_at(0.1);
    per_grey_ = 1 / std::max(grey_at(0.995) - black_, least_range);
}

void WorkingImage::append_band(std::span<const float> top_rows, int rows,
                               std::vector<float>& values) const {
    const Image& image = bscan().image;
    const int columns = grid_.columns;
    values.resize(values.size() + static_cast<std::size_t>(rows) * columns);
    float* band = values.data() + values.size() - static_cast<std::size_t>(rows) * columns;

    // A window that is never narrower than a source row averages finer scans and interpolates
    // coarser ones.
    const auto step = static_cast<float>(grid_.rows_per_row);
    const float window = std::max(step, 1.0F);
    const int span = static_cast<int>(static_cast<float>(rows) * step + window) + 3;
    std::vector<float> running(span + 1);
    const auto sum_to = [&](float depth) {
        const int row = static_cast<int>(depth);
        return running[row] + (depth - static_cast<float>(row)) * (running[row + 1] - running[row]);
    };
    for (int x = 0; x < columns; ++x) {
        const Range across = covered(x, static_cast<double>(image.width) / columns, image.width);
        const float start = (top_rows[x] + 0.5F) * step - window / 2;
        const int first = static_cast<int>(std::floor(start));
        std::uint32_t sum = 0;
        for (int i = 0; i < span; ++i) {
            if (first + i >= 0 && first + i < image.height) {
                const std::uint8_t* row = image.row(first + i);
                for (int column = across.first; column < across.end; ++column) {
                    sum += row[column];
                }
            }
            running[i + 1] = static_cast<float>(sum);
        }
        const float per_sum = 1 / (window * static_cast<float>(across.end - across.first));
        const float phase = start - static_cast<float>(first);
        for (int y = 0; y < rows; ++y) {
            const float depth = phase + static_cast<float>(y) * step;
            band[y * columns + x] = normalised((sum_to(depth + window) - sum_to(depth)) * per_sum);
        }
    }
}

}  // namespace ezmap
