#include "session/results/modelling.hpp"

#include <tuple>
#include <utility>

#include "report/cohort/model_findings.hpp"
#include "report/cohort/trial_findings.hpp"
#include "report/tables/statistics_json.hpp"
#include "session/workspace.hpp"

namespace ezmap {

Modelling::Choices Modelling::choices() const {
    Choices chosen = choices_;
    if (table_.in_use()) return chosen;
    chosen.plan = workspace_.visible().cohort_plan();
    if (unsound_trial_) chosen.plan.trial = *unsound_trial_;
    return chosen;
}

void Modelling::set_choices(Choices choices) {
    if (!table_.in_use()) {
        CohortPlan plan = std::exchange(choices.plan, choices_.plan);
        unsound_trial_.reset();
        if (try_analysis([&] { std::ignore = plan.trial.schedule(); }))
            unsound_trial_ = std::exchange(plan.trial, workspace_.visible().cohort_plan().trial);
        // A change of tab must not settle what two copies of the study dispute.
        if (!workspace_.masked() && plan != workspace_.study.cohort_plan())
            workspace_.study.set_cohort_plan(plan);
    }
    choices_ = std::move(choices);
}

bool Modelling::is_offered() const {
    constexpr int fewest_eyes = 3;
    const auto* many = following_.many_eyes();
    return many && many->cohort.eyes_with_slope >= fewest_eyes;
}

Modelling::View Modelling::view() const { return is_offered() ? choices_.view : View::rates; }

bool Modelling::is_final() const {
    return view() != View::rates && cohort_serial_ == following_.serial() &&
           made_from_ == choices();
}

const Findings* Modelling::findings() const {
    return is_final() && !problem_ ? &findings_ : nullptr;
}
const CohortModel* Modelling::model() const { return is_final() && model_ ? &*model_ : nullptr; }
const TableProblem* Modelling::problem() const {
    return is_final() && problem_ ? &*problem_ : nullptr;
}

const Cohort& Modelling::finished_cohort() const {
    if (!following_.many_eyes() || (view() != View::rates && !findings()))
        throw InputError("There is no result to save.");
    return following_.many_eyes()->cohort;
}

ScreenText Modelling::text() const {
    if (view() == View::rates) return following_.text();
    if (!is_final()) return {.working = true};
    if (problem_) return {.sentences = {problem_->text}};
    return screen_text_of(
        findings_,
        trial_ ? trial_json(*trial_) : cohort_json(finished_cohort(), Detail::summary, model()));
}

Download Modelling::report() const {
    const Cohort& cohort = finished_cohort();
    if (view() == View::trial) return {"plan.report.html", "text/html", findings_html(findings_)};
    return {"progress.report.html", "text/html",
            findings_html(progress_report(cohort, model(), true))};
}

Download Modelling::csv() const {
    return view() == View::trial && findings() ? csv_download("plan", trial_csv(*trial_))
                                               : following_.csv();
}

Download Modelling::values() const {
    const Cohort& cohort = finished_cohort();
    if (view() == View::trial) return csv_download("plan.values", values_csv(trial_->cohorts));
    return csv_download("progress.values", values_csv({&cohort, 1}));
}

void Modelling::analyse(const Cohort& cohort, const Choices& chosen) {
    CohortPlan plan = chosen.plan;
    plan.model = suited_to(groups_, plan.model);
    if (chosen.view == View::model) {
        model_ = model_cohort(cohort, plan.model);
        findings_ = model_findings(*model_);
        findings_.plots = model_plots(*model_);
        findings_.reading = cohort.reading;
        for (const auto& notes : {cohort.left_out.sentences(), cohort.notes})
            findings_.notes.insert(findings_.notes.end(), notes.begin(), notes.end());
        return;
    }
    std::vector<Cohort> cohorts{cohort};
    for (const ColumnRef value : chosen.more_values) {
        if (table_.in_use() && value != following_.columns().value)
            cohorts.push_back(following_.table_cohort(value));
    }
    trial_ = plan_trial(std::move(cohorts), models_of(plan), plan.trial);
    findings_ = trial_findings(*trial_);
}

void Modelling::advance() {
    if (std::exchange(table_serial_, table_.serial()) != table_.serial()) {
        choices_.view = View::rates;
        choices_.more_values.clear();
    }
    const auto* many = following_.many_eyes();
    if (!many) return;
    if (std::exchange(cohort_serial_, following_.serial()) != following_.serial()) {
        made_from_.reset();
        groups_ = groups_of(many->cohort);
    }
    if (view() == View::rates || is_final()) return;
    model_.reset();
    trial_.reset();
    made_from_ = choices();
    problem_ = try_analysis([&] { analyse(many->cohort, *made_from_); });
    ++serial_;
}

}  // namespace ezmap
