#include "report/cohort/trial_findings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "report/cohort/model_findings.hpp"
#include "report/methods/methods_text.hpp"
#include "report/tables/records.hpp"

namespace ezmap {
namespace {

constexpr std::array<std::string_view, 3> design_titles{
    "Parallel arms, one eye", "Parallel arms, both eyes", "Fellow-eye control"};

std::string title_of(TrialDesign design) {
    return std::string(design_titles.at(static_cast<std::size_t>(design)));
}

const PlannedDesign* find_design(const PlannedMeasure& measure, TrialDesign design) {
    const auto found = std::ranges::find(measure.designs, design, &PlannedDesign::design);
    return found == measure.designs.end() ? nullptr : &*found;
}

std::string patients_text(const PlannedDesign* design) {
    if (!design) return "–";
    return design->patients ? fmt::to_string(*design->patients) : "over a million";
}

std::string lead_of(const PlannedTrial& trial) {
    const PlannedMeasure& first = trial.measures.front();
    std::string lead = fmt::format(
        "To find a slowing of {:g} % with {:g} % power, {} needs {} patients in parallel arms with "
        "one eye each",
        trial.plan.slowing_percent, trial.plan.power_percent, measure_phrase(first.model),
        patients_text(&first.designs.front()));
    if (const auto* fellow = find_design(first, TrialDesign::fellow_eye))
        lead += fmt::format(", or {} with the fellow eye as control", patients_text(fellow));
    return lead + '.';
}

Plot curves_plot(const PlannedTrial& trial, TrialDesign design) {
    std::string stem(name_of(design));
    std::ranges::replace(stem, '_', '-');
    Plot plot{.file_stem = stem,
              .title = title_of(design),
              .x = linear_axis("Slowing of the rate (%)", {10, 100})};
    Extent patients;
    for (std::size_t index = 0; index < trial.measures.size(); ++index) {
        const PlannedDesign* planned = find_design(trial.measures[index], design);
        if (!planned) continue;
        // There are six colours.
        Series curve{index < 6 ? Series::Kind::line : Series::Kind::dashes,
                     series_ink(index),
                     {},
                     trial.measures[index].model.quantity(),
                     1.4};
        for (const auto& [slowing_percent, count] : planned->patients_by_slowing) {
            curve.points.push_back({1.0 * slowing_percent, 1.0 * count});
            patients.add(count);
        }
        plot.series.push_back(std::move(curve));
        if (planned->patients)
            plot.series.push_back({Series::Kind::points,
                                   series_ink(index),
                                   {{trial.plan.slowing_percent, 1.0 * *planned->patients}},
                                   "",
                                   1.4});
    }
    if (!patients.low) plot.message = "No slowing can be found with a million patients.";
    plot.y = log_axis("Patients in all, log scale", patients);
    return plot;
}

void add_notes(Findings& findings, const PlannedTrial& trial) {
    std::vector<std::vector<std::string>> by_measure;
    std::vector<std::string> names;
    for (const PlannedMeasure& measure : trial.measures) {
        const Cohort& cohort = trial.cohorts[measure.cohort];
        auto& notes = by_measure.emplace_back(cohort.left_out.sentences());
        for (const auto* more : {&cohort.notes, &measure.model.notes, &measure.notes})
            notes.insert(notes.end(), more->begin(), more->end());
        names.push_back(measure.model.quantity());
    }
    findings.notes = merged_notes(names, by_measure);
}

}  // namespace

Findings trial_findings(const PlannedTrial& trial) {
    Findings findings{.title = "Trial plan",
                      .lead = lead_of(trial),
                      .reading = trial.cohorts.front().reading,
                      .methods = trial_methods(trial)};
    TextTable table{"Patients to enrol, in all", {"Measure", "Untreated rate"}};
    for (const PlannedMeasure& measure : trial.measures)
        table.rows.push_back(
            {measure.model.quantity(), slope_text(measure.model, measure.untreated())});
    for (const TrialDesign design : trial_designs) {
        if (std::ranges::none_of(trial.measures,
                                 [&](const auto& each) { return find_design(each, design); }))
            continue;
        table.header.push_back(title_of(design));
        for (std::size_t row = 0; row < table.rows.size(); ++row)
            table.rows[row].push_back(patients_text(find_design(trial.measures[row], design)));
        findings.plots.push_back(curves_plot(trial, design));
    }
    findings.tables = {std::move(table)};
    add_notes(findings, trial);
    findings.footnotes = {
        fmt::format("Visits at months {:g}; {:g} % drop out a year; a two-sided test at 5 %.",
                    fmt::join(trial.plan.schedule().visit_months, ", "),
                    trial.plan.drop_out_percent),
        "The sizes take this cohort's rate and variances as exact, and hold for patients like its "
        "own."};
    return findings;
}

std::string trial_csv(const PlannedTrial& trial) {
    std::string csv = "quantity,transform,design,slowing_percent,patients\n";
    for (const PlannedMeasure& measure : trial.measures) {
        for (const PlannedDesign& design : measure.designs) {
            for (const auto& [slowing_percent, patients] : design.patients_by_slowing) {
                csv += fmt::format("{},{},{},{},{}\n", csv_cell(measure.model.kind.quantity),
                                   name_of(measure.model.transform), name_of(design.design),
                                   slowing_percent, patients);
            }
        }
    }
    return csv;
}

}  // namespace ezmap
