#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/files/cohort_input.hpp"
#include "report/cohort/model_findings.hpp"
#include "report/follow_up/follow_up_findings.hpp"
#include "report/tables/statistics_json.hpp"

namespace ezmap {
namespace {

class ProgressCommand final : public Command {
public:
    [[nodiscard]] CommandHelp help() const override {
        return {"progress",
                "Give each eye's rate of change, and the cohort's mean",
                {"ezmap progress visits.csv --id patient,eye --time date --value ez_area_mm2",
                 "ezmap progress clinic.ezmap --out figures",
                 "ezmap progress clinic.ezmap --measure central_thickness_um",
                 "ezmap progress trial.ezmap --mixed --transform sqrt --group arm"}};
    }

    std::vector<Option> options() override {
        return input_.cohort_options({
            {"--value", "COLUMN", "What is followed in a table", &value_},
            {"--measure", "KEY",
             "What is followed in a study file; else its own choice, or the EZ area, or the width "
             "of line scans",
             &plan_.measure},
            {"--mixed", "", "Also fit a mixed model, with eyes within patients", &mixed_},
            {"--transform",
             "SCALE",
             "The mixed model's scale; else a study's own, or none",
             &transform_,
             false,
             {transform_names.begin(), transform_names.end()}},
            {"--noise",
             "MM",
             "The site's own noise band, on the square root of area; else a study's own, or 0.2",
             &plan_.noise_mm,
             false,
             {},
             Option::Range{NoiseBand::least_mm, NoiseBand::most_mm}},
            {"--band",
             "SIZE",
             "The same for any other measure, in its unit",
             &plan_.band,
             false,
             {},
             Option::Range{1e-6, 1e6}},
            {"--include-unconfirmed", "", "Count visits that nothing shows to be of the same eye",
             &plan_.include_unconfirmed},
        });
    }

    int run() override {
        return input_.run([this] {
            report(input_.read_cohorts(std::vector(!value_.empty(), value_), plan_).front());
        });
    }

private:
    void report(const Cohort& cohort) const {
        if (cohort.eyes_with_slope == 0)
            throw InputError(findings_sentences(cohort_findings(cohort)));
        std::optional<CohortModel> fitted;
        if (mixed_ || input_.has_groups() || !transform_.empty()) {
            ModelPlan plan = input_.model_plan(cohort, transform_);
            plan.by_group = input_.has_groups();
            fitted = model_cohort(cohort, plan);
        }
        const CohortModel* model = fitted ? &*fitted : nullptr;
        if (input_.writes_files())
            input_.write_files("progress", progress_report(cohort, model, true), rates_csv(cohort),
                               values_csv({&cohort, 1}));
        print(input_.json() ? cohort_json(cohort, Detail::all, model)
                            : findings_text(progress_report(cohort, model, false)));
    }

    CohortInput input_;
    std::string value_;
    std::string transform_;
    bool mixed_ = false;
    PlanOptions plan_;
};

}  // namespace

std::unique_ptr<Command> make_progress_command() { return std::make_unique<ProgressCommand>(); }

}  // namespace ezmap
