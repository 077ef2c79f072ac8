#include "report/drawing/findings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/drawing/markup.hpp"
#include "report/drawing/plot_svg.hpp"
#include "study/agreement/left_out.hpp"

namespace ezmap {
namespace {

std::string table_text(const TextTable& table) {
    std::vector<std::size_t> widths(table.header.size());
    const auto measure = [&](const std::vector<std::string>& row) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            widths[i] = std::max(widths[i], width_in_letters(row[i]));
        }
    };
    measure(table.header);
    std::ranges::for_each(table.rows, measure);

    std::string text = "\n" + table.title + "\n";
    const auto write = [&](const std::vector<std::string>& row) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            text += fmt::format("  {:{}}", row[i], i + 1 < row.size() ? widths[i] : 0);
        }
        text += '\n';
    };
    write(table.header);
    std::ranges::for_each(table.rows, write);
    return text;
}

std::string table_html(const TextTable& table) {
    const auto row_html = [](const std::vector<std::string>& row, std::string_view tag) {
        std::string html = "<tr>";
        for (const std::string& cell : row)
            html += fmt::format("<{0}>{1}</{0}>", tag, escaped(cell));
        return html + "</tr>\n";
    };
    std::string html = fmt::format("<h2>{}</h2>\n<table><thead>{}</thead>\n", escaped(table.title),
                                   row_html(table.header, "th"));
    for (const auto& row : table.rows) html += row_html(row, "td");
    return html + "</table>\n";
}

}  // namespace

std::vector<std::string> merged_notes(const std::vector<std::string>& names,
                                      const std::vector<std::vector<std::string>>& lists) {
    std::vector<std::string> merged;
    for (std::size_t index = 0; index < lists.size(); ++index) {
        for (const std::string& note : lists[index]) {
            const bool shared = std::ranges::all_of(
                lists, [&](const auto& notes) { return std::ranges::count(notes, note) > 0; });
            if (shared && index == 0) merged.push_back(note);
            if (!shared) merged.push_back(names[index] + ": " + note);
        }
    }
    return merged;
}

std::string findings_text(const Findings& findings) {
    std::string text = findings.title + "\n" + findings.lead + "\n";
    if (!findings.reading.empty()) text += findings.reading + '\n';
    for (const TextTable& table : findings.tables) text += table_text(table);
    for (const auto* notes : {&findings.notes, &findings.footnotes}) {
        if (!notes->empty()) text += '\n';
        for (const std::string& note : *notes) text += note + '\n';
    }
    return text;
}

std::string findings_sentences(const Findings& findings) {
    std::string text = findings.lead;
    for (const std::string& note : findings.notes) text += ' ' + note;
    return text;
}

std::string findings_html(const Findings& findings) {
    std::string html = fmt::format("<p class=\"lead\">{}</p>\n", escaped(findings.lead));
    if (!findings.reading.empty()) html += fmt::format("<p>{}</p>\n", escaped(findings.reading));
    if (!findings.notes.empty()) {
        html += "<ul class=\"flags\">\n";
        for (const std::string& note : findings.notes)
            html += fmt::format("<li>{}</li>\n", escaped(note));
        html += "</ul>\n";
    }
    html += "<div class=\"plots\">\n";
    for (const Plot& plot : findings.plots) html += "<figure>" + plot_svg(plot) + "</figure>\n";
    html += "</div>\n";
    for (const TextTable& table : findings.tables) html += table_html(table);
    for (const std::string& note : findings.footnotes)
        html += fmt::format("<p class=\"note\">{}</p>\n", escaped(note));
    if (const auto& [paragraph, r_lines] = findings.methods; !paragraph.empty()) {
        html += fmt::format("<h2>Methods</h2>\n<p>{}</p>\n<h2>The same in R</h2>\n<pre>{}</pre>\n",
                            escaped(paragraph), escaped(r_lines));
    }
    return report_page(
        findings.title, html,
        ".lead { font-size: 11pt; } h2 { break-after: avoid; } tr { break-inside: avoid; }\n"
        "pre { font-size: 7.5pt; white-space: pre-wrap; }\n"
        ".plots { display: grid; grid-template-columns: 1fr 1fr; gap: 0 4mm; }\n");
}

std::string estimate_text(const std::optional<Estimate>& estimate, int decimals) {
    if (!estimate) return "–";
    std::string text = decimal_text(estimate->value, decimals);
    if (!estimate->ci) return text;
    return fmt::format("{} ({} to {})", text, decimal_text(estimate->ci->low, decimals),
                       decimal_text(estimate->ci->high, decimals));
}

std::string optional_text(std::optional<double> value, int decimals) {
    return value ? decimal_text(*value, decimals) : "–";
}

std::string probability_text(double p) { return p < 1e-4 ? "< 0.0001" : fmt::format("{:#.2g}", p); }

std::string before_unit(const std::string& number, const std::string& unit) {
    return unit.empty() ? number : number + " " + unit;
}

}  // namespace ezmap
