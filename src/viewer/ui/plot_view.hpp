#pragma once

#include <imgui.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "report/drawing/plot.hpp"
#include "viewer/gl/texture.hpp"

namespace ezmap::ui {

/// A point of a plot, by its series' `source` and its entry in `items`.
struct PlotItem {
    int source = 0;
    int item = 0;
};

struct PlotOptions {
    /// Names the point under the pointer.
    std::function<std::string(PlotItem)> describe;
    bool points_open = false;  ///< Whether a click on a point does something.
    bool captions = true;
    std::function<void()> draw_title;  ///< In place of the plot's own.
    /// Drawn on top, and not saved.
    std::vector<Series> marks;
};

/// What was clicked in this frame.
struct PlotClick {
    std::optional<PlotItem> item;
    std::optional<Point> at;  ///< In the axes' units.
};

ImU32 colour_of(Ink ink);

/// A plot with its title, legend, captions and a menu that saves it.
class PlotView {
public:
    PlotView() = default;
    explicit PlotView(Plot plot) { show(std::move(plot)); }

    void show(Plot plot);
    [[nodiscard]] const Plot& plot() const { return plot_; }

    /// A size of zero takes all the room that is left.
    PlotClick draw(ImVec2 size, const PlotOptions& options = {});

private:
    void draw_title(const PlotOptions& options) const;
    PlotClick draw_axes(ImVec2 size, const PlotOptions& options);
    void draw_backdrop();

    Plot plot_;
    std::unique_ptr<gl::Texture> backdrop_;
    ImVec2 around_area_;  ///< What ticks and labels took in the last frame.
};

}  // namespace ezmap::ui
