#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "report/drawing/findings.hpp"
#include "session/download.hpp"
#include "session/results/scan_list.hpp"
#include "session/screen.hpp"
#include "session/trial/protocol_form.hpp"
#include "study/trial/schedule.hpp"

namespace ezmap {

class VesselAligner;

/// The coordinator's and the adjudicator's work on a trial: its table of visits, the queue of
/// readings that differ, the lock and the transfer. A masked reader gets none of it.
class ReadingCentre {
public:
    /// The selected scan, while it is being adjudicated.
    struct Case {
        ScanId scan{};
        std::vector<GradingId> readings;
        std::string why;
        std::vector<ScanPoint> places;  ///< Where the two differ.
        int place = 0;
    };

    ReadingCentre(Workspace& workspace, const ScanList& list);
    ~ReadingCentre();

    /// Set while the protocol is being edited.
    std::optional<ProtocolForm> form;
    /// On the Agreement screen, in place of the comparison.
    bool shows_quality = false;

    /// Whether the study has a protocol, or has been locked.
    [[nodiscard]] bool in_use() const;
    /// Whether the rule and every check have been applied to all that has arrived.
    [[nodiscard]] bool is_up_to_date() const;
    [[nodiscard]] const Schedule& schedule() const;
    [[nodiscard]] std::size_t queued() const;
    /// Null unless the selected scan is being adjudicated.
    [[nodiscard]] const Case* present_case() const;
    [[nodiscard]] bool offers_quality() const;
    /// Null unless it is shown and has been worked out.
    [[nodiscard]] const Findings* quality() const;
    [[nodiscard]] int quality_serial() const { return quality_serial_; }
    /// Empty unless the table of visits or the readers' quality is on screen.
    [[nodiscard]] std::optional<ScreenText> text() const;

    [[nodiscard]] Download protocol_file() const;
    [[nodiscard]] Download quality_report() const;
    [[nodiscard]] Download quality_csv() const;
    /// A zip of what `ezmap study --final` writes.
    [[nodiscard]] Download transfer() const;

    void edit_protocol();
    /// Fills the form from a file.
    void pick_protocol();
    /// Closes the form, or leaves its `error` there.
    void apply_protocol();
    void drop_protocol();

    void accept(ScanId scan, const std::string& reason);
    void leave_out(ScanId scan, const std::optional<std::string>& reason);

    /// With no scan, the first in the queue.
    void adjudicate(ScanId scan = {});
    void step_place(int steps);
    /// These three go on to the next in the queue.
    void make_final(GradingId grading, const std::string& comment);
    void give_back(GradingId reading, const std::string& comment);
    void put_off();
    void stop_adjudicating();

    void lock();
    void unlock(const std::string& reason);

    /// Throws InputError unless `is_up_to_date`.
    void require_up_to_date() const;
    void advance(Budget& budget);

private:
    bool apply_rule(Budget& budget);
    bool compare_vessels(Budget& budget);
    void make_schedule();
    void report_failures();
    void go_on();

    Workspace& workspace_;
    const ScanList& list_;
    Schedule schedule_;
    std::optional<std::uint64_t> scheduled_at_;
    std::optional<std::uint64_t> checked_at_;
    std::map<ScanId, std::uint64_t> ruled_at_;
    std::vector<std::pair<ScanId, ScanId>> awaited_fits_;
    std::unique_ptr<VesselAligner> aligner_;
    std::optional<Case> case_;
    std::size_t failures_reported_ = 0;

    std::optional<Findings> quality_;
    std::optional<std::uint64_t> quality_at_;
    int quality_serial_ = 0;
};

}  // namespace ezmap
