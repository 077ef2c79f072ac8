#include "report/cohort/model_findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/follow_up/follow_up_findings.hpp"
#include "report/follow_up/follow_up_plots.hpp"
#include "report/methods/methods_text.hpp"
#include "report/tables/records.hpp"

namespace ezmap {
namespace {

using Row = std::vector<std::string>;

std::string difference_name(const CohortModel& model, std::size_t difference) {
    return model.groups[difference + 1].name + " − " + model.groups.front().name;
}

std::string lead_of(const CohortModel& model) {
    if (model.groups.empty()) {
        return fmt::format("By the mixed model, the rate of {} of {} is {}{}.",
                           counted(model.eyes.size(), "eye"), counted(model.patients, "patient"),
                           slope_text(model, model.fit.slope),
                           model.transform == Transform::sqrt ? " in the square root" : "");
    }
    std::string lead = "By the mixed model";
    if (model.transform != Transform::none)
        lead += model.transform == Transform::sqrt ? " of the square root" : " of the logarithm";
    for (std::size_t i = 0; i < model.fit.differences.size(); ++i) {
        const Effect& difference = model.fit.differences[i];
        lead += fmt::format("{} {} is {}, p {}", i == 0 ? "," : ";", difference_name(model, i),
                            rate_text(difference.estimate(), {}, model.unit()),
                            probability_text(difference.p()));
    }
    return lead + '.';
}

TextTable rates_table(const CohortModel& model) {
    const MixedFit& fit = model.fit;
    const bool has_percent = model.transform == Transform::log;
    TextTable table{
        "Mixed model",
        {"", "Eyes", "Patients",
         before_unit("Rate", model.unit().empty() ? "" : "in " + model.unit()) + " a year", "SE",
         "df", "p"}};
    if (has_percent) table.header.emplace_back("% a year");
    const int decimals = rate_decimals(fit.slope.estimate(), model.unit());
    const auto add = [&](Row row, const Effect& effect, bool is_rate) {
        row.insert(row.end(),
                   {estimate_text(effect.estimate(), decimals), decimal_text(effect.se, decimals),
                    decimal_text(effect.degrees_of_freedom, 1), probability_text(effect.p())});
        if (has_percent)
            row.push_back(estimate_text(is_rate ? model.percent_of(effect) : std::nullopt, 1));
        table.rows.push_back(std::move(row));
    };
    if (model.groups.empty())
        add({"All", fmt::to_string(model.eyes.size()), fmt::to_string(model.patients)}, fit.slope,
            true);
    for (std::size_t i = 0; i < model.groups.size(); ++i) {
        const CohortModel::Group& group = model.groups[i];
        add({group.name, fmt::to_string(group.eyes), fmt::to_string(group.patients)},
            fit.group_slopes[i], true);
    }
    for (std::size_t i = 0; i < fit.differences.size(); ++i)
        add({difference_name(model, i), "", ""}, fit.differences[i], false);
    return table;
}

TextTable variances_table(const CohortModel& model) {
    const MixedFit& fit = model.fit;
    const int decimals = decimals_for(std::sqrt(fit.variances.residual));
    const auto sd_text = [&](double variance) {
        return decimal_text(std::sqrt(variance), decimals);
    };
    TextTable table{with_unit("Variance components, as SD", model.unit()),
                    {"Between", "At time 0", "Rate", "Correlation"}};
    const auto add = [&](std::string name, RandomTerm term, const LineVariance& of) {
        if (term == RandomTerm::none) return;
        table.rows.push_back({std::move(name), sd_text(of.intercept),
                              term == RandomTerm::line ? sd_text(of.slope) : "–",
                              optional_text(of.correlation(), 2)});
    };
    add("Patients", fit.terms.patient, fit.variances.patient);
    add("A patient's eyes", fit.terms.eye, fit.variances.eye);
    table.rows.push_back({"An eye's scans", sd_text(fit.variances.residual), "–", "–"});
    return table;
}

template <typename Item>
void prepend(std::vector<Item>& items, const std::vector<Item>& more) {
    items.insert(items.begin(), more.begin(), more.end());
}

}  // namespace

std::string slope_text(const CohortModel& model, const Effect& slope) {
    if (const auto percent = model.percent_of(slope))
        return estimate_text(percent, 1) + " % a year";
    return rate_text(slope.estimate(), {}, model.unit());
}

Findings model_findings(const CohortModel& model) {
    return {.title = "Mixed model: " + model.quantity(),
            .lead = lead_of(model),
            .tables = {rates_table(model), variances_table(model)},
            .notes = model.notes,
            .footnotes = {fmt::format("{}, by REML, with Satterthwaite's degrees of freedom (df).",
                                      model_formula(model))}};
}

Findings progress_report(const Cohort& cohort, const CohortModel* model, bool with_plots) {
    Findings findings = cohort_findings(cohort);
    if (with_plots) findings.plots = cohort_plots(cohort);
    findings.methods = progress_methods(cohort, model);
    if (!model) return findings;
    const Findings of_model = model_findings(*model);
    findings.lead = of_model.lead + ' ' + findings.lead;
    prepend(findings.tables, of_model.tables);
    prepend(findings.notes, of_model.notes);
    prepend(findings.footnotes, of_model.footnotes);
    if (with_plots) prepend(findings.plots, model_plots(*model));
    return findings;
}

std::string values_csv(std::span<const Cohort> cohorts) {
    std::string csv = "id,measure,patient,eye,group,years,value\n";
    for (std::size_t measure = 0; measure < cohorts.size(); ++measure) {
        const Cohort& cohort = cohorts[measure];
        const CohortValues values = values_of(cohort);
        for (std::size_t place = 0; place < cohort.eyes.size(); ++place) {
            const EyeSeries& eye = cohort.eyes[place];
            const std::string start = fmt::format(
                "{},{},{},{},{}", csv_cell(eye.name), measure + 1, values.eyes[place].patient + 1,
                place + 1, eye.groups.size() == 1 ? csv_cell(eye.groups[0]) : "");
            for (const Observation& scan : values.eyes[place].observations)
                csv += fmt::format("{},{},{}\n", start, scan.years, scan.value);
        }
    }
    return csv;
}

}  // namespace ezmap
