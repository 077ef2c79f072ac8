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
    std::vector<std::string> names;
    for (const EyeSeries& eye : cohort.eyes) {
        if (eye.groups.size() > 1) {
            throw InputError(fmt::format("{} is in the groups {} and {}. An eye must stay in one.",
                                         eye.name, eye.groups[0], eye.groups[1]));
        }
        if (eye.groups.empty() || eye.observations.empty() ||
            find_name(names, eye.groups[0]) != names.end())
            continue;
        names.push_back(eye.groups[0]);
        if (std::ssize(names) > most_groups)
            throw InputError(fmt::format("At most {} groups can be compared.", most_groups));
    }
    if (names.size() < 2) {
        throw InputError(
            names.empty()
                ? "No eye has a group. A study's come from the column arm of its manifest."
                : fmt::format(
                      "Every eye with a group is in {}, so there is none to compare it with.",
                      names[0]));
    }
    std::ranges::sort(names, natural_less);
    if (!control.empty() && find_name(names, control) == names.end()) {
        throw InputError(fmt::format("No group is called \"{}\". They are {}.", control,
                                     fmt::join(names, ", ")));
    }
    std::ranges::stable_partition(names, [&](const std::string& name) {
        return control.empty() ? names_control(name) : equal_ignoring_case(name, control);
    });
    return names;
}

void gather_eyes(CohortModel& model, const Cohort& cohort, const std::vector<std::string>& groups) {
    std::map<int, int> numbers;
    std::size_t without_group = 0;
    std::size_t zeros = 0;
    for (std::size_t place = 0; place < cohort.eyes.size(); ++place) {
        const EyeSeries& eye = cohort.eyes[place];
        if (eye.observations.empty()) continue;
        if (!groups.empty() && eye.groups.empty()) {
            ++without_group;
            continue;
        }
        EyeValues values{.observations = eye.observations};
        std::ranges::stable_sort(values.observations, {}, &Observation::years);
        values.observations.resize(eye.fit.scans);
        if (model.transform != Transform::none &&
            std::ranges::min(values.observations, {}, &Observation::value).value < 0) {
            throw InputError(
                fmt::format("{} has a value below zero, which has no {}.", eye.name,
                            model.transform == Transform::log ? "logarithm" : "square root"));
        }
        if (model.transform == Transform::log)
            zeros += std::erase_if(values.observations,
                                   [](Observation scan) { return scan.value == 0; });
        if (values.observations.empty()) continue;
        const int key = eye.patient.value_or(-1 - static_cast<int>(place));
        values.patient = numbers.try_emplace(key, numbers.size()).first->second;
        if (!groups.empty())
            values.group = static_cast<int>(find_name(groups, eye.groups[0]) - groups.begin());
        model.scans += static_cast<int>(values.observations.size());
        model.eyes.push_back(std::move(values));
        model.places.push_back(place);
    }
    model.patients = static_cast<int>(numbers.size());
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

void count_from_first_visits(CohortModel& model) {
    constexpr double first_calendar_year = 1900;
    std::vector<double> first(model.patients, HUGE_VAL);
    for (const EyeValues& eye : model.eyes)
        first[eye.patient] = std::min(first[eye.patient], eye.observations.front().years);
    model.from_first_visit = model.kind.dated || std::ranges::all_of(first, [](double years) {
                                 return years > first_calendar_year;
                             });
    if (!model.from_first_visit) return;
    for (EyeValues& eye : model.eyes) {
        for (Observation& scan : eye.observations) scan.years -= first[eye.patient];
    }
}

void count_patients(CohortModel& model, const std::vector<std::string>& groups) {
    std::vector<std::multiset<int>> groups_of(model.patients);
    std::vector<int> followed_eyes(model.patients);
    std::set<int> followed_groups;
    for (const EyeValues& eye : model.eyes) {
        groups_of[eye.patient].insert(eye.group);
        if (eye.observations.front().years == eye.observations.back().years) continue;
        model.patients_with_two_eyes += ++followed_eyes[eye.patient] == 2;
        followed_groups.insert(eye.group);
    }
    for (const auto& own : groups_of) model.patients_in_two_groups += *own.begin() != *own.rbegin();
    for (int group = 0; group < std::ssize(groups); ++group) {
        if (!followed_groups.contains(group))
            throw InputError(
                fmt::format("No eye of {} has two visits, so it has no rate.", groups[group]));
        CohortModel::Group& counts = model.groups.emplace_back(groups[group]);
        for (const auto& own : groups_of) {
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

double transformed(double value, Transform transform) {
    if (transform == Transform::none) return value;
    return transform == Transform::sqrt ? std::sqrt(value) : std::log(value);
}

std::string CohortModel::quantity() const {
    if (transform == Transform::none) return kind.quantity;
    return (transform == Transform::sqrt ? "square root of " : "natural logarithm of ") +
           kind.quantity;
}

std::string CohortModel::unit() const {
    if (transform == Transform::none || kind.unit.empty()) return kind.unit;
    if (transform == Transform::log) return "ln " + kind.unit;
    return kind.unit.ends_with("²") ? kind.unit.substr(0, kind.unit.rfind("²")) : "√" + kind.unit;
}

CohortModel model_cohort(const Cohort& cohort, const ModelPlan& plan) {
    CohortModel model{cohort.kind, plan.transform};
    const auto groups =
        plan.by_group ? group_names(cohort, plan.control) : std::vector<std::string>();
    gather_eyes(model, cohort, groups);
    count_from_first_visits(model);
    count_patients(model, groups);
    std::vector<EyeValues> on_scale = model.eyes;
    for (EyeValues& eye : on_scale) {
        for (Observation& scan : eye.observations)
            scan.value = transformed(scan.value, plan.transform);
    }
    model.fit = fit_mixed_model(on_scale);
    add_notes(model);
    return model;
}

}  // namespace ezmap
