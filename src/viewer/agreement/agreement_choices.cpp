#include <fmt/format.h>

#include <algorithm>

#include "study/agreement/scan_comparison.hpp"
#include "viewer/agreement/agreement_screen.hpp"
#include "viewer/common/table_choices.hpp"
#include "viewer/ui/findings_view.hpp"
#include "viewer/ui/widgets.hpp"

namespace ezmap {
namespace {

// As many as have a colour of their own.
constexpr std::size_t most_methods = 6;

void quantity_combo(std::string& key) {
    const std::vector<std::string> keys = measure_keys();
    std::vector<std::string> labels;
    labels.reserve(keys.size());
    for (const std::string_view each : keys) labels.emplace_back(find_quantity(each)->label);
    int index = static_cast<int>(std::ranges::find(keys, key) - keys.begin());
    if (ui::named_combo("Measurement", index, labels)) key = keys.at(index);
}

void draw_compared(const std::vector<std::string>& names, const std::vector<std::string>& labels,
                   GradingsToCompare& gradings) {
    int index = static_cast<int>(std::ranges::find(names, gradings.reference) - names.begin());
    if (ui::named_combo("Reference", index, labels)) {
        // Choosing a method as the reference swaps the two.
        std::ranges::replace(gradings.methods, names[index], gradings.reference);
        std::erase(gradings.methods, "");
        gradings.reference = names[index];
    }
    if (names.size() > 1) ui::muted("Compared with it");
    for (std::size_t each = 0; each < names.size(); ++each) {
        const std::string& name = names[each];
        if (name == gradings.reference) continue;
        bool on = std::ranges::count(gradings.methods, name) > 0;
        if (!ImGui::Checkbox(ui::safe_label(labels[each]).c_str(), &on)) continue;
        std::erase(gradings.methods, name);
        if (on) gradings.methods.push_back(name);
    }
}

void draw_gradings(const Study& study, GradingsToCompare& gradings) {
    std::vector<std::string> names;
    std::vector<std::string> labels;
    for (const GradingSet& set : grading_sets(study)) {
        names.push_back(set.name);
        labels.push_back(fmt::format("{} ({})", set.name, counted(set.scans, "scan")));
    }
    draw_compared(names, labels, gradings);
    quantity_combo(gradings.quantity_key);
    ui::lower_bounds_checkbox(gradings.include_lower_bounds);
}

void draw_grader_rows(const Page& page, Comparing::Columns& columns, GradingsToCompare& gradings) {
    const std::vector<std::string>& graders = page.session.agreement.graders();
    column_combo(page.session.table.tables(), "Value", columns.value, ColumnKind::values);
    ImGui::PushID("graders");
    draw_compared(graders, graders, gradings);
    ImGui::PopID();
    ui::muted("One scan's rows have the same");
    column_ticks(*columns.grader->table, columns.scan, [&](ColumnRef column) {
        return column != columns.grader && column != columns.value;
    });
}

void draw_methods(const Page& page, Comparing::Columns& columns, bool& offers_sd_and_dice) {
    const Tables& tables = page.session.table.tables();
    auto& methods = columns.methods;
    column_combo(tables, "Reference", columns.reference, ColumnKind::values);
    for (std::size_t index = 0; index < methods.size(); ++index) {
        const std::string number = index == 0 ? "" : fmt::format(" {}", index + 1);
        Comparing::MethodColumns& method = methods[index];
        column_combo(tables, ("Compared method" + number).c_str(), method.value, ColumnKind::values,
                     index == 0 ? "Choose a column" : "None");
        if (!offers_sd_and_dice) continue;
        ImGui::Indent(ui::em());
        column_combo(tables, ("SD for error bars" + number).c_str(), method.sd, ColumnKind::values,
                     "None");
        column_combo(tables, ("Dice" + number).c_str(), method.dice, ColumnKind::values, "None");
        ImGui::Unindent(ui::em());
    }
    const bool changed = columns != page.session.agreement.columns();
    while (changed && methods.size() > 1 && !methods.back().value) methods.pop_back();

    if (methods.size() < most_methods && ImGui::Button("Add a method")) methods.emplace_back();
    if (!offers_sd_and_dice) {
        ui::same_line_if_room(ui::button_width("SD, Dice"));
        offers_sd_and_dice = ImGui::Button("SD, Dice");
        ui::tooltip("Choose columns of SD for error bars, and of Dice against the reference.");
    }
}

void draw_columns(Page& page, GradingsToCompare& gradings, bool& offers_sd_and_dice) {
    const Tables& tables = page.session.table.tables();
    Comparing::Columns columns = page.session.agreement.columns();
    column_combo(tables, "Graders", columns.grader, ColumnKind::any, "Each has a column");
    if (columns.grader) {
        draw_grader_rows(page, columns, gradings);
    } else {
        draw_methods(page, columns, offers_sd_and_dice);
    }
    column_combo(tables, "Patient", columns.patient, ColumnKind::any,
                 "Every row is another patient");
    if (columns != page.session.agreement.columns()) {
        page.send([columns](Session& s) { s.agreement.set_columns(columns); });
    }
    draw_table_options(page);
}

}  // namespace

void draw_agreement_choices(Page& page, AgreementScreen& screen) {
    const Comparing& comparing = page.session.agreement;
    const bool from_table = page.session.table.in_use();
    const AgreementPlan before = comparing.plan();
    AgreementPlan plan = before;
    if (from_table) {
        draw_columns(page, plan.gradings, screen.offers_sd_and_dice);
    } else {
        draw_gradings(page.session.study(), plan.gradings);
    }
    ImGui::Checkbox("Differences in percent", &plan.percent);
    bool log_axis = plan.log_axis.value_or(!comparing.result() || comparing.result()->log_axis);
    if (ImGui::Checkbox("Log axis of size", &log_axis)) plan.log_axis = log_axis;
    if ((from_table && !comparing.columns().grader ? comparing.columns().methods.size()
                                                   : plan.gradings.methods.size()) > 1) {
        ImGui::Checkbox("As one ensemble", &plan.ensemble);
        ui::tooltip("Takes the methods' mean, with their SD as error bars.");
    }
    if (plan != before) page.send([plan](Session& s) { s.agreement.set_plan(plan); });
}

}  // namespace ezmap
