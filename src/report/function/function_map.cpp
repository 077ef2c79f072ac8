#include <algorithm>
#include <cmath>

#include "measure/alignment/alignment.hpp"
#include "report/function/function_report.hpp"
#include "study/agreement/left_out.hpp"
#include "study/follow_up/common_grid.hpp"

namespace ezmap {
namespace {

using Kind = Series::Kind;

// The ground is dark on paper too.
Ink map_ink(Rgba colour) {
    const std::uint32_t rgb = colour.red << 16U | colour.green << 8U | colour.blue;
    return {rgb, rgb};
}

/// A square about the scan's centre that holds these, over the image.
Plot framed(Plot plot, const ScanInfo& info, const Affine& map_from_plot,
            std::span<const Point> held_mm, const Image& image, int brightness_percent) {
    constexpr int side = 640;
    constexpr std::uint8_t ground_grey = 40;
    double reach_mm = 0;
    for (const Point place_mm : held_mm) {
        const Point arm = place_mm - map_from_plot.origin;
        reach_mm = std::max({reach_mm, std::abs(arm.x), std::abs(arm.y)});
    }
    plot.square = true;
    plot.x = linear_axis("Right of the scan's centre (mm)", {-reach_mm, reach_mm});
    plot.y = linear_axis("Above the scan's centre (mm)", {-reach_mm, reach_mm});
    if (info.simulated) plot.captions.emplace_back("Simulated eye.");
    const Affine pixel_from_plot =
        compose(map_from_fundus_pixel(info, image).value_or(Affine{}).inverse(), map_from_plot);
    const double step_mm = (plot.x.max - plot.x.min) / side;
    plot.backdrop = {side, side, std::vector<std::uint8_t>(std::size_t{4} * side * side, 255)};
    auto rgba = plot.backdrop.rgba.begin();
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x, rgba += 4) {
            const Point at = pixel_from_plot(
                {plot.x.min + (x + 0.5) * step_mm, plot.y.max - (y + 0.5) * step_mm});
            const bool shown = at.x >= 0 && at.y >= 0 && at.x < image.width && at.y < image.height;
            std::fill_n(rgba, 3,
                        shown ? image.row(static_cast<int>(at.y))[static_cast<int>(at.x)] *
                                    brightness_percent / 100
                              : ground_grey);
        }
    }
    return plot;
}

Affine map_from_plot_of(const ScanInfo& info) {
    return {
        {1, 0}, {0, -1}, ScanGeometry(info).position_mm({(info.bscans - 1) / 2., info.width / 2.})};
}

void add_points(Plot& plot, const StructureFunction& laid, const Affine& plot_from_map) {
    const double arm_mm = plot.x.max / 80;
    Series crosses{Kind::segments, map_ink({240, 110, 30}), {}, "not seen (×)"};
    for (const PointOnScan& point : laid.points) {
        const Point at = plot_from_map(point.map_mm);
        if (!point.test.seen()) {
            for (const Point arm : {Point{arm_mm, arm_mm}, Point{arm_mm, -arm_mm}})
                crosses.points.insert(crosses.points.end(), {at - arm, at + arm});
            continue;
        }
        // Twice, since a plot's points are half transparent.
        plot.series.push_back({Kind::points, map_ink(colour_of(point.test)), {at, at}});
        const Point label_at = at + Point{3 * arm_mm, arm_mm};
        const auto is_in_the_way = [&](const PlotLabel& label) {
            return length(label.at - label_at) < 6 * arm_mm;
        };
        if (std::ranges::none_of(plot.labels, is_in_the_way))
            plot.labels.push_back({label_at, threshold_text(point.test)});
    }
    if (!crosses.points.empty()) plot.series.push_back(std::move(crosses));
    for (const double db : {0., 12., 24., 36.}) {
        plot.series.push_back({Kind::key,
                               map_ink(colour_of(TestPoint{.threshold_db = db})),
                               {},
                               decimal_text(db, 0) + " dB"});
    }
}

TextTable points_table(const StructureFunction& laid) {
    TextTable table{"Points",
                    {"ID", "x (°)", "y (°)", "dB", "EZ share", "Inside its edge (µm)",
                     "Outer segments (µm)", "Outer nuclear (µm)", "Retina (µm)"}};
    table.rows.reserve(laid.points.size());
    for (const PointOnScan& point : laid.points) {
        table.rows.push_back({std::to_string(point.test.id), decimal_text(point.test.deg.x, 2),
                              decimal_text(point.test.deg.y, 2), threshold_text(point.test),
                              optional_text(point.ez_share, 2),
                              optional_text(point.ez_edge_distance_um, 0),
                              optional_text(point.os_thickness_um, 1),
                              optional_text(point.outer_nuclear_thickness_um, 0),
                              optional_text(point.retinal_thickness_um, 0)});
    }
    return table;
}

}  // namespace

Plot function_map(const FunctionReport& report, const Image& ground) {
    const PlacedMap map{ScanGeometry(report.info), &report.measurements.map};
    const Affine map_from_plot = map_from_plot_of(report.info);
    const Affine plot_from_map = map_from_plot.inverse();
    std::vector<Point> field_mm = map.field_mm();
    std::vector<Point> held_mm = field_mm;
    for (const PointOnScan& point : report.laid.points) held_mm.push_back(point.map_mm);
    Plot plot = framed({.file_stem = "sensitivity-map", .title = "Sensitivity on the EZ map"},
                       report.info, map_from_plot, held_mm, ground, 65);
    const auto add = [&](Series series) {
        for (Point& point : series.points) point = plot_from_map(point);
        std::erase_if(series.points, [&](Point point) {
            return series.kind == Kind::points &&
                   std::max(std::abs(point.x), std::abs(point.y)) > plot.x.max;
        });
        if (!series.points.empty()) plot.series.push_back(std::move(series));
    };
    field_mm.push_back(field_mm.front());
    add({Kind::dashes, map_ink({170, 170, 170}), field_mm, "scan", 0.5});
    add({Kind::segments, map_ink(style_of(EzState::present).colour), outline_mm(map), "EZ"});
    add({Kind::points, map_ink({214, 131, 177}), report.laid.fixation_cloud_mm, "fixation", 0.25});
    add_points(plot, report.laid, plot_from_map);
    return plot;
}

std::string function_html(const FunctionReport& report, const Image& ground,
                          const Image& chequerboard) {
    Findings findings = function_findings(report);
    findings.tables.push_back(points_table(report.laid));
    findings.plots.insert(findings.plots.begin(), function_map(report, ground));
    if (const auto map_from_pixel = map_from_fundus_pixel(report.info, chequerboard)) {
        const std::array corners{
            map_from_pixel->origin,
            (*map_from_pixel)({1. * chequerboard.width, 1. * chequerboard.height})};
        findings.plots.insert(
            findings.plots.begin() + 1,
            framed({.file_stem = "match",
                    .title = "The match",
                    .captions = {"Where the two images are registered, vessels run on from square "
                                 "to square."}},
                   report.info, map_from_plot_of(report.info), corners, chequerboard, 100));
    }
    return findings_html(findings);
}

}  // namespace ezmap
