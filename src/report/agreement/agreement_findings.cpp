#include "report/agreement/agreement_findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "report/agreement/agreement_plots.hpp"
#include "report/methods/methods_text.hpp"
#include "report/tables/records.hpp"

namespace ezmap {
namespace {

using Row = std::vector<std::string>;

std::string summary_text(const std::optional<Summary>& summary, int decimals) {
    if (!summary) return "–";
    const std::string mean = decimal_text(summary->mean, decimals);
    return summary->sd ? fmt::format("{} ± {}", mean, decimal_text(*summary->sd, decimals)) : mean;
}

std::string test_text(const std::optional<TTest>& test) {
    return test ? fmt::format("t {}, p {}", decimal_text(test->t, 2), probability_text(test->p))
                : "–";
}

// Each statistic's name, and its value for one method.
std::vector<std::pair<std::string, std::string>> statistics_of(const Agreement& agreement,
                                                               std::size_t index) {
    const MethodAgreement& method = agreement.methods[index];
    const Differences d = method.differences.value_or(Differences{});
    const Regression r = method.regression.value_or(Regression{});
    const int decimals = decimals_of(d);
    const auto difference = [&](const std::string& name, std::string text) {
        return std::pair(with_unit(name, agreement.difference_unit()),
                         method.differences ? std::move(text) : "–");
    };
    const auto regression = [&](std::string name, std::string text) {
        return std::pair(std::move(name), method.regression ? std::move(text) : "–");
    };
    return {
        {"Pairs", fmt::to_string(agreement.comparison.methods[index].items.size())},
        difference("Bias", estimate_text(d.bias, decimals)),
        difference("Lower limit", estimate_text(d.lower_limit, decimals)),
        difference("Upper limit", estimate_text(d.upper_limit, decimals)),
        difference("SD", decimal_text(d.sd, decimals)),
        difference("SE", optional_text(d.se, decimals)),
        difference("CoR", decimal_text(d.cor, decimals)),
        difference("Absolute difference", summary_text(d.absolute, decimals)),
        difference("Its median", decimal_text(d.absolute.median, decimals)),
        {"Paired t-test", test_text(d.test)},
        {"ICC(2,1)", estimate_text(method.icc, 3)},
        regression("Pearson r", estimate_text(r.pearson_r, 3)),
        regression("R²", decimal_text(r.r_squared, 3)),
        regression("Slope", estimate_text(r.slope, 3)),
        regression(with_unit("Intercept", agreement.comparison.unit),
                   estimate_text(r.intercept, agreement.scale == DifferenceScale::units
                                                  ? decimals
                                                  : decimals_for(r.intercept.value))),
        {"Dice", summary_text(method.dice, 3)},
        {"Median Dice", method.dice ? decimal_text(method.dice->median, 3) : "–"},
    };
}

TextTable statistics_table(const Agreement& agreement) {
    TextTable table{"Agreement, with 95 % intervals", {"Statistic"}};
    for (std::size_t index = 0; index < agreement.methods.size(); ++index) {
        table.header.push_back(agreement.comparison.methods[index].name);
        const auto statistics = statistics_of(agreement, index);
        for (std::size_t row = 0; row < statistics.size(); ++row) {
            if (index == 0) table.rows.push_back({statistics[row].first});
            table.rows[row].push_back(statistics[row].second);
        }
    }
    std::erase_if(table.rows, [](const Row& row) {
        return std::ranges::count(row, "–") + 1 == std::ssize(row);
    });
    return table;
}

// With a first column for the method, if there are several.
template <typename Cells>
TextTable table_by_size(const Agreement& agreement, std::string title, Row header,
                        std::size_t groups, Cells cells_of) {
    const bool several = agreement.methods.size() > 1;
    header.insert(header.begin(), "Size");
    if (several) header.insert(header.begin() + 1, "Method");
    TextTable table{std::move(title), std::move(header)};
    for (std::size_t group = 0; group < groups; ++group) {
        for (std::size_t index = 0; index < agreement.methods.size(); ++index) {
            if (agreement.methods[index].groups.empty()) continue;
            Row row = cells_of(agreement.methods[index].groups[group]);
            if (row.empty()) continue;
            if (several) row.insert(row.begin(), agreement.comparison.methods[index].name);
            row.insert(row.begin(), std::string(size_groups[group].label));
            table.rows.push_back(std::move(row));
        }
    }
    return table;
}

TextTable differences_by_size(const Agreement& agreement) {
    const std::string unit = agreement.difference_unit();
    return table_by_size(agreement,
                         with_unit("Differences", unit) + (agreement.comparison.is_area()
                                                               ? " by the mean of the two"
                                                               : " by the reference's EZ area"),
                         {"n", "Bias", "CoR", "Absolute"}, separate_size_groups,
                         [](const GroupAgreement& group) -> Row {
                             if (group.n == 0) return {};
                             if (!group.differences)
                                 return {fmt::to_string(group.n), "too few", "–", "–"};
                             const Differences& d = *group.differences;
                             const int decimals = decimals_of(d);
                             return {fmt::to_string(d.n), estimate_text(d.bias, decimals),
                                     decimal_text(d.cor, decimals),
                                     summary_text(d.absolute, decimals)};
                         });
}

TextTable dice_by_size(const Agreement& agreement) {
    return table_by_size(agreement, "Dice by the reference's EZ area", {"n", "Mean ± SD", "Median"},
                         size_groups.size() - 1, [](const GroupAgreement& group) -> Row {
                             if (!group.dice) return {};
                             return {fmt::to_string(group.dice->n), summary_text(group.dice, 3),
                                     decimal_text(group.dice->median, 3)};
                         });
}

TextTable contrast_table(const Agreement& agreement, const DiceContrast& contrast) {
    const auto& methods = agreement.comparison.methods;
    TextTable table{fmt::format("Dice of {} − Dice of {}", methods[contrast.second].name,
                                methods[contrast.first].name),
                    {"Size", "n", "Difference", "Paired t-test"}};
    for (std::size_t group = 0; group < size_groups.size(); ++group) {
        if (const auto& d = contrast.groups[group]) {
            table.rows.push_back({std::string(size_groups[group].label), fmt::to_string(d->n),
                                  estimate_text(d->bias, 3), test_text(d->test)});
        }
    }
    return table;
}

std::string lead_of(const Agreement& agreement, std::size_t index) {
    const auto& d = agreement.methods[index].differences;
    const std::string& name = agreement.comparison.methods[index].name;
    if (!d) return fmt::format("{}: {}", name, agreement.methods[index].notes.front());
    const int decimals = decimals_of(*d);
    const std::string unit = agreement.difference_unit();
    return fmt::format(
        "{} − {} is {} on average over {}, with 95 % limits of agreement from {} to {}.", name,
        agreement.comparison.reference, before_unit(decimal_text(d->bias.value, decimals), unit),
        counted(d->n, "pair"), decimal_text(d->lower_limit.value, decimals),
        before_unit(decimal_text(d->upper_limit.value, decimals), unit));
}

void add_notes(Findings& findings, const Agreement& agreement) {
    std::vector<Row> by_method;
    Row names;
    for (std::size_t index = 0; index < agreement.methods.size(); ++index) {
        names.push_back(agreement.comparison.methods[index].name);
        Row& notes =
            by_method.emplace_back(agreement.comparison.methods[index].left_out.sentences());
        const MethodAgreement& method = agreement.methods[index];
        if (method.differences) notes.insert(notes.end(), method.notes.begin(), method.notes.end());
    }
    std::ranges::move(merged_notes(names, by_method), std::back_inserter(findings.notes));
}

}  // namespace

Findings agreement_findings(const Agreement& agreement) {
    const Comparison& comparison = agreement.comparison;
    Findings findings{
        .title = comparison.quantity.empty() ? "Agreement" : "Agreement: " + comparison.quantity,
        .tables = {statistics_table(agreement), differences_by_size(agreement),
                   dice_by_size(agreement)},
        .notes = comparison.notes,
        .reading = comparison.reading,
        .methods = agreement_methods(agreement)};
    for (std::size_t index = 0; index < agreement.methods.size(); ++index) {
        findings.lead += (index > 0 ? " " : "") + lead_of(agreement, index);
    }
    if (agreement.overall_icc) {
        findings.lead +=
            fmt::format(" ICC(2,1) of all {} together is {}.", agreement.methods.size() + 1,
                        estimate_text(agreement.overall_icc, 3));
    }
    for (const DiceContrast& contrast : agreement.dice_contrasts)
        findings.tables.push_back(contrast_table(agreement, contrast));
    std::erase_if(findings.tables, [](const TextTable& table) { return table.rows.empty(); });
    add_notes(findings, agreement);
    const bool repeats_patients = std::ranges::any_of(agreement.methods, [](const auto& method) {
        return method.differences && method.differences->patients < method.differences->n;
    });
    findings.footnotes = {
        repeats_patients
            ? "The SD, intervals and t-tests allow for several pairs being of one patient."
            : "Intervals and t-tests take every pair to be of another patient.",
        "The limits of agreement are the bias ± CoR, and CoR is 1.96 SD."};
    return findings;
}

std::string pairs_csv(const Agreement& agreement) {
    std::string csv = "method,reference,item,a,b,unit,a_sd,dice,patient\n";
    const auto number = [](std::optional<double> value) {
        return value ? fmt::to_string(*value) : "";
    };
    const Comparison& comparison = agreement.comparison;
    for (const ComparedMethod& method : comparison.methods) {
        // A pair without a patient is one of its own.
        std::map<std::pair<bool, std::size_t>, std::size_t> patients;
        for (const ComparedItem& item : method.items) {
            const auto known = item.values.patient;
            const std::size_t patient =
                patients
                    .try_emplace({known.has_value(), known ? *known : item.key},
                                 patients.size() + 1)
                    .first->second;
            csv += fmt::format("{},{},{},{},{},{},{},{},{}\n", csv_cell(method.name),
                               csv_cell(comparison.reference), csv_cell(item.name), item.values.a,
                               item.values.b, csv_cell(comparison.unit), number(item.a_sd),
                               number(item.dice), patient);
        }
    }
    return csv;
}

}  // namespace ezmap
