#pragma once

#include <map>
#include <optional>
#include <vector>

#include "measure/alignment/alignment_vessels.hpp"
#include "measure/alignment/warp.hpp"

namespace ezmap {

struct PictureFit {
    /// One eye's pictures reach both, and two eyes' do not.
    static constexpr double least_match = 0.3;
    static constexpr int least_agreeing = 50;

    Warp pixel_from_mm;  ///< To the picture, where pixel i spans i to i + 1.
    /// Of the patches that both show, the share whose vessels fit best just where this puts them.
    double match = 0;
    int agreeing = 0;  ///< Their number.

    [[nodiscard]] bool matches() const {
        return match >= least_match && agreeing >= least_agreeing;
    }
};

/// Finds where another instrument's fundus picture lies on an infrared image: shifted by up
/// to 45 % of that image's width, turned by up to 20°, and with dark or bright vessels.
/// It searches coarse vessels as `VesselAligner` does, and then lets patches vote on a warp.
class PictureAligner {
public:
    /// Without a known `picture_width_mm`, fields of about 20° to 60° are tried.
    PictureAligner(PlacedImage infrared, Image picture, std::optional<double> picture_width_mm);

    /// Does a few ms more. Returns the fit once it is done.
    std::optional<PictureFit> step();
    PictureFit finish();

    /// How well the vessels agree with a warp that was found in another way.
    PictureFit judge(const Warp& warp);

private:
    struct Guess {
        Warp pixel_from_mm;
        double score = 0;
    };

    [[nodiscard]] bool is_hopeless() const;
    const VesselImage& infrared_at(std::size_t level);
    const VesselImage& picture_at(std::size_t level, double pixels_per_mm);
    void search(double width_mm, double degrees);
    void keep_best_guesses();
    void improve(Guess& guess, std::size_t level);

    PlacedImage infrared_;
    PlacedImage picture_;  ///< Placed in its own pixels.
    std::vector<double> widths_mm_;
    std::vector<VesselImage> infrared_levels_;
    std::map<int, std::vector<VesselImage>> picture_levels_;  ///< For each band of scales.
    std::size_t searched_ = 0;
    std::size_t improved_ = 0;
    std::vector<Guess> guesses_;
};

}  // namespace ezmap
