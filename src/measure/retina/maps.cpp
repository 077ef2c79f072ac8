#include "measure/retina/maps.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "measure/retina/layers.hpp"
#include "measure/retina/signs.hpp"
#include "scan/doubt.hpp"

namespace ezmap {
namespace {

constexpr float unknown = std::numeric_limits<float>::quiet_NaN();

ValueMap blank_map(const Grading& grading) {
    return {grading.bscan_count(), grading.width(), unknown};
}

template <typename Value>
ValueMap map_of(const Grading& grading, Value value) {
    ValueMap map = blank_map(grading);
    for (int bscan = 0; bscan < map.bscans; ++bscan) {
        const auto row = map.row(bscan);
        for (int column = 0; column < map.width; ++column) row[column] = value(bscan, column);
    }
    return map;
}

}  // namespace

ValueMap thickness_map(const ScanInfo& info, const Grading& grading, Line top, Line bottom) {
    ValueMap map = blank_map(grading);
    if (!info.um_deep) return map;
    const auto um_deep = static_cast<float>(*info.um_deep);
    for (int bscan = 0; bscan < map.bscans; ++bscan) {
        const GradedBScan& graded = grading.bscans[bscan];
        std::ranges::transform(graded.line(top), graded.line(bottom), map.row(bscan).begin(),
                               [um_deep](float upper, float lower) {
                                   return lower < upper ? 0 : (lower - upper) * um_deep;
                               });
    }
    return map;
}

ValueMap os_thickness_map(const ScanInfo& info, const Grading& grading, const EzMap& map) {
    ValueMap thickness = thickness_map(info, grading, Line::ez, Line::prpe);
    for (std::size_t i = 0; i < map.values.size(); ++i) {
        if (map.values[i] != EzState::present) thickness.values[i] = unknown;
    }
    return thickness;
}

ValueMap outer_nuclear_map(const ScanInfo& info, const Grading& grading, const EzMap& map) {
    const auto um_deep = static_cast<float>(info.um_deep.value_or(unknown));
    return map_of(grading, [&](int bscan, int column) {
        const float px = outer_nuclear_px(grading.bscans[bscan], column, map.row(bscan)[column]);
        return (px < 0 ? 0 : px) * um_deep;
    });
}

ValueMap attenuation_map(const ScanInfo& info, const Grading& grading, const EzMap& map) {
    if (!info.um_deep || !has_line(grading, Line::prpe)) return blank_map(grading);
    return map_of(grading, [&](int bscan, int column) {
        const EzState state = map.row(bscan)[column];
        if (state != EzState::present) return state == EzState::ungradable ? unknown : 0;
        return 2 - attenuation(outer_segments_px(grading.bscans[bscan], column) * *info.um_deep);
    });
}

ValueMap relative_reflectivity_map(const Grading& grading, const EzMap& map) {
    return map_of(grading, [&](int bscan, int column) {
        const bool has_ez = map.row(bscan)[column] == EzState::present;
        return has_ez ? ez_reflectivity(grading.bscans[bscan], column) : unknown;
    });
}

ValueMap cyst_map(const Grading& grading) {
    return map_of(grading, [&](int bscan, int column) {
        return cyst_height_um(grading.bscans[bscan], column);
    });
}

ValueMap ez_probability_map(const Grading& grading) {
    ValueMap map = blank_map(grading);
    for (int bscan = 0; bscan < map.bscans; ++bscan) {
        const GradedBScan& graded = grading.bscans[bscan];
        for (std::size_t column = 0; column < graded.ez_probability.size(); ++column) {
            if (graded.ez[column] == EzState::ungradable && !is_doubtful(graded, column)) continue;
            map.row(bscan)[column] = graded.ez_probability[column] / 255.0F;
        }
    }
    return map;
}

ValueMap ez_reflectance_map(const ScanInfo& info, const Grading& grading,
                            std::span<const BScan> bscans) {
    constexpr double slab_top_um = 42;
    constexpr double slab_bottom_um = 12;
    ValueMap map = blank_map(grading);
    if (!info.um_deep) return map;
    for (int bscan = 0; bscan < std::min<int>(map.bscans, bscans.size()); ++bscan) {
        const Image& image = bscans[bscan].image;
        if (image.width != map.width) continue;
        for (int column = 0; column < map.width; ++column) {
            const float prpe = grading.bscans[bscan].line(Line::prpe)[column];
            const double top = prpe - slab_top_um / *info.um_deep;
            const double bottom = prpe - slab_bottom_um / *info.um_deep;
            if (!(top >= 0 && bottom <= image.height)) continue;
            double sum = 0;
            for (int row = static_cast<int>(top); row < bottom; ++row) {
                const double part = std::min<double>(row + 1, bottom) - std::max<double>(row, top);
                sum += part * image.row(row)[column];
            }
            map.row(bscan)[column] = static_cast<float>(sum / (bottom - top) / 255);
        }
    }
    return map;
}

EzMap states_of(const Grading& grading) {
    EzMap map(grading.bscan_count(), grading.width());
    for (int bscan = 0; bscan < map.bscans; ++bscan) {
        std::ranges::copy(grading.bscans[bscan].ez, map.row(bscan).begin());
    }
    return map;
}

}  // namespace ezmap
