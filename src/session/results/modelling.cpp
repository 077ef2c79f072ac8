#include "session/results/modelling.hpp"

#include <algorithm>

#include "report/cohort/model_findings.hpp"
#include "report/cohort/trial_findings.hpp"
#include "report/tables/statistics_json.hpp"

namespace ezmap {

bool Modelling::is_offered() const {
    constexpr int fewest_eyes = 3;
    const auto* many = following_.many_eyes();
    return many && many->cohort.eyes_with_slope >= fewest_eyes;
}

Modelling::View Modelling::view() const { return is_offered() ? choices_.view : View::rates; }

bool Modelling::is_final() const {
    return view() != View::rates && cohort_serial_ == following_.serial() && made_from_ == choices_;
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

void Modelling::analyse(const Cohort& cohort) {
    ModelPlan plan = choices_.model;
    plan.by_group &= groups_.size() > 1;
    if (choices_.view == View::model) {
        model_ = model_cohort(cohort, plan);
        findings_ = model_findings(*model_);
        findings_.plots = model_plots(*model_);
        findings_.reading = cohort.reading;
        for (const auto& notes : {cohort.left_out.sentences(), cohort.notes})
            findings_.notes.insert(findings_.notes.end(), notes.begin(), notes.end());
        return;
    }
    std::vector<Cohort> cohorts{cohort};
    for (const ColumnRef value : choices_.more_values) {
        if (table_.in_use() && value != following_.columns().value)
            cohorts.push_back(following_.table_cohort(value));
    }
    std::vector<ModelPlan> models{plan};
    for (const Transform transform : {Transform::none, Transform::sqrt, Transform::log}) {
        if (choices_.every_scale && transform != plan.transform)
            models.emplace_back(plan).transform = transform;
    }
    trial_ = plan_trial(std::move(cohorts), models, choices_.trial);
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
        if (std::ranges::count(groups_, choices_.model.control) == 0)
            choices_.model.control.clear();
    }
    if (view() == View::rates || is_final()) return;
    model_.reset();
    trial_.reset();
    problem_ = try_analysis([&] { analyse(many->cohort); });
    made_from_ = choices_;
    ++serial_;
}

}  // namespace ezmap
