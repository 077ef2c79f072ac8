#pragma once

namespace ezmap {

/// The value that Student's t exceeds, in either direction, one time in twenty.
double t_critical(double degrees_of_freedom);

/// The two-sided probability of so large a t.
double t_probability(double t, double degrees_of_freedom);

/// How often a two-sided t-test at 5 % finds an effect of so many standard errors.
double t_power(double effect_in_se, double degrees_of_freedom);

/// The value that a standard normal variable stays below with this probability.
double normal_quantile(double probability);

/// The value that χ² stays below with this probability.
double chi_squared_quantile(double probability, double degrees_of_freedom);

/// The value that F exceeds one time in forty.
double f_critical(double numerator_degrees, double denominator_degrees);

/// The value that a standard normal variable exceeds, in either direction, one time in twenty.
inline constexpr double z_critical = 1.959963984540054;

}  // namespace ezmap
