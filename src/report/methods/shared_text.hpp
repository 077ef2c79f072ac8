#pragma once

#include <string>
#include <string_view>

// What several methods paragraphs, or their R, have in common.
namespace ezmap {

inline constexpr std::string_view closing_sentence =
    " Intervals are 95 % confidence intervals. The analysis used EZMap " EZMAP_VERSION ".";

inline constexpr std::string_view lower_bounds_sentence =
    " Values that are only lower bounds (≥) were taken as exact.";

inline constexpr std::string_view jackknife_phrase =
    "a jackknife that leaves out one patient at a time, or from the usual standard error where "
    "that was larger";

inline constexpr std::string_view r_mean_with_interval =
    R"(mean_with_interval <- function(x, patient) {
  k <- length(unique(patient))
  without <- sapply(unique(patient), function(one) mean(x[patient != one]))
  se <- max(sd(x) / sqrt(length(x)), sd(without) * (k - 1) / sqrt(k))
  mean(x) + c(0, -1, 1) * qt(0.975, k - 1) * se
}
)";

/// Outside a UTF-8 locale the byte-order mark joins the first column's name, so the R uses none.
inline std::string r_reading(const std::string& variable, const std::string& file) {
    return variable + " <- read.csv(\"" + file + R"(", na.strings = "", encoding = "UTF-8"))" +
           '\n';
}

}  // namespace ezmap
