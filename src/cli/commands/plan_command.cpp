#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/files/cohort_input.hpp"
#include "report/cohort/model_findings.hpp"
#include "report/cohort/trial_findings.hpp"
#include "report/tables/statistics_json.hpp"

namespace ezmap {
namespace {

class PlanCommand final : public Command {
public:
    [[nodiscard]] CommandHelp help() const override {
        return {"plan",
                "Say how many patients a trial needs, from a cohort's rates",
                {"ezmap plan clinic.ezmap --slowing 50 --years 2 --drop-out 10",
                 "ezmap plan visits.csv --id patient,eye --time date --value area --value width "
                 "--out plan",
                 "ezmap plan clinic.ezmap --transform none --transform sqrt --visits 0,3,12,24"}};
    }

    std::vector<Option> options() override {
        return input_.cohort_options({
            {"--value", "COLUMN",
             "A measure, or in a study file its key. Repeat it to set several side by side",
             &values_},
            {"--transform",
             "SCALE",
             "The measures' scale; else a study's own, or none. Repeat it for several",
             &transforms_,
             false,
             {transform_names.begin(), transform_names.end()}},
            {"--slowing", "PERCENT", "Of the rate, which the trial is to find; 50 unless given",
             &slowing_percent_},
            {"--power", "PERCENT", "The chance of finding it; 80 unless given", &power_percent_},
            {"--years", "YEARS", "The trial's length; 2 unless given", &years_},
            {"--every", "MONTHS", "The time between visits; 6 unless given", &every_months_},
            {"--visits", "MONTHS", "The visits' times instead of those two, such as 0,3,12,24",
             &visits_},
            {"--drop-out", "PERCENT", "Of the patients, each year; none unless given",
             &drop_out_percent_},
        });
    }

    int run() override {
        if (!visits_.empty() && (years_ || every_months_))
            throw UsageError("--visits replaces --years and --every.");
        std::ignore = with_options({});
        return input_.run([&] {
            std::vector<Cohort> cohorts = input_.read_cohorts(values_, {});
            const std::vector<ModelPlan> models = models_for(cohorts.front());
            const PlannedTrial trial =
                plan_trial(std::move(cohorts), models, with_options(input_.saved_plan().trial));
            const Findings findings = trial_findings(trial);
            if (input_.writes_files())
                input_.write_files("plan", findings, trial_csv(trial), values_csv(trial.cohorts));
            print(input_.json() ? trial_json(trial) : findings_text(findings));
        });
    }

private:
    [[nodiscard]] std::vector<ModelPlan> models_for(const Cohort& cohort) const {
        if (transforms_.empty()) {
            return models_of({.model = input_.model_plan(cohort, ""),
                              .every_scale = input_.saved_plan().every_scale});
        }
        std::vector<ModelPlan> models;
        models.reserve(transforms_.size());
        for (const std::string& transform : transforms_)
            models.push_back(input_.model_plan(cohort, transform));
        return models;
    }

    [[nodiscard]] TrialPlan with_options(TrialPlan plan) const try {
        plan.slowing_percent = slowing_percent_.value_or(plan.slowing_percent);
        plan.power_percent = power_percent_.value_or(plan.power_percent);
        plan.drop_out_percent = drop_out_percent_.value_or(plan.drop_out_percent);
        plan.years = years_.value_or(plan.years);
        plan.every_months = every_months_.value_or(plan.every_months);
        if (!visits_.empty() || years_ || every_months_)
            plan.visit_months = parse_visit_months(visits_);
        std::ignore = plan.schedule();
        return plan;
    } catch (const InputError& error) {
        throw UsageError(error.what());
    }

    CohortInput input_;
    std::vector<std::string> values_;
    std::vector<std::string> transforms_;
    std::optional<double> slowing_percent_;
    std::optional<double> power_percent_;
    std::optional<double> drop_out_percent_;
    std::optional<double> years_;
    std::optional<double> every_months_;
    std::string visits_;
};

}  // namespace

std::unique_ptr<Command> make_plan_command() { return std::make_unique<PlanCommand>(); }

}  // namespace ezmap
