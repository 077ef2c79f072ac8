#include "stats/reml.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace ezmap {
namespace {

using Eigen::Matrix2d;
using Eigen::MatrixXd;
using Eigen::Vector2d;
using Eigen::VectorXd;

/// As in lme4: the Cholesky factors of the patients' and the eyes' covariance, in units of the
/// residual SD, column by column. Their signs are free, which makes a singular fit an ordinary
/// minimum and spares the search any bounds.
using Theta = Eigen::Matrix<double, 6, 1>;
constexpr int of_patient = 0;
constexpr int of_eye = 3;

Matrix2d factor_of(const Theta& theta, int term) {
    return (Matrix2d() << theta[term], 0, theta[term + 1], theta[term + 2]).finished();
}

Matrix2d covariance_of(const Theta& theta, int term) {
    return factor_of(theta, term) * factor_of(theta, term).transpose();
}

Vector2d vector_of(StraightLine line) { return {line.intercept, line.slope}; }

struct Evaluation {
    Theta theta;
    double deviance = 0;
    Theta gradient;
    double residual_variance = 0;
    VectorXd lines;  ///< Each group's intercept and slope.
    MatrixXd covariance_of_lines;
};

/// The REML deviance, with the residual variance and the groups' lines profiled out. Eyes nest in
/// patients, so Woodbury's identity reduces every product with V⁻¹ to 2 × 2 blocks.
class Criterion {
public:
    explicit Criterion(const RemlProblem& problem) : groups_(problem.groups) {
        for (const auto& of_one : problem.patients) {
            patients_.push_back({eyes_.size(), of_one.size()});
            for (const EyeMoments& eye : of_one) {
                const Moments& m = eye.moments;
                const double sum_x = m.n * m.mean_x;
                eyes_.push_back(
                    {(Matrix2d() << m.n, sum_x, sum_x, m.sum_xx + sum_x * m.mean_x).finished(),
                     vector_of(eye.own_line()), eye.group, eye.place});
                scatter_ += eye.scatter();
                degrees_ += m.n;
            }
        }
        degrees_ -= 2 * groups_;
    }

    [[nodiscard]] double degrees() const { return degrees_; }

    Evaluation at(const Theta& theta) {
        Evaluation result = fit_lines(theta);
        predict_and_differentiate(result);
        return result;
    }

    /// At the last theta.
    [[nodiscard]] std::vector<StraightLine> eye_lines() const {
        std::vector<StraightLine> lines(eyes_.size());
        for (const Eye& eye : eyes_) lines[eye.place] = {eye.predicted[0], eye.predicted[1]};
        return lines;
    }

private:
    struct Eye {
        Matrix2d design;  ///< Z'Z
        Vector2d own_line;
        int group = 0;
        std::size_t place = 0;
        Matrix2d weight;  ///< Z'V⁻¹Z, given the patient's line.
        Vector2d predicted;
    };
    struct Patient {
        std::size_t first_eye = 0;
        std::size_t eyes = 0;
        Matrix2d uncertainty;  ///< Of the patient's line, given the data.
    };
    using ByGroup = std::array<Matrix2d, most_groups>;

    std::span<Eye> eyes_of(const Patient& patient) {
        return std::span(eyes_).subspan(patient.first_eye, patient.eyes);
    }

    /// Returns the sum of them all.
    Matrix2d sum_weights(const Patient& patient, ByGroup& weights) {
        std::fill_n(weights.begin(), groups_, Matrix2d::Zero());
        Matrix2d all = Matrix2d::Zero();
        for (const Eye& eye : eyes_of(patient)) {
            weights[eye.group] += eye.weight;
            all += eye.weight;
        }
        return all;
    }

    Evaluation fit_lines(const Theta& theta) {
        const Matrix2d between_patients = covariance_of(theta, of_patient);
        const Matrix2d between_eyes = covariance_of(theta, of_eye);
        MatrixXd information = MatrixXd::Zero(2 * groups_, 2 * groups_);
        VectorXd score = VectorXd::Zero(2 * groups_);
        double squares = scatter_;
        double log_determinant = 0;
        ByGroup weights;
        for (Patient& patient : patients_) {
            Vector2d pull = Vector2d::Zero();
            for (Eye& eye : eyes_of(patient)) {
                const Matrix2d spread = Matrix2d::Identity() + between_eyes * eye.design;
                log_determinant += std::log(spread.determinant());
                eye.weight = eye.design * spread.inverse();
                const Vector2d weighted = eye.weight * eye.own_line;
                pull += weighted;
                score.segment<2>(2 * eye.group) += weighted;
                squares += eye.own_line.dot(weighted);
            }
            const Matrix2d spread =
                Matrix2d::Identity() + sum_weights(patient, weights) * between_patients;
            log_determinant += std::log(spread.determinant());
            patient.uncertainty = between_patients * spread.inverse();
            squares -= pull.dot(patient.uncertainty * pull);
            for (int row = 0; row < groups_; ++row) {
                const Matrix2d shared = weights[row] * patient.uncertainty;
                score.segment<2>(2 * row) -= shared * pull;
                information.block<2, 2>(2 * row, 2 * row) += weights[row];
                for (int column = 0; column < groups_; ++column)
                    information.block<2, 2>(2 * row, 2 * column) -= shared * weights[column];
            }
        }
        const Eigen::LLT<MatrixXd> factored(information);
        const MatrixXd inverse = factored.solve(MatrixXd::Identity(2 * groups_, 2 * groups_));
        Evaluation result{.theta = theta, .lines = inverse.lazyProduct(score)};
        result.residual_variance = (squares - score.dot(result.lines)) / degrees_;
        result.covariance_of_lines = result.residual_variance * inverse;
        result.deviance =
            log_determinant + 2 * factored.matrixLLT().diagonal().array().log().sum() +
            degrees_ * (1 + std::log(2 * std::numbers::pi * result.residual_variance));
        if (factored.info() != Eigen::Success || std::isnan(result.deviance))
            result.deviance = HUGE_VAL;
        return result;
    }

    // By each covariance, the derivative is the sum of Z'PZ − (Z'Py)(Z'Py)' / σ².
    void predict_and_differentiate(Evaluation& fit) {
        const MatrixXd inverse = fit.covariance_of_lines / fit.residual_variance;
        const Matrix2d between_eyes = covariance_of(fit.theta, of_eye);
        Matrix2d by_patients = Matrix2d::Zero();
        Matrix2d by_eyes = Matrix2d::Zero();
        ByGroup weights;
        ByGroup leverage;
        for (const Patient& patient : patients_) {
            const Matrix2d weight = sum_weights(patient, weights);
            Matrix2d on_lines = Matrix2d::Zero();
            for (int row = 0; row < groups_; ++row) {
                leverage[row].setZero();
                for (int column = 0; column < groups_; ++column)
                    leverage[row] += inverse.block<2, 2>(2 * row, 2 * column) * weights[column];
                on_lines += weights[row] * leverage[row];
            }
            Vector2d pull = Vector2d::Zero();
            for (const Eye& eye : eyes_of(patient))
                pull += eye.weight * (eye.own_line - fit.lines.segment<2>(2 * eye.group));
            const Matrix2d& uncertainty = patient.uncertainty;
            const Matrix2d unexplained = Matrix2d::Identity() - weight * uncertainty;
            const Vector2d left = unexplained * pull;
            by_patients += unexplained * (weight - on_lines * unexplained.transpose()) -
                           left * left.transpose() / fit.residual_variance;

            const Matrix2d common = uncertainty + uncertainty * on_lines * uncertainty;
            for (Eye& eye : eyes_of(patient)) {
                const Vector2d expected = fit.lines.segment<2>(2 * eye.group) + uncertainty * pull;
                const Vector2d own = eye.weight * (eye.own_line - expected);
                const Matrix2d cross = leverage[eye.group] * uncertainty;
                const Matrix2d error = common + inverse.block<2, 2>(2 * eye.group, 2 * eye.group) -
                                       cross - cross.transpose();
                by_eyes += eye.weight - eye.weight * error * eye.weight -
                           own * own.transpose() / fit.residual_variance;
                eye.predicted = expected + between_eyes * own;
            }
        }
        const Matrix2d patient = 2 * by_patients * factor_of(fit.theta, of_patient);
        const Matrix2d eye = 2 * by_eyes * factor_of(fit.theta, of_eye);
        fit.gradient << patient(0, 0), patient(1, 0), patient(1, 1), eye(0, 0), eye(1, 0),
            eye(1, 1);
    }

    std::vector<Eye> eyes_;
    std::vector<Patient> patients_;
    int groups_;
    double scatter_ = 0;
    double degrees_ = 0;
};

/// 1 for each part of theta that the model has, and 0 for the others.
Theta free_parts(RandomTerms terms) {
    Theta free;
    for (const auto& [first, term] : {std::pair(of_patient, terms.patient), {of_eye, terms.eye}}) {
        free[first] = term != RandomTerm::none;
        free[first + 1] = free[first + 2] = term == RandomTerm::line;
    }
    return free;
}

/// The deviance about a point, with each part of theta in units of its own size.
struct Curvature {
    Theta scale;
    Theta eigenvalues;
    Eigen::Matrix<double, 6, 6> eigenvectors;
    std::array<MatrixXd, 6> covariance_slopes;  ///< Of `covariance_of_lines`.
};

Curvature curvature_at(Criterion& criterion, const Evaluation& here, const Theta& free) {
    constexpr double step = 1e-6;
    Curvature curvature;
    for (const int term : {of_patient, of_eye}) {
        const Matrix2d factor = factor_of(here.theta, term);
        curvature.scale[term] = 0.1 + factor.row(0).norm();
        curvature.scale.segment<2>(term + 1).setConstant(0.1 + factor.row(1).norm());
    }
    curvature.scale.array() *= free.array();
    Eigen::Matrix<double, 6, 6> hessian;
    for (int part = 0; part < 6; ++part) {
        const Evaluation near =
            free[part] == 0
                ? here
                : criterion.at(here.theta + step * curvature.scale[part] * Theta::Unit(part));
        hessian.col(part) = (near.gradient - here.gradient).cwiseProduct(curvature.scale) / step;
        curvature.covariance_slopes[part] =
            (near.covariance_of_lines - here.covariance_of_lines) / step;
    }
    const Eigen::SelfAdjointEigenSolver<decltype(hessian)> solver(hessian);
    curvature.eigenvalues = solver.eigenvalues();
    curvature.eigenvectors = solver.eigenvectors();
    return curvature;
}

/// Directions that curve less are ones that the data say nothing about.
constexpr double flat = 1e-4;

// Newton's step, or downhill where the surface curves the wrong way: a variance of zero has no
// gradient, and yet need be no minimum.
Theta step_from(const Evaluation& here, const Curvature& curvature) {
    const Theta gradient = here.gradient.cwiseProduct(curvature.scale);
    Theta step = Theta::Zero();
    for (int i = 0; i < 6; ++i) {
        const double rise = curvature.eigenvectors.col(i).dot(gradient);
        const double curve = curvature.eigenvalues[i];
        const double length = std::clamp(std::abs(rise) / std::max(std::abs(curve), flat),
                                         curve < -flat ? 0.1 : 0.0, 0.7);
        step -= std::copysign(length, rise) * curvature.eigenvectors.col(i);
    }
    return step.cwiseProduct(curvature.scale);
}

std::optional<Evaluation> minimise(Criterion& criterion, const Theta& start, const Theta& free) {
    constexpr int most_steps = 200;
    constexpr int most_halvings = 12;
    Evaluation here = criterion.at(start.cwiseProduct(free));
    for (int steps = 0; steps < most_steps && std::isfinite(here.deviance); ++steps) {
        Theta step = step_from(here, curvature_at(criterion, here, free));
        const double promised = -step.dot(here.gradient);
        Evaluation next = criterion.at(here.theta + step);
        // So near the minimum, the deviance's rounding hides what the gradient still shows.
        if (promised < 1e-7 && std::abs(next.deviance - here.deviance) < 1e-6) return next;
        for (int halvings = 0; !(next.deviance < here.deviance); ++halvings) {
            if (halvings == most_halvings)
                return promised < 1e-2 ? std::optional(here) : std::nullopt;
            step /= 2;
            next = criterion.at(here.theta + step);
        }
        here = std::move(next);
    }
    return std::nullopt;
}

// From the scatter of the eyes' own lines. A small cohort's deviance may have several minima, so
// it gets several starts.
std::vector<Theta> starts_for(const RemlProblem& problem) {
    constexpr std::size_t patients_of_small_cohort = 300;
    Moments means;
    Moments within;
    double between_slopes = 0;
    double scatter = 0;
    for (const auto& eyes : problem.patients) {
        for (const EyeMoments& eye : eyes) {
            means.add(0, eye.moments.mean_y);
            within.n += std::max(0.0, eye.moments.n - 2);
            within.sum_xx += eye.moments.sum_xx;
            within.sum_xy += eye.moments.sum_xy;
            between_slopes += eye.own_line().slope * eye.moments.sum_xy;
            scatter += eye.scatter();
        }
    }
    between_slopes = std::max(0.0, between_slopes - within.slope() * within.sum_xy);
    const double residual_sd =
        std::sqrt(problem.terms.has_every_slope() ? scatter / within.n : between_slopes / means.n);
    const double intercept = 0.1 + means.sd_y() / residual_sd;
    const double slope = 0.1 + std::sqrt(between_slopes / within.sum_xx) / residual_sd;
    const auto start = [&](double patients_share, double patients_r, double eyes_r) {
        const auto term = [&](double share, double r) -> Eigen::Vector3d {
            return std::sqrt(share) *
                   Eigen::Vector3d(intercept, r * slope, std::sqrt(1 - r * r) * slope);
        };
        return (Theta() << term(patients_share, patients_r), term(1 - patients_share, eyes_r))
            .finished();
    };
    if (problem.patients.size() > patients_of_small_cohort) return {start(0.7, 0, 0)};
    return {start(0.7, 0, 0), start(0.9, 0.9, -0.9), start(0.1, -0.9, 0.9)};
}

// Satterthwaite's approximation as lmerTest makes it, from the deviance's Hessian. The residual
// variance, which is profiled out of that, adds its own share.
Effect effect_of(const VectorXd& contrast, const Evaluation& fit, const Curvature& curvature,
                 double residual_degrees) {
    const auto along = [&](const MatrixXd& matrix) {
        return contrast.dot(matrix.lazyProduct(contrast));
    };
    const double variance = along(fit.covariance_of_lines);
    Theta relative_slopes;
    for (int part = 0; part < 6; ++part)
        relative_slopes[part] = along(curvature.covariance_slopes[part]) / variance;
    double inverse_degrees = 1 / residual_degrees;
    for (int i = 0; i < 6; ++i) {
        if (curvature.eigenvalues[i] <= flat) continue;
        inverse_degrees += std::pow(curvature.eigenvectors.col(i).dot(relative_slopes), 2) /
                           curvature.eigenvalues[i];
    }
    return {contrast.dot(fit.lines), std::sqrt(variance), 1 / inverse_degrees};
}

// By lme4's tolerance.
bool is_singular(const Theta& theta, int first, RandomTerm term) {
    constexpr double tolerance = 1e-4;
    const Matrix2d factor = factor_of(theta, first);
    if (term == RandomTerm::none) return false;
    if (term == RandomTerm::intercept) return factor.norm() < tolerance;
    return std::abs(factor.determinant()) <= tolerance * factor.norm();
}

LineVariance variance_of(const Evaluation& fit, int term) {
    const Matrix2d covariance = fit.residual_variance * covariance_of(fit.theta, term);
    return {covariance(0, 0), covariance(1, 1), covariance(1, 0)};
}

}  // namespace

StraightLine EyeMoments::own_line() const {
    if (moments.sum_xx <= 0) return {moments.mean_y, 0};
    return {moments.intercept(), moments.slope()};
}

double EyeMoments::scatter() const {
    return moments.sum_xx <= 0 ? moments.sum_yy : moments.residual_sum_of_squares();
}

std::optional<MixedFit> solve_reml(const RemlProblem& problem) {
    Criterion criterion(problem);
    const Theta free = free_parts(problem.terms);
    std::optional<Evaluation> best;
    for (const Theta& start : starts_for(problem)) {
        auto found = minimise(criterion, start, free);
        if (found && (!best || found->deviance < best->deviance - 1e-6)) best = std::move(found);
    }
    if (!best) return std::nullopt;

    const Evaluation optimum = criterion.at(best->theta);
    MixedFit fit{
        .terms = problem.terms,
        .eye_lines = criterion.eye_lines(),
        .variances = {variance_of(optimum, of_patient), variance_of(optimum, of_eye),
                      optimum.residual_variance},
        .patient_is_singular = is_singular(optimum.theta, of_patient, problem.terms.patient),
        .eye_is_singular = is_singular(optimum.theta, of_eye, problem.terms.eye),
        .reml_criterion = optimum.deviance};
    const Curvature curvature = curvature_at(criterion, optimum, free);
    const auto effect = [&](const VectorXd& contrast) {
        return effect_of(contrast, optimum, curvature, criterion.degrees());
    };
    const auto slope_of = [&](int group) -> VectorXd {
        return VectorXd::Unit(2 * problem.groups, 2 * group + 1);
    };
    for (int group = 0; group < problem.groups; ++group) {
        fit.group_lines.push_back({optimum.lines[2 * group], optimum.lines[2 * group + 1]});
        fit.group_slopes.push_back(effect(slope_of(group)));
        if (group > 0) fit.differences.push_back(effect(slope_of(group) - slope_of(0)));
    }
    VectorXd shares = VectorXd::Zero(2 * problem.groups);
    for (const auto& eyes : problem.patients) {
        for (const EyeMoments& eye : eyes) shares[2 * eye.group + 1] += 1;
    }
    fit.slope = effect(shares / shares.sum());
    return fit;
}

}  // namespace ezmap
