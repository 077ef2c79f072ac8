#include <fmt/format.h>

#include <array>

#include "measure/ez/overlap.hpp"
#include "viewer/common/legend.hpp"
#include "viewer/scan/parts.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {

std::string dice_text(const ScanView& scan) {
    const auto overlap = dice(scan.measured()->map, scan.compared->measured->map);
    return overlap ? fmt::format("Dice {:.3f}", *overlap) : "Neither has EZ";
}

void draw_difference_map(const ScanView& scan, const ui::Pane& pane, const ScanGeometry& geometry,
                         MapPanel& panel) {
    constexpr std::array drawn{Difference::agreed, Difference::extra, Difference::missed,
                               Difference::ungradable};
    const std::array<std::string, drawn.size()> labels{"Agreed", "Extra: only " + scan.shown->name,
                                                       "Missed: only " + scan.compared->name,
                                                       "Ungradable"};
    const auto key = gl::key_of(scan.shown->revision, scan.compared->revision);
    std::optional<AScanMap<Difference>> difference;
    std::vector<RegionStyle> legend;
    for (std::size_t index = 0; index < drawn.size(); ++index) {
        const RegionStyle style = style_of(drawn[index]);
        const bool any = panel.differences.at(index).draw(pane, geometry, style, key, [&] {
            if (!difference) {
                difference = difference_map(scan.measured()->map, scan.compared->measured->map);
            }
            return region_field(*difference, drawn[index], geometry);
        });
        if (any) legend.emplace_back(style).label = labels[index];
    }
    draw_legend(pane, legend);
    ui::caption({pane.max.x - ui::em(0.375F), pane.min.y + ui::em(0.375F)}, {1, 0},
                dice_text(scan));
}

void draw_compared_bscan(const ScanView& scan, int bscan, const ui::Pane& pane, bool with_lines) {
    const GradingView& other = *scan.compared;
    const auto states = other.measured->map.row(bscan);
    if (with_lines) draw_lines(pane, other.content->bscans[bscan], states, true);
    draw_ez_bar(pane, states, 1);
    ui::caption(pane.max - ImVec2(ui::em(0.375F), ui::em(1.5F)), {1, 1},
                "Dashed, and upper bar: " + other.name);
}

}  // namespace ezmap
