#include "stats/distributions.hpp"

#include <algorithm>
#include <boost/math/distributions/chi_squared.hpp>
#include <boost/math/distributions/fisher_f.hpp>
#include <boost/math/distributions/non_central_t.hpp>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <map>

namespace ezmap {
namespace {

namespace policies = boost::math::policies;

// WebAssembly emulates long double, a hundred times slower. Degenerate data gives NaN or infinity,
// which callers turn into "no interval".
using Policy = policies::policy<policies::promote_double<false>,
                                policies::domain_error<policies::ignore_error>,
                                policies::overflow_error<policies::ignore_error>,
                                policies::evaluation_error<policies::ignore_error>>;
using StudentsT = boost::math::students_t_distribution<double, Policy>;

}  // namespace

double t_critical(double degrees_of_freedom) {
    const auto work_out = [&] { return quantile(StudentsT(degrees_of_freedom), 0.975); };
    if (degrees_of_freedom != std::floor(degrees_of_freedom)) return work_out();
    // A cohort asks for the same few values once per eye.
    thread_local std::map<double, double> known;
    const auto [entry, is_new] = known.try_emplace(degrees_of_freedom);
    if (is_new) entry->second = work_out();
    return entry->second;
}

double t_probability(double t, double degrees_of_freedom) {
    return 2 * cdf(StudentsT(degrees_of_freedom), -std::abs(t));
}

double t_power(double effect_in_se, double degrees_of_freedom) {
    // Boost's series takes long for an effect that no test could miss.
    constexpr double certain_in_se = 60;
    const boost::math::non_central_t_distribution<double, Policy> shifted(
        degrees_of_freedom, std::min(effect_in_se, certain_in_se));
    return cdf(complement(shifted, t_critical(degrees_of_freedom)));
}

double normal_quantile(double probability) {
    return quantile(boost::math::normal_distribution<double, Policy>(), probability);
}

double chi_squared_quantile(double probability, double degrees_of_freedom) {
    using ChiSquared = boost::math::chi_squared_distribution<double, Policy>;
    return quantile(ChiSquared(degrees_of_freedom), probability);
}

double f_critical(double numerator_degrees, double denominator_degrees) {
    using FisherF = boost::math::fisher_f_distribution<double, Policy>;
    return quantile(FisherF(numerator_degrees, denominator_degrees), 0.975);
}

}  // namespace ezmap
