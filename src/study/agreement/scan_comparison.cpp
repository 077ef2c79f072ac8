#include "study/agreement/scan_comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "measure/ez/overlap.hpp"

namespace ezmap {
namespace {

using Kind = GradingOrigin::Kind;

std::ptrdiff_t rank_of(Kind kind) {
    constexpr std::array order{Kind::reader, Kind::file, Kind::simulation, Kind::model,
                               Kind::device};
    return std::ranges::find(order, kind) - order.begin();
}

// Empty if the grading gives a value.
std::string fault_of(const Study& study, const StudyScan& scan, const std::string& name,
                     const Quantity& quantity, bool include_lower_bounds) {
    const NamedGrading* grading = scan.find(name);
    if (!grading || grading->partial) return fmt::format("there is no grading \"{}\"", name);
    const Measurements& measured = study.measurements(scan.id, grading->id);
    if (!(measured.*quantity.value)) return fmt::format("\"{}\" gives no such measurement", name);
    if (measured.is_lower_bound(quantity.value) && !include_lower_bounds) {
        return "the EZ reaches the scan's edge (≥)";
    }
    return {};
}

void add_notes(Comparison& comparison, const Study& study, const GradingsToCompare& choice) {
    const auto note = [&](std::string sentence) {
        if (std::ranges::find(comparison.notes, sentence) == comparison.notes.end()) {
            comparison.notes.push_back(std::move(sentence));
        }
    };
    for (std::size_t index = 0; index < choice.methods.size(); ++index) {
        for (const ComparedItem& item : comparison.methods[index].items) {
            const StudyScan& scan = study.scan(static_cast<ScanId>(item.key));
            const NamedGrading* method = scan.find(choice.methods[index]);
            const NamedGrading* reference = scan.find(choice.reference);
            if (scan.info.simulated) note("Simulated eyes are among these scans.");
            for (const auto& [one, other] :
                 {std::pair(method, reference), std::pair(reference, method)}) {
                if (one->grading.origin.kind == Kind::device) {
                    note(fmt::format(
                        "\"{}\" is the device's automatic lines, which run on where no EZ is left.",
                        one->record.name));
                }
                if (one->record.based_on == other->record.name) {
                    note(
                        fmt::format("\"{}\" began as a copy of \"{}\", so they agree better than "
                                    "independent gradings would.",
                                    one->record.name, other->record.name));
                }
            }
        }
    }
}

}  // namespace

std::vector<GradingSet> grading_sets(const Study& study) {
    std::vector<GradingSet> sets;
    for (const StudyScan& scan : study.scans()) {
        for (const NamedGrading& named : scan.gradings) {
            if (named.partial) continue;
            const Kind kind = named.grading.origin.kind;
            auto set = std::ranges::find(sets, named.record.name, &GradingSet::name);
            if (set == sets.end()) set = sets.insert(set, {named.record.name, kind});
            if (rank_of(kind) > rank_of(set->kind)) set->kind = kind;
            set->scans += 1;
        }
    }
    std::ranges::stable_sort(
        sets, {}, [](const GradingSet& set) { return std::pair(rank_of(set.kind), -set.scans); });
    return sets;
}

GradingsToCompare default_gradings_to_compare(const Study& study) {
    const auto sets = grading_sets(study);
    GradingsToCompare choice;
    if (sets.empty() || sets.front().kind == Kind::device) return choice;
    choice.reference = sets.front().name;
    const auto others = std::span(sets).subspan(1);
    const auto model = std::ranges::find(others, Kind::model, &GradingSet::kind);
    if (!others.empty()) choice.methods = {(model == others.end() ? others.begin() : model)->name};
    return choice;
}

std::string scan_title(const Study& study, const StudyScan& scan) {
    std::string title = study.patient(scan.patient).name();
    if (scan.info.eye != Eye::unknown) title.append(" ").append(name_of(scan.info.eye));
    if (scan.info.date) title += " " + iso_text(*scan.info.date);
    return title;
}

Comparison compare_gradings(const Study& study, const GradingsToCompare& choice) {
    const Quantity& quantity = *find_quantity(choice.quantity_key);
    Comparison comparison{std::string(quantity.label), std::string(quantity.unit),
                          choice.reference};
    for (const std::string& name : choice.methods) {
        ComparedMethod method{name};
        for (const StudyScan& scan : study.scans()) {
            std::string fault =
                fault_of(study, scan, choice.reference, quantity, choice.include_lower_bounds);
            if (fault.empty())
                fault = fault_of(study, scan, name, quantity, choice.include_lower_bounds);
            if (!fault.empty()) {
                method.left_out.add(scan_title(study, scan), std::move(fault));
                continue;
            }
            const Measurements& a = study.measurements(scan.id, scan.find(name)->id);
            const Measurements& b = study.measurements(scan.id, scan.find(choice.reference)->id);
            method.items.push_back({
                .name = scan_title(study, scan),
                .key = static_cast<std::size_t>(scan.id),
                .values = {*(a.*quantity.value), *(b.*quantity.value),
                           static_cast<int>(scan.patient)},
                .a_sd = comparison.is_area() ? a.ez_area_sd_mm2 : std::nullopt,
                .dice = dice(a.map, b.map),
                .reference_area_mm2 = b.ez_area_mm2,
            });
            method.both_empty += !method.items.back().dice;
        }
        comparison.methods.push_back(std::move(method));
    }
    add_notes(comparison, study, choice);
    return comparison;
}

}  // namespace ezmap
