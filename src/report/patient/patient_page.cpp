#include "report/patient/patient_page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <limits>
#include <tuple>

#include "measure/quantities.hpp"
#include "report/follow_up/follow_up_maps.hpp"
#include "report/follow_up/follow_up_plots.hpp"
#include "report/patient/checks.hpp"
#include "report/scan/scan_report.hpp"
#include "scan/calendar.hpp"
#include "study/follow_up/verdict.hpp"
#include "study/readers.hpp"
#include "study/study_file.hpp"

namespace ezmap {
namespace {

bool may_be_another_eye(const FollowUp& follow_up, ScanId scan) {
    const Visit& visit = *std::ranges::find(follow_up.visits, scan, &Visit::scan);
    return !visit.left_out.empty() && visit.placement &&
           (visit.placement->is_mismatch() || visit.placement->is_unconfirmed);
}

std::optional<Date> credible_date(const ScanInfo& info) {
    const bool is_wrong = info.date && !obstacle_to_scan_date(*info.date, info.simulated).empty();
    return is_wrong ? std::nullopt : info.date;
}

void add_numbers(EyeSummary& summary) {
    const Measurements& measured = summary.measured;
    const Quantity& main = main_quantity(measured);
    summary.main = {std::string(main.label), "not measured"};
    // A device draws ILM and BM well, and its EZ line where there is no EZ.
    const bool has_ez = !measured.has(Flag::device_lines);
    if (has_ez && main.of(measured)) {
        summary.main.text = value_text(main, measured);
        summary.interval = interval_text(main, measured);
    }
    for (const ResultLine& line : result_lines(measured)) {
        if (line.key == main.key || (!has_ez && line.key != "central_thickness_um")) continue;
        const Quantity& quantity = *find_quantity(line.key);
        const std::string angle = angle_text(quantity, measured);
        summary.numbers.push_back(
            {std::string(line.label),
             value_text(quantity, measured) + (angle.empty() ? "" : ", " + angle)});
    }
}

void add_change(EyeSummary& summary) {
    const auto& [kind, fit] = std::tie(summary.follow_up->kind, summary.follow_up->series.fit);
    if (!summary.has_trend()) {
        summary.verdict = summary.follow_up->visits.size() < 2 ? "No other visit to compare with"
                                                               : "The visits cannot be compared";
        return;
    }
    summary.verdict = verdict_headline(kind, fit);
    if (summary.verdict.empty()) summary.verdict = kind.quantity + " over time";
    summary.change = verdict_text(kind, fit);
    const auto add = [&](const std::string& sentence) {
        if (!sentence.empty()) summary.change += " " + sentence;
    };
    // That sentence has the percentage already.
    const std::string typical = typical_text(kind, fit);
    const auto percent = typical.empty() ? fit.percent_per_year() : std::nullopt;
    add(fmt::format("The rate is {}.", rate_text(fit.slope_per_year(), percent, kind.unit)));
    add(typical);
    std::ranges::for_each(notes_on_fit(fit), add);
}

std::string method_text(const StudyScan& scan) {
    const NamedGrading& grading = *scan.grading_of_record();
    std::string text = fmt::format("Grading of record: {} ({}", grading.record.name,
                                   origin_text(origin_in_effect(grading.origin, grading.record)));
    if (!grading.origin.model_name.empty()) text += ", model " + model_text(grading.origin);
    text += ")";
    if (const auto& signature = grading.record.signed_off)
        text += signature->reader.empty() ? ", signed off" : ", signed off by " + signature->reader;
    return fmt::format("{}. Scan: {}. Scale: {}.", text, pattern_text(scan.info),
                       scale_text(scan.info));
}

EyeSummary summary_of(const Study& study, EyeId eye, const FollowUpOf& follow_up_of,
                      ScanId around) {
    EyeSummary summary{.eye = eye.eye, .follow_up = follow_up_of(eye)};
    summary.scan = scan_on_page(study, *summary.follow_up, around);
    if (!summary.has_result()) {
        const std::vector<ScanId> scans = study.visits(eye.patient, eye.eye);
        const std::string undated = visit_text({.eye = eye.eye});
        summary.heading = undated.substr(0, undated.find(','));
        summary.verdict = scans.empty() ? "No scan" : "No result";
        if (!scans.empty()) {
            summary.checks.push_back(
                {"No scan of this eye has a grading of record.", "", scans.back()});
        }
        return summary;
    }
    const StudyScan& scan = study.scan(summary.scan);
    summary.heading = visit_text(scan.info);
    summary.may_be_another_eye = may_be_another_eye(*summary.follow_up, scan.id);
    if (summary.may_be_another_eye) summary.heading += ": may be another eye";
    summary.date = credible_date(scan.info);
    summary.measured = study.measurements(scan.id, scan.of_record);
    summary.bscan = report_bscan(summary.measured);
    summary.measured.map = {};
    const bool foveal = summary.measured.fovea && !summary.measured.has(Flag::fovea_not_found);
    summary.bscan_caption = fmt::format("B-scan {} of {}{}", summary.bscan + 1, scan.info.bscans,
                                        foveal ? ", through the fovea" : "");
    summary.method = method_text(scan);
    add_numbers(summary);
    add_change(summary);
    summary.checks = checks_of_scan(study, scan.id);
    const Visit& last = *std::ranges::max_element(summary.follow_up->visits, {}, &Visit::date);
    if (around == ScanId{} && last.date > scan.info.date) {
        summary.checks.insert(summary.checks.begin(),
                              {fmt::format("A later scan, of {}, is not shown.", last.title),
                               "a later scan is not shown", last.scan});
    }
    if (summary.follow_up->visits.size() > 1) {
        std::ranges::copy(checks_of_visits(*summary.follow_up, summary.checks),
                          std::back_inserter(summary.checks));
    }
    return summary;
}

/// From the scans shown, or else from the patient's others: a study file may have kept none.
void add_identity(PatientPage& page, const Study& study, PatientId patient) {
    std::vector<const StudyScan*> scans;
    for (const EyeSummary& eye : page.eyes) {
        if (eye.has_result()) scans.push_back(&study.scan(eye.scan));
    }
    for (const StudyScan& scan : study.scans()) {
        if (scan.patient == patient) scans.push_back(&scan);
    }
    for (const StudyScan* scan : scans) {
        const Identity& identity = scan->info.identity;
        const std::string& known = page.identity.patient_number;
        const std::string& number = identity.patient_number;
        page.identities_differ |= !known.empty() && !number.empty() && known != number;
        if (page.identity == Identity{} || (known.empty() && !number.empty()))
            page.identity = identity;
    }
    if (!page.identities_differ) return;
    page.eyes.front().checks.push_back(
        {"This patient's files carry different patient numbers.", "patient numbers differ"});
}

}  // namespace

bool EyeSummary::has_trend() const { return follow_up && follow_up->series.fit.linear; }

bool PatientPage::has_result() const { return std::ranges::any_of(eyes, &EyeSummary::has_result); }

std::optional<Date> PatientPage::date() const {
    return std::ranges::max_element(eyes, {}, &EyeSummary::date)->date;
}

std::vector<EyeId> eyes_on_page(const Study& study, PatientId patient) {
    const auto has = [&](Eye eye) { return !study.visits(patient, eye).empty(); };
    if (!has(Eye::right) && !has(Eye::left)) return {{patient, Eye::unknown}};
    const auto place_of = [&](Eye eye) {
        return EyeId{patient, has(eye) || !has(Eye::unknown) ? eye : Eye::unknown};
    };
    return {place_of(Eye::right), place_of(Eye::left)};
}

ScanId scan_on_page(const Study& study, const FollowUp& follow_up, ScanId around) {
    std::vector<ScanId> scans = study.visits(follow_up.eye.patient, follow_up.eye.eye);
    std::erase_if(scans, [&](ScanId id) { return !study.scan(id).grading_of_record(); });
    if (std::ranges::count(scans, around) > 0) return around;
    const StudyScan* other = study.find(around);
    const auto merit = [&](ScanId id) {
        const StudyScan& scan = study.scan(id);
        const ScanInfo& info = scan.info;
        const std::optional<Date> date = credible_date(info);
        int nearness = date ? days_since_1970(*date) : std::numeric_limits<int>::min();
        if (date && other && other->info.date)
            nearness = -std::abs(nearness - days_since_1970(*other->info.date));
        return std::tuple(!may_be_another_eye(follow_up, id), !scan.left_out,
                          info.pattern != Pattern::circle, nearness, info.macular,
                          info.pattern == Pattern::raster, info.bscans);
    };
    return scans.empty() ? ScanId{} : *std::ranges::max_element(scans, {}, merit);
}

PatientPage patient_page(const Study& study, PatientId patient, const FollowUpOf& follow_up_of,
                         ScanId around) {
    PatientPage page{.name = study.patient(patient).name()};
    std::vector<EyeId> eyes = eyes_on_page(study, patient);
    const StudyScan* wanted = study.find(around);
    if (wanted && std::ranges::count(eyes, wanted->info.eye, &EyeId::eye) == 0)
        eyes = {{patient, wanted->info.eye}};
    for (const EyeId eye : eyes) {
        const EyeSummary& added =
            page.eyes.emplace_back(summary_of(study, eye, follow_up_of, around));
        page.simulated |= added.measured.has(Flag::simulated);
    }
    const std::vector<ScanId> unplaced = study.visits(patient, Eye::unknown);
    if (!unplaced.empty() && std::ranges::count(eyes, Eye::unknown, &EyeId::eye) == 0) {
        page.eyes.front().checks.push_back(
            {fmt::format("Not on this page: {} of no known eye.", counted(unplaced.size(), "scan")),
             "scans of no known eye left out", unplaced.back()});
    }
    add_identity(page, study, patient);
    page.file_stem = scan_file_stem(study, {.patient = patient, .info = {.date = page.date()}});
    return page;
}

std::optional<Plot> loss_plot(const FollowUp& follow_up, const PlacedImage& baseline_fundus) {
    std::vector<const Visit*> visits = follow_up.compared_visits();
    std::erase_if(visits, [](const Visit* visit) { return visit->cells.empty(); });
    if (visits.size() < 2) return std::nullopt;
    Plot plot = change_plot(follow_up, baseline_fundus, visits.front(), visits.back());
    if (!plot.message.empty()) return std::nullopt;
    return plot;
}

}  // namespace ezmap
