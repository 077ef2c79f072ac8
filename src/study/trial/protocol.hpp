#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "scan/scan.hpp"

namespace ezmap {

struct PlannedVisit {
    std::string name;
    int day = 0;          ///< After the baseline, which is day 0.
    int window_days = 0;  ///< Either side of it.

    friend bool operator==(const PlannedVisit&, const PlannedVisit&) = default;
};

/// What a trial asks of its scans and its readers. What is empty is not checked.
struct Protocol {
    enum class Eyes : std::uint8_t { as_at_baseline, both, right, left };
    /// What becomes final where two readings are within the tolerance.
    enum class Rule : std::uint8_t { mean, primary };
    enum class Start : std::uint8_t { blank, model };

    std::string name;
    std::vector<PlannedVisit> visits;  ///< By day.
    Eyes eyes = Eyes::as_at_baseline;

    Pattern pattern = Pattern::unknown;
    std::optional<double> bscans;
    std::optional<double> ascans;
    std::optional<double> width_degrees;
    std::optional<double> least_quality_db;
    std::optional<double> least_frames_averaged;
    std::optional<double> most_fovea_offset_mm;

    std::optional<double> eligible_least_area_mm2;
    std::optional<double> eligible_most_area_mm2;
    std::optional<double> eligible_least_width_um;
    std::optional<double> eligible_most_width_um;

    Start start = Start::blank;
    std::optional<double> repeat_percent;
    /// Readings must be within either of the first two, and reach the third.
    std::optional<double> tolerance_mm2;
    std::optional<double> tolerance_percent;
    std::optional<double> least_dice;
    Rule rule = Rule::mean;
    std::string primary_reader;

    friend bool operator==(const Protocol&, const Protocol&) = default;
};

}  // namespace ezmap
