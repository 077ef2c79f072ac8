#pragma once

#include <array>
#include <numeric>
#include <optional>
#include <span>

#include "scan/point.hpp"

namespace ezmap {

/// An affine map with a slight bend, since two instruments project the curved retina differently.
struct Warp {
    Affine flat;
    Point centre;
    std::array<Point, 7> bend;  ///< Added for each unit of `bend_terms` from `centre`.

    static std::array<double, 7> bend_terms(Point d) {
        const auto [x, y] = d;
        return {x * x, x * y, y * y, x * x * x, x * x * y, x * y * y, y * y * y};
    }

    [[nodiscard]] Point operator()(Point p) const {
        const std::array terms = bend_terms(p - centre);
        return std::inner_product(bend.begin(), bend.end(), terms.begin(), flat(p));
    }
    /// The inverse. Far outside the fitted field, where the bend would fold, that of `flat`.
    [[nodiscard]] Point source_of(Point image) const;
    /// By how much it enlarges lengths at its centre. NaN if it mirrors.
    [[nodiscard]] double magnification() const;

    friend bool operator==(const Warp&, const Warp&) = default;
};

/// One place on the retina, in two pictures.
struct Landmark {
    Point from_mm;
    Point to;
    double weight = 1;
};

/// A shift, a turn and a magnification, then as much stretch and bend as landmarks that are each
/// `doubt_mm` off can vouch for. Empty without two that lie apart.
std::optional<Warp> fit_warp(std::span<const Landmark> landmarks, double doubt_mm);

/// How far the warp misses it, on the side of `from_mm`.
double miss_mm(const Warp& warp, const Landmark& landmark);

}  // namespace ezmap
