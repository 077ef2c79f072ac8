#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "scan/image.hpp"

namespace ezmap {

/// A decoded image with one channel, at the depth that it was stored in.
struct Samples {
    int width = 0;
    int height = 0;
    std::vector<std::uint8_t> grey;  ///< If it has 8 bits or fewer.
    std::vector<float> deep;         ///< Otherwise.
    double coloured_fraction = 0;    ///< Of its pixels, before they were made grey.
    /// How far each pixel's channels lay apart. Empty if none did, or if they had more than 8 bits.
    std::vector<std::uint8_t> chroma;
};

/// JPEG leaves this much in a grey image.
inline constexpr int chroma_noise = 24;

/// From `channels` interleaved values per pixel: grey or RGB, either of them with alpha.
Samples samples_from(std::span<const std::uint8_t> values, int width, int height, int channels);
Samples samples_from(std::span<const float> values, int width, int height, int channels);

/// From packed integers of 8 to 64 bits, or floats.
enum class SampleType : std::uint8_t { u8, i8, u16, i16, u32, i32, f32, i64, f64 };
int bytes_per_sample(SampleType type);
Samples samples_from(std::span<const std::uint8_t> bytes, SampleType type, int width, int height,
                     int channels = 1);

/// The values that become black and white.
struct GreyWindow {
    float black = 0;
    float white = 255;
};

/// For pictures, which fill the range of their bits. Other data gets `window_by_percentiles`.
GreyWindow window_by_range(std::span<const float> values);

/// For a device's own units: gives a B-scan's background and brightest band the greys that they
/// have in a Heidelberg export.
GreyWindow window_by_percentiles(std::span<const float> values);

Image to_grey(Samples samples, GreyWindow window);
Image to_grey(Samples samples);

/// From an image that holds an A-scan in each row, deepest sample first.
Image upright_from_ascans(const Image& ascans);

}  // namespace ezmap
