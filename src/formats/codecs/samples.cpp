#include "formats/codecs/samples.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "formats/byte_source.hpp"

namespace ezmap {
namespace {

/// Returns the fraction of pixels whose channels differ by more than JPEG's noise.
template <typename Value>
double merge_channels(std::span<const Value> values, int channels, float noise,
                      std::vector<Value>& merged, Bytes* chroma = nullptr) {
    merged.resize(values.size() / channels);
    std::size_t coloured = 0;
    for (std::size_t pixel = 0; pixel < merged.size(); ++pixel) {
        const Value* value = &values[pixel * channels];
        merged[pixel] = value[0];
        if (channels < 3 || (value[0] == value[1] && value[1] == value[2])) continue;
        const auto [low, high] = std::minmax({value[0], value[1], value[2]});
        coloured += high - low > noise ? 1 : 0;
        if (chroma) {
            chroma->resize(merged.size());
            (*chroma)[pixel] = static_cast<std::uint8_t>(high - low);
        }
        merged[pixel] = static_cast<Value>((value[0] + 2 * value[1] + value[2]) / 4);
    }
    return merged.empty() ? 0 : static_cast<double>(coloured) / static_cast<double>(merged.size());
}

template <typename Stored>
std::vector<float> widened(std::span<const std::uint8_t> bytes) {
    std::vector<float> values(bytes.size() / sizeof(Stored));
    for (std::size_t index = 0; index < values.size(); ++index) {
        Stored stored;
        std::memcpy(&stored, bytes.data() + index * sizeof stored, sizeof stored);
        values[index] =
            std::abs(static_cast<double>(stored)) < 1e30 ? static_cast<float>(stored) : 0;
    }
    return values;
}

std::vector<float> widened(std::span<const std::uint8_t> bytes, SampleType type) {
    switch (type) {
        case SampleType::i8:
            return widened<std::int8_t>(bytes);
        case SampleType::u16:
            return widened<std::uint16_t>(bytes);
        case SampleType::i16:
            return widened<std::int16_t>(bytes);
        case SampleType::u32:
            return widened<std::uint32_t>(bytes);
        case SampleType::i32:
            return widened<std::int32_t>(bytes);
        case SampleType::i64:
            return widened<std::int64_t>(bytes);
        case SampleType::f64:
            return widened<double>(bytes);
        default:
            return widened<float>(bytes);
    }
}

}  // namespace

Samples samples_from(std::span<const std::uint8_t> values, int width, int height, int channels) {
    Samples samples{.width = width, .height = height};
    if (channels == 1) {
        samples.grey.assign(values.begin(), values.end());
    } else {
        samples.coloured_fraction =
            merge_channels(values, channels, chroma_noise, samples.grey, &samples.chroma);
    }
    return samples;
}

Samples samples_from(std::span<const float> values, int width, int height, int channels) {
    Samples samples{.width = width, .height = height};
    samples.coloured_fraction = merge_channels(values, channels, chroma_noise * 256, samples.deep);
    return samples;
}

int bytes_per_sample(SampleType type) {
    if (type == SampleType::u8 || type == SampleType::i8) return 1;
    if (type == SampleType::i64 || type == SampleType::f64) return 8;
    return type == SampleType::u16 || type == SampleType::i16 ? 2 : 4;
}

Samples samples_from(std::span<const std::uint8_t> bytes, SampleType type, int width, int height,
                     int channels) {
    const std::uint64_t count =
        static_cast<std::uint64_t>(width) * height * channels * bytes_per_sample(type);
    require_range(0, count, bytes.size());
    bytes = bytes.first(count);
    if (type == SampleType::u8) return samples_from(bytes, width, height, channels);
    if (channels == 1) return {.width = width, .height = height, .deep = widened(bytes, type)};
    return samples_from(widened(bytes, type), width, height, channels);
}

GreyWindow window_by_range(std::span<const float> values) {
    if (values.empty()) return {};
    const auto [low, high] = std::ranges::minmax(values);
    if (low >= 0 && low <= high / 8) {
        for (const float white : {1.F, 255.F, 1023.F, 4095.F, 16383.F, 65535.F}) {
            if (high <= white && high > 0.7F * white) return {0, white};
        }
    }
    return window_by_percentiles(values);
}

GreyWindow window_by_percentiles(std::span<const float> values) {
    if (values.empty()) return {};
    std::vector<float> sorted(values.begin(), values.end());
    const auto percentile = [&sorted](double fraction) {
        const auto nth = sorted.begin() + static_cast<std::ptrdiff_t>(fraction * sorted.size());
        std::ranges::nth_element(sorted, nth);
        return *nth;
    };
    constexpr float background_grey = 20;
    constexpr float band_grey = 230;
    const float background = percentile(0.3);
    const float per_grey = (percentile(0.999) - background) / (band_grey - background_grey);
    const float black = background - background_grey * per_grey;
    return {black, black + 255 * per_grey};
}

Image to_grey(Samples samples, GreyWindow window) {
    Image image;
    image.width = samples.width;
    image.height = samples.height;
    image.pixels = std::move(samples.grey);
    if (samples.deep.empty()) return image;

    const float span = window.white - window.black;
    const float gain = span > 1e-30F ? 255 / span : 0;
    image.pixels.resize(samples.deep.size());
    std::ranges::transform(samples.deep, image.pixels.begin(), [=](float value) {
        return static_cast<std::uint8_t>(
            std::clamp((value - window.black) * gain + 0.5F, 0.F, 255.F));
    });
    return image;
}

Image to_grey(Samples samples) {
    const GreyWindow window = window_by_range(samples.deep);
    return to_grey(std::move(samples), window);
}

Image upright_from_ascans(const Image& ascans) {
    Image image(ascans.height, ascans.width);
    for (int y = 0; y < image.height; ++y) {
        std::uint8_t* row = image.row(y);
        for (int x = 0; x < image.width; ++x) row[x] = ascans.row(x)[image.height - 1 - y];
    }
    return image;
}

}  // namespace ezmap
