#include "study/follow_up/thickness_change.hpp"

#include <algorithm>
#include <cmath>

#include "measure/retina/maps.hpp"

namespace ezmap {

std::optional<ThicknessChange::Placed> ThicknessChange::place(const Study& study,
                                                              const Visit& visit) {
    if (visit.field_mm.empty()) return std::nullopt;
    const Placement& placement = *visit.placement;
    if (!visit.left_out.empty() && (placement.is_mismatch() || placement.is_unconfirmed))
        return std::nullopt;
    const StudyScan& scan = study.scan(visit.scan);
    ValueMap um =
        thickness_map(scan.info, study.content(scan.id, scan.of_record), Line::ilm, Line::bm);
    if (std::ranges::all_of(um.values, [](float value) { return std::isnan(value); }))
        return std::nullopt;
    return Placed{ScanGeometry(scan.info), placement.baseline_from_visit.inverse(), std::move(um)};
}

std::optional<ThicknessChange> ThicknessChange::between(const Study& study, const Visit& earlier,
                                                        const Visit& later) {
    auto first = place(study, earlier);
    auto second = place(study, later);
    if (!first || !second) return std::nullopt;
    return ThicknessChange(std::move(*first), std::move(*second));
}

// Between B-scans, as the pit is too steep for steps.
double ThicknessChange::Placed::um_at(Point baseline_mm) const {
    const ScanPoint point = geometry.scan_point(visit_from_baseline(baseline_mm));
    const int last = thickness_um.bscans - 1;
    if (!(point.bscan >= 0 && point.bscan <= last && point.column >= 0 &&
          point.column < thickness_um.width))
        return NAN;
    const int before = std::min(static_cast<int>(point.bscan), last - 1);
    const int column = static_cast<int>(point.column);
    return std::lerp(1.0 * thickness_um.row(before)[column],
                     1.0 * thickness_um.row(before + 1)[column], point.bscan - before);
}

}  // namespace ezmap
