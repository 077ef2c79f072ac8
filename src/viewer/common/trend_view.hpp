#pragma once

#include <memory>

#include "viewer/common/page.hpp"
#include "viewer/ui/plot_view.hpp"

namespace ezmap {

/// One eye over time, in little room. A click on a visit opens its scan.
class TrendView {
public:
    /// `marked` is ringed, if it counts.
    void draw(Page& page, const std::shared_ptr<const FollowUp>& follow_up, ImVec2 size,
              ScanId marked = {});

private:
    std::shared_ptr<const FollowUp> plotted_;
    ui::PlotView plot_;
};

}  // namespace ezmap
