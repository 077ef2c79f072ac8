#pragma once

#include <string>
#include <vector>

#include "measure/quantities.hpp"
#include "perimetry/structure_function.hpp"
#include "report/drawing/findings.hpp"
#include "report/map_layers.hpp"

namespace ezmap {

/// The MAIA's whole range.
inline constexpr ColourBar sensitivity_bar{.high = 36, .unit = "dB"};

Rgba colour_of(const TestPoint& point);

/// As in "24" or "< 0".
std::string threshold_text(const TestPoint& point);

/// As in "Point 12: 24 dB · EZ 100 % · 430 µm inside its edge".
std::string point_text(const PointOnScan& point);

/// An examination on one grading of its scan. It shows neither the source nor the patient.
struct FunctionReport {
    const Examination& examination;
    const Registration& registration;
    const ScanInfo& info;
    const GradingOrigin& origin;
    const Measurements& measurements;
    const StructureFunction& laid;
    std::vector<std::string> notes;  ///< On how it was read.
};

std::vector<Record> point_records(const StructureFunction& laid);
Record summary_record(const FunctionReport& report);

/// With a plot against distance and one against each thickness, whose items are places in
/// `laid.points`.
Findings function_findings(const FunctionReport& report);

/// The points, the fixation and the EZ's outline. `ground` is in the infrared image's pixels, and
/// may be empty.
Plot function_map(const FunctionReport& report, const Image& ground);

/// A self-contained page with the map, every point and, unless it is empty, the chequerboard.
std::string function_html(const FunctionReport& report, const Image& ground,
                          const Image& chequerboard);

}  // namespace ezmap
