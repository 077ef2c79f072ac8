#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scan/image.hpp"
#include "scan/point.hpp"

namespace ezmap {

enum class Eye : std::uint8_t { unknown, right, left };

/// Where the lateral scale came from.
enum class ScaleOrigin : std::uint8_t { unknown, read, computed, preset, entered };

/// Only a raster has an area. A stack of images is `unknown` until its spacing is entered.
enum class Pattern : std::uint8_t { unknown, raster, line, radial, circle };

struct Date {
    int year = 0;
    int month = 0;
    int day = 0;

    friend auto operator<=>(const Date&, const Date&) = default;
};

/// Personal data. It leaves the program only where the user asks for that.
struct Identity {
    std::string name;
    std::string patient_number;
    std::optional<Date> birth_date;

    friend bool operator==(const Identity&, const Identity&) = default;
};

/// Where a B-scan runs, in the file's own mm from the fundus image's top-left corner.
struct BScanPath {
    enum class Shape : std::uint8_t { line, clockwise_circle, anticlockwise_circle };

    Point start_mm;
    Point end_mm;  ///< A circle's centre.
    Shape shape = Shape::line;

    friend bool operator==(const BScanPath&, const BScanPath&) = default;
};

/// Everything about a scan but its pixels. What the file does not say stays empty.
struct ScanInfo {
    std::string source;  ///< The path as the user gave it. It often holds a patient's name.
    std::string series;  ///< Tells the scans of one source apart; empty if it holds one.
    std::string format;
    std::string device;
    bool simulated = false;
    /// False for a scan that is listed but not analysed unasked, such as one of the optic disc.
    bool macular = true;

    Identity identity;
    Eye eye = Eye::unknown;
    std::optional<Date> date;

    int bscans = 0;
    int width = 0;
    int height = 0;
    Pattern pattern = Pattern::unknown;

    std::optional<double> um_across;
    std::optional<double> um_deep;
    std::optional<double> um_between;  ///< The mean, where `paths` are unevenly spaced.
    ScaleOrigin scale_origin = ScaleOrigin::unknown;
    std::string scale_note;               ///< What a computed or preset scale rests on.
    std::optional<double> width_degrees;  ///< The angle along one B-scan.

    /// One per B-scan, or none. Without them the scan's orientation on the fundus is unknown.
    std::vector<BScanPath> paths;
    bool paths_oriented = true;           ///< False if they give only the gaps between B-scans.
    std::optional<Point> fundus_size_mm;  ///< In the frame of `paths`; set if there is an image.
    std::optional<Point> grid_centre_mm;  ///< The device's own ETDRS centre, in that frame.

    std::optional<double> quality_db;  ///< The device's own; like the next, the B-scans' mean.
    std::optional<double> frames_averaged;

    bool has_stored_lines = false;
    std::vector<std::string> warnings;  ///< Sentences for the user, free of names and paths.

    friend bool operator==(const ScanInfo&, const ScanInfo&) = default;
};

/// A scan's pixels. They are large, so they may be dropped and read again.
struct ScanPixels {
    std::vector<BScan> bscans;
    Image fundus;
};

/// "OD" or "OS". Like the two below, empty for `unknown`.
std::string_view name_of(Eye eye);
std::string_view name_of(ScaleOrigin origin);
std::string_view name_of(Pattern pattern);

/// As in 2009-07-20.
std::string iso_text(Date date);

}  // namespace ezmap
