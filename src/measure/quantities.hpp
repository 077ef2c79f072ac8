#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "measure/measurements.hpp"

// The one registry of results, for JSON, CSV, the study file, the page and the report.
namespace ezmap {

struct MeasuredEz;
struct SectorValues;

struct Quantity {
    enum class Role : std::uint8_t {
        headline,     ///< A measure that a list of scans shows.
        measure,      ///< It can be compared between gradings.
        angle,        ///< Likewise, and it is shown with the width that it is `cut_with`.
        fixed_field,  ///< Likewise, but worth showing only where the EZ leaves the scan.
        detail,
        bound,  ///< An end of an interval.
        aside,  ///< Worth showing only where it is not zero.
    };

    std::string_view key;
    std::string_view label;
    std::string_view unit;
    int decimals = 0;
    Role role = Role::detail;
    /// Where `measure` leaves it, if it finds it on its way. Otherwise, how it is computed.
    Measurements::Value field = nullptr;
    std::optional<double> (*compute)(const MeasuredEz&) = nullptr;
    /// For a computed one: it is a lower bound whenever this is.
    Measurements::Value cut_with = nullptr;
    /// For an end of an interval, the key of the quantity that it is shown with.
    std::string_view bound_of;

    [[nodiscard]] bool is_measure() const { return role < Role::detail; }
    /// Whether it has a line of its own among these results.
    [[nodiscard]] bool is_listed(const Measurements& measurements) const;
    [[nodiscard]] std::optional<double> of(const Measurements& measurements) const;
    [[nodiscard]] bool is_lower_bound(const Measurements& measurements) const;
    /// For stored results.
    void set(Measurements& measurements, double value, bool lower_bound = false) const;
};

std::span<const Quantity> all_quantities();

/// The keys of those that can be compared between gradings.
std::vector<std::string> measure_keys();

/// The key must be known.
std::optional<double> value_of(std::string_view key, const Measurements& measurements);

/// The area, or the width of a scan that has no area.
const Quantity& main_quantity(const Measurements& measurements);

/// What each ETDRS sector has.
struct SectorQuantity {
    std::string_view key;  ///< Empty if tables of results leave it out.
    std::string_view label;
    std::string_view short_label;
    std::string_view unit;
    int decimals = 0;
    std::optional<double> SectorValues::* value = nullptr;

    /// The number alone; "–" if it is unknown.
    [[nodiscard]] std::string text(const SectorValues& sector) const;
};

std::span<const SectorQuantity> sector_quantities();

/// Null for an unknown key.
const Quantity* find_quantity(std::string_view key);

/// As in "24.63 mm²".
std::string amount_text(double value, int decimals, std::string_view unit);

/// As in "24.63 mm²" or "≥ 51.20 mm²"; "–" if it is unknown.
std::string value_text(const Quantity& quantity, const Measurements& measurements);

std::optional<Bounds> interval_of(const Quantity& quantity, const Measurements& measurements);

/// As in "23.90–25.41 mm²" or "at least 50.11 mm²"; empty without an interval.
std::string interval_text(const Quantity& quantity, const Measurements& measurements);

/// As in "20.6°" for a width; empty for any other quantity, and where the angle is unknown.
std::string angle_text(const Quantity& quantity, const Measurements& measurements);

/// As in "Left eye (OS), 2009-07-20".
std::string visit_text(const ScanInfo& info);

/// As in "raster, 31 B-scans of 768 × 496 pixels, Heidelberg Spectralis".
std::string pattern_text(const ScanInfo& info);

/// As in "10.89 µm across, 3.87 µm deep, 232.3 µm between B-scans (read from the file)".
std::string scale_text(const ScanInfo& info);

/// As in "automatic, default method" or "the device's automatic lines".
std::string origin_text(const GradingOrigin& origin);

/// The model's name and hash; empty if no network ran.
std::string model_text(const GradingOrigin& origin);

/// A line of results for people.
struct ResultLine {
    std::string_view key;
    std::string_view label;
    std::string text;  ///< With its interval, if that has both ends, and its angle.
};

/// Those that are listed.
std::vector<ResultLine> result_lines(const Measurements& measurements);

/// A column of CSV or a member of JSON. `monostate` is null.
struct Field {
    using Value = std::variant<std::monostate, std::int64_t, double, std::string,
                               std::vector<std::string>, bool>;

    std::string key;
    Value value;
};
using Record = std::vector<Field>;

/// Both are null for an empty value.
Field::Value number_value(std::optional<double> value);
Field::Value text_value(std::string_view text);

/// `format` to `scale_origin` and `warnings`. It names neither the source nor the patient.
Record scan_record(const ScanInfo& info);

/// `scan_record` and the scan's own `flags`.
Record info_record(const ScanInfo& info);

/// `scan_record`, then `method` to `lower_bounds`. Every scan has the same keys in the same order.
Record result_record(const ScanInfo& info, const GradingOrigin& origin,
                     const Measurements& measurements);

}  // namespace ezmap
