#include "report/follow_up/follow_up_findings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <set>

#include "formats/common/text.hpp"
#include "report/follow_up/follow_up_plots.hpp"
#include "report/methods/methods_text.hpp"
#include "report/tables/records.hpp"

namespace ezmap {
namespace {

void append(std::vector<std::string>& notes, const std::vector<std::string>& more) {
    notes.insert(notes.end(), more.begin(), more.end());
}

/// Each eye's, after its name.
std::vector<std::string> warnings_of(const Cohort& cohort) {
    std::vector<std::string> warnings;
    for (const EyeSeries& eye : cohort.eyes) {
        for (const std::string& warning : eye.warnings)
            warnings.push_back(eye.name + ", " + warning);
    }
    return warnings;
}

std::string joined(std::initializer_list<std::string> sentences) {
    std::string text;
    for (const std::string& sentence : sentences)
        text += (text.empty() || sentence.empty() ? "" : " ") + sentence;
    return text;
}

/// The verdict, the change, and the eye's rate beside the typical one.
std::string verdict_sentences(const SeriesKind& kind, const Progression& fit) {
    const std::string headline = verdict_headline(kind, fit);
    return joined(
        {headline.empty() ? "" : headline + '.', verdict_text(kind, fit), typical_text(kind, fit)});
}

std::string estimate_cells(const std::optional<Estimate>& estimate) {
    if (!estimate) return ",,";
    if (!estimate->ci) return fmt::format("{},,", estimate->value);
    return fmt::format("{},{},{}", estimate->value, estimate->ci->low, estimate->ci->high);
}

/// None for a table.
std::set<std::string> gradings_of(const Cohort& cohort) {
    std::set<std::string> names;
    for (const EyeSeries& eye : cohort.eyes) names.insert(eye.gradings.begin(), eye.gradings.end());
    return names;
}

/// For the columns of `rates_header` after the name.
std::optional<double> sort_value(const SeriesKind& kind, const Progression& fit, int column) {
    const auto value_of = [](const std::optional<Estimate>& rate) {
        return rate ? std::optional(rate->value) : std::nullopt;
    };
    const auto change = judge(kind, fit);
    const std::array<std::optional<double>, 6> values{
        0,
        fit.visits.size(),
        fit.span_years(),
        value_of(fit.slope_per_year()),
        value_of(fit.percent_per_year()),
        change ? std::optional(static_cast<double>(change->change)) : std::nullopt};
    return values.at(column);
}

}  // namespace

Findings follow_up_findings(const FollowUp& follow_up) {
    const Progression& fit = follow_up.series.fit;
    Findings findings{.title = fmt::format("Follow-up of {}{}", follow_up.series.name,
                                           follow_up.simulated ? " (simulated)" : ""),
                      .lead = verdict_sentences(follow_up.kind, fit),
                      .notes = follow_up.left_out.sentences(),
                      .methods = follow_up_methods(follow_up.kind, follow_up.series)};
    if (fit.linear) {
        findings.lead += fmt::format(
            " The rate is {}.",
            rate_text(fit.slope_per_year(), fit.percent_per_year(), follow_up.kind.unit));
        append(findings.notes, notes_on_fit(fit));
    }
    append(findings.notes, follow_up.series.warnings);

    TextTable visits{"Visits",
                     {"Date", "Grading", "Its own value",
                      with_unit("Compared", follow_up.kind.unit), "Alignment"}};
    for (const Visit& visit : follow_up.visits) {
        visits.rows.push_back(
            {visit.title, visit.grading, visit.measured_text,
             visit.compared_value
                 ? decimal_text(*visit.compared_value, follow_up.kind.decimals.value_or(2))
                 : "left out",
             alignment_text(follow_up, visit)});
    }
    findings.tables.push_back(std::move(visits));
    findings.footnotes = {"Brackets hold 95 % intervals.",
                          "Compared values are in the baseline's scale, and areas are only of what "
                          "every visit can grade.",
                          noise_text(follow_up.kind)};
    return findings;
}

std::vector<std::string> rates_header(const SeriesKind& kind) {
    std::vector<std::string> header{"Eye", "Visits", "Years",
                                    kind.unit.empty() ? "Change a year" : kind.unit + " a year",
                                    "% a year"};
    if (band_of(kind)) header.emplace_back("First to last visit");
    return header;
}

std::vector<std::string> rates_row(const SeriesKind& kind, const EyeSeries& eye) {
    const auto slope = eye.fit.slope_per_year();
    std::vector<std::string> row{eye.name, fmt::to_string(eye.fit.visits.size()),
                                 decimal_text(eye.fit.span_years(), 1),
                                 estimate_text(slope, rate_decimals(slope, kind.unit)),
                                 estimate_text(eye.fit.percent_per_year(), 1)};
    if (!band_of(kind)) return row;
    const auto verdict = judge(kind, eye.fit);
    row.push_back(verdict ? verdict_headline(kind, eye.fit) : "–");
    if (verdict && verdict->shows_by_years > eye.fit.visits.back().years)
        row.back() += " until " + time_text(kind, *verdict->shows_by_years);
    return row;
}

std::vector<int> rates_order(const Cohort& cohort, int column, bool descending) {
    std::vector<std::optional<double>> values;
    values.reserve(cohort.eyes.size());
    for (const EyeSeries& eye : cohort.eyes)
        values.push_back(sort_value(cohort.kind, eye.fit, column));
    std::vector<int> order(values.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, [&](int a, int b) {
        if (!values[a] || !values[b]) return values[a] > values[b];
        if (descending) std::swap(a, b);
        return column == 0 ? natural_less(cohort.eyes[a].name, cohort.eyes[b].name)
                           : values[a] < values[b];
    });
    return order;
}

Findings cohort_summary(const Cohort& cohort, std::size_t most_warnings) {
    Findings findings{.title = "Progression: " + cohort.kind.quantity,
                      .lead = "There is no rate.",
                      .notes = cohort.left_out.sentences(),
                      .reading = cohort.reading};
    if (cohort.mean_slope_per_year) {
        findings.lead = fmt::format(
            "The mean rate of {} is {}.", counted(cohort.eyes_with_slope, "eye"),
            rate_text(cohort.mean_slope_per_year, cohort.mean_percent_per_year, cohort.kind.unit));
        findings.footnotes.emplace_back(
            "Brackets hold 95 % intervals. An eye's needs three dates.");
    }
    append(findings.notes, cohort.notes);
    std::vector<std::string> warnings = warnings_of(cohort);
    if (const std::size_t all = warnings.size(); all > most_warnings) {
        warnings.resize(most_warnings);
        warnings.push_back(fmt::format("The report and each eye's own follow-up have {}.",
                                       counted(all - most_warnings, "more warning")));
    }
    append(findings.notes, warnings);
    append(findings.footnotes, cohort.footnotes);
    if (const auto names = gradings_of(cohort); !names.empty()) {
        findings.footnotes.push_back(
            fmt::format("From each visit's grading of record: {}.", fmt::join(names, ", ")));
    }
    std::size_t after_zero = 0;
    for (const EyeSeries& eye : cohort.eyes) after_zero += eye.fit.scans_after_zero;
    if (after_zero > 0) {
        findings.notes.push_back(
            fmt::format("A fit ends at an eye's first zero, which leaves out {}.",
                        counted(after_zero, "later scan")));
    }
    if (!cohort.mean_slope_per_year) return findings;
    findings.footnotes.push_back(noise_text(cohort.kind));
    if (const auto typical = typical_rate(cohort.kind)) {
        findings.footnotes.push_back(
            fmt::format("The typical rate is that of X-linked RP: {} % a year, {}.",
                        decimal_text(typical->percent_per_year, 1), typical->source));
    }
    return findings;
}

Findings cohort_findings(const Cohort& cohort) {
    Findings findings = cohort_summary(cohort, SIZE_MAX);
    if (cohort.eyes.size() == 1 && cohort.mean_slope_per_year)
        findings.lead += ' ' + verdict_sentences(cohort.kind, cohort.eyes.front().fit);
    TextTable table{"Rates", rates_header(cohort.kind)};
    for (const EyeSeries& eye : cohort.eyes) table.rows.push_back(rates_row(cohort.kind, eye));
    findings.tables.push_back(std::move(table));
    return findings;
}

std::string visits_csv(const FollowUp& follow_up) {
    const std::string& key = follow_up.kind.key;
    std::string csv = fmt::format("id,date,grading,compared_{},alignment,left_out\n",
                                  key == "ez_area_mm2" ? "area_mm2" : key);
    for (const Visit& visit : follow_up.visits) {
        csv += fmt::format("{},{},{},{},{},{}\n", csv_cell(follow_up.series.name),
                           visit.date ? iso_text(*visit.date) : "", csv_cell(visit.grading),
                           visit.compared_value ? fmt::to_string(*visit.compared_value) : "",
                           csv_cell(alignment_text(follow_up, visit)), csv_cell(visit.left_out));
    }
    return csv;
}

std::string rates_csv(const Cohort& cohort) {
    std::string csv =
        "id,visits,scans,years,slope_per_year,slope_per_year_low,slope_per_year_high,"
        "percent_per_year,percent_per_year_low,percent_per_year_high,change";
    const bool from_study = !gradings_of(cohort).empty();
    csv += from_study ? ",gradings\n" : "\n";
    for (const EyeSeries& eye : cohort.eyes) {
        csv += fmt::format(
            "{},{},{},{},{},{},{}", csv_cell(eye.name), eye.fit.visits.size(), eye.fit.scans,
            eye.fit.span_years(), estimate_cells(eye.fit.slope_per_year()),
            estimate_cells(eye.fit.percent_per_year()), change_name(cohort.kind, eye.fit));
        if (from_study) csv += ',' + csv_cell(fmt::to_string(fmt::join(eye.gradings, ";")));
        csv += '\n';
    }
    return csv;
}

}  // namespace ezmap
