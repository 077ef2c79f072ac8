#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "formats/catalog.hpp"
#include "scan/error.hpp"

// What the readers of all formats share.
namespace ezmap {

/// A sound file that holds no scan. In a folder beside scans, it is only left out.
class NoScanError : public InputError {
public:
    using InputError::InputError;
};

inline constexpr const char* cut_off_refusal =
    "The file is cut off before its first complete B-scan. Copy or export it again.";
inline constexpr const char* photograph_refusal =
    "This is a fundus photograph, with no OCT in it. Export the OCT scan.";
inline constexpr const char* flow_refusal =
    "This is angiography data, which shows blood flow and no structure. Open the structural scan "
    "that was taken with it.";
inline constexpr const char* memory_refusal = "There is not enough memory to read it.";

/// A reader fills `info_` as it indexes its file, and then calls `check_scale`.
class IndexedScan : public ScanReader {
public:
    [[nodiscard]] const ScanInfo& info() const final { return info_; }
    [[nodiscard]] Image read_fundus() const override { return {}; }
    [[nodiscard]] std::optional<Grading> read_stored_lines() const override { return std::nullopt; }

protected:
    ScanInfo info_;
};

using ScanPointer = std::shared_ptr<const ScanReader>;

/// Adds one scan of a file that may hold several, or its failure, which leaves the others be.
/// What is no scan fails only if it was named.
void add_series(Catalog& catalog, const ScanInfo& named, const std::function<CatalogEntry()>& open,
                InputFile::Role role = InputFile::Role::named);

/// Throws InputError beyond the limit.
void require_series_count(std::size_t count);
void require_record_count(std::size_t count);

/// Whether an image has pixels, and is within the limits. The second throws InputError if not.
bool is_image_size(std::int64_t width, std::int64_t height);
void require_image_size(std::int64_t width, std::int64_t height);

/// Throws InputError for a scan without pixels, or beyond the limits.
void set_dimensions(ScanInfo& info, std::int64_t bscans, std::int64_t width, std::int64_t height);

/// Empty for zero and for nonsense, which is how files say that they have no scale.
std::optional<double> um_from_mm(std::optional<double> mm);

/// Whether a file's position is one at all.
bool is_usable(const std::optional<BScanPath>& path);

/// Whether it is a line of that length and direction, give or take the rounding of positions.
bool is_parallel(const BScanPath& path, Point along);

/// Sets `paths`, `pattern` and `um_between` from each B-scan's position. In a raster, those without
/// one are placed by their neighbours. Leaves `info` alone if the positions tell nothing.
void set_layout(ScanInfo& info, const std::vector<std::optional<BScanPath>>& positions);

/// Evenly spaced lines, from the first to the last.
std::vector<std::optional<BScanPath>> even_raster(const BScanPath& first, const BScanPath& last,
                                                  int count);

/// Heidelberg's and Topcon's circles start on the temporal side and go up from there.
BScanPath::Shape circle_shape(Eye eye);

/// Warns of missing B-scans. Throws InputError if there is none at all.
void note_missing_bscans(ScanInfo& info, int present);

/// Makes the scale's fields agree with each other and with the pattern.
void check_scale(ScanInfo& info, ScaleOrigin origin);

/// Derives EZ presence from the lines that a file stores. What they cannot tell is ungradable.
Grading grading_from_stored_lines(Grading lines, GradingOrigin::Kind kind);

/// The row, or NaN if it lies outside the image.
float stored_row(double row, int height);

}  // namespace ezmap
