#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "stats/estimate.hpp"

namespace ezmap {

/// Two values of one thing. Pairs of one patient are not independent, and share a number from 0 up.
struct Pair {
    double x = 0;
    double y = 0;
    std::optional<int> patient;
};

/// The first and second moments of some pairs.
struct Moments {
    double n = 0;
    double mean_x = 0;
    double mean_y = 0;
    double sum_xx = 0;  ///< These three are about the means.
    double sum_yy = 0;
    double sum_xy = 0;

    void add(double x, double y);
    [[nodiscard]] Moments without(const Moments& part) const;

    [[nodiscard]] double sd_x() const;
    [[nodiscard]] double sd_y() const;
    /// Of y on x, by least squares.
    [[nodiscard]] double slope() const { return sum_xy / sum_xx; }
    [[nodiscard]] double intercept() const { return mean_y - slope() * mean_x; }
    [[nodiscard]] double residual_sum_of_squares() const;
    [[nodiscard]] double correlation() const;
};

/// How far a statistic may be from the truth.
struct Uncertainty {
    double standard_error = 0;
    int degrees_of_freedom = 0;
};

struct TTest {
    double t = 0;
    double p = 0;
};

/// The interval is by Student's t.
Estimate estimate_of(double value, const std::optional<Uncertainty>& uncertainty);

/// Against zero. Empty where nothing varies.
std::optional<TTest> t_test(double value, const std::optional<Uncertainty>& uncertainty);

/// Pairs summed up by patient, so that any statistic of them can allow for repeated patients.
class PairedSample {
public:
    using Statistic = std::function<double(const Moments&)>;

    explicit PairedSample(std::span<const Pair> pairs);

    [[nodiscard]] const Moments& moments() const { return all_; }
    [[nodiscard]] const std::vector<Moments>& by_patient() const { return by_patient_; }
    [[nodiscard]] int size() const { return static_cast<int>(all_.n); }
    [[nodiscard]] int patients() const { return static_cast<int>(by_patient_.size()); }
    [[nodiscard]] bool repeats_patients() const { return patients() < size(); }

    /// `if_independent`, unless a patient is repeated: then the jackknife's, which leaves out one
    /// patient at a time, though never less. Empty where there are too few pairs or patients.
    [[nodiscard]] std::optional<Uncertainty> uncertainty(const Statistic& statistic,
                                                         Uncertainty if_independent) const;

    [[nodiscard]] std::optional<Uncertainty> uncertainty_of_mean_y() const;

private:
    Moments all_;
    std::vector<Moments> by_patient_;
};

struct Summary {
    int n = 0;
    double mean = 0;
    std::optional<double> sd;
    double median = 0;
};

/// Empty if there are no values.
std::optional<Summary> summarise(std::vector<double> values);

}  // namespace ezmap
