#include "study/follow_up/placement.hpp"

#include <algorithm>
#include <map>

#include "measure/measurements.hpp"
#include "measure/retina/likeness.hpp"
#include "scan/calendar.hpp"
#include "scan/geometry.hpp"
#include "study/listing.hpp"
#include "study/parts.hpp"

namespace ezmap {
namespace {

using Basis = Alignment::Basis;

Affine map_from_corners(const ScanInfo& info) {
    const ScanGeometry geometry(info);
    const Point origin = geometry.position_mm({0, 0});
    return {geometry.position_mm({0, 1.0 * info.width}) - origin,
            geometry.position_mm({info.bscans - 1.0, 0}) - origin, origin};
}

Affine present_from_as_read(const StudyScan& scan) {
    if (const ScanGeometry geometry(scan.info); !geometry.has_map())
        return compose(geometry.map_from_fundus(),
                       ScanGeometry(scan.as_read).map_from_fundus().inverse());
    return compose(map_from_corners(scan.info), map_from_corners(scan.as_read).inverse());
}

bool is_placeable(const StudyScan& scan) {
    return scan.grading_of_record() && scan.info.um_across && scan.info.pattern != Pattern::circle;
}

bool has_vessels(const StudyScan& scan) { return scan.kept.vessels && !scan.as_read.paths.empty(); }

bool has_no_fundus(const StudyScan& scan) {
    return !scan.info.fundus_size_mm || scan.info.paths.empty() ||
           (scan.kept.has_no_fundus && !scan.kept.vessels);
}

/// Only scans without an infrared image have `inner_layers`: to lack the one that the other has is
/// itself suspect.
bool needs_confirming(const Study& study, const StudyScan& first, const StudyScan& scan) {
    if (!has_no_fundus(first) && !has_no_fundus(scan)) return false;
    return !are_alike(study.numbers(first.id, first.of_record).inner_layers,
                      study.numbers(scan.id, scan.of_record).inner_layers);
}

// The device's mm per degree follow its focus, and an eye's do not.
std::optional<double> scale_by_angle(const ScanInfo& baseline, const ScanInfo& visit) {
    const auto at_baseline = mm_per_degree(baseline);
    const auto at_visit = mm_per_degree(visit);
    return at_baseline && at_visit ? std::optional(*at_baseline / *at_visit) : std::nullopt;
}

bool is_sound(const Affine& place) {
    const double area = place.x_axis.x * place.y_axis.y - place.x_axis.y * place.y_axis.x;
    constexpr double farthest_mm = 100;
    return std::abs(area) > 0.01 && length(place.x_axis) < 10 && length(place.y_axis) < 10 &&
           length(place.origin) < farthest_mm;
}

/// What is stored of how one visit lies on another. Its `baseline` is `to`.
struct Link {
    ScanId from{};
    ScanId to{};
    Alignment alignment;
};

/// Both ways, so that they still hold once the baseline is another. Those by hand come first.
std::vector<Link> links_around(const Study& study, const StudyScan& member) {
    std::map<Uid, ScanId> visits;
    const std::vector<ScanId> ids = study.visits(member.patient, member.info.eye);
    for (const ScanId id : ids) visits[study.scan(id).uid] = id;
    std::vector<Link> links;
    const auto add = [&](ScanId from, Alignment alignment) {
        const auto to = visits.find(alignment.baseline);
        if (to == visits.end() || !is_sound(alignment.baseline_from_scan)) return false;
        links.push_back({from, to->second, alignment});
        alignment.baseline_from_scan = alignment.baseline_from_scan.inverse();
        links.push_back({to->second, from, alignment});
        return true;
    };
    for (const ScanId id : ids) {
        const StudyScan& scan = study.scan(id);
        if (scan.aligned_by_hand && add(id, *scan.aligned_by_hand)) continue;
        for (const Alignment& fit : scan.vessel_fits) add(id, fit);
    }
    std::ranges::stable_partition(
        links, [](const Link& link) { return link.alignment.basis == Basis::manual; });
    return links;
}

/// Every visit that is linked to `start` by matches or by hand, and where `start` lies on it.
std::map<ScanId, Alignment> reach_of(ScanId start, const std::vector<Link>& links) {
    std::map<ScanId, Alignment> reached{{start, {.basis = Basis::vessels}}};
    std::vector<ScanId> order{start};
    for (std::size_t next = 0; next < order.size(); ++next) {
        for (const Link& link : links) {
            if (link.from != order[next] || link.alignment.basis == Basis::fovea) continue;
            Alignment place = reached.at(link.from);
            place.baseline_from_scan =
                compose(link.alignment.baseline_from_scan, place.baseline_from_scan);
            if (link.alignment.basis == Basis::manual) place.basis = Basis::manual;
            if (link.from == start) place.fit = link.alignment.fit;
            if (reached.emplace(link.to, place).second) order.push_back(link.to);
        }
    }
    return reached;
}

/// Between the scans as read. Its basis is `fovea` if the two are known not to match.
std::optional<Alignment> stored_place(const Study& study, ScanId baseline, ScanId visit) {
    const std::vector<Link> links = links_around(study, study.scan(visit));
    const auto from_visit = reach_of(visit, links);
    const auto found = from_visit.find(baseline);
    const bool is_linked = found != from_visit.end() && is_sound(found->second.baseline_from_scan);
    if (is_linked && found->second.basis == Basis::manual) return found->second;
    const auto from_baseline = reach_of(baseline, links);
    for (const Link& link : links) {
        const bool bears_on_them =
            is_linked ? link.from == visit && link.to == baseline
                      : from_visit.contains(link.from) && from_baseline.contains(link.to);
        if (bears_on_them && link.alignment.basis == Basis::fovea) return link.alignment;
    }
    return is_linked ? std::optional(found->second) : std::nullopt;
}

/// The first of the largest group of visits that show one eye, or the next whose group is unknown.
ScanId majority_baseline(const Study& study, std::vector<ScanId> rest) {
    ScanId best = rest.front();
    for (std::size_t largest = 0; rest.size() > largest;) {
        const ScanId candidate = rest.front();
        if (std::ranges::any_of(rest,
                                [&](ScanId id) { return can_fit_vessels(study, candidate, id); }))
            return candidate;
        const std::size_t alike = std::erase_if(rest, [&](ScanId id) {
            const Placement placement = place_visit(study, candidate, id);
            return !placement.is_mismatch() && !placement.is_unconfirmed;
        });
        if (alike <= largest) continue;
        largest = alike;
        best = candidate;
    }
    return best;
}

}  // namespace

std::vector<EyeId> eyes_of(const Study& study) {
    std::vector<EyeId> eyes;
    for (const ScanId id : scans_in_order(study)) {
        const EyeId eye{study.scan(id).patient, study.scan(id).info.eye};
        if (eyes.empty() || eyes.back() != eye) eyes.push_back(eye);
    }
    return eyes;
}

std::string eye_title(const Study& study, EyeId eye) {
    std::string title = study.patient(eye.patient).name();
    if (eye.eye != Eye::unknown) title.append(" ").append(name_of(eye.eye));
    return title;
}

std::vector<ScanId> placeable_visits(const Study& study, EyeId eye) {
    auto visits = study.visits(eye.patient, eye.eye);
    std::erase_if(visits, [&](ScanId id) { return !is_placeable(study.scan(id)); });
    if (visits.empty()) return visits;
    const auto rank = [&](ScanId id) {
        const StudyScan& scan = study.scan(id);
        const auto& date = scan.info.date;
        return std::tuple(scan.left_out.has_value(), !scan.is_baseline,
                          !date || !obstacle_to_scan_date(*date, scan.info.simulated).empty(),
                          !ScanGeometry(scan.info).has_area());
    };
    std::vector<ScanId> candidates = visits;
    std::ranges::stable_sort(candidates, {}, rank);
    ScanId baseline = candidates.front();
    std::erase_if(candidates, [&](ScanId id) { return study.scan(id).left_out.has_value(); });
    if (!candidates.empty() && !study.scan(baseline).is_baseline)
        baseline = majority_baseline(study, candidates);
    const auto found = std::ranges::find(visits, baseline);
    std::rotate(visits.begin(), found, found + 1);
    return visits;
}

Point fovea_mm(const Study& study, ScanId scan) {
    const StudyScan& found = study.scan(scan);
    const ScanPoint centre{(found.info.bscans - 1) / 2.0, found.info.width / 2.0};
    return ScanGeometry(found.info)
        .position_mm(study.numbers(scan, found.of_record).fovea.value_or(centre));
}

Placement place_visit(const Study& study, ScanId baseline, ScanId visit) {
    if (visit == baseline) return {};
    const StudyScan& first = study.scan(baseline);
    const StudyScan& scan = study.scan(visit);
    const bool measured_again = first.entered.axial_length_mm && scan.entered.axial_length_mm;
    const auto by_angle = scale_by_angle(first.info, scan.info);

    Placement placement;
    const std::optional<Alignment> stored = stored_place(study, baseline, visit);
    if (stored && stored->basis != Basis::fovea) {
        const Affine place =
            compose(compose(present_from_as_read(first), stored->baseline_from_scan),
                    present_from_as_read(scan).inverse());
        placement = {stored->basis, stored->fit, place, by_angle.value_or(magnification_of(place))};
    } else {
        placement.scale = by_angle.value_or(1);
        Affine& place = placement.baseline_from_visit;
        place = {{placement.scale, 0}, {0, placement.scale}, {}};
        place.origin = fovea_mm(study, baseline) - place(fovea_mm(study, visit));
        if (stored) placement.fit = stored->fit;
        placement.is_unconfirmed = !stored && needs_confirming(study, first, scan);
    }
    if (measured_again) placement.scale = 1;
    return placement;
}

bool awaits_vessel_fit(const Study& study, ScanId baseline, ScanId visit) {
    const StudyScan& first = study.scan(baseline);
    const StudyScan& scan = study.scan(visit);
    if (visit == baseline ||
        std::ranges::count(scan.vessel_fits, first.uid, &Alignment::baseline) > 0)
        return false;
    if (has_no_fundus(first) || has_no_fundus(scan)) return false;
    const std::optional<Alignment> stored = stored_place(study, baseline, visit);
    return !stored || stored->basis != Basis::manual;
}

bool can_fit_vessels(const Study& study, ScanId baseline, ScanId visit) {
    return has_vessels(study.scan(baseline)) && has_vessels(study.scan(visit)) &&
           awaits_vessel_fit(study, baseline, visit);
}

std::optional<VesselAligner> start_vessel_fit(const Study& study, ScanId baseline, ScanId visit) {
    const Part& first_vessels = study.scan(baseline).kept.vessels;
    const Part& later_vessels = study.scan(visit).kept.vessels;
    const bool has_first = study.fetch(first_vessels);
    if (!study.fetch(later_vessels) || !has_first) return std::nullopt;
    const Image baseline_fundus = unpack_vessels(*study.bytes_of(first_vessels));
    const Image visit_fundus = unpack_vessels(*study.bytes_of(later_vessels));
    const ScanInfo& first = study.scan(baseline).as_read;
    const ScanInfo& later = study.scan(visit).as_read;
    const auto first_place = map_from_fundus_pixel(first, baseline_fundus);
    const auto later_place = map_from_fundus_pixel(later, visit_fundus);
    if (!first_place || !later_place) return std::nullopt;
    return VesselAligner({baseline_fundus, *first_place}, {visit_fundus, *later_place},
                         scale_by_angle(first, later).value_or(1));
}

void store_vessel_fit(Study& study, ScanId baseline, ScanId visit, const VesselFit& fit) {
    const Uid uid = study.scan(baseline).uid;
    study.note_vessel_fit(visit, fit.matches() ? Alignment{uid, fit.baseline_from_visit,
                                                           Basis::vessels, fit.correlation}
                                               : Alignment{uid, {}, Basis::fovea, fit.correlation});
}

void fit_all_vessels(Study& study, const std::vector<EyeId>& eyes,
                     const std::function<Image(ScanId)>& fundus_of, const ForEach& for_each) {
    struct Job {
        ScanId visit{};
        VesselAligner aligner;
        VesselFit fit;
    };
    for (const EyeId eye : eyes) {
        for (const ScanId visit : study.visits(eye.patient, eye.eye)) {
            if (fundus_of && study.lacks_vessels(visit)) study.set_fundus(visit, fundus_of(visit));
        }
        // What one round finds may give the eye another baseline.
        for (std::vector<Job> jobs;; jobs.clear()) {
            const std::vector<ScanId> visits = placeable_visits(study, eye);
            for (const ScanId visit : visits) {
                if (!can_fit_vessels(study, visits.front(), visit)) continue;
                if (auto aligner = start_vessel_fit(study, visits.front(), visit))
                    jobs.push_back({visit, std::move(*aligner)});
            }
            if (jobs.empty()) break;
            for_each(jobs.size(), [&](std::size_t i) { jobs[i].fit = jobs[i].aligner.finish(); });
            for (const Job& job : jobs) store_vessel_fit(study, visits.front(), job.visit, job.fit);
        }
    }
}

void fit_all_vessels(Study& study, EyeId eye, const std::function<Image(ScanId)>& fundus_of) {
    fit_all_vessels(study, {eye}, fundus_of, [](std::size_t count, const auto& work) {
        for (std::size_t i = 0; i < count; ++i) work(i);
    });
}

void nudge_visit(Study& study, ScanId baseline, ScanId visit, Point shift_mm, double degrees) {
    const Placement before = place_visit(study, baseline, visit);
    const Affine after = compose(turn_and_shift(fovea_mm(study, baseline), degrees, shift_mm),
                                 before.baseline_from_visit);
    const Affine as_read = compose(present_from_as_read(study.scan(baseline)).inverse(),
                                   compose(after, present_from_as_read(study.scan(visit))));
    study.align_by_hand(visit,
                        Alignment{study.scan(baseline).uid, as_read, Basis::manual, before.fit});
}

}  // namespace ezmap
