#include "formats/dicom/placement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "formats/common/indexed_scan.hpp"
#include "formats/common/stated_scale.hpp"
#include "scan/geometry.hpp"

namespace ezmap::dicom {
namespace {

using Positions = std::vector<std::optional<BScanPath>>;

/// A pixel's width and height in mm; the file has them the other way round.
std::optional<Point> pixel_mm(const FrameOf& frame) {
    const std::vector<double> mm =
        frame.holder(Tag::pixel_measures, Tag::pixel_spacing).numbers(Tag::pixel_spacing);
    if (mm.size() != 2 || !um_from_mm(mm[0]) || !um_from_mm(mm[1])) return std::nullopt;
    return Point{mm[1], mm[0]};
}

std::optional<double> stated_um_between(const FrameOf& frame) {
    for (const Tag tag : {Tag::slice_spacing, Tag::slice_thickness}) {
        const std::vector<double> mm = frame.holder(Tag::pixel_measures, tag).numbers(tag);
        if (!mm.empty() && um_from_mm(std::abs(mm[0]))) return um_from_mm(std::abs(mm[0]));
    }
    return std::nullopt;
}

/// From pairs of row and column on the fundus image, whose pixels are of the given size.
std::optional<BScanPath> path_on_fundus(const FrameOf& frame, Point size) {
    const DataSet& location = frame.holder(Tag::frame_location, Tag::coordinates);
    const std::vector<float> values = location.floats(Tag::coordinates);
    const std::size_t count = values.size() / 2;
    if (count < 2) return std::nullopt;
    const auto point = [&](std::size_t index) {
        return Point{values[2 * index + 1] * size.x, values[2 * index] * size.y};
    };
    const BScanPath line{point(0), point(count - 1)};
    if (count < 4 || length_mm(line) > length(point(count / 2) - point(0))) return line;

    Point centre;
    for (std::size_t index = 0; index < count; ++index) centre = centre + point(index);
    centre = centre * (1 / static_cast<double>(count));
    const Point first = point(0) - centre;
    const Point later = point(count / 4) - centre;
    return BScanPath{point(0), centre,
                     first.x * later.y > first.y * later.x
                         ? BScanPath::Shape::clockwise_circle
                         : BScanPath::Shape::anticlockwise_circle};
}

/// The B-scans' own pixel width sets the scale, as a photograph's is often nominal or missing.
Positions positions_on_fundus(ScanInfo& info, const std::vector<FrameOf>& frames,
                              const File* fundus) {
    const std::optional<Point> stated = fundus ? pixel_mm({fundus, 0}) : std::nullopt;
    Point size = stated.value_or(Point{1, 1});
    std::optional<BScanPath> first;
    for (const FrameOf& frame : frames) {
        if (!first) first = path_on_fundus(frame, size);
    }
    if (!first || !(length_mm(*first) > 1e-3)) return {};
    if (!info.um_across && stated) info.um_across = um_from_mm(length_mm(*first) / info.width);
    constexpr double nominal_width_mm = 6;
    const double width_mm = info.um_across ? *info.um_across / 1000 * info.width : nominal_width_mm;
    size = size * (width_mm / length_mm(*first));

    if (fundus) {
        info.fundus_size_mm = {size.x * fundus->data.u16(Tag::columns),
                               size.y * fundus->data.u16(Tag::rows)};
    }
    Positions positions;
    for (const FrameOf& frame : frames) positions.push_back(path_on_fundus(frame, size));
    return positions;
}

/// Positions in the patient give the gaps between B-scans, but not where they are on the fundus.
Positions positions_in_patient(ScanInfo& info, const std::vector<FrameOf>& frames) {
    using Vector = std::array<double, 3>;
    std::vector<Vector> corners;
    for (const FrameOf& frame : frames) {
        const auto mm = frame.holder(Tag::plane_position, Tag::position).numbers(Tag::position);
        if (mm.size() != 3) return {};
        corners.push_back({mm[0], mm[1], mm[2]});
    }
    const Vector origin = corners.front();
    for (Vector& corner : corners)
        std::ranges::transform(corner, origin, corner.begin(), std::minus());
    const auto product = [](const Vector& a, const Vector& b) {
        return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
    };
    const Vector farthest = std::ranges::max(corners, {}, [&](auto& v) { return product(v, v); });
    const double span_mm = std::sqrt(product(farthest, farthest));
    if (span_mm < 1e-3 || !info.um_across) return {};

    Positions positions;
    for (const Vector& corner : corners) {
        const double y = product(corner, farthest) / span_mm;
        if (product(corner, corner) - y * y > std::pow(0.05 * span_mm, 2)) {
            info.pattern = Pattern::radial;
            return {};
        }
        positions.emplace_back(BScanPath{{0, y}, {*info.um_across / 1000 * info.width, y}});
    }
    return positions;
}

/// Frames may be stored in any order. Those that already run one way keep it.
void sort_raster(std::vector<FrameOf>& frames, Positions& positions) {
    if (positions.empty() || !std::ranges::all_of(positions, is_usable)) return;
    const Point along = positions.front()->end_mm - positions.front()->start_mm;
    std::vector<std::pair<double, std::size_t>> offsets;
    for (const std::optional<BScanPath>& path : positions) {
        if (!is_parallel(*path, along)) return;
        offsets.emplace_back(dot(path->start_mm, {-along.y, along.x}), offsets.size());
    }
    const auto offset = &std::pair<double, std::size_t>::first;
    if (std::ranges::is_sorted(offsets, std::greater(), offset)) return;
    std::ranges::sort(offsets);
    const std::vector<FrameOf> stored_frames = frames;
    const Positions stored_positions = positions;
    for (std::size_t index = 0; index < offsets.size(); ++index) {
        frames[index] = stored_frames[offsets[index].second];
        positions[index] = stored_positions[offsets[index].second];
    }
}

/// Whether some B-scan is curved, or runs in another direction than the first.
bool are_crossing(const std::vector<FrameOf>& frames) {
    std::vector<double> first;
    for (const FrameOf& frame : frames) {
        const DataSet& location = frame.holder(Tag::frame_location, Tag::orientation);
        if (frames.size() > 1 && location.text(Tag::orientation) == "NONLINEAR") return true;
        const std::vector<double> cosines =
            frame.holder(Tag::plane_directions, Tag::directions).numbers(Tag::directions);
        if (cosines.size() != 6) continue;
        if (first.empty()) first = cosines;
        const auto is_near = [](double a, double b) { return std::abs(a - b) < 0.02; };
        if (!std::ranges::equal(first, cosines, is_near)) return true;
    }
    return false;
}

}  // namespace

void place_frames(ScanInfo& info, std::vector<FrameOf>& frames, const File* fundus) {
    const std::optional<Point> pixel = pixel_mm(frames.front());
    if (pixel) {
        info.um_across = um_from_mm(pixel->x);
        info.um_deep = um_from_mm(pixel->y);
    }
    // Of a file for each B-scan some may be missing, which only their positions would show.
    const bool one_file = frames.front().file == frames.back().file;
    const std::optional<double> stated =
        one_file ? stated_um_between(frames.front()) : std::nullopt;

    if (info.pattern == Pattern::unknown && are_crossing(frames)) info.pattern = Pattern::radial;
    Positions positions = positions_on_fundus(info, frames, fundus);
    const bool on_fundus = !positions.empty();
    if (!on_fundus && info.pattern == Pattern::unknown)
        positions = positions_in_patient(info, frames);
    sort_raster(frames, positions);
    set_layout(info, positions);
    info.paths_oriented = on_fundus || info.paths.empty();
    if (info.paths.empty()) info.fundus_size_mm.reset();
    if (!info.um_across) info.um_between.reset();
    if (info.pattern == Pattern::unknown && stated) info.pattern = Pattern::raster;

    if (!info.um_between) {
        info.um_between = stated;
    } else if (info.pattern == Pattern::raster && stated &&
               std::abs(*stated / *info.um_between - 1) > 0.02) {
        info.warnings.push_back(fmt::format(
            "The B-scans' positions are {:.1f} µm apart, but the file also states {:.1f} µm. The "
            "positions are used; check the scale.",
            *info.um_between, *stated));
    }
    if (!pixel) info.scale_note = "the fundus image's scale";
    if (!on_fundus) {
        if (info.pattern != Pattern::raster) info.um_between.reset();
        drop_unlikely_scale(info);
        if (info.pattern == Pattern::raster && !info.um_between) info.pattern = Pattern::unknown;
    }
    check_scale(info, pixel ? ScaleOrigin::read : ScaleOrigin::computed);
}

}  // namespace ezmap::dicom
