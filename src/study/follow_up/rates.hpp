#pragma once

#include <optional>
#include <string>
#include <vector>

#include "stats/progression.hpp"
#include "study/agreement/left_out.hpp"

namespace ezmap {

/// One eye's values over time.
struct EyeSeries {
    std::string name;
    std::optional<int> patient;
    std::vector<Observation> observations;
    Progression fit;
    std::vector<std::string> gradings;  ///< The names of those in the rate; none for a table.
    std::vector<std::string> groups;    ///< The arms that its visits name: one, if all is well.
    bool has_lower_bounds = false;
    std::vector<std::string> warnings;  ///< What to beware of, in sentences.

    /// Unless it is empty, or known in any letter case.
    void add_group(const std::string& group);
};

/// What the series are of, and how to judge them.
struct SeriesKind {
    std::string quantity;
    std::string unit;
    bool dated = false;              ///< Times are years since 1970.
    NoiseBand noise;                 ///< If it `has_area_band`.
    std::string key;                 ///< Empty unless it is one of our measures.
    std::optional<double> own_band;  ///< Otherwise the site's own, in `unit`.
    std::optional<int> decimals;

    [[nodiscard]] bool is_area() const { return unit == "mm²"; }
    /// What `RatePlan::own_bands` calls it.
    [[nodiscard]] const std::string& band_key() const { return key.empty() ? quantity : key; }
    [[nodiscard]] bool has_area_band() const {
        return key.empty() ? is_area() : key.starts_with("ez_area_");
    }
};

struct Cohort {
    SeriesKind kind;
    std::vector<EyeSeries> eyes;
    LeftOut left_out;
    std::vector<std::string> notes;
    std::vector<std::string> footnotes;
    std::vector<std::string> choices;  ///< Which values the user had count, in sentences.
    std::string reading;               ///< How a table was read.

    /// Over the eyes that have each. Intervals allow for two eyes being one patient's.
    int eyes_with_slope = 0;
    int eyes_with_percent = 0;
    std::optional<Estimate> mean_slope_per_year;
    std::optional<Estimate> mean_percent_per_year;
};

/// Fits every eye, and takes the means.
void fit_cohort(Cohort& cohort);

/// As in "2009-07-20" or "year 2.5".
std::string time_text(const SeriesKind& kind, double years);

/// Why a rate or an interval is missing.
std::vector<std::string> notes_on_fit(const Progression& fit);

}  // namespace ezmap
