#include "report/trial/quality_findings.hpp"

#include <fmt/format.h>

#include <span>

#include "stats/paired_sample.hpp"
#include "study/readers.hpp"

namespace ezmap {
namespace {

using Steps = std::span<const ReaderDrift::Step>;

std::optional<double> mean_of(std::vector<double> values) {
    const auto summary = summarise(std::move(values));
    return summary ? std::optional(summary->mean) : std::nullopt;
}

std::optional<double> mean_of(Steps steps) {
    std::vector<double> values;
    values.reserve(steps.size());
    for (const ReaderDrift::Step& step : steps) values.push_back(step.difference);
    return mean_of(std::move(values));
}

std::string day_of(const ReaderDrift::Step& step) { return time_text(step.time_s).substr(0, 10); }

TextTable pairs_table(std::string title, const std::vector<ReadingPairs>& all, int decimals) {
    TextTable table{std::move(title),
                    {"Readers", "Scans", "Mean difference", "Limits of agreement", "Repeatability",
                     "ICC", "Mean Dice"}};
    for (const ReadingPairs& pairs : all) {
        std::vector<std::string>& row = table.rows.emplace_back(table.header.size(), "–");
        row[0] = pairs.b.empty() ? pairs.a : pairs.a + " − " + pairs.b;
        row[1] = std::to_string(pairs.sizes.size());
        if (const auto differences = analyse_differences(pairs.sizes)) {
            row[2] = estimate_text(differences->bias, decimals);
            row[3] = optional_text(differences->lower_limit.value, decimals) + " to " +
                     optional_text(differences->upper_limit.value, decimals);
            row[4] = optional_text(differences->cor, decimals);
        }
        if (const auto icc = intraclass_correlation(pairs.sizes))
            row[5] = optional_text(icc->value, 3);
        row[6] = optional_text(mean_of(pairs.dice), 3);
    }
    return table;
}

TextTable drift_table(const ReaderQuality& quality, const std::string& yardstick) {
    const int decimals = quality.quantity->decimals;
    TextTable table{
        fmt::format("Drift: difference from {} ({})", yardstick, quality.quantity->unit),
        {"Reader", "Read", "First half", "Second half", "Change per 100 readings"}};
    for (const ReaderDrift& reader : quality.readers) {
        const Steps steps = reader.steps;
        if (steps.empty()) continue;
        table.rows.push_back({reader.reader, day_of(steps.front()) + " to " + day_of(steps.back()),
                              optional_text(mean_of(steps.first(steps.size() / 2)), decimals),
                              optional_text(mean_of(steps.subspan(steps.size() / 2)), decimals),
                              estimate_text(reader.per_100_readings(), decimals)});
    }
    return table;
}

TextTable counts_table(const ReaderQuality& quality) {
    TextTable table{"Readings",
                    {"Reader", "Scans read", "Returned", "Adjudicated", "Theirs was taken"}};
    for (const ReaderDrift& reader : quality.readers) {
        table.rows.push_back({reader.reader, std::to_string(reader.read),
                              std::to_string(reader.returned), std::to_string(reader.adjudicated),
                              std::to_string(reader.taken)});
    }
    return table;
}

Plot drift_plot(const ReaderQuality& quality, const std::string& yardstick) {
    Plot plot{.file_stem = "drift", .title = "Drift over time"};
    Extent across;
    Extent up;
    up.add(0);
    for (const ReaderDrift& reader : quality.readers) {
        Series series{.ink = series_ink(plot.series.size()),
                      .legend = reader.reader,
                      .marker = static_cast<int>(plot.series.size())};
        for (const ReaderDrift::Step& step : reader.steps) {
            series.points.push_back({1. + series.points.size(), step.difference});
            across.add(series.points.back().x);
            up.add(step.difference);
        }
        plot.series.push_back(std::move(series));
    }
    if (!across.low) plot.message = "There is nothing to compare the readings with yet.";
    plot.x = linear_axis("Reading, in the order signed", across);
    plot.y = linear_axis(
        with_unit("Difference from " + yardstick, std::string(quality.quantity->unit)), up);
    plot.series.push_back({Series::Kind::dashes, muted_ink, {{plot.x.min, 0}, {plot.x.max, 0}}});
    return plot;
}

void add_estimate(Record& record, const std::string& key, const std::optional<Estimate>& estimate) {
    const bool has_interval = estimate && estimate->ci;
    record.push_back({key, estimate ? Field::Value(estimate->value) : Field::Value()});
    record.push_back({key + "_low", has_interval ? estimate->ci->low : Field::Value()});
    record.push_back({key + "_high", has_interval ? estimate->ci->high : Field::Value()});
}

Field count(const char* key, std::int64_t value) { return {key, value}; }

Record pairs_record(const ReadingPairs& pairs) {
    const auto differences = analyse_differences(pairs.sizes);
    Record record{{"kind", std::string(pairs.b.empty() ? "within" : "between")},
                  {"reader", pairs.a},
                  {"other_reader", text_value(pairs.b)},
                  count("n", std::ssize(pairs.sizes))};
    add_estimate(record, "bias", differences ? std::optional(differences->bias) : std::nullopt);
    record.push_back({"cor", differences ? differences->cor : Field::Value()});
    add_estimate(record, "icc", intraclass_correlation(pairs.sizes));
    record.push_back({"dice", number_value(mean_of(pairs.dice))});
    return record;
}

}  // namespace

Findings quality_findings(const ReaderQuality& quality) {
    Findings findings{.title = "Readers' quality"};
    if (quality.readers.empty()) {
        findings.lead = "No masked reading has been signed yet.";
        return findings;
    }
    const Quantity& quantity = *quality.quantity;
    const auto percent = quality.percent_adjudicated();
    findings.lead =
        percent ? fmt::format(
                      "Of the scans read twice, {} of {} went to adjudication ({:.0f} %); "
                      "{} of those await it.",
                      quality.read_twice - quality.final_by_rule, quality.read_twice, *percent,
                      quality.read_twice - quality.final_by_rule - quality.adjudicated)
                : fmt::format("{}, by each masked reader.", quantity.label);
    const std::string of = with_unit(std::string(quantity.label), std::string(quantity.unit));
    const std::string yardstick = quality.drift_is_from_method ? "the method" : "the other readers";
    findings.tables = {
        pairs_table("Between readers: " + of, quality.between, quantity.decimals),
        pairs_table("Within readers, repeat − first: " + of, quality.within, quantity.decimals),
        drift_table(quality, yardstick), counts_table(quality)};
    std::erase_if(findings.tables, [](const TextTable& table) { return table.rows.empty(); });
    findings.plots = {drift_plot(quality, yardstick)};
    if (quality.within.empty()) {
        findings.notes.emplace_back(
            "No scan was repeated, so readers' own repeatability is unknown.");
    }
    if (quality.without_size > 0) {
        findings.notes.push_back(
            fmt::format("Readings left out, for having no size, only a lower bound, or another "
                        "scale than their pair: {}.",
                        quality.without_size));
    }
    findings.footnotes = {
        "These are first readings, before any return. Repeatability is 1.96 SD of the differences. "
        "Brackets hold 95 % intervals, which allow for patients with several scans.",
        fmt::format("Drift can also come from {}, if later packages hold different eyes.",
                    yardstick)};
    return findings;
}

std::vector<Record> quality_records(const ReaderQuality& quality) {
    std::vector<Record> records{
        {{"kind", std::string("trial")},
         {"measure", std::string(quality.quantity->key)},
         count("read_twice", quality.read_twice),
         count("final_by_rule", quality.final_by_rule),
         count("adjudicated", quality.adjudicated),
         {"adjudication_percent", number_value(quality.percent_adjudicated())}}};
    for (const auto* all : {&quality.between, &quality.within}) {
        for (const ReadingPairs& pairs : *all) records.push_back(pairs_record(pairs));
    }
    for (const ReaderDrift& reader : quality.readers) {
        Record record{{"kind", std::string("reader")},
                      {"reader", reader.reader},
                      count("n", reader.read),
                      count("returned", reader.returned),
                      count("adjudicated", reader.adjudicated),
                      count("taken", reader.taken)};
        add_estimate(record, "drift_per_100_readings", reader.per_100_readings());
        records.push_back(std::move(record));
    }
    return records;
}

}  // namespace ezmap
