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
    std::optional<double> typed_for;  ///< The own band that `typed_noise` was last in step with.
    /// Of the last result, so that the field stays while the next is worked out.
    SeriesKind kind{.unit = "mm²"};
};

void draw_follow_up_screen(Page& page, FollowUpScreen& screen);

}  // namespace ezmap
