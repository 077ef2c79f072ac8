#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "queue/analysis_queue.hpp"
#include "session/host.hpp"
#include "session/screen.hpp"
#include "study/editor.hpp"

namespace ezmap {

/// For long work that is done a little at a time, so that the page keeps answering.
class Budget {
public:
    explicit Budget(const Host& host) : host_(&host) { restart(); }

    void restart() { end_s_ = host_->now_s() + 0.02; }

    /// Ask only where there is work left.
    bool is_spent() {
        const bool spent = host_->now_s() >= end_s_;
        ran_out_ |= spent;
        return spent;
    }
    [[nodiscard]] bool ran_out() const { return ran_out_; }

private:
    const Host* host_;
    double end_s_ = 0;
    bool ran_out_ = false;
};

/// What the parts of a session share, with nothing hidden. Only this folder sees it.
struct Workspace {
    /// While `preparing`, not even the next scan may show: its grading is not yet the reader's.
    enum class Masking : std::uint8_t { off, preparing, on };

    explicit Workspace(Host& its_host);

    Host& host;
    Study study;
    AnalysisQueue queue;
    Editor editor{study};

    Screen screen = Screen::scan;
    ScanId selected{};
    GradingId compared{};
    /// Shared by the B-scan and the map. Until the user moves it, it goes to the fovea.
    ScanPoint cursor;
    bool cursor_moved = false;
    bool hide_identities = false;
    Masking masking = Masking::off;

    std::vector<Notice> notices;  ///< Errors first.
    std::string announcement;     ///< What has just happened, for screen readers.
    /// Whether the last files opened gave any result, and any error.
    bool batch_succeeded = false;
    bool batch_failed = false;
    int files_being_read = 0;
    /// Grows whenever scans come, go, are merged, or start or end their analysis.
    int arrivals = 0;

    [[nodiscard]] bool masked() const { return masking != Masking::off || study.package(); }
    /// The study as this person may see it: while they are masked, an empty one.
    [[nodiscard]] const Study& visible() const { return masked() ? nothing_ : study; }
    /// The selected scan, if it is `visible`. Otherwise it throws InputError.
    [[nodiscard]] const StudyScan& visible_scan() const;

    /// Null if none is open.
    [[nodiscard]] const StudyScan* scan() const { return study.find(selected); }
    [[nodiscard]] int bscan() const { return static_cast<int>(cursor.bscan); }
    [[nodiscard]] bool is_analysing(ScanId id) const;

    // Texts that honour `hide_identities` and masking.
    [[nodiscard]] std::string identity_text(const StudyScan& of) const;
    [[nodiscard]] std::string scan_title(const StudyScan& of) const;
    [[nodiscard]] std::string source_title(const std::string& source) const;

    void select(ScanId id);
    /// To the nearest B-scan, and within the scan.
    void move_cursor(ScanPoint point);
    /// On the fovea, where that is known.
    void centre_cursor();
    void close(ScanId id);
    void analyse(ScanId id, const std::optional<MethodChoice>& method = {});
    /// Gives the study the scan's vessels, if it lacks them. False while they are being read.
    bool gather_vessels(ScanId id);

    void notify(std::string text, std::string source = "");
    void notify_error(std::string text, std::string source = "");
    /// Says why a command was not carried out.
    void refuse(const std::string& text);
    void notify_of_disputes();
    /// Turns a refusal into a notice. Returns whether there was none.
    bool attempt(const std::function<void()>& act);
    /// `read` is attempted.
    void read_whole(const FileRef& file, double most_bytes, Host::Read read);
    /// Acts on what the queue has reported since the last call.
    void take_queue_events();

private:
    Study nothing_;
    ScanId last_good_{};
};

}  // namespace ezmap
