#include "measure/retina/signs.hpp"

#include <algorithm>
#include <vector>

namespace ezmap {
namespace {

// Those of the Spectralis, for pictures without a scale.
constexpr double usual_um_deep = 3.9;
constexpr double usual_width_um = 8800;

std::uint8_t stored(float value) {
    return std::isnan(value) ? 0 : static_cast<std::uint8_t>(std::clamp(value, 0.F, 254.F) + 1.5F);
}

/// The value that this share of the known ones lie under.
float quantile(std::vector<float> values, double share) {
    std::erase_if(values, [](float value) { return std::isnan(value); });
    if (values.empty()) return NAN;
    const auto place =
        values.begin() + static_cast<int>(share * static_cast<double>(values.size()));
    std::ranges::nth_element(values, place);
    return *place;
}

/// Mean greys of boxes that are some 35 µm wide, which evens out the speckle.
class Greys {
public:
    Greys(const Image& image, double um_across)
        : width_(image.width),
          height_(image.height),
          reach_(static_cast<int>(17.5 / um_across)),
          sums_(static_cast<std::size_t>(width_ + 1) * (height_ + 1)) {
        for (int y = 0; y < height_; ++y) {
            const std::uint8_t* greys = image.row(y);
            std::uint32_t* row = &sums_[static_cast<std::size_t>(y + 1) * (width_ + 1) + 1];
            std::uint32_t sum = 0;
            for (int x = 0; x < width_; ++x) row[x] = row[x - width_ - 1] + (sum += greys[x]);
        }
    }

    /// NaN if there is no such row.
    [[nodiscard]] float mean(int column, float top, float bottom) const {
        if (!(top < bottom)) return NAN;
        const auto row_at = [&](float row) {
            return static_cast<int>(std::clamp(row + 0.5F, 0.F, static_cast<float>(height_)));
        };
        const int first = row_at(top);
        const int end = row_at(bottom);
        const int left = std::max(column - reach_, 0);
        const int right = std::min(column + reach_ + 1, width_);
        if (first == end) return NAN;
        return static_cast<float>(at(right, end) - at(left, end) - at(right, first) +
                                  at(left, first)) /
               static_cast<float>((end - first) * (right - left));
    }

private:
    [[nodiscard]] std::uint32_t at(int x, int y) const {
        return sums_[static_cast<std::size_t>(y) * (width_ + 1) + x];
    }

    int width_;
    int height_;
    int reach_;
    std::vector<std::uint32_t> sums_;  ///< Of all that lies above and to the left.
};

float ez_peak(const Greys& greys, int column, float ez, float rows_per_um) {
    const int reach = std::max(1, static_cast<int>(6 * rows_per_um));
    float peak = NAN;
    for (int step = -reach; step <= reach; ++step) {
        const float top = ez - 0.5F + static_cast<float>(step);
        peak = std::fmax(peak, greys.mean(column, top, top + 1));
    }
    return peak;
}

/// Only the inner layers count, since a healthy outer nuclear layer can be as dark as fluid.
float dark_rows(const Greys& greys, const GradedBScan& graded, int column, float darkest_tissue,
                float rows_per_um) {
    const float top = graded.line(Line::ilm)[column] + 20 * rows_per_um;
    const float dinl = graded.line(Line::dinl)[column];
    const float bottom = std::fmin(dinl, graded.line(Line::prpe)[column] - 50 * rows_per_um);
    if (!(std::abs(bottom - top) < 1e4F) || std::isnan(dinl + darkest_tissue)) return NAN;
    const float half = std::max(0.5F, 10 * rows_per_um);
    float count = 0;
    for (int step = 0; static_cast<float>(step) < bottom - top; ++step) {
        const float row = top + static_cast<float>(step);
        count += greys.mean(column, row - half, row + half) < darkest_tissue ? 1 : 0;
    }
    return count;
}

void read_bscan(const ScanInfo& info, const Image& image, GradedBScan& graded) {
    for (GradedBScan& member : graded.members) read_bscan(info, image, member);
    const int width = image.width;
    const auto is_drawn = [](float row) { return !std::isnan(row); };
    if (std::ssize(graded.line(Line::bm)) != width ||
        std::ranges::none_of(graded.line(Line::bm), is_drawn))
        return;
    const auto rows_per_um = static_cast<float>(1 / info.um_deep.value_or(usual_um_deep));
    const Greys greys(image, info.um_across.value_or(usual_width_um / width));
    std::vector<float> vitreous(width);
    std::vector<float> retina(width);
    std::vector<float> rpe(width);
    for (int x = 0; x < width; ++x) {
        const float ilm = graded.line(Line::ilm)[x];
        const float bm = graded.line(Line::bm)[x];
        vitreous[x] = greys.mean(x, ilm - 80 * rows_per_um, ilm - 20 * rows_per_um);
        retina[x] = greys.mean(x, ilm, bm);
        rpe[x] = greys.mean(x, graded.line(Line::prpe)[x], bm);
    }
    // Fluid is nearer to the vitreous's grey than to the tissue's, both dimmed as the RPE is by a
    // shadow. The share was chosen on clinic scans: see docs/measurements.md.
    constexpr float fluid_share = 0.25F;
    const float tissue = quantile(retina, 0.5);
    const float empty = std::min(quantile(vitreous, 0.2), tissue / 2);
    const float usual_rpe = quantile(rpe, 0.5);

    auto& [reflectivity, cysts] = graded.signs;
    for (std::vector<std::uint8_t>& sign : graded.signs) sign.resize(width);
    for (int x = 0; x < width; ++x) {
        const float light = std::clamp((rpe[x] - empty) / (usual_rpe - empty), 0.F, 1.F);
        const float darkest_tissue = empty + fluid_share * light * (tissue - empty);
        const float peak = ez_peak(greys, x, graded.line(Line::ez)[x], rows_per_um);
        reflectivity[x] = stored(reflectivity_steps * peak / retina[x]);
        cysts[x] = stored(dark_rows(greys, graded, x, darkest_tissue, rows_per_um) / rows_per_um /
                          cyst_step_um);
    }
}

}  // namespace

void read_signs(const ScanInfo& info, std::span<const BScan> bscans,
                std::span<GradedBScan> graded) {
    for (std::size_t i = 0; i < graded.size(); ++i) read_bscan(info, bscans[i].image, graded[i]);
}

}  // namespace ezmap
