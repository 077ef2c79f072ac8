#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "report/function/function_report.hpp"
#include "study/agreement/left_out.hpp"
#include "study/function/attachments.hpp"
#include "study/function/visit_function.hpp"

namespace ezmap {
namespace {

using Kind = Series::Kind;

struct Structure {
    const char* file_stem;
    const char* title;
    const char* axis;
    std::optional<double> PointOnScan::* value;
};

constexpr std::array structures{
    Structure{"sensitivity-by-distance", "Sensitivity and the EZ's edge",
              "Distance inside the EZ's edge (µm)", &PointOnScan::ez_edge_distance_um},
    Structure{"sensitivity-by-outer-segments", "Sensitivity and outer segments",
              "Outer-segment thickness (µm)", &PointOnScan::os_thickness_um},
    Structure{"sensitivity-by-outer-nuclear", "Sensitivity and the outer nuclear layer",
              "Outer nuclear thickness (µm)", &PointOnScan::outer_nuclear_thickness_um},
    Structure{"sensitivity-by-retina", "Sensitivity and retinal thickness",
              "Retinal thickness (µm)", &PointOnScan::retinal_thickness_um}};

Plot plot_against(const Structure& structure, const FunctionReport& report) {
    Plot plot{.file_stem = structure.file_stem, .title = structure.title};
    Series seen{.ink = series_ink(0), .legend = "seen"};
    Series unseen{.ink = series_ink(1), .legend = "not seen", .marker = 2};
    Extent across;
    for (int index = 0; index < std::ssize(report.laid.points); ++index) {
        const PointOnScan& point = report.laid.points[index];
        const std::optional<double>& value = point.*structure.value;
        if (!value) continue;
        Series& series = point.test.seen() ? seen : unseen;
        series.points.push_back({*value, point.test.threshold_db});
        series.items.push_back(index);
        across.add(*value);
    }
    if (!across.low) {
        plot.message = "No point has such a value.";
        return plot;
    }
    Extent up{TestPoint::unseen_db, sensitivity_bar.high};
    for (const Point point : seen.points) up.add(point.y);
    plot.y = linear_axis("Sensitivity (dB)", up);
    if (structure.value == &PointOnScan::ez_edge_distance_um) {
        across.add(-transition_reach_um);
        across.add(transition_reach_um);
        plot.series.push_back(
            {Kind::band,
             muted_ink,
             {{-transition_reach_um, plot.y.min}, {transition_reach_um, plot.y.max}},
             "transition zone"});
    }
    plot.x = linear_axis(structure.axis, across);
    plot.series.push_back(std::move(seen));
    if (!unseen.points.empty()) plot.series.push_back(std::move(unseen));
    if (report.info.simulated) plot.captions.emplace_back("Simulated eye.");
    return plot;
}

TextTable means_table(const StructureFunction& laid) {
    constexpr std::array names{"Inside the EZ", "Transition zone", "Outside the EZ"};
    TextTable table{"Mean sensitivity", {"Where", "dB", "Points", "Seen"}};
    const auto add = [&](const char* name, const MeanSensitivity& mean) {
        table.rows.push_back({name, optional_text(mean.db, 1), std::to_string(mean.points),
                              std::to_string(mean.seen)});
    };
    for (const Zone zone : all_zones)
        add(names.at(static_cast<std::size_t>(zone)), laid.mean(zone));
    add("All points", laid.mean(std::nullopt));
    return table;
}

std::vector<std::string> notes_on(const FunctionReport& report) {
    std::vector<std::string> notes =
        cautions_on(&report.examination, report.registration, report.info);
    notes.insert(notes.end(), report.notes.begin(), report.notes.end());
    const auto& points = report.laid.points;
    const auto off_scan =
        std::ranges::count_if(points, [](const auto& each) { return !each.on_scan; });
    const auto unmeasured =
        std::ranges::count_if(points, [](const auto& each) { return !each.zone; });
    if (off_scan > 0)
        notes.push_back(fmt::format("Outside the scan: {}.", counted(off_scan, "point")));
    if (unmeasured > off_scan)
        notes.push_back(
            fmt::format("On ungradable parts: {}.", counted(unmeasured - off_scan, "point")));
    for (const Flag flag : {Flag::simulated, Flag::device_lines, Flag::scale_implausible,
                            Flag::scale_preset, Flag::much_excluded, Flag::fovea_not_found,
                            Flag::fovea_uncertain, Flag::untrained_device}) {
        if (report.measurements.has(flag)) notes.emplace_back(sentence_of(flag));
    }
    return notes;
}

}  // namespace

Rgba colour_of(const TestPoint& point) {
    return sensitivity_bar.colour_at(point.threshold_db / sensitivity_bar.high);
}

std::string threshold_text(const TestPoint& point) {
    return point.seen() ? fmt::format("{:.3g}", point.threshold_db) : "< 0";
}

std::string point_text(const PointOnScan& point) {
    std::string text =
        fmt::format("Point {}: {}", point.test.id,
                    point.test.seen() ? threshold_text(point.test) + " dB" : "not seen");
    if (!point.on_scan) return text + " · outside the scan";
    if (!point.ez_share) return text + " · ungradable";
    text += fmt::format(" · EZ {:.0f} %", 100 * *point.ez_share);
    if (const auto um = point.ez_edge_distance_um) {
        text += fmt::format(" · {}{:.0f} µm {} its edge", point.edge_may_be_nearer ? "≤ " : "",
                            std::abs(*um), *um > 0 ? "inside" : "outside");
    }
    return text;
}

Findings function_findings(const FunctionReport& report) {
    const MeanSensitivity all = report.laid.mean(std::nullopt);
    Findings findings{
        .title = "Structure and function: " + visit_text(report.info),
        .lead = fmt::format("{}: {} dB over {}, placed {}.", title_of(&report.examination),
                            optional_text(all.db, 1), counted(all.points, "point"),
                            registration_text(report.registration)),
        .tables = {means_table(report.laid)},
        .notes = notes_on(report),
        .footnotes = {fmt::format("The transition zone lies within {:g} µm of the EZ's edge, on "
                                  "either side. A point that was not seen counts as −1 dB. The "
                                  "grading: {}.",
                                  transition_reach_um, origin_text(report.origin))}};
    if (const auto um = report.laid.fixation_from_fovea_um) {
        findings.lead += fmt::format(
            " Fixation was {:.0f} µm from the fovea{}.", *um,
            report.measurements.has(Flag::fovea_uncertain) ? ", whose place is uncertain" : "");
    }
    findings.plots.reserve(structures.size());
    for (const Structure& structure : structures)
        findings.plots.push_back(plot_against(structure, report));
    return findings;
}

}  // namespace ezmap
