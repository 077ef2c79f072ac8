#pragma once

#include <string>

#include "report/drawing/findings.hpp"
#include "study/agreement/analysis.hpp"

namespace ezmap {

/// Without plots, which `agreement_plots` adds.
Findings agreement_findings(const Agreement& agreement);

/// A row for each pair, from which the plots can be drawn elsewhere.
std::string pairs_csv(const Agreement& agreement);

}  // namespace ezmap
