#include "study/follow_up/trial_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/common/text.hpp"
#include "scan/error.hpp"

namespace ezmap {
namespace {

constexpr int fewest_pairs = 5;

void require_between(double value, double low, double high, std::string_view name,
                     std::string_view unit) {
    if (!(value >= low && value <= high))
        throw InputError(fmt::format("{} must be from {} to {} {}.", name, low, high, unit));
}

std::vector<std::string> notes_on(const PlannedMeasure& measure) {
    const CohortModel& model = measure.model;
    std::vector<std::string> notes;
    const auto interval = measure.untreated().estimate().ci;
    if (!interval || (interval->low < 0 && interval->high > 0))
        notes.emplace_back(
            "The rate's interval includes zero, so there may be nothing to slow, and no size is "
            "reliable.");
    if (model.patients_with_two_eyes < fewest_pairs) {
        notes.push_back(fmt::format(
            "Designs with two eyes need {} patients whose eyes were both followed.", fewest_pairs));
    } else if (model.fit.eye_is_singular) {
        notes.emplace_back(
            "The variances between a patient's eyes are at their limit, so the fellow-eye size may "
            "be too small.");
    }
    return notes;
}

PlannedMeasure plan_measure(CohortModel model, const TrialPlan& plan,
                            const TrialSchedule& schedule) {
    if (!model.fit.terms.has_every_slope()) {
        throw InputError(
            "Planning needs eyes with three scans, which tell the scatter of their slopes from "
            "noise.");
    }
    PlannedMeasure measure{.model = std::move(model)};
    for (const TrialDesign design : trial_designs) {
        if (design != TrialDesign::one_eye && measure.model.patients_with_two_eyes < fewest_pairs)
            continue;
        const TrialSize size(measure.model.fit.variances, design, schedule);
        const auto patients_for = [&](double slowing_percent) {
            return size.patients(measure.untreated().value * slowing_percent / 100,
                                 plan.power_percent / 100);
        };
        PlannedDesign& planned =
            measure.designs.emplace_back(design, patients_for(plan.slowing_percent));
        for (int slowing_percent = 10; slowing_percent <= 100; slowing_percent += 5) {
            if (const auto patients = patients_for(slowing_percent))
                planned.patients_by_slowing.emplace_back(slowing_percent, *patients);
        }
    }
    measure.notes = notes_on(measure);
    return measure;
}

}  // namespace

TrialSchedule TrialPlan::schedule() const {
    constexpr double longest_years = 20;
    require_between(slowing_percent, 1, 100, "The slowing", "%");
    require_between(power_percent, 50, 99.9, "The power", "%");
    require_between(drop_out_percent, 0, 90, "Drop-out", "% a year");
    std::vector<double> months = visit_months;
    if (months.empty()) {
        require_between(years, 0.1, longest_years, "The length", "years");
        require_between(every_months, 0.25, 12 * longest_years, "The time between visits",
                        "months");
        months = regular_visits(12 * years, every_months);
    }
    for (const double month : months)
        require_between(month, 0, 12 * longest_years, "A visit's time", "months");
    std::ranges::sort(months);
    if (months.front() == months.back()) throw InputError("A trial needs visits at two times.");
    return {std::move(months), drop_out_percent / 100};
}

std::vector<double> parse_visit_months(std::string_view text) {
    std::vector<double> months;
    for (const std::string_view word : split(text, ",; ")) {
        const auto month = parse_number(word);
        if (!month) throw InputError("Give the visits' months as numbers, as in 0, 3, 12, 24.");
        months.push_back(*month);
    }
    return months;
}

std::string_view name_of(TrialDesign design) {
    constexpr std::array names{"one_eye", "both_eyes", "fellow_eye"};
    return names.at(static_cast<std::size_t>(design));
}

std::vector<ModelPlan> models_of(const CohortPlan& plan) {
    std::vector<ModelPlan> models{plan.model};
    for (const Transform transform : {Transform::none, Transform::sqrt, Transform::log}) {
        if (plan.every_scale && transform != plan.model.transform)
            models.emplace_back(plan.model).transform = transform;
    }
    return models;
}

PlannedTrial plan_trial(std::vector<Cohort> cohorts, std::span<const ModelPlan> models,
                        const TrialPlan& plan) {
    const TrialSchedule schedule = plan.schedule();
    PlannedTrial trial{plan, std::move(cohorts)};
    for (std::size_t cohort = 0; cohort < trial.cohorts.size(); ++cohort) {
        for (const ModelPlan& model : models) {
            try {
                trial.measures.push_back(
                    plan_measure(model_cohort(trial.cohorts[cohort], model), plan, schedule));
            } catch (const InputError& error) {
                throw InputError(trial.cohorts[cohort].kind.quantity + ": " + error.what());
            }
            trial.measures.back().cohort = cohort;
        }
    }
    return trial;
}

}  // namespace ezmap
