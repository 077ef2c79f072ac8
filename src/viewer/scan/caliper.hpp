#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "viewer/ui/pane.hpp"

namespace ezmap {

/// Measures a dragged distance in one pane.
class Caliper {
public:
    [[nodiscard]] bool active() const { return active_; }
    /// Taking up a tool puts it away.
    void yield_to_tools(int tools_taken) {
        if (std::exchange(tools_taken_, tools_taken) != tools_taken) active_ = false;
    }
    void draw_button(const char* name, bool has_scale);
    /// The measurement goes when `picture` changes, since it was of another image.
    void draw(const ui::Pane& pane, std::uint64_t picture, Point um_per_unit);

private:
    bool active_ = false;
    int tools_taken_ = 0;
    std::uint64_t picture_ = 0;
    std::optional<std::pair<Point, Point>> ends_;
};

}  // namespace ezmap
