#include "study/agreement/scan_comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "measure/ez/overlap.hpp"
#include "measure/retina/maps.hpp"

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
    if (!grading || !grading->is_kept()) return fmt::format("there is no grading \"{}\"", name);
    const Measurements& measured = study.numbers(scan.id, grading->id);
    if (!quantity.of(measured)) return fmt::format("\"{}\" gives no such measurement", name);
    if (quantity.is_lower_bound(measured) && !include_lower_bounds) {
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
                if (one->origin.kind == Kind::device) {
                    note(fmt::format(
                        "\"{}\" is the device's automatic lines, which run on where no EZ is left.",
                        one->record.name));
                }
                if (one->parent == other->uid) {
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
    for (const ScanId id : scans_in_order(study)) {
        const StudyScan& scan = study.scan(id);
        for (const NamedGrading& named : scan.gradings) {
            if (!named.is_kept()) continue;
            const Kind kind = named.origin.kind;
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

GradingsToCompare planned_gradings(const Study& study) {
    GradingsToCompare choice = study.agreement_plan().gradings;
    const auto sets = grading_sets(study);
    const auto is_gone = [&](const std::string& name) {
        return std::ranges::count(sets, name, &GradingSet::name) == 0;
    };
    std::erase_if(choice.methods, is_gone);
    if (!find_quantity(choice.quantity_key)) choice.quantity_key = GradingsToCompare().quantity_key;
    if (is_gone(choice.reference)) {
        GradingsToCompare usual = default_gradings_to_compare(study);
        choice.reference = std::move(usual.reference);
        choice.methods = std::move(usual.methods);
    }
    return choice;
}

bool prepare_comparison(const Study& study, ScanId scan, const GradingsToCompare& choice) {
    bool ready = true;
    for (const NamedGrading& grading : study.scan(scan).gradings) {
        const std::string& name = grading.record.name;
        if (name != choice.reference && std::ranges::count(choice.methods, name) == 0) continue;
        if (!study.fetch_numbers(scan, grading.id)) {
            ready = false;
        } else if (grading.is_kept()) {
            std::ignore = study.sector_fields(scan, grading.id);
        }
    }
    return ready;
}

std::optional<ScanPoint> greatest_difference(const Study& study, ScanId scan, GradingId a,
                                             GradingId b, std::string_view quantity_key) {
    const bool by_thickness = quantity_key.starts_with("os_") && study.fetch_content(scan, a) &&
                              study.fetch_content(scan, b);
    const auto amounts_of = [&](GradingId id) {
        const EzMap& map = study.measurements(scan, id).map;
        ValueMap amounts =
            by_thickness ? os_thickness_map(study.scan(scan).info, study.content(scan, id), map)
                         : ValueMap(map.bscans, map.width);
        for (std::size_t i = 0; i < map.values.size(); ++i) {
            if (!by_thickness || std::isnan(amounts.values[i]))
                amounts.values[i] = !by_thickness && map.values[i] == EzState::present;
        }
        return amounts;
    };
    const ValueMap of_a = amounts_of(a);
    const ValueMap of_b = amounts_of(b);
    std::optional<ScanPoint> place;
    double greatest = 0;
    for (int bscan = 0; bscan < of_a.bscans; ++bscan) {
        double sum = 0;
        // The stretch of differing A-scans so far, and the heaviest one.
        Moments stretch;
        Moments heaviest;
        for (int column = 0; column < of_a.width; ++column) {
            const double difference = std::abs(of_a.row(bscan)[column] - of_b.row(bscan)[column]);
            sum += difference;
            if (difference > 0) {
                stretch.add(column + 0.5, difference);
            } else {
                stretch = {};
            }
            if (stretch.n * stretch.mean_y > heaviest.n * heaviest.mean_y) heaviest = stretch;
        }
        if (sum > greatest) place = ScanPoint{.bscan = 1.0 * bscan, .column = heaviest.mean_x};
        greatest = std::max(greatest, sum);
    }
    return place;
}

Comparison compare_gradings(const Study& study, const GradingsToCompare& choice) {
    const Quantity& quantity = *find_quantity(choice.quantity_key);
    Comparison comparison{std::string(quantity.label), std::string(quantity.unit),
                          choice.reference};
    for (const std::string& name : choice.methods) {
        ComparedMethod method{name};
        for (const ScanId id : scans_in_order(study)) {
            const StudyScan& scan = study.scan(id);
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
                .values = {*quantity.of(a), *quantity.of(b), static_cast<int>(scan.patient)},
                .a_sd = comparison.is_area() ? a.ez_area_sd_mm2 : std::nullopt,
                .dice = dice(a.map, b.map),
                .reference_area_mm2 = b.ez_area_mm2,
            });
            method.both_empty += !method.items.back().dice;
        }
        comparison.methods.push_back(std::move(method));
    }
    comparison.takes_lower_bounds = choice.include_lower_bounds;
    add_notes(comparison, study, choice);
    return comparison;
}

}  // namespace ezmap
