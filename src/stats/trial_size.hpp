#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "stats/mixed_model.hpp"

// How many patients a trial needs, if it is analysed as mixed_model.hpp does and tested at 5 %,
// two-sided.
namespace ezmap {

enum class TrialDesign : std::uint8_t {
    one_eye,    ///< Two equal arms, with one eye of each patient.
    both_eyes,  ///< Two equal arms, with both eyes of each patient in its arm.
    fellow_eye  ///< One eye of each patient is treated, and the other is its control.
};
inline constexpr std::array trial_designs{TrialDesign::one_eye, TrialDesign::both_eyes,
                                          TrialDesign::fellow_eye};

/// Up to the last, every so many months.
std::vector<double> regular_visits(double months, double every_months);

struct TrialSchedule {
    std::vector<double> visit_months = regular_visits(24, 6);  ///< Rising, and at least two.
    /// The share of those still in the trial who leave in a year, whatever their values. The visits
    /// that they made still count.
    double drop_out_per_year = 0;
};

inline constexpr int most_trial_patients = 1'000'000;

class TrialSize {
public:
    TrialSize(const Variances& variances, TrialDesign design, const TrialSchedule& schedule);

    /// With so many patients in all, to find this difference of slopes.
    [[nodiscard]] double power(int patients, double difference) const;
    /// To enrol, in all. Empty if `most_trial_patients` are too few.
    [[nodiscard]] std::optional<int> patients(double difference, double wanted_power) const;

private:
    int arms_;
    double variance_;   ///< Of the difference, times the patients.
    double returning_;  ///< The share that makes a second visit.
};

}  // namespace ezmap
