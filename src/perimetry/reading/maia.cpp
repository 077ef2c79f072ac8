// The header is a label on one line and its values on the next. Its loci, like the trace, are in
// degrees from the picture's top-left corner. The table's points are from the first locus, PRL_i.

#include "perimetry/reading/maia.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "formats/common/metadata.hpp"
#include "formats/common/text.hpp"
#include "formats/table/cell_text.hpp"
#include "perimetry/reading/cells.hpp"
#include "scan/error.hpp"

namespace ezmap {
namespace {

constexpr int most_header_rows = 100;
constexpr int exported_pixels = 1024;
constexpr double field_deg = 36.5;

/// A label with a comma is two cells, once a spreadsheet has saved it.
std::string row_key(const Sheet& sheet, int row) {
    std::string key;
    for (const Sheet::Cell& cell : sheet.cells(row)) key += name_key(sheet.text(cell));
    return key;
}

std::optional<int> row_with(const Sheet& sheet, std::string_view key) {
    for (int row = 0; row < std::min(sheet.row_count(), most_header_rows); ++row) {
        if (contains(row_key(sheet, row), key)) return row;
    }
    return std::nullopt;
}

/// Empty if the label is missing, or the next one follows it sooner.
std::string_view value_of(const Sheet& sheet, std::string_view label, int line = 1) {
    int lines_below = -1;
    for (int row = 0; row < std::min(sheet.row_count(), most_header_rows); ++row) {
        if (sheet.text(sheet.cells(row).back()).ends_with(':')) {
            if (lines_below >= 0) break;
            if (contains(row_key(sheet, row), label)) lines_below = 0;
        } else if (lines_below >= 0) {
            lines_below += 1;
            if (lines_below == line) return sheet.text(sheet.cells(row).front());
        }
    }
    return {};
}

std::optional<Point> locus_of(const Sheet& sheet, std::string_view label) {
    const auto x = small_number(value_of(sheet, label, 1));
    const auto y = small_number(value_of(sheet, label, 2));
    const auto is_sound = [](std::optional<double> deg) {
        return deg && *deg > 0 && *deg < Examination::farthest_deg;
    };
    return is_sound(x) && is_sound(y) ? std::optional(Point{*x, *y}) : std::nullopt;
}

/// The table under the header.
struct Columns {
    const Sheet& sheet;
    int names_row = 0;

    [[nodiscard]] std::optional<int> find(std::string_view key) const {
        for (const Sheet::Cell& cell : sheet.cells(names_row)) {
            if (name_key(sheet.text(cell)) == key) return cell.column;
        }
        return std::nullopt;
    }
    [[nodiscard]] int need(std::string_view name) const {
        if (const auto column = find(name_key(name))) return *column;
        throw InputError(fmt::format("Its table has no column {}. Export it again.", name));
    }
};

Columns columns_of(const Sheet& sheet) {
    if (const std::optional<int> row = row_with(sheet, "xdeg")) return {sheet, *row};
    throw InputError("It is cut off: no table follows its header. Export it again.");
}

// The ratio is printed to three digits, as 0.0356, and the instrument draws and tracks at a whole
// 28 pixels to the degree. The printed one would put points at the far side 3 pixels out.
double pixels_per_degree_of(const Sheet& sheet) {
    const double ratio = small_number(value_of(sheet, "pix2deg")).value_or(0);
    if (!(ratio > 0.001 && ratio < 1))
        throw InputError("Its header has no Pix2deg ratio, so its picture has no scale.");
    const double whole = std::round(1 / ratio);
    return std::abs(whole * ratio - 1) < 0.005 ? whole : 1 / ratio;
}

std::optional<Date> date_of(const Sheet& sheet, std::vector<std::string>& notes) {
    const auto date = parse_written_date(value_of(sheet, "examdate"));
    if (date && !date->may_start_with_year) {
        if (!date->day_first) return date->month_first;
        if (!date->month_first || date->day_first == date->month_first) return date->day_first;
    }
    notes.emplace_back("The examination's date is missing or ambiguous, and is not used.");
    return std::nullopt;
}

void read_points(Examination& examination, const Sheet& sheet) {
    const Columns columns = columns_of(sheet);
    examination.scotopic = !columns.find("threshold") && columns.find("cthreshold");
    const int id = columns.need("ID");
    const int x = columns.need("x_deg");
    const int y = columns.need("y_deg");
    const int db = columns.need(examination.scotopic ? "C-Threshold" : "Threshold");
    const std::optional<int> red = columns.find("rthreshold");
    std::set<int> ids;
    for (int row = columns.names_row + 1; row < sheet.row_count(); ++row) {
        const int number = sheet.rows()[row].number;
        const double point_id = small_number(sheet.text(row, id)).value_or(-1);
        if (!(point_id >= 0 && point_id < 1e9) || point_id != std::floor(point_id) ||
            !ids.insert(static_cast<int>(point_id)).second) {
            throw InputError(fmt::format("Row {} is no point with an ID of its own.", number));
        }
        // It lies on the disc, and tests attention.
        if (point_id == 0) continue;
        TestPoint point{static_cast<int>(point_id),
                        degrees_in(sheet.text(row, x), sheet.text(row, y), number),
                        threshold_in(sheet.text(row, db), number)};
        if (red && !means_missing(sheet.text(row, *red)))
            point.red_threshold_db = threshold_in(sheet.text(row, *red), number);
        add_point(examination, point);
    }
    if (examination.points.empty()) throw InputError("Its table has no points.");
}

void check_mean(const Examination& examination, const Sheet& sheet,
                std::vector<std::string>& notes) {
    const auto stated_db = small_number(value_of(sheet, "averagesensitivity"));
    double mean_db = 0;
    for (const TestPoint& point : examination.points)
        mean_db += point.threshold_db / examination.points.size();
    if (!stated_db || examination.scotopic || std::abs(mean_db - *stated_db) < 0.1) return;
    notes.push_back(fmt::format(
        "The points' mean is {:.1f} dB, but the file's header says {:.1f}: it may be cut off or "
        "edited.",
        mean_db, *stated_db));
}

}  // namespace

MaiaFile maia_file_in(const Sheet& sheet) {
    if (!row_with(sheet, "maiasn") && !row_with(sheet, "pix2deg")) return MaiaFile::none;
    return row_with(sheet, "ydegtime") ? MaiaFile::fixation : MaiaFile::thresholds;
}

std::vector<std::string> maia_numbers(const Sheet& sheet) {
    return {std::string(value_of(sheet, "patientid")), std::string(value_of(sheet, "examid"))};
}

Examination read_maia_thresholds(const Sheet& sheet, std::vector<std::string>& notes) {
    using Device = Examination::Device;
    const bool simulated = equal_ignoring_case(value_of(sheet, "maiasn"), "simulated");
    Examination examination{
        .device = simulated ? Device::simulated : Device::maia,
        .eye = eye_from(value_of(sheet, "eye")),
        .date = date_of(sheet, notes),
        .fixation_losses_percent = small_number(value_of(sheet, "fixationlosses")),
        .has_picture = true};
    read_points(examination, sheet);
    check_mean(examination, sheet, notes);
    const std::optional<Point> origin_deg = locus_of(sheet, "prlipos");
    if (!origin_deg)
        throw InputError("Its header has no PRL_i, from which its points are measured.");
    examination.pixels_per_degree = pixels_per_degree_of(sheet);
    examination.origin_pixel = *origin_deg * *examination.pixels_per_degree;
    if (const auto mean = locus_of(sheet, "prlfpos"))
        examination.fixation_deg = *mean - *origin_deg;
    return examination;
}

void add_maia_fixation(Examination& examination, const Sheet& sheet) {
    const Columns columns = columns_of(sheet);
    const int x = columns.need("x_deg");
    const int y = columns.need("y_deg");
    const Point origin_deg = examination.origin_pixel * (1 / *examination.pixels_per_degree);
    // The first seconds, which fixed the grid's origin, are a table of their own.
    int first = columns.names_row + 1;
    for (int row = first; row < sheet.row_count(); ++row) {
        const std::string key = name_key(sheet.text(sheet.cells(row).front()));
        if (key == "fixationpoints" || key == "xdeg") first = row + 1;
    }
    const int samples = sheet.row_count() - first;
    const int stride = 1 + samples / static_cast<int>(Examination::most_fixation_samples);
    std::vector<Point> cloud;
    Point mean;
    for (int row = first; row < sheet.row_count(); ++row) {
        const Point deg =
            degrees_in(sheet.text(row, x), sheet.text(row, y), sheet.rows()[row].number) -
            origin_deg;
        mean = mean + deg * (1. / samples);
        if ((row - first) % stride == 0)
            cloud.push_back({std::round(deg.x * 100) / 100, std::round(deg.y * 100) / 100});
    }
    if (!examination.fixation_deg && samples > 0) examination.fixation_deg = mean;
    examination.fixation_cloud = std::move(cloud);
}

void fit_maia_picture(Examination& examination, int width, int height) {
    double& pixels_per_degree = *examination.pixels_per_degree;
    const bool is_of_exported_size =
        std::abs(exported_pixels / pixels_per_degree - field_deg) < 0.5;
    if (!is_of_exported_size || (width == exported_pixels && height == exported_pixels)) return;
    if (width != height) {
        throw InputError(fmt::format(
            "Its picture has {} x {} pixels, but a MAIA's is square: it was cut or framed, and the "
            "points have lost their place on it. Export it again.",
            width, height));
    }
    const double resized = 1. * width / exported_pixels;
    pixels_per_degree *= resized;
    examination.origin_pixel = examination.origin_pixel * resized;
}

}  // namespace ezmap
