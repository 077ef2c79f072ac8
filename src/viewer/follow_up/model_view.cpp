#include "viewer/follow_up/model_view.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "formats/common/text.hpp"
#include "viewer/browser/browser.hpp"
#include "viewer/common/table_choices.hpp"
#include "viewer/ui/findings_view.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

using View = Modelling::View;

/// No plan allows it, so a field that holds no number gives that field's own message.
constexpr double not_a_number = -1;

double number_in(const std::string& typed) {
    return parse_number(trimmed(typed)).value_or(not_a_number);
}

std::vector<double> months_in(const std::string& typed) try {
    return parse_visit_months(typed);
} catch (const InputError&) {
    return {not_a_number};
}

void draw_tabs(View& view) {
    constexpr std::array names{"Each eye", "Mixed model", "Plan a trial"};
    for (std::size_t index = 0; index < names.size(); ++index) {
        if (index > 0) ImGui::SameLine();
        if (ui::toggle_button(names.at(index), view == static_cast<View>(index)))
            view = static_cast<View>(index);
    }
}

void draw_name(const char* name) {
    ui::label(name, ui::palette().muted);
    ImGui::SameLine();
}

void draw_model_choices(const Modelling& modelling, ModelPlan& plan) {
    const std::array<std::string, 3> scales{"As measured", "Square root", "Logarithm"};
    int scale = static_cast<int>(plan.transform);
    draw_name("Scale");
    ui::combo("Scale", scale, scales, ui::em(9));
    plan.transform = static_cast<Transform>(scale);

    const std::vector<std::string>& groups = modelling.groups();
    if (groups.size() < 2) return;
    ui::same_line_if_room(ui::em(10));
    ImGui::Checkbox("Compare groups", &plan.by_group);
    if (!plan.by_group) return;
    ui::same_line_if_room(ui::em(14));
    draw_name("Control");
    const std::string named = suited_to(groups, plan).control;
    int control = static_cast<int>(
        std::ranges::find(groups, named.empty() ? usual_control(groups) : named) - groups.begin());
    if (ui::combo("Control", control, groups, ui::em(9))) plan.control = groups[control];
}

void draw_more_measures(const Page& page, Modelling::Choices& choices) {
    ui::same_line_if_room(ui::em(13));
    ImGui::Checkbox("Every scale", &choices.plan.every_scale);
    if (!page.session.table.in_use()) return;
    ui::same_line_if_room(ui::button_width("More measures"));
    if (ImGui::Button("More measures")) ImGui::OpenPopup("measures");
    if (!ImGui::BeginPopup("measures")) return;
    const Following::Columns& used = page.session.follow_up.columns();
    column_ticks(*used.value->table, choices.more_values, [&](ColumnRef column) {
        return column.column->holds_values &&
               std::ranges::count(
                   std::array{used.value, used.time, used.patient, used.eye, used.group}, column) ==
                   0;
    });
    ImGui::EndPopup();
}

}  // namespace

void ModelView::draw_number(const char* name, const char* unit, double& value) {
    std::string& typed = typed_[name];
    // The plan also changes with the study or table that is open.
    if (number_in(typed) != value) typed = fmt::format("{}", value);
    draw_name(name);
    if (ui::text_field(name, typed, ui::em(3))) value = number_in(typed);
    ImGui::SameLine();
    ui::label(unit, ui::palette().muted);
    ImGui::SameLine(0, ui::em());
    if (ImGui::GetContentRegionAvail().x < ui::em(15)) ImGui::NewLine();
}

void ModelView::draw_trial_choices(const Page& page, Modelling::Choices& choices) {
    draw_more_measures(page, choices);
    TrialPlan& plan = choices.plan.trial;
    draw_number("Slowing", "%", plan.slowing_percent);
    draw_number("Power", "%", plan.power_percent);
    draw_number("Drop-out", "% a year", plan.drop_out_percent);
    ImGui::BeginDisabled(!plan.visit_months.empty());
    draw_number("Length", "years", plan.years);
    draw_number("A visit every", "months", plan.every_months);
    ImGui::EndDisabled();
    constexpr const char* name = "Or at months";
    std::string& typed = typed_[name];
    if (months_in(typed) != plan.visit_months)
        typed = fmt::format("{}", fmt::join(plan.visit_months, ", "));
    draw_name(name);
    if (ui::text_field(name, typed, ui::em(8), "0, 3, 12, 24"))
        plan.visit_months = months_in(typed);
}

void ModelView::draw_findings(const Page& page, const Findings& findings) {
    if (const int serial = page.session.modelling.serial();
        std::exchange(plotted_serial_, serial) != serial) {
        plots_ = std::vector<ui::PlotView>(findings.plots.begin(), findings.plots.end());
        browser::request_frame();
    }
    ui::heading(findings.lead);
    ui::draw_notes(findings);
    ImGui::Dummy({ImGui::GetContentRegionAvail().x, 0});
    std::ranges::for_each(findings.tables, ui::draw_text_table);
    const Cohort& cohort = page.session.follow_up.many_eyes()->cohort;
    const ui::PlotOptions options{
        .describe = [&](ui::PlotItem point) { return cohort.eyes[point.item].name; }};
    const ImVec2 size = ui::plot_card_size(0.55F * ImGui::GetWindowHeight());
    for (ui::PlotView& plot : plots_) {
        if (&plot != plots_.data()) ui::flow(size.x);
        plot.draw(size, options);
    }
    ui::draw_footnotes(findings);
}

bool ModelView::draw(Page& page) {
    const Modelling& modelling = page.session.modelling;
    if (!modelling.is_offered()) return false;
    Modelling::Choices choices = modelling.choices();
    draw_tabs(choices.view);
    const bool is_shown = modelling.view() != View::rates;
    if (is_shown) draw_model_choices(modelling, choices.plan.model);
    if (modelling.view() == View::trial) draw_trial_choices(page, choices);
    if (choices != modelling.choices())
        page.send([choices](Session& s) { s.modelling.set_choices(choices); });
    ImGui::Separator();
    if (modelling.problem()) draw_problem(page, *modelling.problem());
    if (modelling.findings()) draw_findings(page, *modelling.findings());
    return is_shown;
}

}  // namespace ezmap
