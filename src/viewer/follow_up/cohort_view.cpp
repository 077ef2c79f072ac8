#include "viewer/follow_up/cohort_view.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "report/follow_up/follow_up_findings.hpp"
#include "report/follow_up/follow_up_plots.hpp"
#include "viewer/ui/findings_view.hpp"
#include "viewer/ui/sortable_table.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

/// For the columns of `rates_header`. Eyes keep the order in which they came.
double sort_value(const SeriesKind& kind, const Progression& fit, int column) {
    const auto known = [](const std::optional<Estimate>& rate) {
        return rate ? rate->value : HUGE_VAL;
    };
    switch (column) {
        case 0:
            return 0;
        case 1:
            return static_cast<double>(fit.visits.size());
        case 2:
            return fit.span_years();
        case 3:
            return known(fit.slope_per_year());
        case 4:
            return known(fit.percent_per_year());
        default:
            return static_cast<double>(
                judge_change(fit, kind.noise).value_or(AreaChange::within_noise));
    }
}

}  // namespace

void CohortView::show(const Cohort& cohort) {
    all_eyes_.show(cohort_plot(cohort));
    order_.clear();
    plotted_.reset();
    if (chosen_ >= std::ssize(cohort.eyes)) chosen_ = 0;
}

void CohortView::sort_rates(const Cohort& cohort, int column, bool descending) {
    std::vector<double> values;
    values.reserve(cohort.eyes.size());
    for (const EyeSeries& eye : cohort.eyes)
        values.push_back(sort_value(cohort.kind, eye.fit, column));
    order_.resize(values.size());
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::stable_sort(order_, {}, [&](int eye) { return values[eye]; });
    if (descending) std::ranges::reverse(order_);
}

void CohortView::draw_rates(const Cohort& cohort) {
    const std::vector<std::string> header = rates_header(cohort.kind);
    const float height = std::max(ui::em(9), ImGui::GetContentRegionAvail().y);
    if (!ImGui::BeginTable(
            "rates", static_cast<int>(header.size()),
            ImGuiTableFlags_Sortable | ImGuiTableFlags_RowBg | ImGuiTableFlags_ScrollY,
            {0, height})) {
        return;
    }
    for (std::size_t column = 0; column < header.size(); ++column) {
        const float share = column == 0 ? 2.F : column < 3 ? 1.F : 3.F;
        ImGui::TableSetupColumn(ui::safe_label(header[column]).c_str(),
                                ImGuiTableColumnFlags_WidthStretch, share);
    }
    ui::draw_sorting_header();
    if (ImGuiTableSortSpecs& sort = *ImGui::TableGetSortSpecs();
        std::exchange(sort.SpecsDirty, false) || order_.empty()) {
        sort_rates(cohort, sort.Specs->ColumnIndex,
                   sort.Specs->SortDirection == ImGuiSortDirection_Descending);
    }

    ImGuiListClipper visible;
    visible.Begin(static_cast<int>(order_.size()));
    const bool scrolls = std::exchange(scrolls_to_chosen_, false);
    if (scrolls)
        visible.IncludeItemByIndex(
            static_cast<int>(std::ranges::find(order_, chosen_) - order_.begin()));
    while (visible.Step()) {
        for (int place = visible.DisplayStart; place < visible.DisplayEnd; ++place) {
            const int eye = order_[place];
            const std::vector<std::string> cells = rates_row(cohort.kind, cohort.eyes[eye]);

            ImGui::PushID(eye);
            if (ui::draw_table_row(cells, eye == chosen_)) chosen_ = eye;
            ImGui::PopID();
            if (scrolls && eye == chosen_) ImGui::SetScrollHereY();
        }
    }
    ImGui::EndTable();
}

void CohortView::draw(const Cohort& cohort, const Findings& summary) {
    ui::heading(summary.lead);
    ui::draw_notes(summary);
    if (cohort.eyes.empty()) return;
    const bool is_one = cohort.eyes.size() == 1;
    if (is_one) ui::text(verdict_text(cohort.kind, cohort.eyes.front().fit));

    const EyeSeries& chosen = cohort.eyes[chosen_];
    if (std::exchange(plotted_, chosen_) != chosen_) one_eye_.show(time_plot(cohort.kind, chosen));
    const ImVec2 size = ui::plot_card_size(0.52F * ImGui::GetWindowHeight());
    if (!is_one) {
        const ui::PlotOptions options{
            .describe = [&](ui::PlotItem point) { return cohort.eyes[point.item].name; },
            .points_open = true,
            .captions = false};
        if (const auto point = all_eyes_.draw(size, options).item) {
            chosen_ = point->item;
            scrolls_to_chosen_ = true;
        }
        ui::flow(size.x);
    }
    const auto describe = [&](ui::PlotItem point) {
        return observation_text(cohort.kind, chosen.observations[point.item]);
    };
    const auto draw_title = [&] {
        ImGui::AlignTextToFramePadding();
        ui::heading(chosen.name);
    };
    one_eye_.draw(size, {.describe = describe, .captions = false, .draw_title = draw_title});
    draw_rates(cohort);
}

}  // namespace ezmap
