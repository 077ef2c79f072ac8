#include "formats/common/indexed_scan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <new>

#include "formats/limits.hpp"
#include "scan/error.hpp"
#include "scan/geometry.hpp"

namespace ezmap {
namespace {

using Shape = BScanPath::Shape;

BScanPath between(const BScanPath& a, const BScanPath& b, double fraction) {
    return {.start_mm = a.start_mm + (b.start_mm - a.start_mm) * fraction,
            .end_mm = a.end_mm + (b.end_mm - a.end_mm) * fraction};
}

Pattern pattern_of(const std::vector<BScanPath>& paths) {
    const auto circles = std::ranges::count_if(
        paths, [](const BScanPath& path) { return path.shape != Shape::line; });
    if (circles == std::ssize(paths)) return Pattern::circle;
    if (circles > 0) return Pattern::radial;

    const Point along = paths.front().end_mm - paths.front().start_mm;
    const auto runs_along = [along](const BScanPath& path) { return is_parallel(path, along); };
    if (!std::ranges::all_of(paths, runs_along)) return Pattern::radial;
    return mean_spacing_mm(paths).value_or(0) > 5e-4 ? Pattern::raster : Pattern::line;
}

/// Whether every B-scan lies beyond the one before it, give or take the rounding of positions.
bool is_in_order(const std::vector<BScanPath>& paths) {
    const Point along = paths.front().end_mm - paths.front().start_mm;
    Point normal = Point{-along.y, along.x} * (1 / length(along));
    if (dot(paths.back().start_mm - paths.front().start_mm, normal) < 0) normal = normal * -1;
    const auto steps_back = [normal](const BScanPath& a, const BScanPath& b) {
        return dot(b.start_mm - a.start_mm, normal) < -0.002;
    };
    return std::ranges::adjacent_find(paths, steps_back) == paths.end();
}

bool has_value(const Grading& grading, Line line) {
    return std::ranges::any_of(grading.bscans, [line](const GradedBScan& bscan) {
        return std::ranges::any_of(bscan.line(line), [](float row) { return !std::isnan(row); });
    });
}

}  // namespace

void add_series(Catalog& catalog, const ScanInfo& named, const std::function<CatalogEntry()>& open,
                InputFile::Role role) {
    const std::string which = named.series.empty() ? "" : "Series " + named.series + ": ";
    try {
        catalog.scans.push_back(open());
    } catch (const NoScanError& error) {
        (role == InputFile::Role::named ? catalog.failures : catalog.left_out)
            .push_back({named.source, which + error.what()});
    } catch (const InputError& error) {
        catalog.failures.push_back({named.source, which + error.what()});
    } catch (const std::bad_alloc&) {
        catalog.failures.push_back({named.source, which + memory_refusal});
    }
}

void require_series_count(std::size_t count) {
    if (count <= limits::series) return;
    throw InputError(fmt::format(
        "The file is beyond the limit of {} series. Export fewer at a time.", limits::series));
}

void require_record_count(std::size_t count) {
    if (count <= limits::records) return;
    throw InputError(fmt::format("The file is beyond the limit of {} records.", limits::records));
}

bool is_image_size(std::int64_t width, std::int64_t height) {
    return std::min(width, height) > 0 && std::max(width, height) <= limits::image_side &&
           width * height <= limits::image_pixels;
}

void require_image_size(std::int64_t width, std::int64_t height) {
    if (width <= 0 || height <= 0) {
        throw InputError("The file is damaged: it gives an image no size.");
    }
    if (!is_image_size(width, height)) {
        throw InputError(fmt::format(
            "An image of {} x {} pixels is beyond the limit of {} a side and {} million in all.",
            width, height, limits::image_side, limits::image_pixels / 1'000'000));
    }
}

void set_dimensions(ScanInfo& info, std::int64_t bscans, std::int64_t width, std::int64_t height) {
    require_image_size(width, height);
    if (bscans <= 0) throw InputError("The file holds no B-scan.");
    if (bscans > limits::bscans || bscans * width > limits::scan_ascans ||
        bscans * width * height > limits::scan_voxels) {
        throw InputError(
            fmt::format("A scan of {} B-scans of {} x {} pixels is beyond the limit of {} B-scans, "
                        "{} million A-scans and {} million pixels.",
                        bscans, width, height, limits::bscans, limits::scan_ascans / 1'000'000,
                        limits::scan_voxels / 1'000'000));
    }
    info.bscans = static_cast<int>(bscans);
    info.width = static_cast<int>(width);
    info.height = static_cast<int>(height);
}

std::optional<double> um_from_mm(std::optional<double> mm) {
    if (!mm || !(*mm > 1e-5 && *mm < 100)) return std::nullopt;
    return *mm * 1000;
}

bool is_usable(const std::optional<BScanPath>& path) {
    return path && length(path->start_mm) < 1000 && length(path->end_mm) < 1000 &&
           length_mm(*path) > 1e-3;
}

bool is_parallel(const BScanPath& path, Point along) {
    return path.shape == Shape::line &&
           length(path.end_mm - path.start_mm - along) < 0.03 * length(along);
}

void set_layout(ScanInfo& info, const std::vector<std::optional<BScanPath>>& positions) {
    std::vector<int> known;
    std::vector<BScanPath> paths;
    for (int bscan = 0; bscan < std::ssize(positions); ++bscan) {
        if (!is_usable(positions[bscan])) continue;
        known.push_back(bscan);
        paths.push_back(*positions[bscan]);
    }
    if (known.size() < std::min<std::size_t>(positions.size(), 2) || known.empty()) return;

    info.pattern = pattern_of(paths);
    if (info.pattern == Pattern::raster && !is_in_order(paths)) {
        info.pattern = Pattern::line;
        info.warnings.emplace_back(
            "The B-scans' positions are out of order, so they make no map and no area.");
    }
    info.paths.clear();
    std::size_t next = 1;
    for (int bscan = 0; bscan < std::ssize(positions); ++bscan) {
        while (next + 1 < known.size() && known[next] < bscan) ++next;
        if (is_usable(positions[bscan])) {
            info.paths.push_back(*positions[bscan]);
        } else if (info.pattern == Pattern::raster) {
            const double fraction =
                static_cast<double>(bscan - known[next - 1]) / (known[next] - known[next - 1]);
            info.paths.push_back(between(paths[next - 1], paths[next], fraction));
        } else {
            info.paths.push_back(paths[next - 1]);
        }
    }
    info.um_between = um_from_mm(mean_spacing_mm(info.paths));
}

std::vector<std::optional<BScanPath>> even_raster(const BScanPath& first, const BScanPath& last,
                                                  int count) {
    std::vector<std::optional<BScanPath>> paths(count);
    for (int bscan = 0; bscan < count; ++bscan) {
        paths[bscan] = between(first, last, count > 1 ? bscan / (count - 1.0) : 0.5);
    }
    return paths;
}

BScanPath::Shape circle_shape(Eye eye) {
    return eye == Eye::left ? Shape::anticlockwise_circle : Shape::clockwise_circle;
}

void note_missing_bscans(ScanInfo& info, int present) {
    if (present <= 0) throw InputError(cut_off_refusal);
    if (present >= info.bscans) return;
    const int missing = info.bscans - present;
    info.warnings.push_back(fmt::format("{} of {} B-scans {} missing, and ungradable.", missing,
                                        info.bscans, missing == 1 ? "is" : "are"));
}

void check_scale(ScanInfo& info, ScaleOrigin origin) {
    if (info.bscans == 1 && info.pattern != Pattern::circle) info.pattern = Pattern::line;
    if (info.pattern != Pattern::raster) info.um_between.reset();
    if (info.pattern == Pattern::circle) info.macular = false;
    info.scale_origin = info.um_across ? origin : ScaleOrigin::unknown;
    if (!info.um_across) info.scale_note.clear();
    if (info.width_degrees && !(*info.width_degrees > 0.1 && *info.width_degrees < 360)) {
        info.width_degrees.reset();
    }
    const auto is_size = [](double mm) { return mm > 0.01 && mm < 1000; };
    if (info.fundus_size_mm &&
        !(is_size(info.fundus_size_mm->x) && is_size(info.fundus_size_mm->y))) {
        info.fundus_size_mm.reset();
    }
}

Grading grading_from_stored_lines(Grading lines, GradingOrigin::Kind kind) {
    lines.origin = {.kind = kind, .method = "file"};
    // Most devices draw no EZ line at all, which says nothing about the EZ.
    const bool tells_presence = has_value(lines, Line::prpe) &&
                                (kind != GradingOrigin::Kind::device || has_value(lines, Line::ez));
    for (GradedBScan& bscan : lines.bscans) {
        derive_presence_from_lines(bscan);
        for (std::size_t column = 0; column < bscan.ez.size(); ++column) {
            const bool lone_ez = !std::isnan(bscan.line(Line::ez)[column]) &&
                                 std::isnan(bscan.line(Line::prpe)[column]);
            if (!tells_presence || lone_ez) bscan.ez[column] = EzState::ungradable;
        }
    }
    return lines;
}

float stored_row(double row, int height) {
    return row >= 0 && row <= height ? static_cast<float>(row)
                                     : std::numeric_limits<float>::quiet_NaN();
}

}  // namespace ezmap
