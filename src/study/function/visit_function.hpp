#pragma once

#include <optional>
#include <string>
#include <vector>

#include "perimetry/structure_function.hpp"
#include "study/study.hpp"

namespace ezmap {

/// An examination that is further from its scan than this says little about it.
inline constexpr int most_days_apart = 90;

/// A visit's mean sensitivity, as follow-up takes it.
struct VisitSensitivity {
    std::optional<double> db;
    std::string why_none;  ///< As in "it has no examination".
    /// The examination's instrument and number of points: visits that differ here are not alike.
    std::string method;
    std::vector<std::string> flags;
};

/// By the grading of record, whose numbers must have been fetched, and the visit's mesopic
/// examination nearest in date; of several on that day, the one added or placed last.
VisitSensitivity sensitivity_at(const Study& study, ScanId visit, const FunctionMeasure& measure);

/// What to beware of in an examination that lies so on that scan.
std::vector<std::string> cautions_on(const Examination* examination,
                                     const Registration& registration, const ScanInfo& info);

}  // namespace ezmap
