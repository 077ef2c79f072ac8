#include "study/follow_up/cohort_model.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "formats/common/text.hpp"
#include "formats/table/cell_text.hpp"
#include "scan/error.hpp"

namespace ezmap {
namespace {

auto find_name(const std::vector<std::string>& names, std::string_view name) {
    return std::ranges::find_if(
        names, [&](const std::string& each) { return equal_ignoring_case(each, name); });
}

bool names_control(const std::string& name) {
    return has_word(name, {"control", "controls", "placebo", "sham", "untreated", "fellow",
                           "vehicle", "observation", "none"});
}

/// The control first.
std::vector<std::string> group_names(const Cohort& cohort, const std::string& control) {
    const auto in_two = std::ranges::find_if(
        cohort.eyes, [](const EyeSeries& eye) { return eye.groups.size() > 1; });
    if (in_two != cohort.eyes.end()) {
        throw InputError(fmt::format("{} is in the groups {} and {}. An eye must stay in one.",
                                     in_two->name, in_two->groups[0], in_two->groups[1]));
    }
    std::vector<std::string> names = groups_of(cohort);
    if (std::ssize(names) > most_groups)
        throw InputError(fmt::format("At most {} groups can be compared.", most_groups));
    if (names.size() < 2) {
        throw InputError(
            names.empty()
                ? "No eye has a group. A study's come from the column arm of its manifest."
                : fmt::format(
                      "Every eye with a group is in {}, so there is none to compare it with.",
                      names[0]));
    }
    if (!control.empty() && find_name(names, control) == names.end()) {
        throw InputError(fmt::format("No group is called \"{}\". They are {}.", control,
                                     fmt::join(names, ", ")));
    }
    std::ranges::stable_partition(
        names, [first = control.empty() ? usual_control(names) : control](const std::string& name) {
            return equal_ignoring_case(name, first);
        });
    return names;
}

double transformed(double value, Transform transform) {
    if (transform == Transform::none) return value;
    return transform == Transform::sqrt ? std::sqrt(value) : std::log(value);
}

void gather_eyes(CohortModel& model, const Cohort& cohort, const std::vector<std::string>& groups) {
    CohortValues all = values_of(cohort);
    model.from_first_visit = all.from_first_visit;
    std::size_t without_group = 0;
    std::size_t zeros = 0;
    for (std::size_t place = 0; place < cohort.eyes.size(); ++place) {
        const EyeSeries& eye = cohort.eyes[place];
        EyeValues& values = all.eyes[place];
        if (!groups.empty() && eye.groups.empty()) {
            without_group += !values.observations.empty();
            continue;
        }
        if (model.transform == Transform::log)
            zeros += std::erase_if(values.observations,
                                   [](Observation scan) { return scan.value == 0; });
        if (values.observations.empty()) continue;
        for (Observation& scan : values.observations) {
            scan.value = transformed(scan.value, model.transform);
            if (!std::isnan(scan.value)) continue;
            throw InputError(
                fmt::format("{} has a value below zero, which has no {}.", eye.name,
                            model.transform == Transform::log ? "logarithm" : "square root"));
        }
        if (!groups.empty())
            values.group = static_cast<int>(find_name(groups, eye.groups[0]) - groups.begin());
        model.scans += static_cast<int>(values.observations.size());
        model.eyes.push_back(std::move(values));
        model.places.push_back(place);
    }
    if (without_group > 0)
        model.notes.push_back(fmt::format("The mixed model leaves out {} without a group.",
                                          counted(without_group, "eye")));
    if (zeros > 0) {
        model.notes.push_back(
            fmt::format("Zero has no logarithm, so the mixed model leaves out {} and understates "
                        "the loss. The square root keeps them.",
                        counted(zeros, "scan")));
    }
}

void count_patients(CohortModel& model, const std::vector<std::string>& groups) {
    std::map<int, std::multiset<int>> by_patient;
    std::map<int, int> followed_eyes;
    std::set<int> followed_groups;
    for (const EyeValues& eye : model.eyes) {
        by_patient[eye.patient].insert(eye.group);
        if (eye.observations.front().years == eye.observations.back().years) continue;
        model.patients_with_two_eyes += ++followed_eyes[eye.patient] == 2;
        followed_groups.insert(eye.group);
    }
    model.patients = static_cast<int>(by_patient.size());
    for (const auto& [patient, own] : by_patient)
        model.patients_in_two_groups += *own.begin() != *own.rbegin();
    for (int group = 0; group < std::ssize(groups); ++group) {
        if (!followed_groups.contains(group))
            throw InputError(
                fmt::format("No eye of {} has two visits, so it has no rate.", groups[group]));
        CohortModel::Group& counts = model.groups.emplace_back(groups[group]);
        for (const auto& [patient, own] : by_patient) {
            counts.eyes += static_cast<int>(own.count(group));
            counts.patients += own.contains(group);
        }
    }
}

void add_notes(CohortModel& model) {
    constexpr int few_patients = 10;
    const MixedFit& fit = model.fit;
    if (fit.is_singular()) {
        model.notes.push_back(fmt::format(
            "The fit is singular: {}, a variance is zero or the correlation is ±1. The rate holds, "
            "but those variances are at the limit of what the data can tell.",
            !fit.eye_is_singular      ? "between patients"
            : fit.patient_is_singular ? "between patients and between their eyes"
                                      : "between a patient's eyes"));
    }
    if (!fit.terms.has_every_slope()) {
        model.notes.emplace_back(
            "No eye has a third scan, so the scatter of the eyes' slopes cannot be told from "
            "noise, and counts as noise.");
    }
    if (model.patients < few_patients) {
        model.notes.push_back(
            fmt::format("With only {}, the variances are uncertain and the intervals approximate.",
                        counted(model.patients, "patient")));
    }
}

}  // namespace

std::vector<std::string> groups_of(const Cohort& cohort) {
    std::vector<std::string> names;
    for (const EyeSeries& eye : cohort.eyes) {
        for (const std::string& name : eye.groups) {
            if (!eye.observations.empty() && std::ssize(names) <= most_groups &&
                find_name(names, name) == names.end())
                names.push_back(name);
        }
    }
    std::ranges::sort(names, natural_less);
    return names;
}

std::string usual_control(const std::vector<std::string>& groups) {
    const auto named = std::ranges::find_if(groups, names_control);
    return named == groups.end() ? groups.front() : *named;
}

ModelPlan suited_to(const std::vector<std::string>& groups, ModelPlan plan) {
    plan.by_group &= groups.size() > 1;
    const auto control = find_name(groups, plan.control);
    plan.control = control == groups.end() ? "" : *control;
    return plan;
}

CohortValues values_of(const Cohort& cohort) {
    constexpr double first_calendar_year = 1900;
    CohortValues all;
    std::map<int, int> numbers;
    std::vector<double> first_years;
    for (const EyeSeries& eye : cohort.eyes) {
        const int key = eye.patient.value_or(-1 - static_cast<int>(all.eyes.size()));
        const int patient = numbers.try_emplace(key, numbers.size()).first->second;
        auto& scans = all.eyes.emplace_back(patient, 0, eye.observations).observations;
        std::ranges::stable_sort(scans, {}, &Observation::years);
        scans.resize(eye.fit.scans);
        first_years.resize(numbers.size(), HUGE_VAL);
        if (!scans.empty())
            first_years[patient] = std::min(first_years[patient], scans.front().years);
    }
    all.from_first_visit = cohort.kind.dated || std::ranges::all_of(first_years, [](double years) {
                               return years > first_calendar_year;
                           });
    if (!all.from_first_visit) return all;
    for (EyeValues& eye : all.eyes) {
        for (Observation& scan : eye.observations) scan.years -= first_years[eye.patient];
    }
    return all;
}

std::optional<Estimate> CohortModel::percent_of(const Effect& slope) const {
    if (transform != Transform::log) return std::nullopt;
    return slope.estimate().transformed([](double b) { return 100 * std::expm1(b); });
}

std::string CohortModel::quantity() const {
    if (transform == Transform::none) return kind.quantity;
    return (transform == Transform::sqrt ? "Square root of " : "Logarithm of ") + kind.quantity;
}

std::string CohortModel::unit() const {
    if (transform == Transform::none || kind.unit.empty()) return kind.unit;
    if (transform == Transform::log) return "ln " + kind.unit;
    return kind.unit.ends_with("²") ? kind.unit.substr(0, kind.unit.rfind("²")) : kind.unit + "^½";
}

CohortModel model_cohort(const Cohort& cohort, const ModelPlan& plan) {
    CohortModel model{cohort.kind, plan.transform};
    const auto groups =
        plan.by_group ? group_names(cohort, plan.control) : std::vector<std::string>();
    gather_eyes(model, cohort, groups);
    count_patients(model, groups);
    model.fit = fit_mixed_model(model.eyes);
    add_notes(model);
    return model;
}

}  // namespace ezmap
