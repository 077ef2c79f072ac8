#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "session/function/overlaying.hpp"
#include "session/grading/desk.hpp"
#include "session/grading/masked_worklist.hpp"
#include "session/keeping/autosaving.hpp"
#include "session/keeping/exports.hpp"
#include "session/keeping/saving.hpp"
#include "session/opening/method_picker.hpp"
#include "session/opening/opening.hpp"
#include "session/opening/typed_values.hpp"
#include "session/results/cohort_table.hpp"
#include "session/results/comparing.hpp"
#include "session/results/following.hpp"
#include "session/results/modelling.hpp"
#include "session/results/patient_view.hpp"
#include "session/results/scan_list.hpp"
#include "session/runtime.hpp"
#include "session/scan_view.hpp"
#include "session/screen.hpp"
#include "session/teaching/classroom.hpp"
#include "session/teaching/practice.hpp"
#include "session/trial/reading_centre.hpp"

namespace ezmap {

/// One person's work on a study: what is open, selected, running, unsaved and masked.
///
/// A `const Session&` gives only what that person may see. Commands come through `run`, and may
/// throw InputError. After each, and after each answer of the host, call `advance`.
class Session {
    std::unique_ptr<Workspace> workspace_;

public:
    using Command = std::function<void(Session&)>;

    struct Progress {
        int scans_done = 0;
        int scans = 0;
        double fraction = 0;
    };

    explicit Session(Host& host);
    ~Session();

    Runtime runtime;
    MethodPicker method;
    OpenTable table;
    Classroom classroom;
    Overlaying overlays;
    Opening opening;
    Desk desk;
    Practice practice;
    ScanList list;
    CohortTable cohort;
    Following follow_up;
    PatientView patient;
    Modelling modelling;
    Comparing agreement;
    Exports exports;
    Saving saving;
    Autosaving autosaving;
    MaskedWorklist worklist;
    ReadingCentre trial;

    /// A refusal becomes a notice.
    void run(const Command& command);
    /// Does some of the work that is due. Returns whether more could be done at once.
    bool advance();

    // What may be seen.

    /// Empty while the reader is masked.
    [[nodiscard]] const Study& study() const;
    /// The selected scan, with the grading that is shown. Empty if there is none to show.
    [[nodiscard]] std::optional<ScanView> scan() const;
    /// Any scan of `study`, with its grading of record.
    [[nodiscard]] ScanView visit(ScanId id) const;
    [[nodiscard]] std::optional<Point> retina_rows(const ScanView& view) const;

    [[nodiscard]] Screen screen() const;
    [[nodiscard]] ScanId selected() const;
    [[nodiscard]] ScanPoint cursor() const;
    [[nodiscard]] int bscan() const { return static_cast<int>(cursor().bscan); }
    [[nodiscard]] const std::string& reader() const;
    [[nodiscard]] bool is_masked() const;
    [[nodiscard]] bool hides_identities() const;
    [[nodiscard]] bool has_unsaved_work() const;
    [[nodiscard]] bool has_unsaved_work_on(ScanId id) const;
    [[nodiscard]] std::string source_title(const std::string& source) const;
    /// Errors first, each with its file's name in its text.
    [[nodiscard]] std::vector<Notice> notices(std::size_t most) const;
    [[nodiscard]] std::size_t notice_count() const;
    [[nodiscard]] const std::string& announcement() const;

    /// Empty unless files are being catalogued or analysed.
    [[nodiscard]] std::optional<Progress> analysis() const;
    [[nodiscard]] bool is_reading_files() const;
    /// Whether the last files opened gave any result; empty if they gave no error either.
    [[nodiscard]] std::optional<bool> opening_succeeded() const;
    [[nodiscard]] ScreenText screen_text() const;

    // Pixels are a cache, so asking for them starts their reading: see `AnalysisQueue`.

    [[nodiscard]] const ScanPixels& pixels(ScanId id) const;
    [[nodiscard]] const Image& fundus(ScanId id) const;
    [[nodiscard]] bool has_pixels(ScanId id) const;
    [[nodiscard]] bool has_fundus(ScanId id) const;
    /// Whether a grading that a method is filling in has this B-scan yet.
    [[nodiscard]] bool is_graded(ScanId id, int bscan) const;

    // Looking, which changes nothing in the study.

    void show(Screen screen);
    void select(ScanId id);
    /// Selects it on the Scan screen.
    void open_scan(ScanId id);
    void show_grading(GradingId id);
    void compare_with(GradingId id);
    void move_cursor(ScanPoint point);
    /// Up as the map shows it, whichever way the B-scans are numbered.
    void step_up(int steps);
    void hide_identities(bool hides);
    void dismiss_notices();
    /// To screen readers.
    void announce(std::string text);

    // Changing the study. The rest is in `desk`, `follow_up` and `agreement`.

    void set_reader(const std::string& name);
    void enter_values(const TypedValues& typed);
    void set_label(PatientId patient, const std::string& label);
    void save_package(const PackageChoices& choices);
    void analyse_selected();
    void cancel_analysis();
    void close(ScanId id);

    // The host's news.

    void report_error(std::string text);
    void worker_ready(int worker, bool locked, bool gpu);
    /// Returns whether it is worth showing at once.
    bool worker_replied(int worker, Reply reply);
    void worker_crashed(int worker, const std::string& path);
    void worker_unusable(int worker, const std::string& cause);
    void gpu_failed(std::string cause);
    /// Gives idle workers what drawing has asked for. `advance` does so too.
    void dispatch();
};

}  // namespace ezmap
