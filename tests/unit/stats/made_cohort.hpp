#pragma once

#include <random>
#include <vector>

#include "stats/mixed_model.hpp"

namespace ezmap::testing {

/// The same numbers in every standard library, and in lme4_reference.R.
class Draws {
public:
    explicit Draws(int seed) : random_(seed * 7919U) {}

    double uniform();
    double normal();

private:
    std::minstd_rand random_;
};

struct CohortRecipe {
    int seed = 1;
    int patients = 0;
    int arms = 0;        ///< 0: none; 1: three, of patients; 2: treated and fellow eyes.
    double pairs = 0.7;  ///< The share of patients with two eyes.
    int most_visits = 7;
    double eye_slope_sd = 0.15;
};

/// Eyes that lose 0.7 a year, or 0.2 less for each later arm, seen at uneven times.
std::vector<EyeValues> made_cohort(const CohortRecipe& recipe);

}  // namespace ezmap::testing
