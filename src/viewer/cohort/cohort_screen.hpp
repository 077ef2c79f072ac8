#pragma once

#include "viewer/common/page.hpp"

namespace ezmap {

struct CohortScreen {
    int drawn_serial = 0;
};

void draw_cohort_screen(Page& page, CohortScreen& screen);

}  // namespace ezmap
