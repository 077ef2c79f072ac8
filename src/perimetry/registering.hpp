#pragma once

#include <optional>
#include <span>
#include <string>

#include "measure/alignment/picture_aligner.hpp"
#include "perimetry/examination.hpp"
#include "perimetry/registration.hpp"

// The ways to a `Registration`. A refusal is an InputError.
namespace ezmap {

/// In the frame of `ScanInfo::paths`.
double fundus_mm_per_degree(const ScanInfo& info);

/// Why it cannot be laid on that scan whatever their vessels show; empty if it may be.
std::string obstacle_to(const Overlay& overlay, const ScanInfo& info);

/// It needs a picture, and no obstacle.
PictureAligner aligner_for(const Overlay& overlay, const ScanInfo& info, const Image& infrared);

/// Refuses a fit that is no match.
Registration accepted(const PictureFit& fit);

/// All of that at once. Without a picture, the fovea is assumed.
Registration register_overlay(const Overlay& overlay, const ScanInfo& info, const Image& infrared);

inline constexpr std::size_t fewest_landmarks = 3;

/// From the infrared image, in the frame of `ScanInfo::paths`, to the picture's pixels. Refuses
/// pairs that contradict each other.
Registration register_by_landmarks(const Overlay& overlay, const ScanInfo& info,
                                   const Image& infrared, std::span<const Landmark> landmarks);

/// For an examination without a picture: its origin lies there, and its axes are the map's.
Registration register_by_origin(const ScanInfo& info, Point origin_map_mm);

inline constexpr int chequerboard_squares = 8;

/// The picture in the infrared image's pixels, and that image where the picture ends. With
/// `squares` across, the two take turns as on a chequerboard.
Image laid_on_infrared(const Image& picture, const Registration& registration, const ScanInfo& info,
                       const Image& infrared, int squares = 0);

}  // namespace ezmap
