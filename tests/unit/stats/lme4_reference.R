# Prints lme4_reference.txt: what lme4 and lmerTest make of the cohorts of made_cohort.cpp.
#   Rscript tests/unit/stats/lme4_reference.R > tests/unit/stats/lme4_reference.txt
suppressMessages(library(lmerTest))

made_cohort <- function(seed, patients, arms, pairs, most_visits, eye_slope_sd) {
  state <- seed * 7919
  uniform <- function() (state <<- (state * 48271) %% 2147483647) / 2147483647
  normal <- function() sqrt(-2 * log(uniform())) * cos(2 * pi * uniform())
  rows <- list()
  for (patient in seq_len(patients) - 1) {
    size <- normal()
    slope <- -0.7 - 0.12 * size + 0.25 * normal()
    for (eye in if (uniform() < pairs) 0:1 else 0) {
      group <- switch(arms + 1, 0, patient %% 3, (patient + eye) %% 2)
      own_size <- 20 + 4 * size + normal()
      own_slope <- slope + 0.2 * group + eye_slope_sd * normal()
      years <- 0
      for (visit in 0:floor(most_visits * uniform())) {
        value <- own_size + own_slope * years + 0.4 * normal()
        rows[[length(rows) + 1]] <- c(patient = patient, eye = eye, group = group, years = years, value = value)
        years <- years + 0.3 + uniform()
      }
    }
  }
  transform(as.data.frame(do.call(rbind, rows)), patient = factor(patient), eye = factor(eye), group = factor(group))
}

recipes <- expand.grid(patients = c(12, 40, 150), arms = 0:2, pairs = 0.7, most_visits = 7, eye_slope_sd = c(0.15, 0))
recipes <- rbind(recipes, c(30, 0, 0, 6, 0.15), c(30, 1, 0, 6, 0.15), c(40, 2, 1, 2, 0.15), c(40, 0, 0, 2, 0.15), c(400, 1, 0.7, 5, 0.1))
cat("#", format(packageVersion("lme4")), format(packageVersion("lmerTest")),
    "seed", names(recipes), "estimate se df residual_variance criterion singular\n")
for (seed in seq_len(nrow(recipes))) {
  recipe <- recipes[seed, ]
  cohort <- do.call(made_cohort, c(seed = seed, recipe))
  lowest <- if (recipe$most_visits > 2) "1 + years" else "1"
  random <- if (recipe$pairs > 0) "(1 + years | patient) + (%s | patient:eye)" else "(%s | patient)"
  formula <- as.formula(paste("value ~", if (recipe$arms > 0) "years * group +" else "years +", sprintf(random, lowest)))
  # lme4's optimisers now and then stop short, so the best of three counts.
  fits <- lapply(c("nloptwrap", "bobyqa", "Nelder_Mead"), function(optimizer) suppressMessages(suppressWarnings(
    lmer(formula, cohort, control = lmerControl(optimizer = optimizer, check.nobs.vs.nRE = "ignore")))))
  fit <- fits[[which.min(sapply(fits, REMLcrit))]]
  effect <- coef(summary(fit))[if (recipe$arms > 0) "years:group1" else "years", 1:3]
  cat(seed, unlist(recipe), signif(c(effect, sigma(fit)^2), 7), sprintf("%.5f", REMLcrit(fit)), +isSingular(fit, 1e-3), fill = 200)
}
