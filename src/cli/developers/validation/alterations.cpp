#include "cli/developers/validation/alterations.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace ezmap {
namespace {

std::uint8_t grey_of(double value) {
    return static_cast<std::uint8_t>(std::lround(std::clamp(value, 0.0, 255.0)));
}

/// Bilinear, between pixel centres.
double grey_at(const Image& image, double x, double y) {
    x = std::clamp(x - 0.5, 0.0, image.width - 1.0);
    y = std::clamp(y - 0.5, 0.0, image.height - 1.0);
    const int left = static_cast<int>(x);
    const int top = static_cast<int>(y);
    const auto along = [&](const std::uint8_t* row) {
        return row[left] + (x - left) * (row[std::min(left + 1, image.width - 1)] - row[left]);
    };
    return std::lerp(along(image.row(top)), along(image.row(std::min(top + 1, image.height - 1))),
                     y - top);
}

}  // namespace

Image mirrored(Image image) {
    for (int y = 0; y < image.height; ++y) std::reverse(image.row(y), image.row(y) + image.width);
    return image;
}

Image upside_down(Image image) {
    std::ranges::reverse(image.pixels);
    return mirrored(std::move(image));
}

Image with_gamma(Image image, double gamma) {
    for (std::uint8_t& grey : image.pixels) grey = grey_of(255 * std::pow(grey / 255.0, gamma));
    return image;
}

Image tilted(const Image& image, double slope) {
    Image result(image.width, image.height);
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) {
            const double from = y + 0.5 - slope * (x - image.width / 2.0);
            if (from >= 0 && from < image.height)
                result.row(y)[x] = grey_of(grey_at(image, x + 0.5, from));
        }
    }
    return result;
}

Image with_noise(Image image, double sd, std::uint32_t seed) {
    std::mt19937 random(seed);
    std::normal_distribution noise(0.0, 255 * sd);
    for (std::uint8_t& grey : image.pixels) grey = grey_of(grey + noise(random));
    return image;
}

Image with_white_wedges(Image image) {
    for (int x = 0; x < image.width; ++x) {
        const int rows = image.height / 8 * x / image.width;
        for (int y = 0; y < rows; ++y) {
            image.row(y)[x] = image.row(image.height - 1 - y)[image.width - 1 - x] = 255;
        }
    }
    return image;
}

Image resized(const Image& image, int width, int height) {
    Image result(width, height);
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            result.row(y)[x] = grey_of(
                grey_at(image, (x + 0.5) * image.width / width, (y + 0.5) * image.height / height));
        }
    }
    return result;
}

}  // namespace ezmap
