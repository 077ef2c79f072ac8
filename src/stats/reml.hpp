#pragma once

#include <vector>

#include "stats/mixed_model.hpp"
#include "stats/paired_sample.hpp"

// The linear algebra of mixed_model.hpp.
namespace ezmap {

/// The fit needs no more of an eye than its moments, so its cost does not grow with the visits.
struct EyeMoments {
    Moments moments;  ///< Of the value on time.
    int group = 0;
    std::size_t place = 0;  ///< In `MixedFit::eye_lines`.

    /// Any that fits, where all scans are of one time.
    [[nodiscard]] StraightLine own_line() const;
    [[nodiscard]] double scatter() const;
};

/// Times and values have a mean of 0 and an SD of 1.
struct RemlProblem {
    std::vector<std::vector<EyeMoments>> patients;
    int groups = 1;
    RandomTerms terms;
};

/// Empty if it finds no optimum.
std::optional<MixedFit> solve_reml(const RemlProblem& problem);

}  // namespace ezmap
