#pragma once

#include <optional>

#include "scan/image.hpp"

// What a picture shows, for the files that do not say.
namespace ezmap {

/// Inverts a B-scan that was exported black on white.
Image white_on_black(Image image);

/// Whether it is lit from top to bottom and has no layers, as no B-scan is.
bool may_be_fundus(const Image& image);
/// The same beyond doubt, and with more in it than noise.
bool is_fundus(const Image& image);

/// A row's height, if a B-scan's retina spans too few rows for any device's own pixels. HEYEX's
/// 1:1 µm view is shrunk so.
std::optional<double> shrunk_um_deep(const Image& bscan);

/// Above 1 if the choroid lies below the retina: its signal fades, where the vitreous has none.
double uprightness(const Image& bscan);

}  // namespace ezmap
