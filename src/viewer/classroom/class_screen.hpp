#pragma once

#include <vector>

#include "viewer/common/page.hpp"
#include "viewer/ui/plot_view.hpp"

// What a teacher sees of the files that a class has handed in.
namespace ezmap {

struct ClassScreen {
    std::vector<ui::PlotView> plots;
    int plotted_serial = 0;
};

/// Needs `session.classroom.findings()`.
void draw_class_screen(Page& page, ClassScreen& screen);

}  // namespace ezmap
