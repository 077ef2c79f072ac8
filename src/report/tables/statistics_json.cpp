#include "report/tables/statistics_json.hpp"

#include "report/methods/methods_text.hpp"
#include "scan/json_fields.hpp"
#include "study/follow_up/verdict.hpp"

namespace ezmap {
namespace {

using Json = nlohmann::ordered_json;

void put(Json& json, const std::string& key, const std::optional<Estimate>& estimate) {
    json[key] = estimate ? Json(estimate->value) : Json();
    json[key + "_ci"] =
        estimate && estimate->ci ? Json::array({estimate->ci->low, estimate->ci->high}) : Json();
}

/// A member of something that may be unknown.
template <typename Whole, typename Part>
std::optional<Part> part(const std::optional<Whole>& whole, Part Whole::* member) {
    return whole ? std::optional((*whole).*member) : std::nullopt;
}

void put_test(Json& json, const std::optional<Differences>& differences) {
    const auto test = differences ? differences->test : std::nullopt;
    json["t"] = part(test, &TTest::t);
    json["p"] = part(test, &TTest::p);
}

void put_differences(Json& json, const std::optional<Differences>& differences) {
    put(json, "bias", part(differences, &Differences::bias));
    json["sd"] = part(differences, &Differences::sd);
    json["se"] = differences ? differences->se : std::nullopt;
    json["cor"] = part(differences, &Differences::cor);
    put(json, "lower_limit", part(differences, &Differences::lower_limit));
    put(json, "upper_limit", part(differences, &Differences::upper_limit));
    const auto absolute = part(differences, &Differences::absolute);
    json["mae"] = part(absolute, &Summary::mean);
    json["mae_sd"] = absolute ? absolute->sd : std::nullopt;
    json["median_absolute_difference"] = part(absolute, &Summary::median);
    put_test(json, differences);
}

Json dice_json(const std::optional<Summary>& dice) {
    if (!dice) return {};
    return {{"n", dice->n}, {"mean", dice->mean}, {"sd", dice->sd}, {"median", dice->median}};
}

Json group_json(std::size_t group) {
    return {{"group", size_groups[group].label},
            {"from_mm2", size_groups[group].from_mm2},
            {"below_mm2", size_groups[group].below_mm2}};
}

Json left_out_json(const LeftOut& left_out) {
    Json list = Json::array();
    for (const LeftOut::Item& item : left_out.items)
        list.push_back({{"name", item.name}, {"reason", item.reason}});
    return list;
}

Json contrasts_json(const Agreement& agreement, std::size_t method) {
    Json list = Json::array();
    for (const DiceContrast& contrast : agreement.dice_contrasts) {
        for (std::size_t group = 0; group < size_groups.size() && contrast.second == method;
             ++group) {
            if (!contrast.groups[group]) continue;
            Json& json = list.emplace_back(group_json(group));
            json["against"] = agreement.comparison.methods[contrast.first].name;
            json["n"] = contrast.groups[group]->n;
            put(json, "difference", contrast.groups[group]->bias);
            put_test(json, contrast.groups[group]);
        }
    }
    return list;
}

Json text_or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }

Json effect_json(const Effect& effect) {
    Json json;
    put(json, "slope_per_year", effect.estimate());
    json["slope_se"] = effect.se;
    json["slope_df"] = effect.degrees_of_freedom;
    json["p"] = effect.p();
    return json;
}

Json variance_json(const LineVariance& of, RandomTerm term) {
    if (term == RandomTerm::none) return {};
    const auto of_slope = [&](double value) {
        return term == RandomTerm::line ? Json(value) : Json();
    };
    return {{"intercept", of.intercept},
            {"slope", of_slope(of.slope)},
            {"covariance", of_slope(of.covariance)},
            {"correlation", of.correlation()}};
}

Json model_json(const CohortModel& model) {
    const MixedFit& fit = model.fit;
    Json json{{"formula", model_formula(model)},    {"transform", name_of(model.transform)},
              {"unit", text_or_null(model.unit())}, {"patients", model.patients},
              {"eyes", model.eyes.size()},          {"scans", model.scans}};
    json.update(effect_json(fit.slope));
    put(json, "percent_per_year", model.percent_of(fit.slope));
    json["variances"] = {{"patient", variance_json(fit.variances.patient, fit.terms.patient)},
                         {"eye", variance_json(fit.variances.eye, fit.terms.eye)},
                         {"residual", fit.variances.residual}};
    json["singular"] = fit.is_singular();
    json["reml_criterion"] = fit.reml_criterion;
    for (std::size_t index = 0; index < model.groups.size(); ++index) {
        const CohortModel::Group& group = model.groups[index];
        Json rate{{"group", group.name}, {"patients", group.patients}, {"eyes", group.eyes}};
        rate.update(effect_json(fit.group_slopes[index]));
        put(rate, "percent_per_year", model.percent_of(fit.group_slopes[index]));
        json["groups"].push_back(std::move(rate));
        if (index == 0) continue;
        Json difference{{"group", group.name}, {"against", model.groups.front().name}};
        difference.update(effect_json(fit.differences[index - 1]));
        json["differences"].push_back(std::move(difference));
    }
    json["notes"] = model.notes;
    return json;
}

std::string line_of(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace

std::string agreement_json(const Agreement& agreement, Detail detail) {
    std::string lines;
    for (std::size_t index = 0; index < agreement.methods.size(); ++index) {
        const MethodAgreement& result = agreement.methods[index];
        const ComparedMethod& method = agreement.comparison.methods[index];
        Json json{{"a", method.name},
                  {"b", agreement.comparison.reference},
                  {"unit", text_or_null(agreement.difference_unit())},
                  {"n", result.differences ? result.differences->n
                                           : static_cast<int>(method.items.size())},
                  {"patients", part(result.differences, &Differences::patients)}};
        put_differences(json, result.differences);
        json["spread_grows"] = part(result.differences, &Differences::spread_grows);
        put(json, "pearson_r", part(result.regression, &Regression::pearson_r));
        put(json, "slope", part(result.regression, &Regression::slope));
        put(json, "intercept", part(result.regression, &Regression::intercept));
        json["r_squared"] = part(result.regression, &Regression::r_squared);
        put(json, "icc", result.icc);
        if (agreement.methods.size() > 1) put(json, "icc_of_all", agreement.overall_icc);
        json["dice"] = dice_json(result.dice);
        json["dice_differences"] = contrasts_json(agreement, index);
        json["size_groups"] = Json::array();
        for (std::size_t group = 0; group < std::min(result.groups.size(), separate_size_groups);
             ++group) {
            Json& nested = json["size_groups"].emplace_back(group_json(group));
            nested["n"] = result.groups[group].n;
            put_differences(nested, result.groups[group].differences);
            nested["dice"] = dice_json(result.groups[group].dice);
        }
        if (detail == Detail::all) json["left_out"] = left_out_json(method.left_out);
        json["notes"] = agreement.comparison.notes;
        for (const std::string& note : result.notes) json["notes"].push_back(note);
        lines += line_of(json);
    }
    return lines;
}

std::string eye_json(const SeriesKind& kind, const EyeSeries& eye) {
    Json json{{"id", eye.name},
              {"visits", eye.fit.visits.size()},
              {"scans", eye.fit.scans},
              {"years", eye.fit.span_years()}};
    put(json, "slope_per_year", eye.fit.slope_per_year());
    put(json, "percent_per_year", eye.fit.percent_per_year());
    json["change"] = text_or_null(change_name(kind, eye.fit));
    const std::optional<Verdict> verdict = judge(kind, eye.fit);
    json["verdict"] = text_or_null(verdict_headline(kind, eye.fit));
    put(json, "difference", part(verdict, &Verdict::difference));
    const auto shows_by = verdict ? verdict->shows_by_years : std::nullopt;
    json["typical_loss_shows_by"] =
        shows_by && kind.dated ? Json(time_text(kind, *shows_by)) : Json(shows_by);
    json["typical_percent_per_year"] = part(typical_rate(kind), &TypicalRate::percent_per_year);
    json["measure"] = text_or_null(kind.key);
    if (!eye.gradings.empty()) json["gradings"] = eye.gradings;
    json["notes"] = notes_on_fit(eye.fit);
    json["warnings"] = eye.warnings;
    return line_of(json);
}

std::string cohort_json(const Cohort& cohort, Detail detail, const CohortModel* model) {
    Json json{{"summary", true}, {"eyes", cohort.eyes_with_slope}};
    put(json, "mean_slope_per_year", cohort.mean_slope_per_year);
    put(json, "mean_percent_per_year", cohort.mean_percent_per_year);
    json["unit"] = text_or_null(cohort.kind.unit);
    json["noise_band_mm"] =
        cohort.kind.has_area_band() ? Json(cohort.kind.noise.root_area_mm) : Json();
    json["measure"] = text_or_null(cohort.kind.key);
    json["noise_band"] = part(band_of(cohort.kind), &ChangeBand::size);
    json["noise_band_text"] = noise_text(cohort.kind);
    if (model) json["mixed"] = model_json(*model);
    if (detail == Detail::summary) return line_of(json);

    json["left_out"] = left_out_json(cohort.left_out);
    json["notes"] = cohort.notes;
    for (const std::string& note : cohort.footnotes) json["notes"].push_back(note);
    if (!cohort.reading.empty()) json["notes"].push_back(cohort.reading);
    std::string lines;
    json["warnings"] = Json::array();
    for (const EyeSeries& eye : cohort.eyes) {
        lines += eye_json(cohort.kind, eye);
        for (const std::string& warning : eye.warnings)
            json["warnings"].push_back(eye.name + ", " + warning);
    }
    return lines + line_of(json);
}

std::string trial_json(const PlannedTrial& trial) {
    std::string lines;
    for (const PlannedMeasure& measure : trial.measures) {
        Json json{{"quantity", measure.model.kind.quantity},
                  {"slowing_percent", trial.plan.slowing_percent},
                  {"power_percent", trial.plan.power_percent},
                  {"visit_months", trial.plan.schedule().visit_months},
                  {"drop_out_percent", trial.plan.drop_out_percent}};
        for (const TrialDesign design : trial_designs) json["patients"][name_of(design)] = nullptr;
        for (const PlannedDesign& planned : measure.designs) {
            json["patients"][name_of(planned.design)] = planned.patients;
            json["curves"][name_of(planned.design)] = planned.patients_by_slowing;
        }
        json["mixed"] = model_json(measure.model);
        json["left_out"] = left_out_json(trial.cohorts[measure.cohort].left_out);
        json["notes"] = measure.notes;
        lines += line_of(json);
    }
    return lines;
}

}  // namespace ezmap
