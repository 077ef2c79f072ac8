#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "report/methods/methods_text.hpp"
#include "report/methods/shared_text.hpp"

namespace ezmap {
namespace {

constexpr std::string_view r_independent_limits = R"(  s <- sd(d)
  margin <- qt(0.975, n - 1) * s * sqrt(1 / n + 1.96^2 / (2 * (n - 1))) * c(1, 1)
)";

constexpr std::string_view r_repeated_limits = R"(  m <- table(one$patient)
  df <- c(length(m) - 1, n - length(m))
  within <- sum((d - ave(d, one$patient))^2)
  squares <- c(var(d) * (n - 1) - within, within) / df
  m0 <- (n - sum(m^2) / n) / df[1]
  parts <- c(max(squares) / m0, squares[2] * (1 - 1 / m0))
  s <- sqrt(sum(parts))
  end <- function(p) sqrt(sum((parts * (df / qchisq(p, df) - 1))^2))
  s_ends <- sqrt(s^2 + c(-end(0.975), end(0.025)))
  margin <- sqrt((bias[3] - bias[1])^2 + (1.96 * (s_ends - s))^2)
)";

constexpr std::string_view r_results =
    R"(  print(rbind(bias, lower_limit = bias[1] - 1.96 * s + c(0, -margin[2], margin[1]),
              upper_limit = bias[1] + 1.96 * s + c(0, -margin[1], margin[2])))
)";

constexpr std::string_view r_correlation = R"(  between <- var(one$a + one$b) / 2
  error <- var(one$a - one$b) / 2
  icc <- (between - error) / (between + error + mean(one$a - one$b)^2 - 2 * error / nrow(one))
  print(c(icc = icc, r = cor(one$a, one$b), coef(lm(a ~ b, one))))
)";

bool repeats_patients(const MethodAgreement& method) {
    const auto& d = method.differences;
    return d && d->patients > 1 && d->patients < d->n;
}

std::string r_lines(const Agreement& agreement) {
    std::string lines = r_reading("pairs", "agreement.csv") + std::string(r_mean_with_interval);
    const auto has = [&](auto test) { return std::ranges::any_of(agreement.methods, test); };
    lines +=
        "for (one in split(pairs, factor(pairs[[1]], unique(pairs[[1]])))) {\n  print(one[1, 1])\n";
    if (has([](const MethodAgreement& method) { return method.regression.has_value(); }))
        lines += r_correlation;
    lines +=
        agreement.scale == DifferenceScale::percent
            ? "  one <- subset(one, a + b > 0)\n  d <- 200 * (one$a - one$b) / (one$a + one$b)\n"
            : "  d <- one$a - one$b\n";
    lines += "  n <- length(d)\n  bias <- mean_with_interval(d, one$patient)\n";
    return fmt::format("{}{}{}}}\n", lines,
                       has(repeats_patients) ? r_repeated_limits : r_independent_limits, r_results);
}

}  // namespace

MethodsText agreement_methods(const Agreement& agreement) {
    const Comparison& comparison = agreement.comparison;
    std::vector<std::string> compared;
    bool has_one_patient = false;
    for (std::size_t index = 0; index < comparison.methods.size(); ++index) {
        const auto& d = agreement.methods[index].differences;
        if (!d) continue;
        has_one_patient |= d->patients == 1;
        const std::size_t left_out = comparison.methods[index].left_out.items.size();
        compared.push_back(
            fmt::format("{} ({}{}{})", comparison.methods[index].name, counted(d->n, "pair"),
                        d->patients < d->n ? " of " + counted(d->patients, "patient") : "",
                        left_out > 0 ? fmt::format("; {} left out", left_out) : ""));
    }
    if (compared.empty()) return {};
    std::string text = fmt::format(
        "Agreement{} of {} with the reference, {}, was analysed after Bland and Altman (Lancet "
        "1986). Each difference was the value minus the reference's{}, and the 95 % limits of "
        "agreement were the differences' mean ± 1.96 SD.",
        comparison.quantity.empty() ? "" : " in " + comparison.quantity,
        fmt::join(compared, " and of "), comparison.reference,
        agreement.scale == DifferenceScale::percent ? ", in percent of each pair's mean" : "");
    if (std::ranges::any_of(agreement.methods, repeats_patients)) {
        text += fmt::format(
            " As patients had several pairs, the SD came from the variances between and within "
            "patients (Bland and Altman, J Biopharm Stat 2007), the limits' intervals from the "
            "method of variance estimates recovery, and other intervals from {}.",
            jackknife_phrase);
    } else {
        text += has_one_patient ? " All pairs were of one patient, so no intervals were given."
                                : " Pairs were taken as independent.";
    }
    const MethodAgreement& first = agreement.methods.front();
    if (first.icc)
        text +=
            " The intraclass correlation is ICC(2,1), of absolute agreement (Shrout and Fleiss, "
            "Psychol Bull 1979).";
    if (first.regression) text += " Regression on the reference was by least squares.";
    if (first.dice) text += " Overlap is the Dice coefficient.";
    if (comparison.takes_lower_bounds) text += lower_bounds_sentence;
    for (const std::string& note : comparison.notes) text += ' ' + note;
    return {text + std::string(closing_sentence), r_lines(agreement)};
}

}  // namespace ezmap
