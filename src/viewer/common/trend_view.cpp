#include "viewer/common/trend_view.hpp"

#include <algorithm>

#include "report/follow_up/follow_up_plots.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {

void TrendView::draw(Page& page, const std::shared_ptr<const FollowUp>& follow_up, ImVec2 size,
                     ScanId marked) {
    const SeriesKind& kind = follow_up->kind;
    if (std::exchange(plotted_, follow_up) != follow_up) {
        Plot plot = time_plot(kind, follow_up->series);
        if (follow_up->simulated) plot.captions.emplace_back("Simulated eye.");
        plot_.show(std::move(plot));
    }
    const std::vector<const Visit*> visits = follow_up->compared_visits();
    const std::vector<Observation>& values = follow_up->series.observations;
    ui::PlotOptions options{.describe =
                                [&](ui::PlotItem point) {
                                    return observation_text(kind, values[point.item]) +
                                           "\nClick to open this scan";
                                },
                            .points_open = true,
                            .captions = false,
                            .draw_title =
                                [&] {
                                    ImGui::AlignTextToFramePadding();
                                    ui::heading(kind.quantity);
                                }};
    if (const auto at = std::ranges::find(visits, marked, &Visit::scan) - visits.begin();
        at < std::ssize(values)) {
        options.marks = {{.ink = series_ink(4),
                          .points = {{values[at].years, values[at].value}},
                          .weight = 2.4}};
    }
    if (const auto point = plot_.draw(size, options).item)
        page.send([id = visits[point->item]->scan](Session& s) { s.open_scan(id); });
}

}  // namespace ezmap
