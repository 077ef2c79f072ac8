#pragma once

#include <functional>

#include "report/drawing/drawing.hpp"
#include "report/patient/patient_page.hpp"

namespace ezmap {

inline constexpr Point a4_pt{595, 842};

/// Each may give an empty image.
struct PageImages {
    std::function<Image(ScanId)> fundus;
    std::function<Image(ScanId, int bscan)> bscan;
};

/// One A4 page, in points, whose content fits Letter too.
Drawing page_drawing(const Study& study, const PatientPage& page, const PageImages& images,
                     bool with_identity);

}  // namespace ezmap
