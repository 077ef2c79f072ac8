#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "report/methods/methods_text.hpp"
#include "report/methods/shared_text.hpp"
#include "report/tables/records.hpp"
#include "study/follow_up/followed.hpp"
#include "study/follow_up/series_fit.hpp"
#include "study/follow_up/verdict.hpp"

namespace ezmap {
namespace {

constexpr std::string_view r_one_eye = R"(visits <- visits[!is.na(visits[[4]]), ]
years <- as.numeric(as.Date(visits$date)) / 365.25
rate <- function(value, used) {
  fit <- lm(tapply(value[used], years[used], mean) ~ sort(unique(years[used])),
            weights = as.vector(table(years[used])))
  c(coef(fit)[2], confint(fit)[2, ])
}
)";

constexpr std::string_view r_mean_rate = R"(mean_rate <- function(scans) {
  eyes <- Filter(function(eye) diff(range(eye$years)) >= 0.5 / 365.25, split(scans, scans$eye))
  mean_with_interval(sapply(eyes, function(eye) coef(lm(value ~ years, eye))[[2]]),
                     sapply(eyes, function(eye) eye$patient[1]))
}
print(mean_rate(scans))
)";

constexpr std::string_view r_mean_percent =
    R"(positive <- subset(scans, value > 0 & ave(value, eye, FUN = min) >= 0)
print(100 * expm1(mean_rate(transform(positive, value = log(value)))))
)";

constexpr std::string_view r_trial_size = R"(staying <- (1 - drop_out)^(years - years[1])
patients <- function(slope, between, residual, arms) {
  information <- Reduce(`+`, Map(function(visits, share) {
    z <- cbind(1, years[seq_len(visits)])
    share * t(z) %*% solve(z %*% between %*% t(z) + diag(residual, visits), z)
  }, seq_along(years), -diff(c(staying, 0))))
  effect <- abs(slowing * slope) / (arms * sqrt(solve(information)[2, 2]))
  n <- seq(arms, 1e6, arms)
  n <- n[n * staying[2] >= 4]
  df <- n * staying[2] - arms
  n[Position(function(i) pt(qt(0.975, df[i]), df[i], effect * sqrt(n[i]), FALSE) >= power, seq_along(n))]
}
trial_size <- function(fit) {
  slope <- fixef(fit)[["years"]]
  patient <- VarCorr(fit)[["patient"]][, ]
  eye <- VarCorr(fit)[["patient:eye"]][, ]
  if (is.null(eye)) return(c(one_eye = patients(slope, patient, sigma(fit)^2, 2)))
  c(one_eye = patients(slope, patient + eye, sigma(fit)^2, 2),
    both_eyes = patients(slope, patient + eye / 2, sigma(fit)^2 / 2, 2),
    fellow_eye = patients(slope, 2 * eye, 2 * sigma(fit)^2, 1))
}
)";

/// As R will read it from the CSV, in quotes.
std::string r_group(const std::string& name) {
    std::string text = looks_like_formula(name) ? "'" : "";
    for (const char c : name) text += c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
    return '"' + text + '"';
}

/// Leaves the model in `fit`.
std::string r_fit(const CohortModel& model, std::size_t measure) {
    std::string lines = fmt::format("used <- subset(scans, measure == {}{}{})\n", measure + 1,
                                    model.transform == Transform::log ? " & value > 0" : "",
                                    model.groups.empty() ? "" : " & !is.na(group)");
    lines += "used <- transform(used, patient = factor(patient), eye = factor(eye))\n";
    if (!model.groups.empty()) {
        std::vector<std::string> names(model.groups.size());
        std::ranges::transform(model.groups, names.begin(), r_group, &CohortModel::Group::name);
        lines += fmt::format("used$group <- factor(tolower(used$group), tolower(c({})))\n",
                             fmt::join(names, ", "));
    }
    // Unless told, lme4 wants more than two scans an eye on average.
    return lines +
           fmt::format("fit <- lmer({}, used,\n            control = lmerControl(\"bobyqa\"{}))\n",
                       model_formula(model),
                       model.scans <= 2 * std::ssize(model.eyes)
                           ? R"(, check.nobs.vs.nRE = "ignore")"
                           : "");
}

std::string r_effects(const CohortModel& model) {
    if (model.groups.empty())
        return "print(summary(fit))\nprint(contest1D(fit, c(0, 1), confint = TRUE))\n";
    return R"r(print(summary(fit))
slopes <- diag(length(fixef(fit)))[grep("^years", names(fixef(fit))), ]
rates <- rbind(slopes[1, ], sweep(slopes[-1, , drop = FALSE], 2, slopes[1, ], "+"))
print(contest(fit, rates, joint = FALSE))
print(contest(fit, slopes[-1, , drop = FALSE], joint = FALSE))
)r";
}

std::string random_effects_phrase(RandomTerms terms) {
    if (terms.eye == RandomTerm::none) {
        return terms.patient == RandomTerm::line ? "a correlated random intercept and slope for "
                                                   "each patient, who had one eye each"
                                                 : "a random intercept for each patient, who had "
                                                   "one eye and at most two scans each";
    }
    return terms.eye == RandomTerm::line
               ? "correlated random intercepts and slopes for patients and for eyes within patients"
               : "a correlated random intercept and slope for each patient and, as no eye had a "
                 "third scan, only a random intercept for eyes within patients";
}

std::string model_sentences(const CohortModel& model) {
    std::string text = fmt::format(
        "A linear mixed model of {} against time in years{} was fitted by restricted maximum "
        "likelihood to {} of {} of {}, with {}.",
        measure_phrase(model), model.from_first_visit ? " since the patient's first visit" : "",
        counted(model.scans, "value"), counted(model.eyes.size(), "eye"),
        counted(model.patients, "patient"), random_effects_phrase(model.fit.terms));
    if (!model.groups.empty()) {
        text += fmt::format(
            " Each of the {} groups had its own intercept and slope, and slopes were compared with "
            "that of {}{}.",
            model.groups.size(), model.groups.front().name,
            model.groups.size() > 2 ? ", without adjustment for multiple tests" : "");
        if (model.patients_in_two_groups > 0)
            text += fmt::format(" In {}, the eyes were in different groups.",
                                counted(model.patients_in_two_groups, "patient"));
    }
    if (model.transform == Transform::log)
        text += " Any zero was left out, and a slope b is given as 100 (e^b − 1) percent a year.";
    text += " Degrees of freedom were Satterthwaite's.";
    if (model.fit.is_singular())
        text +=
            " The fit was singular, with a variance of zero or a correlation of ±1, and was kept.";
    return text;
}

std::string estimates_sentence(const PlannedMeasure& measure) {
    const MixedFit& fit = measure.model.fit;
    const auto in_unit = [&](double value) {
        return before_unit(decimal_text(value, decimals_for(value)), measure.model.unit());
    };
    return fmt::format(
        " The untreated slope was {} a year, with an SD of {} a year between patients{}; the "
        "residual SD was {}.",
        in_unit(measure.untreated().value), in_unit(std::sqrt(fit.variances.patient.slope)),
        fit.terms.eye == RandomTerm::none
            ? ""
            : fmt::format(" and {} a year between their eyes",
                          in_unit(std::sqrt(fit.variances.eye.slope))),
        in_unit(std::sqrt(fit.variances.residual)));
}

std::string sources_sentences(const Cohort& cohort) {
    std::set<std::string> gradings;
    std::size_t after_zero = 0;
    for (const EyeSeries& eye : cohort.eyes) {
        gradings.insert(eye.gradings.begin(), eye.gradings.end());
        after_zero += eye.fit.scans_after_zero;
    }
    std::string text;
    if (!gradings.empty()) {
        const FollowedMeasure* measure = find_followed(cohort.kind.key);
        const bool is_on_grid = measure && measure->extent >= FollowedMeasure::Extent::area_with_ez;
        text += fmt::format(
            " Values came from each visit's grading of record ({}){}.", fmt::join(gradings, ", "),
            is_on_grid
                ? ", aligned on the eye's baseline and compared where every visit could be graded"
                : "");
    }
    for (const std::string& choice : cohort.choices) text += ' ' + choice;
    if (std::ranges::any_of(cohort.eyes, &EyeSeries::has_lower_bounds))
        text += lower_bounds_sentence;
    if (after_zero > 0)
        text += fmt::format(" An eye's series ended at its first zero, which left out {}.",
                            counted(after_zero, "value"));
    if (!cohort.left_out.items.empty()) {
        text +=
            fmt::format(" Left out beforehand, for the reasons listed: {}.",
                        counted(cohort.left_out.items.size(), gradings.empty() ? "row" : "visit"));
    }
    return text;
}

std::string noise_sentence(const SeriesKind& kind) {
    if (!band_of(kind)) return "";
    return fmt::format(" Change from the first to the last visit was judged against {}.",
                       band_text(kind));
}

}  // namespace

std::string model_formula(const CohortModel& model) {
    const auto term = [](RandomTerm kind, std::string_view of) -> std::string {
        if (kind == RandomTerm::none) return "";
        return fmt::format(" + (1{} | {})", kind == RandomTerm::line ? " + years" : "", of);
    };
    return fmt::format(
        "{} ~ years{}{}{}",
        model.transform == Transform::none ? "value"
                                           : fmt::format("{}(value)", name_of(model.transform)),
        model.groups.empty() ? "" : " * group", term(model.fit.terms.patient, "patient"),
        term(model.fit.terms.eye, "patient:eye"));
}

std::string measure_phrase(const CohortModel& model) {
    constexpr std::array starts{"", "the square root of ", "the natural logarithm of "};
    return starts.at(static_cast<std::size_t>(model.transform)) + model.kind.quantity;
}

MethodsText follow_up_methods(const SeriesKind& kind, const EyeSeries& eye) {
    if (!eye.fit.linear) return {};
    MethodsText methods{
        fmt::format("The rate of {} was the least-squares slope through {} on {}{}, with an "
                    "interval from the scatter of the dates' means.",
                    kind.quantity, counted(eye.fit.scans, "scan"),
                    counted(eye.fit.visits.size(), "date"),
                    eye.fit.percent_per_year()
                        ? ", and in percent 100 (e^b − 1) for the slope b of the logarithm"
                        : ""),
        r_reading("visits", "follow-up.csv") + std::string(r_one_eye) +
            (!ends_at_zero(kind) ? "used <- years < Inf\n"
                                 : "used <- years <= min(years[visits[[4]] == 0], Inf)\n") +
            "print(rate(visits[[4]], used))\n"};
    methods.paragraph += sources_sentences({.kind = kind, .eyes = {eye}}) + noise_sentence(kind) +
                         std::string(closing_sentence);
    methods.r_lines += fmt::format(
        "used <- {}\nprint(rate(visits[[4]], used))\n",
        eye.fit.scans_after_zero > 0 ? "years <= min(years[visits[[4]] == 0])" : "!is.na(years)");
    if (eye.fit.percent_per_year())
        methods.r_lines += "print(100 * expm1(rate(log(visits[[4]]), used & visits[[4]] > 0)))\n";
    return methods;
}

MethodsText progress_methods(const Cohort& cohort, const CohortModel* model) {
    if (!cohort.mean_slope_per_year) return {};
    std::string text = model ? model_sentences(*model) + ' ' : "";
    text += fmt::format(
        "Each eye's own rate of {} was the least-squares slope through its values{}. The mean over "
        "the {} with two or more visits weighs each alike",
        cohort.kind.quantity,
        cohort.mean_percent_per_year
            ? ", and in percent 100 (e^b − 1) for the slope b of their logarithm"
            : "",
        counted(cohort.eyes_with_slope, "eye"));
    text += cohort.mean_slope_per_year->ci
                ? fmt::format("; its interval came from {}.", jackknife_phrase)
                : ".";
    text += sources_sentences(cohort) + noise_sentence(cohort.kind) + std::string(closing_sentence);

    std::string lines = r_reading("scans", "progress.values.csv");
    if (model) lines += "library(lmerTest)\n" + r_fit(*model, 0) + r_effects(*model) + '\n';
    lines.append(r_mean_with_interval).append(r_mean_rate);
    if (cohort.mean_percent_per_year) lines += r_mean_percent;
    return {std::move(text), std::move(lines)};
}

MethodsText trial_methods(const PlannedTrial& trial) {
    const TrialPlan& plan = trial.plan;
    const TrialSchedule schedule = plan.schedule();
    std::string text = fmt::format(
        "The trial was sized to find a slowing of the untreated rate by {:g} % with {:g} % power, "
        "in a two-sided test at 5 % of the difference of slopes in a linear mixed model, with "
        "visits at months {:g}. {} "
        "The variance of the difference followed from the cohort's variance components, and the "
        "power from the noncentral t distribution. Parallel arms were equal in size; in the "
        "fellow-eye "
        "design, treatment was taken not to affect the other eye.",
        plan.slowing_percent, plan.power_percent, fmt::join(schedule.visit_months, ", "),
        plan.drop_out_percent == 0
            ? "No drop-out was allowed for."
            : fmt::format("Each year, {:g} % of the remaining patients were taken to drop out "
                          "completely at random, their earlier visits still counting.",
                          plan.drop_out_percent));
    std::string lines =
        r_reading("scans", "plan.values.csv") +
        fmt::format(
            "library(lme4)\nslowing <- {:g}\npower <- {:g}\ndrop_out <- {:g}\nyears <- c({:g}) / "
            "12\n{}",
            plan.slowing_percent / 100, plan.power_percent / 100, schedule.drop_out_per_year,
            fmt::join(schedule.visit_months, ", "), r_trial_size);
    for (const PlannedMeasure& measure : trial.measures) {
        text += ' ' + model_sentences(measure.model) + estimates_sentence(measure);
        lines += '\n' + r_fit(measure.model, measure.cohort) + "print(trial_size(fit))\n";
    }
    return {text + sources_sentences(trial.cohorts.front()) + std::string(closing_sentence),
            std::move(lines)};
}

}  // namespace ezmap
