#include "study/follow_up/follow_up.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <numbers>
#include <set>
#include <utility>

#include "measure/quantities.hpp"
#include "measure/retina/sectors.hpp"
#include "scan/calendar.hpp"
#include "study/follow_up/series_fit.hpp"
#include "study/follow_up/visit_checks.hpp"

namespace ezmap {
namespace {

using Basis = Alignment::Basis;
using Extent = FollowedMeasure::Extent;

constexpr double notable_fraction = 0.01;
constexpr std::string_view area_key = "ez_area_mm2";
/// Where the area cannot be followed, the best first.
constexpr std::array stand_ins{"ez_area_within_6mm_mm2", "ez_horizontal_um",
                               "ez_area_within_3mm_mm2", "ez_max_width_um", "ez_vertical_um"};

/// The eye's visits with their places, whatever is followed.
FollowUp place_visits(const Study& study, EyeId eye) {
    FollowUp result{.eye = eye, .series = {eye_title(study, eye), static_cast<int>(eye.patient)}};
    const auto placeable = placeable_visits(study, eye);
    if (!placeable.empty()) {
        result.baseline = placeable.front();
        result.fovea_mm = fovea_mm(study, placeable.front());
    }
    for (const ScanId id : study.visits(eye.patient, eye.eye)) {
        const StudyScan& scan = study.scan(id);
        Visit visit{.scan = id,
                    .title = scan.info.date ? iso_text(*scan.info.date) : "Undated",
                    .date = scan.info.date};
        if (const auto earlier = std::ranges::count(result.visits, visit.date, &Visit::date);
            earlier > 0) {
            visit.title += fmt::format(" ({})", earlier + 1);
        }
        if (const NamedGrading* grading = scan.grading_of_record())
            visit.grading = grading->record.name;
        if (std::ranges::count(placeable, id) > 0)
            visit.placement = place_visit(study, *result.baseline, id);
        result.simulated |= scan.info.simulated;
        result.series.add_group(scan.visit.arm);
        result.visits.push_back(std::move(visit));
    }
    return result;
}

bool fills_circle(double area_mm2, const FollowedMeasure& measure) {
    return measure.radius_mm &&
           area_mm2 > 0.97 * std::numbers::pi * std::pow(*measure.radius_mm, 2);
}

/// The dates on which the measure counts, and could show a loss.
std::size_t dates_with(const FollowUp& eye, const Study& study, std::string_view key,
                       const RatePlan& plan) {
    const FollowedMeasure& measure = require_followed(key);
    std::set<Date> dates;
    bool can_show = false;
    for (const Visit& visit : eye.visits) {
        if (!reason_to_leave_out(study, eye.baseline, visit, measure, plan).empty()) continue;
        dates.insert(*visit.date);
        can_show |= !fills_circle(*value_at(study, visit.scan, measure).value, measure);
    }
    return can_show ? dates.size() : 0;
}

void find_stand_in(FollowUp& eye, const Study& study, const RatePlan& plan) {
    std::size_t most_dates = dates_with(eye, study, area_key, plan);
    // A single volume has no rate by any measure, and its area says most.
    const auto has_area = [&](const Visit& visit) {
        return visit.placement && ScanGeometry(study.scan(visit.scan).info).has_area();
    };
    if (std::ranges::any_of(eye.visits, has_area))
        most_dates = std::max<std::size_t>(most_dates, 1);
    for (const char* key : stand_ins) {
        if (const std::size_t dates = dates_with(eye, study, key, plan); dates > most_dates) {
            most_dates = dates;
            eye.stand_in = key;
        }
    }
}

void lay_on_grid(FollowUp& result, const Study& study, bool with_outlines) {
    // Copies, as the study keeps only so many unpacked.
    std::deque<EzMap> ez_maps;
    std::vector<PlacedMap> maps;
    std::vector<Visit*> mapped;
    for (Visit& visit : result.visits) {
        if (!visit.placement) continue;
        const StudyScan& scan = study.scan(visit.scan);
        PlacedMap map{ScanGeometry(scan.info),
                      &ez_maps.emplace_back(study.measurements(scan.id, scan.of_record).map),
                      visit.placement->baseline_from_visit};
        if (with_outlines) visit.outline_mm = outline_mm(map);
        if (!map.geometry.has_area()) continue;
        visit.field_mm = map.field_mm();
        maps.push_back(std::move(map));
        mapped.push_back(&visit);
    }
    result.grid = CommonGrid::covering(maps);
    result.compared.assign(result.grid.size(), std::ranges::any_of(mapped, [](const Visit* visit) {
                               return visit->left_out.empty();
                           }));
    for (std::size_t i = 0; i < maps.size(); ++i) {
        if (!mapped[i]->left_out.empty()) continue;
        const std::vector<Seen>& cells = mapped[i]->cells = result.grid.sample(maps[i]);
        for (std::size_t cell = 0; cell < cells.size(); ++cell) {
            if (cells[cell] == Seen::unseen) result.compared[cell] = false;
        }
    }
}

struct CellCounts {
    int own = 0;       ///< Those that the visit's own value rests on.
    int compared = 0;  ///< Those that every visit can grade, in a region of the baseline's size.
};

/// From a visit's own fovea to the baseline's, in the visit's map, where the two are clearly not
/// one place: a circle or sector must stay on the same retina, though oedema or atrophy moves the
/// mark.
Point slip_of_fovea_mm(const FollowUp& eye, const Study& study, const Visit& visit) {
    constexpr double same_place_mm = 0.1;
    const Point slip_mm =
        visit.placement->baseline_from_visit.inverse()(eye.fovea_mm) - fovea_mm(study, visit.scan);
    return length(slip_mm) > same_place_mm ? slip_mm : Point{};
}

CellCounts count_cells(const FollowUp& eye, const Study& study, const Visit& visit,
                       const FollowedMeasure& measure, Seen counted) {
    const ScanInfo& info = study.scan(visit.scan).info;
    const bool oriented = ScanGeometry(info).has_orientation();
    const Affine visit_from_baseline = visit.placement->baseline_from_visit.inverse();
    const Point centre_mm = fovea_mm(study, visit.scan);
    const Point slip_mm = slip_of_fovea_mm(eye, study, visit);
    const auto holds = [&](Point offset_mm) {
        if (measure.radius_mm) return length(offset_mm) < *measure.radius_mm;
        const int sector = sector_at(offset_mm);
        return sector >= 0 && sector_name(sector, info.eye, oriented) == measure.sector;
    };
    const bool everywhere = !measure.radius_mm && measure.sector.empty();
    CellCounts counts;
    for (int cell = 0; cell < std::ssize(visit.cells); ++cell) {
        if (visit.cells[cell] != counted) continue;
        const Point offset_mm = everywhere ? Point{}
                                           : visit_from_baseline(eye.grid.centre_mm(
                                                 cell % eye.grid.width, cell / eye.grid.width)) -
                                                 centre_mm;
        counts.own += everywhere || holds(offset_mm);
        counts.compared += eye.compared[cell] &&
                           (everywhere || holds((offset_mm - slip_mm) * visit.placement->scale));
    }
    return counts;
}

// The grid only says what part of each visit's own area lies where all can be graded, so visits
// that cover the same field keep their measured values exactly.
double like_with_like(const FollowUp& eye, const Study& study, Visit& visit,
                      const FollowedMeasure& measure, double own) {
    const double scale = visit.placement->scale;
    if (measure.extent == Extent::none) return own;
    if (measure.extent == Extent::width) return own * scale;
    if (measure.extent == Extent::area_without_ez) {
        const CellCounts cells = count_cells(eye, study, visit, measure, Seen::no_ez);
        return std::max(0.0, own * scale * scale +
                                 (cells.compared - cells.own) * std::pow(eye.grid.cell_mm, 2));
    }
    const CellCounts cells = count_cells(eye, study, visit, measure, Seen::ez);
    if (cells.own == 0 && cells.compared > 0 && measure.unit == "mm²")
        return cells.compared * std::pow(eye.grid.cell_mm, 2);
    const double part = cells.own == 0 ? 1 : 1.0 * cells.compared / cells.own;
    const double slip_mm = length(slip_of_fovea_mm(eye, study, visit));
    if (slip_mm > 0 && (measure.radius_mm || !measure.sector.empty())) {
        visit.flags.push_back(fmt::format(
            "Its fovea's mark is {:.2f} mm from the baseline's, which is used.", slip_mm));
    } else if (part < std::min(1.0, 1 / (scale * scale)) - notable_fraction) {
        visit.flags.push_back(
            fmt::format("{:.0f} % of its EZ lies where another visit is ungradable or was not "
                        "scanned, and is not compared.",
                        100 * (1 - part)));
    }
    return own * scale * scale * part;
}

void observe(FollowUp& result, const Study& study, const FollowedMeasure& measure) {
    EyeSeries& series = result.series;
    bool has_some = false;
    for (Visit& visit : result.visits) {
        if (!visit.left_out.empty()) continue;
        const std::optional<double> value = value_at(study, visit.scan, measure).value;
        has_some |= *value > 0;
        visit.compared_value = like_with_like(result, study, visit, measure, *value);
        if (fills_circle(*value, measure))
            visit.flags.emplace_back("Its EZ fills the circle, so loss farther out does not show.");
        series.observations.push_back({years_since_1970(*visit.date), *visit.compared_value});
        series.has_lower_bounds |= is_compared_as_lower_bound(study, visit.scan, measure);
        if (std::ranges::count(series.gradings, visit.grading) == 0)
            series.gradings.push_back(visit.grading);
    }
    // Without common ground every area would be zero, and the eye would seem unchanged.
    const bool is_lost =
        measure.extent == Extent::area_without_ez
            ? std::ranges::find(result.compared, true) == result.compared.end()
            : measure.extent == Extent::area_with_ez &&
                  std::ranges::all_of(series.observations,
                                      [](const Observation& o) { return o.value == 0; });
    if (has_some && is_lost) {
        series.observations.clear();
        for (Visit& visit : result.visits) {
            if (!visit.left_out.empty()) continue;
            visit.compared_value.reset();
            visit.left_out = "none of what is measured lies where every visit can be graded";
            result.left_out.add(visit.title, visit.left_out);
        }
        result.notes.emplace_back("The visits have no common ground. Untick the poorest.");
    }
    series.fit = fit_series(result.kind, series.observations);
}

// A flag that several visits share is said once.
std::vector<std::string> warnings_of(const FollowUp& follow_up) {
    std::vector<std::pair<std::string, std::string>> visits_by_flag;
    for (const Visit* visit : follow_up.compared_visits()) {
        for (const std::string& flag : visit->flags) {
            const auto known = std::ranges::find(visits_by_flag, flag,
                                                 &std::pair<std::string, std::string>::first);
            if (known == visits_by_flag.end()) {
                visits_by_flag.emplace_back(flag, visit->title);
            } else {
                known->second += ", " + visit->title;
            }
        }
    }
    std::vector<std::string> warnings = follow_up.notes;
    warnings.reserve(warnings.size() + visits_by_flag.size());
    for (const auto& [flag, visits] : visits_by_flag)
        warnings.push_back(fmt::format("{}: {}", visits, flag));
    return warnings;
}

void follow_measure(FollowUp& result, const Study& study, const RatePlan& plan, bool with_maps) {
    result.kind = kind_of(plan);
    const FollowedMeasure& measure = require_followed(result.kind.key);
    for (Visit& visit : result.visits) {
        if (study.scan(visit.scan).grading_of_record()) {
            const auto [value, is_lower_bound] = value_at(study, visit.scan, measure);
            visit.measured_text = value ? (is_lower_bound ? "≥ " : "") +
                                              amount_text(*value, measure.decimals, measure.unit)
                                        : "–";
        }
        if (visit.placement) visit.flags = flags_of(study, *result.baseline, visit, measure);
        visit.left_out = reason_to_leave_out(study, result.baseline, visit, measure, plan);
        if (!visit.left_out.empty()) result.left_out.add(visit.title, visit.left_out);
    }
    if (with_maps || measure.extent >= Extent::area_with_ez) lay_on_grid(result, study, with_maps);
    observe(result, study, measure);
    if (mixes_graders(result, study)) {
        result.notes.emplace_back(
            "The visits were not all graded by the same method or reader, and that difference "
            "counts as change.");
    }
    if (measure.key != area_key) result.stand_in.clear();
    if (!result.stand_in.empty()) {
        result.notes.push_back(
            fmt::format("{} can be followed on {}, which the EZ area cannot.",
                        require_followed(result.stand_in).label,
                        counted(dates_with(result, study, result.stand_in, plan), "date")));
    }
    result.series.warnings = warnings_of(result);
}

}  // namespace

std::vector<const Visit*> FollowUp::compared_visits() const {
    std::vector<const Visit*> used;
    for (const Visit& visit : visits) {
        if (visit.left_out.empty()) used.push_back(&visit);
    }
    return used;
}

SeriesKind kind_of(const RatePlan& plan) {
    const FollowedMeasure& measure =
        require_followed(plan.measure.empty() ? area_key : plan.measure);
    const auto own = plan.own_bands.find(measure.key);
    return {.quantity = measure.label,
            .unit = std::string(measure.unit),
            .dated = true,
            .noise = plan.noise,
            .key = measure.key,
            .own_band = own == plan.own_bands.end() ? std::nullopt : std::optional(own->second),
            .decimals = measure.decimals};
}

FollowUp follow_eye(const Study& study, EyeId eye) {
    return follow_eye(study, eye, study.rate_plan());
}

FollowUp follow_eye(const Study& study, EyeId eye, const RatePlan& plan) {
    FollowUp result = place_visits(study, eye);
    find_stand_in(result, study, plan);
    RatePlan settled = plan;
    if (plan.measure.empty() && dates_with(result, study, area_key, plan) < 2)
        settled.measure = result.stand_in;
    follow_measure(result, study, settled, true);
    return result;
}

FollowedEye follow_for_cohort(const Study& study, EyeId eye, const RatePlan& plan) {
    FollowUp result = place_visits(study, eye);
    find_stand_in(result, study, plan);
    follow_measure(result, study, plan, false);
    return {std::move(result.series), std::move(result.left_out), result.stand_in,
            result.simulated};
}

std::string stand_in_for(const std::vector<FollowedEye>& eyes, const RatePlan& plan) {
    const auto has_rate = [](const FollowedEye& eye) { return eye.series.fit.linear.has_value(); };
    if (!plan.measure.empty() || std::ranges::any_of(eyes, has_rate)) return {};
    const auto eyes_with = [&](const char* key) {
        return std::ranges::count(eyes, std::string_view(key), &FollowedEye::stand_in);
    };
    const char* best = std::ranges::max(stand_ins, {}, eyes_with);
    return eyes_with(best) > 0 ? best : "";
}

Cohort cohort_of_eyes(const std::vector<FollowedEye>& eyes, const RatePlan& plan) {
    Cohort cohort{.kind = kind_of(plan)};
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
    if (placement.is_unconfirmed) return "not confirmed";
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
