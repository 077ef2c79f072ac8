#pragma once

#include <optional>
#include <span>
#include <vector>

#include "stats/estimate.hpp"
#include "stats/progression.hpp"

// value ~ years * group + (1 + years | patient) + (1 + years | patient:eye), by REML.
namespace ezmap {

inline constexpr int most_groups = 6;

struct EyeValues {
    int patient = 0;
    int group = 0;  ///< From 0 up, with none missing. Differences are from group 0.
    std::vector<Observation> observations;
};

struct StraightLine {
    double intercept = 0;
    double slope = 0;

    [[nodiscard]] double at(double years) const { return intercept + slope * years; }
};

/// How the lines of patients, or of one patient's eyes, scatter.
struct LineVariance {
    double intercept = 0;
    double slope = 0;
    double covariance = 0;

    /// Empty if either does not vary.
    [[nodiscard]] std::optional<double> correlation() const;
};

struct Variances {
    LineVariance patient;
    LineVariance eye;
    double residual = 0;
};

/// A slope or a difference of two, with Satterthwaite's degrees of freedom.
struct Effect {
    double value = 0;
    double se = 0;
    double degrees_of_freedom = 0;

    [[nodiscard]] Estimate estimate() const;
    /// Two-sided, against zero.
    [[nodiscard]] double p() const;
};

enum class RandomTerm : unsigned char { none, intercept, line };

/// What the data can tell apart. With one eye of each patient, the patient's term stands for both.
/// Without a third scan of any eye, the scatter of slopes cannot be told from the residual.
struct RandomTerms {
    RandomTerm patient = RandomTerm::line;
    RandomTerm eye = RandomTerm::line;

    [[nodiscard]] bool has_every_slope() const {
        return patient == RandomTerm::line && eye != RandomTerm::intercept;
    }
};

struct MixedFit {
    RandomTerms terms;
    Effect slope;  ///< The groups' slopes, weighted by their numbers of eyes.
    std::vector<Effect> group_slopes;
    std::vector<Effect> differences;  ///< Of each group after the first.
    std::vector<StraightLine> group_lines;
    std::vector<StraightLine> eye_lines;  ///< Predicted, in the order of the eyes given.
    Variances variances;
    /// Whether that term has a variance of zero or a correlation of ±1.
    bool patient_is_singular = false;
    bool eye_is_singular = false;
    double reml_criterion = 0;  ///< As lme4 prints it.

    [[nodiscard]] bool is_singular() const { return patient_is_singular || eye_is_singular; }
};

/// Every eye has a value, and every group an eye with two visits. Throws InputError if the data are
/// too few or too regular for a fit.
MixedFit fit_mixed_model(std::span<const EyeValues> eyes);

}  // namespace ezmap
