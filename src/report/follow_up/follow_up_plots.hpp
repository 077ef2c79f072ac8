#pragma once

#include "report/drawing/plot.hpp"
#include "study/follow_up/verdict.hpp"

namespace ezmap {

/// One eye's values against time, with the fit and the noise band. A point's item is a place among
/// the eye's observations.
Plot time_plot(const SeriesKind& kind, const EyeSeries& eye);

/// Every eye from its first visit. A point's item is a place among the cohort's eyes.
Plot cohort_plot(const Cohort& cohort);

/// For its report: the one above or, for a single eye, that eye's.
std::vector<Plot> cohort_plots(const Cohort& cohort);

/// As in "2009-07-20: 24.63 mm²".
std::string observation_text(const SeriesKind& kind, Observation observation);

/// As in "−0.78 (−0.91 to −0.65) mm² a year; −3.4 (−4.0 to −2.8) % a year". Empty without a rate.
std::string rate_text(const std::optional<Estimate>& slope, const std::optional<Estimate>& percent,
                      const std::string& unit);

/// As many as a rate of these values needs.
int rate_decimals(const std::optional<Estimate>& slope, const std::string& unit);

}  // namespace ezmap
