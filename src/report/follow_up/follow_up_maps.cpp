#include "report/follow_up/follow_up_maps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "measure/retina/sectors.hpp"
#include "study/follow_up/thickness_change.hpp"

namespace ezmap {
namespace {

using Kind = Series::Kind;

// The maps' ground is dark on paper too.
constexpr Ink map_ink(std::uint32_t colour) { return {colour, colour}; }
constexpr std::uint32_t kept_colour = 0x3d9be0;
constexpr std::uint32_t lost_colour = 0xf07f1e;
constexpr std::uint32_t gained_colour = 0xf0e442;
constexpr std::uint32_t thinner_colour = 0x56c0ff;
constexpr std::uint32_t unchanged_colour = 0x3a3f46;
constexpr std::uint32_t thicker_colour = 0xffa030;
constexpr std::uint32_t hatch_colour = 0x8a929c;
constexpr std::uint32_t ground_colour = 0x23272d;

std::uint32_t mixed(std::uint32_t from, std::uint32_t to, double part) {
    std::uint32_t colour = 0;
    for (const unsigned shift : {0U, 8U, 16U}) {
        const double channel =
            std::lerp(1.0 * (from >> shift & 255U), 1.0 * (to >> shift & 255U), part);
        colour |= static_cast<std::uint32_t>(channel) << shift;
    }
    return colour;
}

// A square about the EZ of every visit, with room to see where it lies.
Plot map_plot(const FollowUp& follow_up, std::string file_stem, std::string title,
              double reach_mm = 1.5) {
    Plot plot{.file_stem = std::move(file_stem), .title = std::move(title), .square = true};
    if (!follow_up.baseline) {
        plot.message = "A map needs a scan with a known scale.";
        return plot;
    }
    for (const Visit& visit : follow_up.visits) {
        for (const Point point : visit.outline_mm) {
            const Point from_fovea = point - follow_up.fovea_mm;
            reach_mm =
                std::max({reach_mm, 1.15 * std::abs(from_fovea.x), 1.15 * std::abs(from_fovea.y)});
        }
    }
    plot.x = linear_axis("Right of the fovea (mm)", {-reach_mm, reach_mm});
    plot.y = linear_axis("Above the fovea (mm)", {-reach_mm, reach_mm});
    if (follow_up.simulated) plot.captions.emplace_back("Simulated eye.");
    return plot;
}

/// Looks an infrared image up by places on the baseline.
class Ground {
public:
    explicit Ground(const PlacedImage& fundus, const Affine& baseline_from_visit = {})
        : image_(fundus.image),
          pixel_from_baseline_(compose(baseline_from_visit, fundus.mm_from_pixel).inverse()) {}

    /// Dimmed, so that what is drawn on it stands out.
    [[nodiscard]] std::uint32_t colour_at(Point place_mm) const {
        const Point pixel = pixel_from_baseline_(place_mm);
        if (!(pixel.x >= 0 && pixel.y >= 0 && pixel.x < image_.width && pixel.y < image_.height))
            return ground_colour;
        return 0x010101U *
               (image_.row(static_cast<int>(pixel.y))[static_cast<int>(pixel.x)] * 3U / 4U);
    }

private:
    const Image& image_;
    Affine pixel_from_baseline_;
};

// `tint` gives a pixel's colour from its ground, its place on the baseline and its diagonal.
template <typename Tint>
void paint_backdrop(Plot& plot, const FollowUp& follow_up, const PlacedImage& fundus, Tint tint) {
    constexpr int size = 480;
    const Affine to_baseline = baseline_from_plot(follow_up);
    const Ground ground(fundus);
    const double step_mm = (plot.x.max - plot.x.min) / size;
    plot.backdrop = {size, size, std::vector<std::uint8_t>(std::size_t{4} * size * size, 255)};
    std::uint8_t* rgba = plot.backdrop.rgba.data();
    for (int y = 0; y < size; ++y) {
        for (int x = 0; x < size; ++x, rgba += 4) {
            const Point place_mm =
                to_baseline({plot.x.min + (x + 0.5) * step_mm, plot.y.max - (y + 0.5) * step_mm});
            const std::uint32_t colour = tint(ground.colour_at(place_mm), place_mm, x + y);
            rgba[0] = colour >> 16U;
            rgba[1] = colour >> 8U & 255U;
            rgba[2] = colour & 255U;
        }
    }
}

void mark_fovea(Plot& plot) {
    const double arm_mm = plot.x.max / 40;
    plot.series.push_back({Kind::segments,
                           map_ink(0xffffff),
                           {{-arm_mm, 0}, {arm_mm, 0}, {0, -arm_mm}, {0, arm_mm}}});
}

Series outline_of(const FollowUp& follow_up, const Visit& visit, Ink ink, std::string legend,
                  double weight) {
    Series outline{Kind::segments, ink, visit.outline_mm, std::move(legend), weight};
    const Affine to_plot = baseline_from_plot(follow_up).inverse();
    for (Point& point : outline.points) point = to_plot(point);
    return outline;
}

}  // namespace

Affine baseline_from_plot(const FollowUp& follow_up) {
    return {{1, 0}, {0, -1}, follow_up.fovea_mm};
}

Ink visit_ink(std::size_t visit, std::size_t visits) {
    // Blue to yellow, rising in lightness, so that the order survives colour blindness.
    constexpr std::array<std::uint32_t, 4> stops{0x4f7df2, 0x2fc0cf, 0x8fdc6a, 0xfde725};
    const double place =
        visits < 2 ? 0 : 3.0 * static_cast<double>(visit) / static_cast<double>(visits - 1);
    const auto stop = std::min<std::size_t>(2, static_cast<std::size_t>(place));
    return map_ink(mixed(stops[stop], stops[stop + 1], place - static_cast<double>(stop)));
}

Plot outlines_plot(const FollowUp& follow_up, const PlacedImage& fundus) {
    Plot plot = map_plot(follow_up, "outlines", "EZ outlines by date");
    if (!plot.message.empty()) return plot;
    paint_backdrop(plot, follow_up, fundus,
                   [](std::uint32_t ground, Point, int) { return ground; });
    for (std::size_t index = 0; index < follow_up.visits.size(); ++index) {
        const Visit& visit = follow_up.visits[index];
        if (!visit.placement) continue;
        const bool counts = visit.left_out.empty();
        plot.series.push_back(
            outline_of(follow_up, visit, visit_ink(index, follow_up.visits.size()),
                       counts ? visit.title : visit.title + ", left out", counts ? 1.2 : 0.5));
    }
    mark_fovea(plot);
    return plot;
}

Plot change_plot(const FollowUp& follow_up, const PlacedImage& fundus, const Visit* earlier,
                 const Visit* later) {
    Plot plot = map_plot(follow_up, "loss", "What was lost");
    const auto is_compared = [](const Visit* visit) { return visit && !visit->cells.empty(); };
    if (plot.message.empty() &&
        (!is_compared(earlier) || !is_compared(later) || earlier == later)) {
        plot.message = "A map of loss needs two volume scans that can be compared.";
    }
    if (!plot.message.empty()) return plot;

    plot.title = fmt::format("What was lost from {} to {}", earlier->title, later->title);
    const ChangeMap change = change_between(follow_up, *earlier, *later);
    const CommonGrid& grid = follow_up.grid;
    bool hatched = false;
    paint_backdrop(
        plot, follow_up, fundus, [&](std::uint32_t ground, Point place_mm, int diagonal) {
            const Point cell = (place_mm - grid.corner_mm) * (1 / grid.cell_mm);
            const bool on_grid =
                cell.x >= 0 && cell.y >= 0 && cell.x < grid.width && cell.y < grid.height;
            const Fate fate =
                on_grid
                    ? change.cells[static_cast<int>(cell.y) * grid.width + static_cast<int>(cell.x)]
                    : Fate::not_compared;
            hatched |= fate == Fate::not_compared;
            if (fate == Fate::no_ez) return ground;
            if (fate == Fate::not_compared)
                return diagonal % 8 < 2 ? mixed(ground, hatch_colour, 0.7) : ground;
            return mixed(ground,
                         fate == Fate::kept   ? kept_colour
                         : fate == Fate::lost ? lost_colour
                                              : gained_colour,
                         0.8);
        });
    plot.series = {
        {Kind::key, map_ink(kept_colour), {}, fmt::format("kept {:.2f} mm²", change.kept_mm2)},
        {Kind::key, map_ink(lost_colour), {}, fmt::format("lost {:.2f} mm²", change.lost_mm2)},
        {Kind::key,
         map_ink(gained_colour),
         {},
         fmt::format("gained {:.2f} mm²", change.gained_mm2)}};
    if (hatched) {
        plot.series.push_back({Kind::key, map_ink(hatch_colour), {}, "not compared"});
        plot.captions.emplace_back(
            "Hatched: ungradable or not scanned at some visit, and never counted as loss.");
    }
    mark_fovea(plot);
    return plot;
}

Plot thickness_change_plot(const Study& study, const FollowUp& follow_up, const PlacedImage& fundus,
                           const Visit* earlier, const Visit* later) {
    constexpr double full_um = 100;
    Plot plot =
        map_plot(follow_up, "thickness", "Change of retinal thickness", etdrs_radii_mm.back());
    if (!plot.message.empty()) return plot;
    const auto change = earlier && later && earlier != later
                            ? ThicknessChange::between(study, *earlier, *later)
                            : std::nullopt;
    if (!change) {
        plot.message = "A map of thickness change needs two volume scans of one eye, with lines.";
        return plot;
    }
    plot.title += fmt::format(" from {} to {}", earlier->title, later->title);
    const auto colour_of = [](double change_um) {
        return mixed(
            unchanged_colour, change_um < 0 ? thinner_colour : thicker_colour,
            std::sqrt(std::min(1.0, std::max(0.0, std::abs(change_um) - 5) / (full_um - 5))));
    };
    paint_backdrop(plot, follow_up, fundus,
                   [&](std::uint32_t ground, Point place_mm, int diagonal) {
                       const double change_um = change->um_at(place_mm);
                       if (!std::isnan(change_um)) return colour_of(change_um);
                       return diagonal % 8 < 2 ? mixed(ground, hatch_colour, 0.7) : ground;
                   });
    for (const auto& [um, legend] : {std::pair{-full_um, "−100 µm"},
                                     {-30.0, "−30"},
                                     {0.0, "0"},
                                     {30.0, "+30"},
                                     {full_um, "+100 µm"}}) {
        plot.series.push_back({Kind::key, map_ink(colour_of(um)), {}, legend});
    }
    plot.captions.emplace_back(
        "ILM to BM. Hatched: not scanned, or without lines, at either visit.");
    mark_fovea(plot);
    return plot;
}

Plot alignment_plot(const FollowUp& follow_up, const PlacedImage& fundus, const Visit& visit,
                    const PlacedImage& visit_fundus) {
    const double reach_mm = fundus.image.empty() ? 1.5 : 0.45 * fundus.size_mm().x;
    Plot plot = map_plot(follow_up, "alignment", visit.title + " on the baseline", reach_mm);
    const Ground later(visit_fundus, visit.placement->baseline_from_visit);
    const bool has_both = !fundus.image.empty() && !visit_fundus.image.empty();
    const double square_mm = reach_mm / 4;
    paint_backdrop(plot, follow_up, fundus, [&](std::uint32_t ground, Point place_mm, int) {
        const Point square = (place_mm - follow_up.fovea_mm) * (1 / square_mm);
        const bool is_visits =
            static_cast<int>(std::floor(square.x) + std::floor(square.y)) % 2 != 0;
        return has_both && is_visits ? mixed(later.colour_at(place_mm), lost_colour, 0.12) : ground;
    });
    const Visit& baseline = *std::ranges::find(follow_up.visits, *follow_up.baseline, &Visit::scan);
    plot.series = {outline_of(follow_up, baseline, map_ink(kept_colour), "baseline", 1),
                   outline_of(follow_up, visit, map_ink(lost_colour), visit.title, 1)};
    plot.captions.emplace_back(
        has_both ? "The tinted squares are the visit's. Where it is aligned, vessels run on from "
                   "square to square."
                 : "Without two infrared images, only the EZ outlines can be compared.");
    mark_fovea(plot);
    return plot;
}

}  // namespace ezmap
