#include "session/results/following.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/follow_up/follow_up_findings.hpp"
#include "report/follow_up/follow_up_maps.hpp"
#include "report/follow_up/follow_up_plots.hpp"
#include "report/tables/statistics_json.hpp"
#include "scan/error.hpp"
#include "session/workspace.hpp"
#include "study/follow_up/table_cohort.hpp"

namespace ezmap {
namespace {

constexpr const char* unfinished = "The rates are still being worked out.";

/// Each visit's own, so that a misfiled scan shows.
TextTable identities_of(const Study& study, const FollowUp& follow_up) {
    TextTable table{"Patient", {"Visit", "Name", "Patient number", "Born", "File"}};
    for (const Visit& visit : follow_up.visits) {
        const ScanInfo& info = study.scan(visit.scan).info;
        const Identity& identity = info.identity;
        table.rows.push_back({visit.title, identity.name, identity.patient_number,
                              identity.birth_date ? iso_text(*identity.birth_date) : "",
                              info.source});
    }
    return table;
}

}  // namespace

bool fetch_lines(const Study& study, const Visit* earlier, const Visit* later) {
    bool fetched = true;
    for (const Visit* visit : {earlier, later}) {
        if (visit) fetched &= study.fetch_content(visit->scan, study.scan(visit->scan).of_record);
    }
    return fetched;
}

const Visit* placed_visit(const FollowUp& follow_up, ScanId scan) {
    const auto found = std::ranges::find(follow_up.visits, scan, &Visit::scan);
    return found != follow_up.visits.end() && found->placement ? &*found : nullptr;
}

EyeId Following::selected_eye() const {
    const StudyScan& scan = workspace_.visible_scan();
    return {scan.patient, scan.info.eye};
}

RatePlan Following::plan() const {
    if (tried_plan_) return *tried_plan_;
    return table_.in_use() ? table_plan_ : workspace_.visible().rate_plan();
}

const SeriesKind* Following::kind() const {
    if (const OneEye* one = one_eye()) return &one->follow_up.kind;
    return many_eyes() ? &many_eyes()->cohort.kind : nullptr;
}

Following::Inputs Following::inputs_of(EyeId eye) const {
    const Study& study = workspace_.study;
    Inputs inputs{.plan = plan(), .eye_title = eye_title(study, eye)};
    for (const ScanId id : study.visits(eye.patient, eye.eye)) {
        // Each block of an analysis changes the scan, and none changes the rate.
        inputs.revisions.emplace_back(id,
                                      workspace_.is_analysing(id) ? 0 : study.scan(id).revision);
    }
    return inputs;
}

Following::Inputs Following::inputs() const {
    if (table_.in_use()) {
        return {.plan = plan(),
                .table_revision = table_.revision(),
                .columns = columns_,
                .hides_identities = workspace_.hide_identities};
    }
    if (!workspace_.visible().find(workspace_.selected)) return {};
    if (!shows_all_eyes_) return inputs_of(selected_eye());
    return {.plan = plan(), .revisions = {{ScanId{}, workspace_.study.revision()}}};
}

std::size_t Following::visits_in_analysis() const {
    const Study& study = workspace_.visible();
    if (table_.in_use() || !study.find(workspace_.selected)) return 0;
    const EyeId eye = selected_eye();
    return std::ranges::count_if(study.scans(), [&](const StudyScan& scan) {
        return (shows_all_eyes_ || EyeId{scan.patient, scan.info.eye} == eye) &&
               workspace_.is_analysing(scan.id);
    });
}

bool Following::is_final() const { return made_from_ == inputs() && visits_in_analysis() == 0; }

const Following::OneEye* Following::one_eye() const {
    const Study& study = workspace_.visible();
    if (!one_eye_ || shows_all_eyes_ || table_.in_use() || !study.find(workspace_.selected)) {
        return nullptr;
    }
    const EyeId eye = selected_eye();
    const bool same_scans = std::ranges::equal(
        one_eye_->follow_up.visits, study.visits(eye.patient, eye.eye), {}, &Visit::scan);
    return same_scans ? &*one_eye_ : nullptr;
}

const Following::ManyEyes* Following::many_eyes() const {
    return many_eyes_ && is_final() ? &*many_eyes_ : nullptr;
}

const TableProblem* Following::problem() const {
    return problem_ && is_final() ? &*problem_ : nullptr;
}

ScreenText Following::text() const {
    if (!table_.in_use() && workspace_.visible().scans().empty()) {
        return {.sentences = {follow_up_invitation}};
    }
    if (!is_final()) return {.working = true};
    if (problem_) return {.sentences = {problem_->text}};
    if (many_eyes_) {
        return screen_text_of(many_eyes_->summary,
                              cohort_json(many_eyes_->cohort, Detail::summary));
    }
    const FollowUp& follow_up = one_eye_->follow_up;
    return screen_text_of(one_eye_->findings, eye_json(follow_up.kind, follow_up.series));
}

PlacedImage Following::placed_fundus(std::optional<ScanId> scan) const {
    const StudyScan* found = workspace_.visible().find(scan.value_or(ScanId{}));
    if (!found) return {};
    const Image& image = workspace_.queue.fundus(found->id);
    const auto place = map_from_fundus_pixel(found->info, image);
    return place ? PlacedImage{image, *place} : PlacedImage{};
}

Download Following::report(std::array<ScanId, 2> pair, bool with_identity) const {
    if (!one_eye() || !is_final()) throw InputError(unfinished);
    const FollowUp& follow_up = one_eye_->follow_up;
    const PlacedImage fundus = placed_fundus(follow_up.baseline);
    Findings findings = one_eye_->findings;
    const Study& study = workspace_.study;
    const Visit* earlier = placed_visit(follow_up, pair[0]);
    const Visit* later = placed_visit(follow_up, pair[1]);
    if (!fetch_lines(study, earlier, later))
        throw InputError("The study is still being read. Try again.");
    findings.plots = {one_eye_->time_plot, outlines_plot(follow_up, fundus),
                      change_plot(follow_up, fundus, earlier, later),
                      thickness_change_plot(study, follow_up, fundus, earlier, later)};
    std::erase_if(findings.plots,
                  [](const Plot& plot) { return !plot.backdrop.width && plot.square; });
    if (with_identity) findings.tables.push_back(identities_of(study, follow_up));
    return {"follow-up.report.html", "text/html", findings_html(findings)};
}

Download Following::csv() const {
    if (const ManyEyes* many = many_eyes())
        return csv_download("progress", rates_csv(many->cohort));
    if (!one_eye() || !is_final()) throw InputError(unfinished);
    return csv_download("follow-up", visits_csv(one_eye_->follow_up));
}

void Following::follow(std::optional<EyeId> eye) {
    shows_all_eyes_ = !eye;
    if (!eye || *eye == selected_eye()) return;
    const auto visits = workspace_.study.visits(eye->patient, eye->eye);
    if (!visits.empty()) workspace_.select(visits.front());
}

void Following::keep_tried_plan() {
    if (const auto tried = std::exchange(tried_plan_, {})) set_plan(*tried);
}

void Following::set_plan(const RatePlan& plan) {
    tried_plan_.reset();
    if (table_.in_use()) {
        table_plan_ = plan;
    } else {
        workspace_.study.set_rate_plan(plan);
    }
}

void Following::set_columns(const Columns& columns) {
    // The unit was an answer about the last column.
    if (TableOptions options = table_.options();
        columns.time != columns_.time && std::exchange(options.answers.time_unit, {}))
        table_.set_options(std::move(options));
    columns_ = columns;
    if (columns_.patient) columns_.asks_for_patient = false;
}

void Following::set_left_out(ScanId visit, const std::optional<std::string>& reason) {
    if (workspace_.visible().find(visit)) workspace_.study.set_left_out(visit, reason);
}

void Following::toggle_baseline(ScanId visit) {
    if (const StudyScan* scan = workspace_.visible().find(visit)) {
        workspace_.study.set_baseline(visit, !scan->is_baseline);
    }
}

void Following::regroup(ScanId visit, std::optional<PatientId> patient) {
    const StudyScan* moved = workspace_.visible().find(visit);
    if (!moved) return;
    auto others = workspace_.study.visits(moved->patient, moved->info.eye);
    std::erase(others, visit);
    // The screen stays with the eye that the scan leaves.
    if (workspace_.selected == visit && !others.empty()) workspace_.select(others.front());
    workspace_.study.regroup(visit, patient);
}

void Following::nudge(ScanId visit, Point shift_mm, double degrees) {
    const OneEye* eye = one_eye();
    if (!eye || !placed_visit(eye->follow_up, visit)) return;
    nudge_visit(workspace_.study, *eye->follow_up.baseline, visit, shift_mm, degrees);
}

void Following::confirm_visits() {
    const OneEye* eye = one_eye();
    if (!eye) return;
    for (const Visit& visit : eye->follow_up.visits) {
        if (visit.left_out == unconfirmed_reason) nudge(visit.scan, {}, 0);
    }
}

void Following::align_automatically(ScanId visit) {
    if (workspace_.visible().find(visit)) workspace_.study.align_by_hand(visit, std::nullopt);
}

bool Following::fit_vessels(ScanId baseline, ScanId visit, Budget& budget) {
    Study& study = workspace_.study;
    if (!aligner_ || aligning_ != std::pair(baseline, visit)) {
        const bool has_baseline = workspace_.gather_vessels(baseline);
        if (!workspace_.gather_vessels(visit) || !has_baseline) return false;
        if (!can_fit_vessels(study, baseline, visit)) return true;
        aligning_ = {baseline, visit};
        aligner_ = start_vessel_fit(study, baseline, visit);
        if (!aligner_) return false;
    }
    do {
        if (const auto fit = aligner_->step()) {
            store_vessel_fit(study, baseline, visit, *fit);
            aligner_.reset();
            return true;
        }
    } while (!budget.is_spent());
    return false;
}

bool Following::prepare(EyeId eye, Budget& budget) {
    const Study& study = workspace_.study;
    bool fetched = true;
    for (const ScanId id : study.visits(eye.patient, eye.eye)) {
        const StudyScan& scan = study.scan(id);
        if (scan.grading_of_record()) fetched &= study.fetch_numbers(id, scan.of_record);
    }
    if (!fetched) return false;
    // What one round finds may give the eye another baseline.
    for (std::vector<ScanId> visits, before;; before = visits) {
        visits = placeable_visits(study, eye);
        if (visits == before) return true;
        for (const ScanId visit : visits) {
            if (awaits_vessel_fit(study, visits.front(), visit) &&
                !fit_vessels(visits.front(), visit, budget))
                return false;
        }
    }
}

bool Following::follow_one(Budget& budget) {
    if (!prepare(selected_eye(), budget)) return false;
    FollowUp follow_up = follow_eye(workspace_.study, selected_eye(), plan());
    Findings findings = follow_up_findings(follow_up);
    Plot plot = time_plot(follow_up.kind, follow_up.series);
    if (follow_up.simulated) plot.captions.emplace_back("Simulated eye.");
    one_eye_ = {std::move(follow_up), std::move(findings), std::move(plot)};
    return true;
}

std::optional<std::vector<FollowedEye>> Following::follow_each(const std::vector<EyeId>& eyes,
                                                               const RatePlan& plan,
                                                               Budget& budget) {
    std::vector<FollowedEye> all;
    bool has_worked = false;
    for (const EyeId eye : eyes) {
        auto& [made_from, followed] = followed_[{eye, plan.measure}];
        if (made_from != inputs_of(eye)) {
            if (std::exchange(has_worked, true) && budget.is_spent()) return std::nullopt;
            if (!prepare(eye, budget)) return std::nullopt;
            followed = follow_for_cohort(workspace_.study, eye, plan);
            made_from = inputs_of(eye);
        }
        all.push_back(followed);
    }
    return all;
}

bool Following::follow_all(Budget& budget) {
    if (visits_in_analysis() > 0) return false;
    std::vector<EyeId> eyes = eyes_of(workspace_.study);
    RatePlan plan = this->plan();
    auto all = follow_each(eyes, plan, budget);
    if (const std::string stand_in = all ? stand_in_for(*all, plan) : ""; !stand_in.empty()) {
        plan.measure = stand_in;
        all = follow_each(eyes, plan, budget);
    }
    if (!all) return false;
    Cohort cohort = cohort_of_eyes(*all, plan);
    Findings summary = cohort_summary(cohort);
    many_eyes_ = {std::move(cohort), std::move(summary), std::move(eyes)};
    return true;
}

Cohort Following::table_cohort(ColumnRef value) const {
    ColumnsOverTime over_time{{}, *columns_.time, value, columns_.group};
    for (const auto& name : {columns_.patient, columns_.eye}) {
        if (name) over_time.eye.push_back(*name);
    }
    const RatePlan plan = this->plan();
    Cohort cohort = cohort_of_table(table_.tables(), over_time, table_.options(), plan.noise);
    if (const auto own = plan.own_bands.find(cohort.kind.band_key()); own != plan.own_bands.end())
        cohort.kind.own_band = own->second;
    for (std::size_t eye = 0; eye < cohort.eyes.size() && workspace_.hide_identities; ++eye) {
        cohort.eyes[eye].name = fmt::format("Eye {}", eye + 1);
    }
    return cohort;
}

void Following::follow_table() {
    if (!columns_.time || !columns_.value) {
        throw InputError("Choose the column of time and that of the value to follow.");
    }
    if (columns_.asks_for_patient) throw InputError("Which column names the patient?");
    Cohort cohort = table_cohort(*columns_.value);
    Findings summary = cohort_summary(cohort);
    many_eyes_ = {std::move(cohort), std::move(summary)};
}

void Following::advance(Budget& budget) {
    if (std::exchange(table_serial_, table_.serial()) != table_.serial()) {
        const ColumnGuess& guess = table_.guess();
        columns_ = {guess.value, guess.time,  guess.patient,
                    guess.eye,   guess.group, !guess.patient && guess.names.size() > 1};
        if (!guess.patient && guess.names.size() == 1) columns_.patient = guess.names.front();
    }
    if (made_from_ == inputs()) return;
    made_from_.reset();
    many_eyes_.reset();
    bool done = true;
    problem_ = try_analysis([&] {
        if (table_.in_use()) {
            follow_table();
        } else if (workspace_.visible().find(workspace_.selected)) {
            done = shows_all_eyes_ ? follow_all(budget) : follow_one(budget);
        }
    });
    if (!done) return;
    if (problem_) one_eye_.reset();
    made_from_ = inputs();
    ++serial_;
}

}  // namespace ezmap
