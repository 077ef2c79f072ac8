#pragma once

#include <vector>

#include "report/drawing/plot.hpp"
#include "study/agreement/analysis.hpp"

namespace ezmap {

/// Bland-Altman, the scatter and, where there is Dice, Dice against area. A point's `source` is its
/// method, and its item a place among that method's. `log` is for the first's and the last's axis
/// of size.
std::vector<Plot> agreement_plots(const Agreement& agreement, bool log);

/// As many as tell the differences apart.
int decimals_of(const Differences& differences);

}  // namespace ezmap
