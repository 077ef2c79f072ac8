#pragma once

#include <array>
#include <memory>
#include <optional>

#include "viewer/common/bscan_pane.hpp"
#include "viewer/common/map_pane.hpp"
#include "viewer/common/page.hpp"
#include "viewer/common/trend_view.hpp"

// The selected scan's patient: both eyes side by side.
namespace ezmap {

struct EyeColumn {
    MapView map;
    std::array<RegionLayer, 3> regions;
    BScanView bscan;
    TrendView trend;
    ui::PlotView loss;
    /// What `loss` was made from: the follow-up, and whether its infrared image had been read.
    std::pair<std::shared_ptr<const FollowUp>, bool> loss_of;
};

struct PatientScreen {
    std::array<EyeColumn, 2> columns;
    /// The page whose note was last copied, and whether the browser allowed that.
    std::pair<std::shared_ptr<const PatientPage>, bool> copied;
};

void draw_patient_screen(Page& page, PatientScreen& screen);

/// With identities if the user has chosen so.
Download patient_file(const Session& session, PageForm form);

}  // namespace ezmap
