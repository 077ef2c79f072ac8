#pragma once

#include <optional>
#include <string>

#include "viewer/follow_up/cohort_view.hpp"
#include "viewer/follow_up/eye_view.hpp"
#include "viewer/follow_up/model_view.hpp"

namespace ezmap {

struct FollowUpScreen {
    EyeView one_eye;
    CohortView many_eyes;
    ModelView model;
    int shown_serial = 0;
    std::string typed_noise;
    std::optional<double> typed_for_mm;  ///< The band that `typed_noise` was last in step with.
};

void draw_follow_up_screen(Page& page, FollowUpScreen& screen);

}  // namespace ezmap
