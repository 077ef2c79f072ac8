#pragma once

#include <vector>

#include "scan/grading.hpp"
#include "simulate/bscan_painter.hpp"
#include "simulate/recipe.hpp"
#include "simulate/retina.hpp"

namespace ezmap {

/// A scan of a simulated eye, and its exact truth. Each part is drawn when it is asked for, in any
/// order and from any thread.
class SimulatedEye {
public:
    static constexpr int fundus_side = 768;

    /// Throws InputError for a recipe that `check_recipe` refuses.
    explicit SimulatedEye(const EyeRecipe& recipe);

    [[nodiscard]] const ScanInfo& info() const { return info_; }
    [[nodiscard]] BScan bscan(int index) const;
    [[nodiscard]] Image fundus() const;
    [[nodiscard]] ScanPixels pixels() const;

    /// A blink is ungradable, and the disc has only the ILM.
    [[nodiscard]] GradedBScan truth(int index) const;
    [[nodiscard]] Grading truth() const;
    /// Empty if it lies outside the scan.
    [[nodiscard]] std::optional<ScanPoint> fovea() const;

    [[nodiscard]] const simulation::Retina& retina() const { return retina_; }

private:
    [[nodiscard]] Point fundus_point_mm(int bscan, int column) const;
    [[nodiscard]] std::vector<simulation::PlacedColumn> columns(int bscan) const;
    void fit_island(double area_mm2);

    ScanInfo info_;
    double signal_;
    std::uint64_t visit_seed_;
    simulation::Retina retina_;
    simulation::Texture texture_;
    Affine retina_from_fundus_;
    Point tilt_um_per_mm_;
    double curvature_um_per_mm2_ = 0;
    std::vector<bool> blinks_;
};

}  // namespace ezmap
