#pragma once

#include <optional>
#include <span>

#include "formats/codecs/samples.hpp"
#include "scan/scan.hpp"

namespace ezmap {

/// HEYEX's picture export: a square infrared image with the scan line drawn on it, the B-scan to
/// its right with scale marks in its corner, and often a footer of text below both.
class HeyexPicture {
public:
    /// Empty for a picture that is not laid out so. Throws InputError for one that has a fundus
    /// image beside the B-scan in some other way.
    static std::optional<HeyexPicture> recognise(const Samples& picture);

    /// Drops the black padding around a B-scan that is much lower than the infrared image.
    void trim(std::span<const Samples> pictures);

    [[nodiscard]] int fundus_side() const { return side_; }
    [[nodiscard]] Samples bscan(const Samples& picture) const;
    [[nodiscard]] Image fundus(const Samples& picture) const;

    /// For each of a few pictures of one scan, the line that it alone highlights, from left to
    /// right and in the infrared image's pixels. Empty unless each has one.
    [[nodiscard]] std::vector<BScanPath> scan_lines(std::span<const Samples> pictures) const;

private:
    explicit HeyexPicture(int side) : side_(side), bottom_(side) {}

    int side_;
    int top_ = 0;
    int bottom_;
};

}  // namespace ezmap
