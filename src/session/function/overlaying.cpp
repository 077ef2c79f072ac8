#include "session/function/overlaying.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "perimetry/registering.hpp"
#include "report/function/function_report.hpp"
#include "scan/error.hpp"
#include "session/workspace.hpp"
#include "study/function/attachments.hpp"
#include "study/study_file.hpp"

namespace ezmap {

const StudyScan* Overlaying::scan() const { return workspace_.visible().find(workspace_.selected); }

bool Overlaying::has_refused() const {
    return scan() && intake.refused && intake.refused->scan == scan()->id;
}

bool Overlaying::has_any() const {
    return scan() && (!scan()->kept.attachments.empty() || has_refused());
}

const Attachment* Overlaying::examination() const {
    if (!scan()) return nullptr;
    const Attachment* first = nullptr;
    for (const Attachment& each : scan()->kept.attachments) {
        if (each.examination && (!first || each.uid == examination_)) first = &each;
    }
    return first;
}

const Attachment* Overlaying::picture() const {
    const Attachment* chosen = scan() ? find_attachment(*scan(), picture_) : nullptr;
    return chosen && chosen->picture ? chosen : nullptr;
}

Overlaying::Inputs Overlaying::examination_inputs() const {
    const Attachment* attachment = examination();
    const NamedGrading* shown = attachment ? workspace_.editor.shown(scan()->id) : nullptr;
    if (!shown || shown->partial) return {};
    return {scan()->id, attachment->uid, scan()->revision, shown->revision};
}

Overlaying::Inputs Overlaying::picture_inputs() const {
    const Attachment* attachment = picture();
    if (!attachment) return {};
    return {scan()->id, attachment->uid, attachment->registration.front().order, 0};
}

const Overlaying::Laid* Overlaying::laid() const {
    // During a stroke, the points stay as they were before it.
    const Inputs now = examination_inputs();
    const bool holds = std::get<ScanId>(now) == std::get<ScanId>(laid_from_) &&
                       std::get<Uid>(now) == std::get<Uid>(laid_from_) &&
                       (now == laid_from_ || workspace_.editor.in_stroke());
    return laid_ && holds ? &*laid_ : nullptr;
}

const Image* Overlaying::ground() const {
    return !ground_.empty() && ground_from_ == picture_inputs() ? &ground_ : nullptr;
}

const Overlaying::Check* Overlaying::check() const {
    return check_ && scan() && check_->scan == scan()->id ? &*check_ : nullptr;
}

const PointOnScan* Overlaying::point_at_cursor() const {
    if (!laid()) return nullptr;
    const ScanPoint cursor = workspace_.cursor;
    const double column_mm = ScanGeometry(scan()->info).column_mm();
    const PointOnScan* best = nullptr;
    double best_mm = 0;
    for (const PointOnScan& point : laid_->function.points) {
        if (!point.on_scan || std::round(point.on_scan->bscan) != cursor.bscan) continue;
        const double mm = std::abs(point.on_scan->column - cursor.column) * column_mm;
        if (mm > (best ? best_mm : point.radius_mm)) continue;
        best = &point;
        best_mm = mm;
    }
    return best;
}

FunctionReport Overlaying::report_of(const StructureFunction& function) const {
    const NamedGrading& shown = *workspace_.editor.shown(scan()->id);
    return {*examination()->examination,
            registration_of(*examination()),
            workspace_.study.info_of(scan()->id, shown.id),
            shown.origin,
            workspace_.study.measurements(scan()->id, shown.id),
            function};
}

ScreenText Overlaying::text() const {
    if (intake.is_working()) return {.working = true};
    if (laid()) return screen_text_of(laid_->findings, laid_->summary_json);
    return examination() && !problem_.empty() ? ScreenText{.sentences = {problem_}} : ScreenText{};
}

const Overlaying::Laid& Overlaying::finished() const {
    if (!laid()) throw InputError("The points need a finished grading.");
    return *laid_;
}

Download Overlaying::report() const {
    const StructureFunction& function = finished().function;
    const Image& infrared = workspace_.queue.fundus(scan()->id);
    const Attachment& attachment = *examination();
    Image chequerboard;
    if (attachment.picture && !infrared.empty() && workspace_.study.fetch(attachment.picture)) {
        chequerboard =
            laid_on_infrared(picture_of(workspace_.study, attachment), registration_of(attachment),
                             scan()->info, infrared, chequerboard_squares);
    }
    return {scan_file_stem(workspace_.study, *scan()) + ".function.report.html", "text/html",
            function_html(report_of(function), ground() ? ground_ : infrared, chequerboard)};
}

Download Overlaying::csv() const {
    const std::string text = csv_text(point_records(finished().function));
    return csv_download(scan_file_stem(workspace_.study, *scan()) + ".points", text);
}

void Overlaying::go_to_point(std::size_t index) {
    const std::vector<PointOnScan>& points = finished().function.points;
    if (index >= points.size()) return;
    workspace_.announcement = point_text(points[index]);
    if (points[index].on_scan) workspace_.move_cursor(*points[index].on_scan);
}

void Overlaying::remove(Uid attachment) {
    const StudyScan& from = workspace_.visible_scan();
    if (find_attachment(from, attachment))
        workspace_.study.place_attachment(from.id, attachment, std::nullopt);
}

void Overlaying::put_origin_at_cursor() {
    const Attachment* attachment = examination();
    if (!attachment || attachment->examination->has_picture) return;
    const ScanInfo& info = scan()->info;
    workspace_.study.place_attachment(
        scan()->id, attachment->uid,
        register_by_origin(info, ScanGeometry(info).position_mm(workspace_.cursor)));
}

void Overlaying::begin_check(Uid attachment) {
    const StudyScan& on = workspace_.visible_scan();
    if (workspace_.queue.fundus(on.id).empty())
        throw InputError("Open the scan's own files first: its infrared image is needed.");
    if (const Attachment* found = find_attachment(on, attachment)) {
        if (!found->picture) {
            throw InputError(
                "The study was saved without images. Open this picture's or examination's files "
                "again: it keeps its place.");
        }
        if (!workspace_.study.fetch(found->picture))
            throw InputError("Its picture is still being read. Try again in a moment.");
        check_ = {on.id, attachment, {found->examination, picture_of(workspace_.study, *found)}};
        show_match(registration_of(*found));
    } else if (has_refused()) {
        check_ = {on.id, {}, intake.refused->overlay};
        ++image_serial_;
    }
}

Overlaying::Check& Overlaying::open_check() {
    if (!check()) throw InputError("No match is being checked.");
    return *check_;
}

void Overlaying::show_match(const Registration& registration) {
    check_->chequerboard =
        laid_on_infrared(check_->overlay.picture, registration, scan()->info,
                         workspace_.queue.fundus(scan()->id), chequerboard_squares);
    check_->registration = registration;
    check_->problem.clear();
    ++image_serial_;
}

void Overlaying::set_landmarks(std::vector<Landmark> landmarks) {
    Check& open = open_check();
    open.landmarks = std::move(landmarks);
    open.problem.clear();
    open.is_changed = false;
    if (open.landmarks.size() >= fewest_landmarks) {
        try {
            show_match(register_by_landmarks(open.overlay, scan()->info,
                                             workspace_.queue.fundus(open.scan), open.landmarks));
            open.is_changed = true;
            return;
        } catch (const InputError& error) {
            open.problem = error.what();
        }
    }
    if (const Attachment* kept = find_attachment(*scan(), open.attachment)) {
        const std::string problem = open.problem;
        if (open.registration != registration_of(*kept)) show_match(registration_of(*kept));
        open.problem = problem;
    } else {
        open.registration.reset();
        open.chequerboard = {};
    }
}

void Overlaying::register_automatically() {
    Check& open = open_check();
    try {
        show_match(
            register_overlay(open.overlay, scan()->info, workspace_.queue.fundus(open.scan)));
        open.landmarks.clear();
        open.is_changed = true;
    } catch (const InputError& error) {
        open.problem = error.what();
    }
}

void Overlaying::end_check(bool keep) {
    if (keep && check() && check_->is_changed) {
        Study& study = workspace_.study;
        if (find_attachment(*scan(), check_->attachment)) {
            study.place_attachment(check_->scan, check_->attachment, check_->registration);
        } else {
            const Uid added = study.attach(check_->scan, check_->overlay, *check_->registration);
            (check_->overlay.examination ? examination_ : picture_) = added;
            intake.refused.reset();
        }
    }
    check_.reset();
}

void Overlaying::lay_examination() {
    const Inputs inputs = examination_inputs();
    if (inputs == laid_from_ || workspace_.editor.in_stroke()) return;
    const Study& study = workspace_.study;
    const NamedGrading* shown = inputs == Inputs{} ? nullptr : workspace_.editor.shown(scan()->id);
    if (shown && !study.fetch_content(scan()->id, shown->id)) return;
    laid_from_ = inputs;
    laid_.reset();
    problem_.clear();
    ++laid_serial_;
    if (!shown) return;
    try {
        const Attachment& attachment = *examination();
        const ScanInfo& info = study.info_of(scan()->id, shown->id);
        // The scan's eye or scale may have been entered since.
        problem_ = obstacle_to({attachment.examination}, scan()->info);
        if (!problem_.empty()) return;
        const Measurements& measurements = study.measurements(scan()->id, shown->id);
        StructureFunction function =
            lay_on_scan(*attachment.examination, registration_of(attachment), info,
                        study.content(scan()->id, shown->id), measurements);
        Findings findings = function_findings(report_of(function));
        std::string summary = json_line(summary_record(report_of(function)));
        laid_ = {std::move(function), std::move(findings), std::move(summary)};
    } catch (const InputError& error) {
        problem_ = error.what();
    }
}

void Overlaying::lay_picture() {
    const Attachment* attachment = picture();
    if (!attachment || picture_inputs() == ground_from_ ||
        !workspace_.queue.has_fundus(scan()->id) || !workspace_.study.fetch(attachment->picture))
        return;
    const Image& infrared = workspace_.queue.fundus(scan()->id);
    if (infrared.empty()) return;
    ground_from_ = picture_inputs();
    ground_ = {};
    ++image_serial_;
    workspace_.attempt([&] {
        ground_ = laid_on_infrared(picture_of(workspace_.study, *attachment),
                                   registration_of(*attachment), scan()->info, infrared);
    });
}

void Overlaying::advance(Budget& budget) {
    while (const auto arrival = intake.advance(budget)) {
        const Attachment& added =
            *find_attachment(workspace_.study.scan(arrival->scan), arrival->attachment);
        (added.examination ? examination_ : picture_) = added.uid;
        workspace_.announcement = title_of(added.examination.get()) + " is placed " +
                                  registration_text(registration_of(added)) + ".";
        workspace_.select(arrival->scan);
        workspace_.screen = Screen::scan;
        shows_points = true;
        ++arrivals_;
        if (intake.is_working() && budget.is_spent()) break;
    }
    if (std::exchange(had_refused_, has_refused()) != has_refused() && had_refused_) ++arrivals_;
    if (!check()) check_.reset();
    if (workspace_.screen != Screen::scan) return;
    lay_examination();
    lay_picture();
}

}  // namespace ezmap
