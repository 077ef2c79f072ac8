#include "study/follow_up/follow_up.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <set>
#include <utility>

#include "measure/quantities.hpp"
#include "scan/calendar.hpp"
#include "study/readers.hpp"

namespace ezmap {
namespace {

using Basis = Alignment::Basis;
using Kind = GradingOrigin::Kind;

constexpr double notable_fraction = 0.01;

SeriesKind area_over_time(NoiseBand noise) { return {"EZ area", "mm²", true, noise}; }

const Measurements& measurements_of(const Study& study, const Visit& visit) {
    return study.measurements(visit.scan, study.scan(visit.scan).of_record);
}

std::string reason_to_leave_out(const Study& study, std::optional<ScanId> baseline,
                                const Visit& visit, const RatePlan& plan) {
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
    const Measurements& measured = measurements_of(study, visit);
    if (!visit.placement || !measured.ez_area_mm2) return "it gives no area";
    if (!visit.date) return "it has no date";
    if (scan.grading_of_record()->origin.kind == Kind::device)
        return "the device's automatic lines are no measure of EZ area";
    if (can_fit_vessels(study, *baseline, visit.scan))
        return "its vessels are yet to be compared with the baseline's";
    if (visit.placement->is_mismatch())
        return "its vessels do not match the baseline's, so it may be another eye";
    if (measured.has(Flag::ez_reaches_edge) && !plan.include_lower_bounds)
        return "its EZ reaches the scan's edge (≥)";
    return {};
}

std::vector<std::string> flags_of(const Study& study, ScanId baseline, const Visit& visit) {
    std::vector<std::string> flags;
    const ScanInfo& first = study.scan(baseline).info;
    const ScanInfo& info = study.scan(visit.scan).info;
    const Placement& placement = *visit.placement;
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
        } else if (info.eye == Eye::unknown)
            flags.emplace_back("Nothing shows that it is the same eye as the baseline.");
        if (ScanGeometry(first).has_orientation() != ScanGeometry(info).has_orientation()) {
            flags.emplace_back(
                "It or the baseline has no known orientation, so the maps may be mirrored.");
        }
    }
    if (*info.um_between > 1.5 * *first.um_between || *first.um_between > 1.5 * *info.um_between) {
        flags.push_back(
            fmt::format("Its B-scans are {:.0f} µm apart, and the baseline's {:.0f} µm.",
                        *info.um_between, *first.um_between));
    }
    for (const Flag flag : measurements_of(study, visit).flags) {
        const bool bears_on_area =
            flag != Flag::simulated && flag != Flag::no_ez_at_fovea &&
            ((flag != Flag::fovea_not_found && flag != Flag::fovea_uncertain) ||
             placement.basis == Basis::fovea);
        if (bears_on_area) flags.emplace_back(sentence_of(flag));
    }
    return flags;
}

void list_visits(FollowUp& result, const Study& study) {
    for (const ScanId id : study.visits(result.eye.patient, result.eye.eye)) {
        const StudyScan& scan = study.scan(id);
        Visit visit{.scan = id,
                    .title = scan.info.date ? iso_text(*scan.info.date) : "Undated",
                    .date = scan.info.date};
        if (const auto earlier = std::ranges::count(result.visits, visit.date, &Visit::date);
            earlier > 0) {
            visit.title += fmt::format(" ({})", earlier + 1);
        }
        if (const NamedGrading* grading = scan.grading_of_record()) {
            visit.grading = grading->record.name;
            visit.measured_text =
                value_text(*find_quantity("ez_area_mm2"), measurements_of(study, visit));
        }
        result.simulated |= scan.info.simulated;
        result.visits.push_back(std::move(visit));
    }
}

// The grid only says what part of each visit's own area lies where all can be graded, so visits
// that cover the same field keep their measured areas exactly.
void compare_like_with_like(FollowUp& result, const Study& study) {
    const auto used = result.compared_visits();
    result.compared.assign(result.grid.size(), !used.empty());
    for (const Visit* visit : used) {
        for (std::size_t cell = 0; cell < visit->cells.size(); ++cell) {
            if (visit->cells[cell] == Seen::unseen) result.compared[cell] = false;
        }
    }
    for (Visit& visit : result.visits) {
        if (!visit.left_out.empty()) continue;
        int with_ez = 0;
        int kept = 0;
        for (std::size_t cell = 0; cell < visit.cells.size(); ++cell) {
            with_ez += visit.cells[cell] == Seen::ez;
            kept += visit.cells[cell] == Seen::ez && result.compared[cell];
        }
        const double part = with_ez == 0 ? 1 : 1.0 * kept / with_ez;
        if (part < 1 - notable_fraction) {
            visit.flags.push_back(
                fmt::format("{:.0f} % of its EZ lies where another visit is ungradable or was not "
                            "scanned, and is not compared.",
                            100 * (1 - part)));
        }
        visit.compared_area_mm2 =
            *measurements_of(study, visit).ez_area_mm2 * std::pow(visit.placement->scale, 2) * part;
        result.series.observations.push_back(
            {years_since_1970(*visit.date), *visit.compared_area_mm2});
        result.series.has_lower_bounds |= measurements_of(study, visit).has(Flag::ez_reaches_edge);
        std::vector<std::string>& gradings = result.series.gradings;
        if (std::ranges::count(gradings, visit.grading) == 0) gradings.push_back(visit.grading);
    }
}

bool mixes_graders(const FollowUp& result, const Study& study) {
    std::set<std::pair<Kind, std::string>> methods;
    // An unnamed reader may be any of the named ones.
    std::set<std::string> named_readers;
    for (const Visit* visit : result.compared_visits()) {
        const NamedGrading& grading = *study.scan(visit->scan).grading_of_record();
        const GradingOrigin& origin = grading.origin;
        methods.emplace(origin.kind, origin.kind == Kind::model ? origin.model_hash : "");
        const std::string reader = reader_key(grading.record.made.reader);
        if (origin.kind == Kind::reader && !reader.empty()) named_readers.insert(reader);
    }
    return methods.size() > 1 || named_readers.size() > 1;
}

}  // namespace

std::vector<const Visit*> FollowUp::compared_visits() const {
    std::vector<const Visit*> used;
    for (const Visit& visit : visits) {
        if (visit.left_out.empty()) used.push_back(&visit);
    }
    return used;
}

FollowUp follow_eye(const Study& study, EyeId eye) {
    return follow_eye(study, eye, study.rate_plan());
}

FollowUp follow_eye(const Study& study, EyeId eye, const RatePlan& plan) {
    FollowUp result{.eye = eye,
                    .kind = area_over_time(plan.noise),
                    .series = {eye_title(study, eye), static_cast<int>(eye.patient)}};
    list_visits(result, study);
    for (const Visit& visit : result.visits)
        result.series.add_group(study.scan(visit.scan).visit.arm);
    const auto placeable = placeable_visits(study, eye);
    if (!placeable.empty()) {
        result.baseline = placeable.front();
        result.fovea_mm = fovea_mm(study, placeable.front());
    }

    // Copies, as the study keeps only so many unpacked.
    std::deque<EzMap> ez_maps;
    std::vector<PlacedMap> maps;
    for (Visit& visit : result.visits) {
        if (std::ranges::find(placeable, visit.scan) != placeable.end()) {
            visit.placement = place_visit(study, *result.baseline, visit.scan);
            visit.flags = flags_of(study, *result.baseline, visit);
            maps.push_back({ScanGeometry(study.scan(visit.scan).info),
                            &ez_maps.emplace_back(measurements_of(study, visit).map),
                            visit.placement->baseline_from_visit});
            visit.outline_mm = outline_mm(maps.back());
            visit.field_mm = maps.back().field_mm();
        }
        visit.left_out = reason_to_leave_out(study, result.baseline, visit, plan);
        if (!visit.left_out.empty()) result.left_out.add(visit.title, visit.left_out);
    }
    result.grid = CommonGrid::covering(maps);
    auto map = maps.begin();
    for (Visit& visit : result.visits) {
        if (visit.left_out.empty()) visit.cells = result.grid.sample(*map);
        if (visit.placement) ++map;
    }
    compare_like_with_like(result, study);

    // Without common ground every area would be zero, and the eye would seem unchanged.
    const bool has_ez = std::ranges::any_of(result.compared_visits(), [](const Visit* visit) {
        return std::ranges::find(visit->cells, Seen::ez) != visit->cells.end();
    });
    if (has_ez && std::ranges::all_of(result.series.observations,
                                      [](const Observation& o) { return o.value == 0; })) {
        result.series.observations.clear();
        result.notes.emplace_back(
            "No EZ lies where every visit can be graded. Untick the poorest visit.");
    }
    result.series.fit = fit_progression(result.series.observations);
    if (mixes_graders(result, study)) {
        result.notes.emplace_back(
            "The visits were not all graded by the same method or reader, and that difference "
            "counts as change.");
    }
    return result;
}

FollowedEye without_maps(const FollowUp& follow_up) {
    const bool has_flags = std::ranges::any_of(
        follow_up.compared_visits(), [](const Visit* visit) { return !visit->flags.empty(); });
    return {follow_up.series, follow_up.left_out, has_flags || !follow_up.notes.empty(),
            follow_up.simulated};
}

Cohort cohort_of_eyes(const std::vector<FollowedEye>& eyes, NoiseBand noise) {
    Cohort cohort{.kind = area_over_time(noise)};
    for (const FollowedEye& eye : eyes) {
        cohort.eyes.push_back(eye.series);
        for (const LeftOut::Item& item : eye.left_out.items)
            cohort.left_out.add(eye.series.name + " " + item.name, item.reason);
    }
    fit_cohort(cohort);
    if (const auto simulated = std::ranges::count(eyes, true, &FollowedEye::simulated);
        simulated > 0) {
        cohort.notes.push_back(
            fmt::format("These include {}.", counted(simulated, "simulated eye")));
    }
    if (const auto flagged = std::ranges::count(eyes, true, &FollowedEye::has_warnings);
        flagged > 0) {
        cohort.notes.push_back(
            fmt::format("The Follow-up screen has warnings for {}.", counted(flagged, "eye")));
    }
    return cohort;
}

ChangeMap change_between(const FollowUp& follow_up, const Visit& earlier, const Visit& later) {
    ChangeMap change{std::vector<Fate>(follow_up.grid.size(), Fate::not_compared)};
    const double cell_mm2 = std::pow(follow_up.grid.cell_mm, 2);
    for (std::size_t cell = 0; cell < change.cells.size(); ++cell) {
        if (!follow_up.compared[cell]) continue;
        const bool before = earlier.cells[cell] == Seen::ez;
        const bool after = later.cells[cell] == Seen::ez;
        change.cells[cell] =
            before ? (after ? Fate::kept : Fate::lost) : (after ? Fate::gained : Fate::no_ez);
        if (before || after)
            (before ? (after ? change.kept_mm2 : change.lost_mm2) : change.gained_mm2) += cell_mm2;
    }
    return change;
}

std::optional<ScanPoint> matching_point(const Study& study, const Visit& visit, Point baseline_mm) {
    const ScanInfo& info = study.scan(visit.scan).info;
    const ScanPoint point =
        ScanGeometry(info).scan_point(visit.placement->baseline_from_visit.inverse()(baseline_mm));
    const bool inside = point.bscan > -0.5 && point.bscan < info.bscans - 0.5 &&
                        point.column >= 0 && point.column <= info.width;
    return inside ? std::optional(point) : std::nullopt;
}

std::string alignment_text(const FollowUp& follow_up, const Visit& visit) {
    if (!visit.placement) return "–";
    if (visit.scan == follow_up.baseline) return "baseline";
    const Placement& placement = *visit.placement;
    if (placement.is_mismatch())
        return fmt::format("not matching (match {:.2f})", std::max(0.0, *placement.fit));
    if (placement.basis == Basis::fovea) return "on the fovea";
    const Affine& place = placement.baseline_from_visit;
    return fmt::format("{}: {:.2f} mm, {}°",
                       placement.basis == Basis::manual
                           ? "by hand"
                           : fmt::format("vessels (match {:.2f})", placement.fit.value_or(0)),
                       length(place(follow_up.fovea_mm) - follow_up.fovea_mm),
                       decimal_text(degrees_of(place), 1));
}

}  // namespace ezmap
