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

void draw_gradings(const Study& study, GradingsToCompare& gradings) {
    const auto sets = grading_sets(study);
    std::vector<std::string> labels;
    labels.reserve(sets.size());
    for (const GradingSet& set : sets)
        labels.push_back(fmt::format("{} ({})", set.name, counted(set.scans, "scan")));

    int index = static_cast<int>(std::ranges::find(sets, gradings.reference, &GradingSet::name) -
                                 sets.begin());
    if (ui::named_combo("Reference", index, labels)) {
        // Choosing a method as the reference swaps the two.
        std::ranges::replace(gradings.methods, sets[index].name, gradings.reference);
        std::erase(gradings.methods, "");
        gradings.reference = sets[index].name;
    }
    if (sets.size() > 1) ui::muted("Compared with it");
    for (std::size_t set = 0; set < sets.size(); ++set) {
        const std::string& name = sets[set].name;
        if (name == gradings.reference) continue;
        bool on = std::ranges::count(gradings.methods, name) > 0;
        if (!ImGui::Checkbox(ui::safe_label(labels[set]).c_str(), &on)) continue;
        std::erase(gradings.methods, name);
        if (on) gradings.methods.push_back(name);
    }
    quantity_combo(gradings.quantity_key);
    ui::lower_bounds_checkbox(gradings.include_lower_bounds);
}

void draw_columns(Page& page, bool& offers_sd_and_dice) {
    const Tables& tables = page.session.table.tables();
    Comparing::Columns columns = page.session.agreement.columns();
    auto& [methods, reference, patient] = columns;
    column_combo(tables, "Reference", reference, ColumnKind::values);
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
    column_combo(tables, "Patient", patient, ColumnKind::any, "Every row is another patient");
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
        draw_columns(page, screen.offers_sd_and_dice);
    } else {
        draw_gradings(page.session.study(), plan.gradings);
    }
    ImGui::Checkbox("Differences in percent", &plan.percent);
    bool log_axis = plan.log_axis.value_or(!comparing.result() || comparing.result()->log_axis);
    if (ImGui::Checkbox("Log axis of size", &log_axis)) plan.log_axis = log_axis;
    if ((from_table ? comparing.columns().methods.size() : plan.gradings.methods.size()) > 1) {
        ImGui::Checkbox("As one ensemble", &plan.ensemble);
        ui::tooltip("Takes the methods' mean, with their SD as error bars.");
    }
    if (plan != before) page.send([plan](Session& s) { s.agreement.set_plan(plan); });
}

}  // namespace ezmap
