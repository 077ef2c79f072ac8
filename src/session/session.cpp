#include "session/session.hpp"

#include <algorithm>
#include <ranges>

#include "formats/common/text.hpp"
#include "scan/error.hpp"
#include "session/workspace.hpp"
#include "study/readers.hpp"

namespace ezmap {

Session::Session(Host& host)
    : workspace_(std::make_unique<Workspace>(host)),
      method(*workspace_),
      table(*workspace_),
      classroom(*workspace_, table),
      overlays(*workspace_),
      opening(*workspace_, method, table, classroom, overlays.intake),
      desk(*workspace_),
      practice(*workspace_, desk),
      list(*workspace_),
      cohort(*workspace_, list),
      follow_up(*workspace_, table),
      patient(*workspace_, follow_up),
      modelling(*workspace_, follow_up, table),
      agreement(*workspace_, table),
      exports(*workspace_, list),
      saving(*workspace_),
      autosaving(*workspace_),
      worklist(*workspace_, desk, autosaving),
      trial(*workspace_, list) {}

Session::~Session() = default;

void Session::run(const Command& command) {
    workspace_->attempt([&] { command(*this); });
}

bool Session::advance() {
    Workspace& workspace = *workspace_;
    Budget budget(workspace.host);
    workspace.take_queue_events();
    desk.end_abandoned_stroke();
    worklist.advance();
    practice.advance();
    overlays.advance(budget);
    saving.advance(budget);
    autosaving.advance();
    if (workspace.screen != Screen::follow_up) follow_up.keep_tried_plan();
    if (workspace.screen == Screen::follow_up) {
        follow_up.advance(budget);
        modelling.advance();
    }
    if (workspace.screen == Screen::agreement) agreement.advance(budget);
    patient.advance(budget);
    list.advance(budget);
    // It needs the list's numbers, and may make a scan final, which the list must then show.
    if (trial.in_use() || trial.shows_quality || workspace.screen == Screen::trial) {
        trial.advance(budget);
        list.advance(budget);
    }
    if (workspace.screen == Screen::cohort) cohort.advance();
    dispatch();
    return budget.ran_out();
}

const Study& Session::study() const { return workspace_->visible(); }

std::optional<ScanView> Session::scan() const {
    const StudyScan* scan = workspace_->scan();
    if (!scan || workspace_->masking == Workspace::Masking::preparing) return std::nullopt;
    const NamedGrading* shown = workspace_->editor.shown(scan->id);
    return view_of(*workspace_, *scan, shown ? shown->id : GradingId{});
}

ScanView Session::visit(ScanId id) const {
    return view_of(*workspace_, study().scan(id), study().scan(id).of_record);
}

std::optional<Point> Session::retina_rows(const ScanView& view) const {
    return retina_rows_of(*workspace_, view);
}

Screen Session::screen() const { return workspace_->screen; }
ScanId Session::selected() const { return workspace_->selected; }
ScanPoint Session::cursor() const { return workspace_->cursor; }
const std::string& Session::reader() const { return workspace_->study.reader(); }
bool Session::is_masked() const { return workspace_->masked(); }
bool Session::hides_identities() const { return workspace_->hide_identities; }
bool Session::has_unsaved_work() const { return workspace_->study.has_unsaved_work(); }

bool Session::has_unsaved_work_on(ScanId id) const {
    return has_unsaved_work() &&
           std::ranges::any_of(workspace_->study.audit(), [id](const AuditEntry& entry) {
               return entry.scan == id && !entry.automatic && entry.made_at > 0;
           });
}

std::string Session::source_title(const std::string& source) const {
    return workspace_->source_title(source);
}

std::vector<Notice> Session::notices(std::size_t most) const {
    std::vector<Notice> shown;
    for (const Notice& notice : workspace_->notices | std::views::take(most)) {
        const std::string source = source_title(notice.source);
        shown.push_back({.error = notice.error,
                         .text = source.empty() ? notice.text : source + ": " + notice.text});
    }
    return shown;
}

std::size_t Session::notice_count() const { return workspace_->notices.size(); }
const std::string& Session::announcement() const { return workspace_->announcement; }

std::optional<Session::Progress> Session::analysis() const {
    if (!workspace_->queue.analysing()) return std::nullopt;
    const auto progress = workspace_->queue.progress();
    return Progress{progress.scans_done, progress.scans, progress.fraction};
}

bool Session::is_reading_files() const { return workspace_->files_being_read > 0; }

std::optional<bool> Session::opening_succeeded() const {
    if (!workspace_->batch_succeeded && !workspace_->batch_failed) return std::nullopt;
    return workspace_->batch_succeeded;
}

ScreenText Session::screen_text() const {
    if (overlays.intake.is_working()) return overlays.text();
    if (screen() == Screen::agreement && classroom.findings())
        return screen_text_of(*classroom.findings(), "");
    if (screen() == Screen::patient) return patient.text();
    if (const std::optional<ScreenText> text = trial.text()) return *text;
    if (screen() == Screen::scan) return overlays.text();
    if (screen() == Screen::agreement) return agreement.text();
    return screen() == Screen::follow_up ? modelling.text() : ScreenText{};
}

const ScanPixels& Session::pixels(ScanId id) const { return workspace_->queue.pixels(id); }
const Image& Session::fundus(ScanId id) const { return workspace_->queue.fundus(id); }
bool Session::has_pixels(ScanId id) const { return workspace_->queue.has_pixels(id); }
bool Session::has_fundus(ScanId id) const { return workspace_->queue.has_fundus(id); }

bool Session::is_graded(ScanId id, int bscan) const {
    return workspace_->queue.is_graded(id, bscan);
}

void Session::show(Screen screen) {
    if (!is_masked()) workspace_->screen = screen;
}

void Session::select(ScanId id) {
    const StudyScan* wanted = study().find(id);
    if (!wanted) return;
    // The page of its patient would stay as it is.
    const StudyScan* before = workspace_->scan();
    if (screen() == Screen::patient && before && before->patient == wanted->patient)
        show(Screen::scan);
    workspace_->select(id);
}

void Session::open_scan(ScanId id) {
    select(id);
    show(Screen::scan);
}

void Session::show_grading(GradingId id) {
    const ScanId scan = workspace_->visible_scan().id;
    const NamedGrading* before = workspace_->editor.shown(scan);
    if (before && workspace_->compared == id) workspace_->compared = before->id;
    desk.tools.release();
    workspace_->editor.show(scan, id);
}

void Session::compare_with(GradingId id) { workspace_->compared = id; }

void Session::move_cursor(ScanPoint point) {
    workspace_->move_cursor(point);
    desk.follow_cursor();
}

void Session::step_up(int steps) {
    if (!workspace_->scan() || desk.raise_pen(steps)) return;
    const ScanGeometry geometry(workspace_->scan()->info);
    const Point to_last =
        geometry.position_mm({geometry.bscans() - 1., 0}) - geometry.position_mm({});
    move_cursor({cursor().bscan + (to_last.y > 0 ? -steps : steps), cursor().column});
}

void Session::hide_identities(bool hides) { workspace_->hide_identities = hides; }
void Session::dismiss_notices() { workspace_->notices.clear(); }

void Session::announce(std::string text) { workspace_->announcement = std::move(text); }

void Session::set_reader(const std::string& name) {
    if (!is_masked()) workspace_->study.set_reader(name);
}

void Session::enter_values(const TypedValues& typed) {
    const StudyScan& scan = workspace_->visible_scan();
    const ScanId id = scan.id;
    const ScanInfo before = scan.info;
    workspace_->study.set_entered_values(id, typed.parsed(scan));
    if (!same_scale(before, study().scan(id).info)) workspace_->analyse(id);
}

void Session::set_label(PatientId patient, const std::string& label) {
    if (std::ranges::count(study().patients(), patient, &Patient::id) == 0) return;
    workspace_->study.set_label(patient, std::string(trimmed(label)));
}

void Session::save_package(const PackageChoices& choices) {
    trial.require_up_to_date();
    saving.begin_package(choices);
}

void Session::analyse_selected() { workspace_->analyse(workspace_->visible_scan().id); }

void Session::cancel_analysis() {
    workspace_->queue.cancel();
    ++workspace_->arrivals;
}

void Session::close(ScanId id) {
    if (!study().find(id)) return;
    if (const std::string obstacle = obstacle_to_close(study(), study().scan(id));
        !obstacle.empty()) {
        throw InputError(obstacle);
    }
    workspace_->close(id);
}

void Session::report_error(std::string text) { workspace_->notify_error(std::move(text)); }

void Session::worker_ready(int worker, bool locked, bool gpu) {
    runtime.started.insert(worker);
    runtime.workers_locked = runtime.workers_locked && locked;
    runtime.gpu = gpu;
    workspace_->queue.worker_ready(worker);
}

bool Session::worker_replied(int worker, Reply reply) {
    AnalysisQueue& queue = workspace_->queue;
    const auto shows_bscan = [&] {
        return workspace_->scan() && screen() == Screen::scan &&
               !queue.pixels(selected()).bscans[bscan()].image.empty();
    };
    const bool showed_bscan = shows_bscan();
    const int scans_done = queue.progress().scans_done;
    queue.worker_replied(worker, std::move(reply));
    return !queue.busy() || (!showed_bscan && shows_bscan()) ||
           queue.progress().scans_done != scans_done;
}

void Session::worker_crashed(int worker, const std::string& path) {
    workspace_->queue.worker_crashed(worker, path);
}

void Session::worker_unusable(int worker, const std::string& cause) {
    runtime.started.insert(worker);
    runtime.unusable.insert(worker);
    if (std::ssize(runtime.unusable) < runtime.workers) return;
    report_error("The analysis could not start. Reload the page. (" + cause + ")");
}

void Session::gpu_failed(std::string cause) {
    runtime.gpu = false;
    runtime.gpu_failure = std::move(cause);
    for (int worker = 0; worker < runtime.workers; ++worker) {
        workspace_->queue.worker_stopped(worker);
    }
    workspace_->notify("The graphics card failed, so the work goes on in WebAssembly.");
}

void Session::dispatch() { workspace_->queue.dispatch(); }

}  // namespace ezmap
