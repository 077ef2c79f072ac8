#include "formats/heidelberg/conventions.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

namespace ezmap::heidelberg {
namespace {

// grey = (ln(intensity + floor) + offset) / range
constexpr double curve_floor = 0.000244;
constexpr double curve_offset = 8.3;
constexpr double curve_range = 8.285;

// The device leaves the low bits of its floats zero, so a table on the others is exact.
constexpr int unused_bits = 13;
constexpr auto no_data_bits = std::bit_cast<std::uint32_t>(1e30F);

std::uint32_t bits_of(float value) { return std::bit_cast<std::uint32_t>(value); }

std::vector<std::uint8_t> make_grey_table() {
    std::vector<std::uint8_t> table(std::size_t{1} << (32 - unused_bits));
    const std::uint32_t white = bits_of(1) >> unused_bits;
    for (std::uint32_t index = bits_of(1e-6F) >> unused_bits; index < white; ++index) {
        const double intensity = std::bit_cast<float>(index << unused_bits);
        const double grey = (std::log(intensity + curve_floor) + curve_offset) / curve_range;
        table[index] = static_cast<std::uint8_t>(std::lround(255 * std::clamp(grey, 0.0, 1.0)));
    }
    std::fill(table.begin() + white, table.begin() + (no_data_bits >> unused_bits), 255);
    return table;
}

bool has_data(float intensity) { return (bits_of(intensity) & 0x7FFFFFFF) < no_data_bits; }

/// Empty if every pixel holds data.
std::vector<RowSpan> find_valid_rows(const float* intensities, int width, int height) {
    const auto valid = [&](int x, int y) { return has_data(intensities[y * width + x]); };
    std::vector<RowSpan> spans(width);
    bool complete = true;
    for (int x = 0; x < width; ++x) {
        int first = 0;
        int end = height;
        while (first < end && !valid(x, first)) ++first;
        while (first < end && !valid(x, end - 1)) --end;
        if (first < end) {
            spans[x] = {static_cast<std::uint16_t>(first), static_cast<std::uint16_t>(end)};
        }
        complete = complete && end - first == height;
    }
    return complete ? std::vector<RowSpan>{} : spans;
}

}  // namespace

BScan display_bscan(std::span<const float> intensities, int width, int height) {
    static const std::vector<std::uint8_t> grey_table = make_grey_table();
    BScan bscan{.image = Image(width, height),
                .valid_rows = find_valid_rows(intensities.data(), width, height)};
    const std::uint8_t* table = grey_table.data();
    const float* from = intensities.data();
    std::uint8_t* to = bscan.image.pixels.data();
    const std::size_t count = bscan.image.pixels.size();
#pragma clang loop unroll_count(8) vectorize(disable)
    for (std::size_t pixel = 0; pixel < count; ++pixel) {
        to[pixel] = table[bits_of(from[pixel]) >> unused_bits];
    }
    return bscan;
}

float intensity_of(std::uint8_t grey) {
    const double intensity = std::exp(grey / 255.0 * curve_range - curve_offset) - curve_floor;
    const std::uint32_t bits = bits_of(static_cast<float>(intensity));
    return std::bit_cast<float>(bits >> unused_bits << unused_bits);
}

std::optional<double> mean_of_stated(std::span<const double> values) {
    constexpr double most = 1000;
    double sum = 0;
    int count = 0;
    for (const double value : values) {
        if (!(value > 0 && value <= most)) continue;
        sum += value;
        ++count;
    }
    return count > 0 ? std::optional(sum / count) : std::nullopt;
}

}  // namespace ezmap::heidelberg
