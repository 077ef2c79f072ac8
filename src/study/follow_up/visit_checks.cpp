#include "study/follow_up/visit_checks.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>
#include <utility>

#include "measure/ez/edges.hpp"
#include "measure/quantities.hpp"
#include "scan/calendar.hpp"
#include "study/function/visit_function.hpp"
#include "study/readers.hpp"

namespace ezmap {
namespace {

using Basis = Alignment::Basis;
using Extent = FollowedMeasure::Extent;
using Kind = GradingOrigin::Kind;

constexpr double notable_fraction = 0.01;

/// A device draws ILM and BM well, and its EZ line where there is no EZ.
bool is_of_whole_retina(const FollowedMeasure& measure) {
    return measure.key == "central_thickness_um" || measure.key.ends_with("retinal_thickness_um");
}

bool is_about_fovea(const FollowedMeasure& measure) {
    return measure.radius_mm || !measure.sector.empty() || is_of_whole_retina(measure) ||
           measure.key.starts_with("ez_horizontal") || measure.key.starts_with("ez_vertical") ||
           measure.key.starts_with("outer_nuclear");
}

/// The widest run along one direction says nothing of that along another.
bool run_alike(const ScanInfo& first, const ScanInfo& second) {
    constexpr double cos_20_degrees = 0.94;
    if (first.pattern == Pattern::radial || second.pattern == Pattern::radial)
        return first.pattern == second.pattern;
    const auto direction = [](const ScanInfo& info) {
        const ScanGeometry geometry(info);
        const Point step = geometry.position_mm({0, 1}) - geometry.position_mm({0, 0});
        return step * (1 / length(step));
    };
    return std::abs(dot(direction(first), direction(second))) > cos_20_degrees;
}

bool bears_on(Flag flag, const FollowedMeasure& measure, const Placement& placement) {
    switch (flag) {
        case Flag::simulated:
        case Flag::spacing_unknown:
            return false;
        case Flag::no_ez_at_fovea:
            return is_about_fovea(measure) && measure.extent != Extent::area_with_ez &&
                   !is_of_whole_retina(measure);
        case Flag::fovea_not_found:
        case Flag::fovea_uncertain:
            return is_about_fovea(measure) || placement.basis == Basis::fovea;
        case Flag::ez_reaches_edge:
        case Flag::few_bscans:
        case Flag::much_excluded:
            return !is_about_fovea(measure);
        case Flag::device_lines:
        case Flag::ungradable_touches_ez:
            return !is_of_whole_retina(measure);
        default:
            return true;
    }
}

void flag_scale(std::vector<std::string>& flags, const Placement& placement) {
    if (std::abs(placement.scale - 1) > notable_fraction) {
        flags.push_back(fmt::format(
            "Its scale differs from the baseline's by {:.1f} %; the baseline's is used.",
            100 * std::abs(1 / placement.scale - 1)));
    }
    if (const double magnified = magnification_of(placement.baseline_from_visit) / placement.scale;
        std::abs(magnified - 1) > notable_fraction) {
        flags.push_back(
            fmt::format("The same retina measures {:.1f} % {} than at the baseline, which may be "
                        "an error of scale.",
                        100 * std::abs(1 / magnified - 1), magnified < 1 ? "wider" : "narrower"));
    }
}

void flag_examination(std::vector<std::string>& flags, const Study& study, const StudyScan& scan,
                      const FunctionMeasure& mean) {
    const VisitSensitivity own = sensitivity_at(study, scan.id, mean);
    flags.insert(flags.end(), own.flags.begin(), own.flags.end());
    for (const ScanId visit : study.visits(scan.patient, scan.info.eye)) {
        const std::string first = sensitivity_at(study, visit, mean).method;
        if (first.empty() || study.scan(visit).left_out) continue;
        if (own.db && own.method != first) {
            flags.push_back(fmt::format(
                "Its examination ({}) is unlike the first ({}), and that counts as change.",
                own.method, first));
        }
        return;
    }
}

}  // namespace

bool is_compared_as_lower_bound(const Study& study, ScanId id, const FollowedMeasure& measure) {
    const auto [value, is_lower_bound] = value_at(study, id, measure);
    if (!is_lower_bound || measure.key != "ez_area_mm2" || value == 0.0) return is_lower_bound;
    const StudyScan& scan = study.scan(id);
    const EzMap& map = study.measurements(id, scan.of_record).map;
    const EdgesReached edges = edges_reached(map, Runs(map), ScanGeometry(scan.info), std::nullopt);
    return edges.side || edges.first_bscan || edges.last_bscan;
}

std::string reason_to_leave_out(const Study& study, std::optional<ScanId> baseline,
                                const Visit& visit, const FollowedMeasure& measure,
                                const RatePlan& plan) {
    const StudyScan& scan = study.scan(visit.scan);
    if (scan.left_out) {
        return scan.left_out->empty() ? "it is unticked"
                                      : "it is unticked (" + *scan.left_out + ")";
    }
    if (scan.record_disputed) return "its grading of record is yet to be chosen";
    if (scan.no_record == NoRecord::returned) return "its grading was returned on review";
    if (scan.no_record == NoRecord::signed_at_other_scale) return "it was signed at another scale";
    if (scan.no_record == NoRecord::withheld) return "it fails the protocol's checks";
    if (scan.no_record == NoRecord::not_final) return "it is not final yet";
    if (!scan.grading_of_record()) return "it has no grading of record";
    if (scan.entered_disputed) return "the files disagree on its scale, eye or date";
    if (!scan.info.um_across) return "its scale is unknown";
    const std::optional<double> value = value_at(study, visit.scan, measure).value;
    if (const FunctionMeasure* mean = find_function_measure(measure.key); mean && !value)
        return sensitivity_at(study, visit.scan, *mean).why_none;
    if (!visit.placement || !value) {
        return measure.key == "ez_area_mm2" ? "it gives no area" : "it does not give this measure";
    }
    if (!visit.date) return "it has no date";
    if (const auto obstacle = obstacle_to_scan_date(*visit.date, scan.info.simulated);
        !obstacle.empty())
        return fmt::format("its date cannot be right, as {}", obstacle);
    if (scan.grading_of_record()->origin.kind == Kind::device && !is_of_whole_retina(measure))
        return "the device's automatic lines are no measure of the EZ";
    if (can_fit_vessels(study, *baseline, visit.scan))
        return "its vessels are yet to be compared with the baseline's";
    if (visit.placement->is_unconfirmed) {
        if (!plan.include_unconfirmed) return std::string(unconfirmed_reason);
    } else if (visit.placement->is_mismatch()) {
        return "its vessels do not match the baseline's, so it may be another eye";
    }
    if (measure.key.starts_with("ez_max_width") &&
        !run_alike(study.scan(*baseline).info, scan.info))
        return "its B-scans run in another direction than the baseline's";
    if (!plan.include_lower_bounds && is_compared_as_lower_bound(study, visit.scan, measure))
        return "its EZ reaches the scan's edge (≥)";
    return {};
}

std::vector<std::string> flags_of(const Study& study, ScanId baseline, const Visit& visit,
                                  const FollowedMeasure& measure) {
    std::vector<std::string> flags;
    const ScanInfo& first = study.scan(baseline).info;
    const StudyScan& scan = study.scan(visit.scan);
    const ScanInfo& info = scan.info;
    const Placement& placement = *visit.placement;
    if (const FunctionMeasure* mean = find_function_measure(measure.key))
        flag_examination(flags, study, scan, *mean);
    if (measure.extent != Extent::none) flag_scale(flags, placement);
    if (visit.scan != baseline && placement.basis == Basis::fovea) {
        if (!mm_per_degree(first) || !mm_per_degree(info)) {
            flags.emplace_back(
                "Without its angle or vessels, its scale cannot be checked against the "
                "baseline's.");
        }
        if (awaits_vessel_fit(study, baseline, visit.scan) && !placement.is_mismatch()) {
            flags.emplace_back(
                "Its vessels have not been compared with the baseline's, so it may be another eye. "
                "Open both scans' files.");
        } else {
            flags.emplace_back(
                placement.is_unconfirmed
                    ? "Nothing shows that it is the same eye as the baseline."
                    : "Without infrared images, only the likeness of its inner layers "
                      "suggests that it is the baseline's eye.");
        }
        if (ScanGeometry(first).has_orientation() != ScanGeometry(info).has_orientation()) {
            flags.emplace_back(
                "It or the baseline has no known orientation, so the maps may be mirrored.");
        }
    }
    if (ScanGeometry(first).has_area() != ScanGeometry(info).has_area()) {
        flags.emplace_back(
            "Of it and the baseline only one is a volume, so their B-scans may cross the EZ at "
            "different places.");
    } else if (info.um_between && first.um_between &&
               (*info.um_between > 1.5 * *first.um_between ||
                *first.um_between > 1.5 * *info.um_between)) {
        flags.push_back(
            fmt::format("Its B-scans are {:.0f} µm apart, and the baseline's {:.0f} µm.",
                        *info.um_between, *first.um_between));
    }
    if (is_of_whole_retina(measure) && info.device != first.device)
        flags.emplace_back(
            "It is from another device than the baseline, which may count as change.");
    for (const Flag flag : study.numbers(visit.scan, scan.of_record).flags) {
        if (bears_on(flag, measure, placement)) flags.emplace_back(sentence_of(flag));
    }
    return flags;
}

bool mixes_graders(const FollowUp& follow_up, const Study& study) {
    std::set<std::pair<Kind, std::string>> methods;
    // An unnamed reader may be any of the named ones.
    std::set<std::string> named_readers;
    for (const Visit* visit : follow_up.compared_visits()) {
        const NamedGrading& grading = *study.scan(visit->scan).grading_of_record();
        const GradingOrigin& origin = grading.origin;
        methods.emplace(origin.kind, origin.kind == Kind::model ? origin.model_hash : "");
        const std::string reader = reader_key(grading.record.made.reader);
        if (origin.kind == Kind::reader && !reader.empty()) named_readers.insert(reader);
    }
    return methods.size() > 1 || named_readers.size() > 1;
}

}  // namespace ezmap
