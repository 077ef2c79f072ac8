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
        return input_.options({
            {"--value", "COLUMN", "A measure. Repeat it to set several side by side", &values_},
            {"--transform",
             "SCALE",
             "The measures' scale; none unless given. Repeat it for several",
             &transforms_,
             false,
             {transform_names.begin(), transform_names.end()}},
            {"--slowing", "PERCENT", "Of the rate, which the trial is to find",
             &plan_.slowing_percent},
            {"--power", "PERCENT", "The chance of finding it", &plan_.power_percent},
            {"--years", "YEARS", "The trial's length; 2 unless given", &years_},
            {"--every", "MONTHS", "The time between visits; 6 unless given", &every_months_},
            {"--visits", "MONTHS", "The visits' times instead of those two, such as 0,3,12,24",
             &visits_},
            {"--drop-out", "PERCENT", "Of the patients, each year", &plan_.drop_out_percent},
        });
    }

    int run() override {
        complete_plan();
        if (transforms_.empty()) transforms_.emplace_back();
        std::vector<ModelPlan> models;
        models.reserve(transforms_.size());
        for (const std::string& transform : transforms_)
            models.push_back(input_.model_plan(transform));
        return input_.run([&] {
            const PlannedTrial trial = plan_trial(input_.read_cohorts(values_, {}), models, plan_);
            const Findings findings = trial_findings(trial);
            if (input_.writes_files())
                input_.write_files("plan", findings, trial_csv(trial), values_csv(trial.cohorts));
            print(input_.json() ? trial_json(trial) : findings_text(findings));
        });
    }

private:
    void complete_plan() try {
        if (!visits_.empty() && (years_ || every_months_))
            throw UsageError("--visits replaces --years and --every.");
        plan_.years = years_.value_or(plan_.years);
        plan_.every_months = every_months_.value_or(plan_.every_months);
        plan_.visit_months = parse_visit_months(visits_);
        std::ignore = plan_.schedule();
    } catch (const InputError& error) {
        throw UsageError(error.what());
    }

    CohortInput input_;
    std::vector<std::string> values_;
    std::vector<std::string> transforms_;
    TrialPlan plan_;
    std::optional<double> years_;
    std::optional<double> every_months_;
    std::string visits_;
};

}  // namespace

std::unique_ptr<Command> make_plan_command() { return std::make_unique<PlanCommand>(); }

}  // namespace ezmap
