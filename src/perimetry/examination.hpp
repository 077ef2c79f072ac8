#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "scan/scan.hpp"

// Positions are in degrees from the grid's origin, to the right and down on the fundus picture.
// That is to the right and up in the visual field.
namespace ezmap {

struct TestPoint {
    /// What the MAIA writes for a stimulus that was never seen, and counts in its means.
    static constexpr double unseen_db = -1;

    int id = 0;
    Point deg;
    double threshold_db = 0;  ///< Of a scotopic examination, the cyan stimulus's.
    std::optional<double> red_threshold_db;

    [[nodiscard]] bool seen() const { return threshold_db >= 0; }

    friend bool operator==(const TestPoint&, const TestPoint&) = default;
};

/// One eye's microperimetry. It holds nothing that names the patient or the instrument.
struct Examination {
    enum class Device : std::uint8_t { maia, other, simulated };

    static constexpr std::size_t most_points = 2000;
    static constexpr std::size_t most_fixation_samples = 400;
    static constexpr double farthest_deg = 90;
    static constexpr double most_db = 60;
    static constexpr double stimulus_deg = 0.43;  ///< Across a Goldmann III.

    Device device = Device::other;
    bool scotopic = false;
    Eye eye = Eye::unknown;
    std::optional<Date> date;
    std::vector<TestPoint> points;

    std::optional<Point> fixation_deg;  ///< Its mean over the examination.
    std::vector<Point> fixation_cloud;  ///< Samples at even steps through the trace.
    std::optional<double> fixation_losses_percent;

    /// Without a picture, a degree stands in for its pixel.
    bool has_picture = false;
    Point origin_pixel;
    /// Where the instrument does not say, the registration and the scan's angle do.
    std::optional<double> pixels_per_degree;

    friend bool operator==(const Examination&, const Examination&) = default;
};

/// What is to be laid on a scan: an examination, a fundus picture, or both.
struct Overlay {
    std::shared_ptr<const Examination> examination;
    Image picture;
    std::string source;              ///< It may hold a patient's name.
    std::vector<std::string> notes;  ///< On how it was read; free of names and paths.
};

}  // namespace ezmap
