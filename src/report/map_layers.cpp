#include "report/map_layers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "measure/retina/maps.hpp"

namespace ezmap {
namespace {

constexpr MapLayer outer_segments{
    "Outer-segment thickness", {.high = 50, .unit = "µm"}, [](const LayerSource& from) {
        return os_thickness_map(from.info, from.grading, from.map);
    }};

// A new layer is a row here.
constexpr auto layers = std::to_array<MapLayer>({
    {"Certainty",
     {.unit = "probability of EZ"},
     [](const LayerSource& from) { return ez_probability_map(from.grading); }},
    outer_segments,
    {"Retinal thickness",
     {.low = 100, .high = 450, .unit = "µm"},
     [](const LayerSource& from) {
         return thickness_map(from.info, from.grading, Line::ilm, Line::bm);
     }},
    {"Outer nuclear thickness",
     {.high = 160, .unit = "µm"},
     [](const LayerSource& from) { return outer_nuclear_map(from.info, from.grading, from.map); }},
    {"EZ attenuation",
     {.high = 2, .unit = "EZ to pRPE", .steps = {"0 µm", "≤ 20 µm", "> 20 µm"}},
     [](const LayerSource& from) { return attenuation_map(from.info, from.grading, from.map); }},
    {"Relative EZ reflectivity",
     {.low = 0.8, .high = 2.4, .unit = "× the retina's grey"},
     [](const LayerSource& from) { return relative_reflectivity_map(from.grading, from.map); }},
    {"Cysts",
     {.high = 100, .unit = "µm of fluid"},
     [](const LayerSource& from) { return cyst_map(from.grading); }},
    {"EZ reflectance",
     {.low = 0.2, .high = 0.9, .unit = "grey", .grey = true},
     [](const LayerSource& from) {
         return ez_reflectance_map(from.info, from.grading, from.bscans);
     },
     true},
});

constexpr Rgba sky_blue{86, 180, 233};
constexpr Rgba orange{230, 159, 0};
constexpr Rgba green{0, 190, 140};
constexpr Rgba purple{214, 131, 177};
constexpr Rgba vermilion{240, 110, 30};
constexpr Rgba light_grey{215, 215, 215};

// Nine even steps along viridis, which is public domain and readable in grey.
constexpr std::array<Rgba, 9> ramp{{{68, 1, 84},
                                    {71, 44, 122},
                                    {59, 81, 139},
                                    {44, 113, 142},
                                    {33, 144, 141},
                                    {39, 173, 129},
                                    {92, 200, 99},
                                    {170, 220, 50},
                                    {253, 231, 37}}};

/// The signed distance to the run's nearer end, by a table that stops where the distance no longer
/// counts. The scan's own edge is no end.
void fill_run(std::span<std::uint8_t> row, int first, int end, bool inside,
              std::span<const int> depths) {
    const auto level = [inside](int depth) {
        return static_cast<std::uint8_t>(inside ? 128 + depth : 127 - depth);
    };
    const int columns = end - first;
    const bool has_first = first > 0;
    const bool has_end = end < std::ssize(row);
    std::fill_n(&row[first], columns, level(127));
    const int reach =
        std::min<int>(depths.size(), has_first && has_end ? (columns + 1) / 2 : columns);
    for (int i = 0; i < reach; ++i) {
        if (has_first) row[first + i] = level(depths[i]);
        if (has_end) row[end - 1 - i] = level(depths[i]);
    }
}

int lifted(int level, int lift) { return std::clamp(level + lift, 0, 255); }

/// Interpolating between B-scans rounds a region's corners off, which takes a tenth from a small
/// island. This raises or lowers the whole field until the outline encloses the counted area.
void restore_area(AScanMap<std::uint8_t>& field) {
    constexpr int most_lift = 32;
    constexpr int levels = 256;
    /// The columns between two B-scans, or between an outer one and the scan's edge, that run
    /// between the same two levels. There are few kinds, however broken the map is.
    struct Gap {
        int low = 0;
        int high = 0;
        double length = 0;
    };
    std::vector<Gap> near_outline;
    std::vector<std::uint16_t> numbers(std::size_t{levels} * levels);  // From 1, in `near_outline`.
    for (int edge = 0; edge <= field.bscans; ++edge) {
        const auto before = field.row(std::max(edge - 1, 0));
        const auto after = field.row(std::min(edge, field.bscans - 1));
        const double length = edge == 0 || edge == field.bscans ? 0.5 : 1;
        for (int column = 0; column < field.width; ++column) {
            const int low = std::min(before[column], after[column]);
            const int high = std::max(before[column], after[column]);
            if (low > 127 + most_lift || high < 128 - most_lift) continue;
            std::uint16_t& number = numbers[low * levels + high];
            if (number == 0) {
                near_outline.push_back({low, high});
                number = static_cast<std::uint16_t>(near_outline.size());
            }
            near_outline[number - 1].length += length;
        }
    }
    double counted = 0;
    for (const Gap& gap : near_outline)
        counted += gap.length * ((gap.low > 127) + (gap.high > 127)) / 2;
    const auto is_too_little = [&](int lift) {
        double drawn = 0;
        for (const Gap& gap : near_outline) {
            const float top = lifted(gap.high, lift);
            const float inside = (top - 127.5F) / (top - lifted(gap.low, lift) + 1e-3F);
            drawn += gap.length * std::clamp(inside, 0.F, 1.F);
        }
        return drawn < counted * (1 - 1e-4);
    };
    if (near_outline.empty()) return;
    int lift = -most_lift;
    for (int step = most_lift; step > 0; step /= 2) {
        if (is_too_little(lift + step - 1)) lift += step;
    }
    for (std::uint8_t& level : field.values) level = lifted(level, lift);
}

}  // namespace

std::span<const MapLayer> map_layers() { return layers; }

const MapLayer& outer_segment_layer() { return outer_segments; }

Rgba colour_of(Line line) {
    constexpr std::array colours{vermilion, purple, sky_blue, green, orange};
    return colours.at(static_cast<std::size_t>(line));
}

RegionStyle style_of(EzState state) {
    constexpr std::array<RegionStyle, 4> styles{{{"No EZ", {}, Fill::none},
                                                 {"EZ", sky_blue, Fill::solid},
                                                 {"Ungradable", light_grey, Fill::hatched},
                                                 {"Excluded", orange, Fill::dotted}}};
    return styles.at(static_cast<std::size_t>(state));
}

RegionStyle style_of(Difference difference) {
    constexpr std::array<RegionStyle, 5> styles{{{"Neither", {}, Fill::none},
                                                 {"Agreed", sky_blue, Fill::solid},
                                                 {"Extra", orange, Fill::dotted},
                                                 {"Missed", purple, Fill::hatched},
                                                 {"Ungradable", light_grey, Fill::hatched}}};
    return styles.at(static_cast<std::size_t>(difference));
}

AScanMap<std::uint8_t> region_field(std::span<const std::uint8_t> values, std::uint8_t value,
                                    const ScanGeometry& geometry) {
    if (std::ranges::find(values, value) == values.end()) return {};
    const int width = geometry.width();
    const double gap_mm = geometry.has_map() ? geometry.strip_mm(geometry.bscans() / 2) : 0;
    const auto reach_columns =
        static_cast<float>(std::clamp(gap_mm / geometry.column_mm(), 2., 100.));
    std::vector<int> depths(static_cast<std::size_t>(reach_columns) + 1);
    for (std::size_t i = 0; i < depths.size(); ++i) {
        depths[i] = static_cast<int>(
            std::min(127.F, (static_cast<float>(i) + 0.5F) * (127.5F / reach_columns)));
    }

    AScanMap<std::uint8_t> field(geometry.bscans(), width);
    for (int bscan = 0; bscan < field.bscans; ++bscan) {
        const auto row = values.subspan(static_cast<std::size_t>(bscan) * width, width);
        for (int first = 0, end = 0; first < width; first = end) {
            const bool inside = row[first] == value;
            while (end < width && (row[end] == value) == inside) ++end;
            fill_run(field.row(bscan), first, end, inside, depths);
        }
    }
    if (geometry.has_map()) restore_area(field);
    return field;
}

std::string ColourBar::tick_text(int place) const {
    if (!steps.front().empty()) return std::string(steps.at(place));
    return fmt::format("{:g}", low + (high - low) * place / 2);
}

Rgba ColourBar::colour_at(double fraction) const {
    fraction = std::clamp(fraction, 0., 1.);
    if (grey) {
        const auto level = static_cast<std::uint8_t>(std::lround(fraction * 255));
        return {level, level, level};
    }
    const double position = fraction * (ramp.size() - 1);
    const std::size_t step = std::min(static_cast<std::size_t>(position), ramp.size() - 2);
    const auto mix = [&](std::uint8_t Rgba::* channel) {
        const double level = std::lerp(ramp[step].*channel, ramp[step + 1].*channel,
                                       position - static_cast<double>(step));
        return static_cast<std::uint8_t>(std::lround(level));
    };
    return {mix(&Rgba::red), mix(&Rgba::green), mix(&Rgba::blue)};
}

AScanMap<Rgba> colour_values(const ValueMap& values, const ColourBar& bar) {
    std::array<Rgba, 256> table;
    for (int level = 0; level < 256; ++level) table[level] = bar.colour_at(level / 255.);
    Rgba unknown = table.front();
    unknown.alpha = 0;

    AScanMap<Rgba> colours(values.bscans, values.width);
    const double levels_per_unit = 255 / (bar.high - bar.low);
    std::ranges::transform(values.values, colours.values.begin(), [&](float value) {
        if (std::isnan(value)) return unknown;
        return table[static_cast<int>(std::clamp((value - bar.low) * levels_per_unit, 0., 255.))];
    });
    return colours;
}

}  // namespace ezmap
