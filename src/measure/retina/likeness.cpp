#include "measure/retina/likeness.hpp"

#include <algorithm>
#include <cmath>

namespace ezmap {
namespace {

constexpr double step_mm = 0.4;
constexpr int reach = 6;

/// The mean over one step along the B-scan.
double inner_px(const GradedBScan& bscan, double column, double half_columns) {
    if (!(column >= half_columns && column + half_columns <= static_cast<double>(bscan.ez.size())))
        return NAN;
    const int first = static_cast<int>(column - half_columns);
    const int end = std::max(first + 1, static_cast<int>(column + half_columns));
    double sum = 0;
    for (int x = first; x < end; ++x) sum += bscan.line(Line::dinl)[x] - bscan.line(Line::ilm)[x];
    return sum / (end - first);
}

double inner_px_at(const ScanGeometry& geometry, const Grading& grading, ScanPoint fovea,
                   Point offset_mm) {
    const double half_columns = step_mm / 2 / geometry.column_mm();
    if (!geometry.has_area()) {
        const Point along =
            (geometry.position_mm({fovea.bscan, 1}) - geometry.position_mm({fovea.bscan, 0})) *
            (1 / geometry.column_mm());
        if (std::abs(dot(offset_mm, {-along.y, along.x})) > step_mm / 2) return NAN;
        const auto bscan = std::clamp<long>(std::lround(fovea.bscan), 0, geometry.bscans() - 1);
        return inner_px(grading.bscans[bscan],
                        fovea.column + dot(offset_mm, along) / geometry.column_mm(), half_columns);
    }
    const ScanPoint point = geometry.scan_point(geometry.position_mm(fovea) + offset_mm);
    if (!(point.bscan >= 0 && point.bscan <= geometry.bscans() - 1)) return NAN;
    const int before = std::min(static_cast<int>(point.bscan), geometry.bscans() - 2);
    return std::lerp(inner_px(grading.bscans[before], point.column, half_columns),
                     inner_px(grading.bscans[before + 1], point.column, half_columns),
                     point.bscan - before);
}

}  // namespace

std::vector<std::int16_t> sample_inner_layers(const ScanInfo& info, const ScanGeometry& geometry,
                                              const Grading& grading, ScanPoint fovea) {
    if (!geometry.has_length() || !info.um_deep) return {};
    std::vector<std::int16_t> samples;
    samples.reserve(std::size_t{2 * reach + 1} * (2 * reach + 1));
    for (int y = -reach; y <= reach; ++y) {
        for (int x = -reach; x <= reach; ++x) {
            const double um =
                inner_px_at(geometry, grading, fovea, {x * step_mm, y * step_mm}) * *info.um_deep;
            samples.push_back(
                static_cast<std::int16_t>(um >= 0 && um < 3000 ? std::lround(10 * um) : -1));
        }
    }
    return samples;
}

std::optional<double> unlikeness_um(std::span<const std::int16_t> first,
                                    std::span<const std::int16_t> second) {
    constexpr std::size_t fewest = 3;
    std::vector<int> differences;
    for (std::size_t i = 0; i < std::min(first.size(), second.size()); ++i) {
        if (first[i] >= 0 && second[i] >= 0) differences.push_back(std::abs(first[i] - second[i]));
    }
    if (differences.size() < fewest) return std::nullopt;
    std::ranges::sort(differences);
    return differences[differences.size() / 2] / 10.0;
}

}  // namespace ezmap
