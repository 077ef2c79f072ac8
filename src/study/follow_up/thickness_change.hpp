#pragma once

#include <optional>

#include "study/follow_up/follow_up.hpp"

namespace ezmap {

/// How the retina's thickness, ILM to BM, changed between two visits.
class ThicknessChange {
public:
    /// Empty unless both are volumes with those lines, and count as one eye. Their EZ plays no
    /// part.
    static std::optional<ThicknessChange> between(const Study& study, const Visit& earlier,
                                                  const Visit& later);

    /// Later less earlier, at a place on the baseline. NaN where either is unknown.
    [[nodiscard]] double um_at(Point baseline_mm) const {
        return later_.um_at(baseline_mm) - earlier_.um_at(baseline_mm);
    }

private:
    struct Placed {
        ScanGeometry geometry;
        Affine visit_from_baseline;
        ValueMap thickness_um;

        [[nodiscard]] double um_at(Point baseline_mm) const;
    };

    ThicknessChange(Placed earlier, Placed later)
        : earlier_(std::move(earlier)), later_(std::move(later)) {}
    static std::optional<Placed> place(const Study& study, const Visit& visit);

    Placed earlier_;
    Placed later_;
};

}  // namespace ezmap
