#include "report/scan/scan_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/common/text.hpp"
#include "measure/quantities.hpp"
#include "measure/retina/sectors.hpp"
#include "report/drawing/markup.hpp"
#include "report/drawing/plot.hpp"
#include "report/map_as_drawn.hpp"
#include "report/scan/bscan_figure.hpp"
#include "report/scan/map_figure.hpp"
#include "study/readers.hpp"

namespace ezmap {
namespace {

constexpr std::string_view css = R"(
.columns > figure { flex: 0 0 80mm; }
.columns h2 { margin-top: 2mm; }
.results tr:first-child * { font-size: 11.5pt; font-weight: 600; color: inherit; }
.sectors, .facts { font-size: 8pt; }
.sectors thead th { white-space: normal; }
.sectors tbody th, .facts th { width: 1%; white-space: nowrap; }
.facts { margin-top: 2.5mm; }
.facts * { padding-block: 0.2mm; border: 0; }
figcaption { margin-top: 1mm; }
)";

std::string row(std::string_view label, std::string_view text, std::string_view cell_class = "") {
    if (text.empty()) return "";
    return fmt::format("<tr><th scope=\"row\">{}</th><td class=\"{}\">{}</td></tr>\n", label,
                       cell_class, escaped(text));
}

std::string signature_text(const Signature& signature) {
    std::string who = signature.reader.empty() ? "an unnamed reader" : signature.reader;
    if (signature.time_s == 0) return who;
    return fmt::format("{}, {}", who, time_text(signature.time_s));
}

std::string results_table(const Measurements& measurements, const Grading& grading) {
    // Two people can differ by far more than the spacing explains.
    const std::string_view interval = grading.bscans.front().ez_probability.empty()
                                          ? "95 % interval (spacing only)"
                                          : "95 % interval";
    std::string rows;
    for (const Quantity& quantity : all_quantities()) {
        if (!quantity.is_listed(measurements)) continue;
        const std::string angle = angle_text(quantity, measurements);
        rows +=
            row(quantity.label,
                value_text(quantity, measurements) + (angle.empty() ? "" : ", " + angle), "number");
        rows += row(interval, interval_text(quantity, measurements), "number");
    }
    if (rows.empty()) return "<p>Nothing could be measured.</p>\n";
    return "<table class=\"results\">\n" + rows + "</table>\n";
}

std::string sectors_table(const ScanReport& report) {
    const auto grid = measure_sectors(report.info, report.grading, report.measurements);
    if (!grid) return "";
    std::string html = "<h2>ETDRS sectors</h2>\n<table class=\"sectors\"><thead><tr><td></td>";
    for (const SectorValues& sector : *grid)
        html += fmt::format(R"(<th class="number" scope="col">{}</th>)", sector.name);
    html += "</tr></thead><tbody>\n";
    for (const SectorQuantity& quantity : sector_quantities()) {
        if (quantity.key.empty()) continue;
        html += fmt::format("<tr><th scope=\"row\">{}</th>",
                            with_unit(std::string(quantity.label), std::string(quantity.unit)));
        for (const SectorValues& sector : *grid)
            html += fmt::format("<td class=\"number\">{}</td>", quantity.text(sector));
        html += "</tr>\n";
    }
    return html + "</tbody></table>\n";
}

std::string cautions(const ScanReport& report) {
    std::string items =
        report.of_record ? "" : "<li>This is not the scan's grading of record.</li>\n";
    for (const Flag flag : report.measurements.flags)
        items += fmt::format("<li>{}</li>\n", escaped(sentence_of(flag)));
    for (const std::string& warning : report.info.warnings)
        items += fmt::format("<li>{}</li>\n", escaped(warning));
    return items.empty() ? "" : "<ul class=\"flags\">\n" + items + "</ul>\n";
}

std::string grading_text(const ScanReport& report) {
    const std::string origin = origin_text(origin_in_effect(report.grading.origin, report.record));
    return report.record.name.empty() ? origin : fmt::format("{} ({})", report.record.name, origin);
}

std::string facts_table(const ScanReport& report) {
    const GradingOrigin& origin = report.grading.origin;
    const GradingRecord& record = report.record;
    std::string rows = row("Scan", pattern_text(report.info)) +
                       row("Scale", scale_text(report.info)) + row("Grading", grading_text(report));
    if (!origin.model_name.empty()) {
        rows += row("Model",
                    model_text(origin) + (origin.backend.empty() ? "" : ", on " + origin.backend));
    }
    const std::vector<Signature> authors = authors_of(origin, record);
    for (const Signature& author : authors) rows += row("Corrected by", signature_text(author));
    if (authors.empty() && (origin.kind == GradingOrigin::Kind::model || record.signed_off)) {
        rows += row("Corrected by", "nobody");
    }
    rows += row("Masking", masking_text(record));
    if (record.signed_off) rows += row("Signed off by", signature_text(*record.signed_off));
    for (const Review& review : record.reviews) {
        rows +=
            row(review.approved ? "Approved by" : "Returned by",
                signature_text(review.by) + (review.comment.empty() ? "" : ": " + review.comment));
    }
    return "<table class=\"facts\">\n" + rows + "</table>\n";
}

/// The printed lines of markup that has a row or an item in each of its own. It errs on the long
/// side.
int printed_lines(std::string_view html, std::size_t markup_letters, std::size_t line_letters) {
    int lines = 0;
    for (const std::string_view line : split(html, "\n")) {
        if (line.size() <= markup_letters) continue;
        lines += 1 + static_cast<int>((line.size() - markup_letters) / line_letters);
    }
    return lines;
}

/// Below 1 where there is so much to say that it would run over a Letter page.
double zoom_to_fit(const std::string& label, const std::string& flags, const std::string& results,
                   const std::string& facts) {
    constexpr double page_mm = 250;
    constexpr double unzoomed_mm =
        85;  // The title, the footer and the B-scan, which stays as wide.
    const double other_mm = 29 + 5.0 * static_cast<double>(sector_quantities().size());
    constexpr double map_mm = 88;
    constexpr double line_mm = 4.1;
    const double column_mm =
        9 + 5.6 * printed_lines(results, 40, 100) + line_mm * printed_lines(facts, 54, 36);
    const double heading_mm = 7.0 * static_cast<int>(label.size() / 24);
    const double zoomed_mm =
        other_mm + std::max(map_mm, column_mm) + line_mm * printed_lines(flags, 20, 100);
    return std::clamp((page_mm - unzoomed_mm - heading_mm) / zoomed_mm, 0.6, 1.0);
}

}  // namespace

std::string identity_text(const Identity& identity) {
    std::string text;
    for (const std::string& part :
         {identity.name, identity.patient_number,
          identity.birth_date ? "born " + iso_text(*identity.birth_date) : ""}) {
        if (!part.empty()) text += (text.empty() ? "" : ", ") + part;
    }
    return text;
}

int report_bscan(const Measurements& measurements) {
    const int bscans = measurements.map.bscans;
    if (!measurements.fovea) return bscans / 2;
    return std::clamp(static_cast<int>(std::lround(measurements.fovea->bscan)), 0, bscans - 1);
}

std::string scan_report_html(const ScanReport& report) {
    const auto& [info, grading, measurements, fundus, image, label, record, with_identity,
                 of_record] = report;
    const int bscan = report_bscan(measurements);
    const bool foveal = measurements.fovea && !measurements.has(Flag::fovea_not_found);
    const std::string identity = with_identity ? identity_text(info.identity) : "";
    const Measurements drawn = with_map_as_drawn(grading, measurements);
    const std::string map = map_svg({.info = info,
                                     .fundus = fundus,
                                     .measurements = drawn,
                                     .etdrs_grid = true,
                                     .marked_bscan = bscan});
    const std::string flags = cautions(report);
    const std::string facts = facts_table(report);
    const std::string results = results_table(measurements, grading);

    const std::string body = fmt::format(
        R"(<div style="zoom: {:.2f}">
<p><b>{}</b>{}</p>
{}<div class="columns">
<figure>{}</figure>
<div><h2>Measurements</h2>
{}{}</div>
</div>
<figure>{}<figcaption>B-scan {} of {}{}, marked on the map.</figcaption></figure>
{}</div>)",
        zoom_to_fit(label, flags, results, facts), visit_text(info),
        identity.empty() ? "" : " · " + escaped(identity), flags, map, results, facts,
        bscan_svg(info, image, grading.bscans[bscan], drawn.map.row(bscan)), bscan + 1, info.bscans,
        foveal ? ", through the fovea" : "", sectors_table(report));
    return report_page(
        fmt::format("Ellipsoid zone report: {}{}", label, info.simulated ? " (simulated)" : ""),
        body, css);
}

}  // namespace ezmap
