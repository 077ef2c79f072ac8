#include "stats/mixed_model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "scan/error.hpp"
#include "stats/distributions.hpp"
#include "stats/reml.hpp"

namespace ezmap {
namespace {

RemlProblem standardised(std::span<const EyeValues> eyes, const Moments& all) {
    // Values that are all equal stay as they are, to be refused for that.
    const double value_sd = all.sum_yy > 0 ? all.sd_y() : 1;
    const double years_sd = all.sd_x();
    RemlProblem problem;
    std::unordered_map<int, std::size_t> places;
    for (std::size_t place = 0; place < eyes.size(); ++place) {
        EyeMoments eye{.group = eyes[place].group, .place = place};
        for (const Observation& scan : eyes[place].observations) {
            eye.moments.add((scan.years - all.mean_x) / years_sd,
                            (scan.value - all.mean_y) / value_sd);
        }
        const auto [patient, is_new] = places.try_emplace(eyes[place].patient, places.size());
        if (is_new) problem.patients.emplace_back();
        problem.patients[patient->second].push_back(eye);
        problem.groups = std::max(problem.groups, eye.group + 1);
    }
    return problem;
}

RandomTerms terms_for(const RemlProblem& problem) {
    bool has_pairs = false;
    double spare_scans = 0;
    double scatter = 0;
    int followed = 0;
    for (const auto& eyes : problem.patients) {
        has_pairs |= eyes.size() > 1;
        followed += std::ranges::any_of(eyes, [](const auto& e) { return e.moments.sum_xx > 0; });
        for (const EyeMoments& eye : eyes) {
            spare_scans += eye.moments.n - (eye.moments.sum_xx > 0 ? 2 : 1);
            scatter += eye.scatter();
        }
    }
    if (const int fewest = problem.groups + 2; followed < fewest) {
        throw InputError(fmt::format(
            "A mixed model needs at least {} patients with two visits, and there {} {}.", fewest,
            followed == 1 ? "is" : "are", followed));
    }
    if (spare_scans > 0 && scatter < 1e-9 * spare_scans) {
        throw InputError(
            "Every eye's values lie on a straight line, which leaves a mixed model no noise to "
            "estimate.");
    }
    const RandomTerm lowest = spare_scans > 0 ? RandomTerm::line : RandomTerm::intercept;
    return has_pairs ? RandomTerms{RandomTerm::line, lowest}
                     : RandomTerms{lowest, RandomTerm::none};
}

void restore_units(MixedFit& fit, const Moments& all) {
    const double per_year = all.sd_y() / all.sd_x();
    const double zero_years = -all.mean_x / all.sd_x();
    const auto restore_effect = [&](Effect& effect) {
        effect.value *= per_year;
        effect.se *= per_year;
    };
    restore_effect(fit.slope);
    std::ranges::for_each(fit.group_slopes, restore_effect);
    std::ranges::for_each(fit.differences, restore_effect);
    for (auto* lines : {&fit.group_lines, &fit.eye_lines}) {
        for (StraightLine& line : *lines)
            line = {all.mean_y + all.sd_y() * line.at(zero_years), per_year * line.slope};
    }
    const double variance = all.sd_y() * all.sd_y();
    for (LineVariance* of : {&fit.variances.patient, &fit.variances.eye}) {
        const double covariance = of->covariance + zero_years * of->slope;
        *of = {variance * std::max(0.0, of->intercept + zero_years * (of->covariance + covariance)),
               per_year * per_year * of->slope, all.sd_y() * per_year * covariance};
    }
    fit.variances.residual *= variance;
    const auto groups = static_cast<double>(fit.group_lines.size());
    fit.reml_criterion +=
        (all.n - 2 * groups) * std::log(variance) + 2 * groups * std::log(all.sd_x());
}

}  // namespace

std::optional<double> LineVariance::correlation() const {
    if (intercept <= 0 || slope <= 0) return std::nullopt;
    return std::clamp(covariance / std::sqrt(intercept * slope), -1.0, 1.0);
}

Estimate Effect::estimate() const {
    const double margin = t_critical(degrees_of_freedom) * se;
    return {value, interval_between(value - margin, value + margin)};
}

double Effect::p() const { return t_probability(value / se, degrees_of_freedom); }

MixedFit fit_mixed_model(std::span<const EyeValues> eyes) {
    Moments all;
    for (const EyeValues& eye : eyes) {
        for (const Observation& scan : eye.observations) all.add(scan.years, scan.value);
    }
    RemlProblem problem = standardised(eyes, all);
    problem.terms = terms_for(problem);
    auto fit = solve_reml(problem);
    if (!fit) {
        throw InputError(
            "The mixed model finds no best fit: the visits are too few, or too free of noise.");
    }
    restore_units(*fit, all);
    return std::move(*fit);
}

}  // namespace ezmap
