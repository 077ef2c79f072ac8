#include "viewer/follow_up/cohort_view.hpp"

#include <algorithm>

#include "report/follow_up/follow_up_findings.hpp"
#include "report/follow_up/follow_up_plots.hpp"
#include "viewer/ui/findings_view.hpp"
#include "viewer/ui/sortable_table.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {

void CohortView::show(const Cohort& cohort) {
    all_eyes_.show(cohort_plot(cohort));
    order_.clear();
    plotted_.reset();
    if (chosen_ >= std::ssize(cohort.eyes)) chosen_ = 0;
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
    // Names often differ only at their end, so that must not be cut off.
    const std::string& longest =
        std::ranges::max_element(cohort.eyes, {}, [](const EyeSeries& eye) {
            return eye.name.size();
        })->name;
    ImGui::TableSetupColumn(ui::safe_label(header[0]).c_str(), ImGuiTableColumnFlags_WidthFixed,
                            std::min(0.4F * ImGui::GetWindowWidth(),
                                     ui::em(4) + ImGui::CalcTextSize(longest.c_str()).x));
    for (std::size_t column = 1; column < header.size(); ++column) {
        const float share = column < 3 ? 1.F : column < 5 ? 3.F : 5.5F;
        ImGui::TableSetupColumn(ui::safe_label(header[column]).c_str(),
                                ImGuiTableColumnFlags_WidthStretch, share);
    }
    ui::draw_sorting_header();
    if (ImGuiTableSortSpecs& sort = *ImGui::TableGetSortSpecs();
        std::exchange(sort.SpecsDirty, false) || order_.empty()) {
        order_ = rates_order(cohort, sort.Specs->ColumnIndex,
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
    if (is_one) {
        const Progression& fit = cohort.eyes.front().fit;
        if (judge(cohort.kind, fit)) ui::heading(verdict_headline(cohort.kind, fit));
        ui::text(verdict_text(cohort.kind, fit) + ' ' + typical_text(cohort.kind, fit));
    }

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
