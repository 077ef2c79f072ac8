#include "stats/trial_size.hpp"

#include <Eigen/LU>
#include <algorithm>
#include <cmath>
#include <ranges>

#include "stats/distributions.hpp"

namespace ezmap {
namespace {

using Eigen::Matrix2d;

Matrix2d matrix_of(const LineVariance& of) {
    return (Matrix2d() << of.intercept, of.covariance, of.covariance, of.slope).finished();
}

double staying_until(const TrialSchedule& schedule, std::size_t visit) {
    if (visit == schedule.visit_months.size()) return 0;
    const double years = (schedule.visit_months[visit] - schedule.visit_months.front()) / 12;
    return std::pow(1 - schedule.drop_out_per_year, years);
}

// Of the mean slope, times the patients. Each adds the information of the visits that they make.
double slope_variance(const Matrix2d& between, double residual, const TrialSchedule& schedule) {
    Matrix2d design = Matrix2d::Zero();
    Matrix2d information = Matrix2d::Zero();
    for (std::size_t visit = 0; visit < schedule.visit_months.size(); ++visit) {
        const Eigen::Vector2d row(1, schedule.visit_months[visit] / 12);
        design += row * row.transpose();
        const double leaving = staying_until(schedule, visit) - staying_until(schedule, visit + 1);
        information +=
            leaving * design * (residual * Matrix2d::Identity() + between * design).inverse();
    }
    return information.inverse()(1, 1);
}

// Each design comes down to one series a patient: an eye, the mean of two, or their difference.
double difference_variance(const Variances& of, TrialDesign design, const TrialSchedule& schedule) {
    if (design == TrialDesign::fellow_eye)
        return slope_variance(2 * matrix_of(of.eye), 2 * of.residual, schedule);
    const double eyes = design == TrialDesign::both_eyes ? 2 : 1;
    return 4 * slope_variance(matrix_of(of.patient) + matrix_of(of.eye) / eyes, of.residual / eyes,
                              schedule);
}

}  // namespace

std::vector<double> regular_visits(double months, double every_months) {
    std::vector<double> visits;
    for (int visit = 0; visit * every_months < months - 1e-6; ++visit)
        visits.push_back(visit * every_months);
    visits.push_back(months);
    return visits;
}

TrialSize::TrialSize(const Variances& variances, TrialDesign design, const TrialSchedule& schedule)
    : arms_(design == TrialDesign::fellow_eye ? 1 : 2),
      variance_(difference_variance(variances, design, schedule)),
      returning_(staying_until(schedule, 1)) {}

double TrialSize::power(int patients, double difference) const {
    // The fewest with which the model can be fitted at all.
    constexpr double fewest_returning = 4;
    const double returning = returning_ * patients;
    if (returning < fewest_returning) return 0;
    return t_power(std::abs(difference) / std::sqrt(variance_ / patients), returning - arms_);
}

std::optional<int> TrialSize::patients(double difference, double wanted_power) const {
    const auto is_too_few = [&](int per_arm) {
        return !(power(per_arm * arms_, difference) >= wanted_power);
    };
    const auto sizes = std::views::iota(1, most_trial_patients / arms_ + 1);
    const auto enough = std::ranges::partition_point(sizes, is_too_few);
    return enough == sizes.end() ? std::nullopt : std::optional(*enough * arms_);
}

}  // namespace ezmap
