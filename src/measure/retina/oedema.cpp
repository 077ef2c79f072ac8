#include "measure/retina/oedema.hpp"

#include "measure/retina/signs.hpp"

namespace ezmap {

std::optional<int> bscan_with_cysts(const ScanGeometry& geometry, const Grading& grading,
                                    ScanPoint fovea) {
    constexpr double reach_mm = 2;
    // In cross-section: one cyst of some 70 µm.
    double most_um2 = 4000;
    const Point fovea_mm = geometry.position_mm(fovea);
    std::optional<int> worst;
    for (int bscan = 0; bscan < grading.bscan_count(); ++bscan) {
        double area_um2 = 0;
        for (int column = 0; column < grading.width(); ++column) {
            const float height_um = cyst_height_um(grading.bscans[bscan], column);
            if (height_um > 0 &&
                length(geometry.position_mm({1.0 * bscan, column + 0.5}) - fovea_mm) < reach_mm)
                area_um2 += height_um * 1000 * geometry.column_mm();
        }
        if (area_um2 < most_um2) continue;
        most_um2 = area_um2;
        worst = bscan;
    }
    return worst;
}

}  // namespace ezmap
