#include "study/visits.hpp"

#include <algorithm>

#include "simulate/simulated_eye.hpp"
#include "study/island.hpp"

namespace ezmap::test {
namespace {

SimulatedEye eye_of(EyeRecipe recipe) {
    recipe.patient_id = "A-17";
    recipe.width = 384;
    return SimulatedEye(recipe);
}

ScanId add_graded(Study& study, const ScanInfo& info, const Grading& grading) {
    const ScanId id = study.add_scan(info);
    study.set_fingerprint(id, std::to_string(info.date.value_or(Date{}).year));
    study.add_result(id, grading);
    return id;
}

}  // namespace

ScanId SimulatedVisits::add(EyeRecipe recipe) {
    const SimulatedEye eye = eye_of(std::move(recipe));
    const ScanId id = add_graded(study, eye.info(), eye.truth());
    study.set_fundus(id, eye.fundus());
    return id;
}

ScanId SimulatedVisits::add_without_fundus(EyeRecipe recipe) {
    const SimulatedEye eye = eye_of(std::move(recipe));
    ScanInfo info = eye.info();
    info.fundus_size_mm.reset();
    return add_graded(study, info, eye.truth());
}

FollowUp SimulatedVisits::follow(const std::string& measure) {
    fit_all_vessels(study, eyes_of(study).at(0));
    return test::follow(study, measure);
}

ScanId add_visit(Study& study, std::optional<int> year, const ChangeOfVisit& change) {
    ScanInfo info = small_raster();
    info.identity.patient_number = "A-17";
    info.date = year ? std::optional(Date{*year, 1, 1}) : std::nullopt;
    Grading grading = square_island();
    if (change) change(info, grading);
    return add_graded(study, info, grading);
}

ChangeOfVisit with_bscans(int first, int end, EzState state) {
    return [=](ScanInfo&, Grading& grading) {
        for (int bscan = first; bscan < end; ++bscan)
            std::ranges::fill(grading.bscans[bscan].ez, state);
    };
}

ChangeOfVisit with_shadow(int first, int end) {
    return [=](ScanInfo&, Grading& grading) {
        for (int bscan = first; bscan < end; ++bscan)
            std::fill_n(grading.bscans[bscan].ez.begin() + 40, 120, EzState::ungradable);
    };
}

FollowUp follow(const Study& study, const std::string& measure) {
    RatePlan plan = study.rate_plan();
    if (!measure.empty()) plan.measure = measure;
    return follow_eye(study, eyes_of(study).at(0), plan);
}

double slope_of(const FollowUp& eye) { return eye.series.fit.slope_per_year().value().value; }

std::string joined(const std::vector<std::string>& sentences) {
    std::string text;
    for (const std::string& sentence : sentences) text += sentence + ' ';
    return text;
}

}  // namespace ezmap::test
