#include "stats/made_cohort.hpp"

#include <cmath>
#include <numbers>

namespace ezmap::testing {

double Draws::uniform() { return static_cast<double>(random_()) / std::minstd_rand::modulus; }

double Draws::normal() {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
}

std::vector<EyeValues> made_cohort(const CohortRecipe& recipe) {
    Draws draws(recipe.seed);
    std::vector<EyeValues> cohort;
    for (int patient = 0; patient < recipe.patients; ++patient) {
        const double size = draws.normal();
        const double slope = -0.7 - 0.12 * size + 0.25 * draws.normal();
        const int eyes = draws.uniform() < recipe.pairs ? 2 : 1;
        for (int eye = 0; eye < eyes; ++eye) {
            EyeValues values{patient};
            if (recipe.arms > 0)
                values.group = recipe.arms == 1 ? patient % 3 : (patient + eye) % 2;
            const StraightLine line{
                20 + 4 * size + draws.normal(),
                slope + 0.2 * values.group + recipe.eye_slope_sd * draws.normal()};
            const int visits = 1 + static_cast<int>(recipe.most_visits * draws.uniform());
            double years = 0;
            for (int visit = 0; visit < visits; ++visit) {
                values.observations.push_back({years, line.at(years) + 0.4 * draws.normal()});
                years += 0.3 + draws.uniform();
            }
            cohort.push_back(std::move(values));
        }
    }
    return cohort;
}

}  // namespace ezmap::testing
