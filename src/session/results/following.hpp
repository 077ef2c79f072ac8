#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "report/drawing/findings.hpp"
#include "session/download.hpp"
#include "session/opening/open_table.hpp"
#include "session/screen.hpp"
#include "study/follow_up/follow_up.hpp"

namespace ezmap {

class Budget;

inline constexpr const char* follow_up_invitation =
    "Open the scans of two or more visits. They are grouped by patient and eye, aligned on their "
    "vessels, and compared.";

/// Null unless it is one of the eye's, with a place on the baseline.
const Visit* placed_visit(const FollowUp& follow_up, ScanId scan);

/// Whether the lines of those that are not null are at hand; if not, they have been asked for.
bool fetch_lines(const Study& study, const Visit* earlier, const Visit* later);

/// Rates of change: of the selected scan's eye, of every eye, or of the open table's.
class Following {
public:
    struct OneEye {
        FollowUp follow_up;
        Findings findings;
        Plot time_plot;
    };
    struct ManyEyes {
        Cohort cohort;
        Findings summary;
        std::vector<EyeId> eyes;  ///< One for each of the cohort's; none for a table.
    };
    struct Columns {
        std::optional<ColumnRef> value;
        std::optional<ColumnRef> time;
        std::optional<ColumnRef> patient;
        std::optional<ColumnRef> eye;
        std::optional<ColumnRef> group;
        /// Several columns might name the patient, and the user has yet to say which.
        bool asks_for_patient = false;

        friend bool operator==(const Columns&, const Columns&) = default;
    };

    Following(Workspace& workspace, OpenTable& table) : workspace_(workspace), table_(table) {}

    [[nodiscard]] bool shows_all_eyes() const { return shows_all_eyes_; }
    /// Needs a selected scan.
    [[nodiscard]] EyeId selected_eye() const;
    /// The study's, or the table's own.
    [[nodiscard]] RatePlan plan() const;
    /// Of the result; null while there is none.
    [[nodiscard]] const SeriesKind* kind() const;
    [[nodiscard]] const Columns& columns() const { return columns_; }

    /// Whether the result is of things as they are now.
    [[nodiscard]] bool is_final() const;
    [[nodiscard]] std::size_t visits_in_analysis() const;
    /// While the next is being worked out, the last stays if it is of the same scans.
    [[nodiscard]] const OneEye* one_eye() const;
    /// Both are null unless `is_final`.
    [[nodiscard]] const ManyEyes* many_eyes() const;
    [[nodiscard]] const TableProblem* problem() const;
    /// Changes with the result.
    [[nodiscard]] int serial() const { return serial_; }
    [[nodiscard]] ScreenText text() const;

    /// Empty until it has been read, and for a scan without one.
    [[nodiscard]] PlacedImage placed_fundus(std::optional<ScanId> scan) const;
    /// Of the open table, with another column of values. Throws InputError.
    [[nodiscard]] Cohort table_cohort(ColumnRef value) const;
    /// Of `one_eye`, with the maps of change between these two visits.
    [[nodiscard]] Download report(std::array<ScanId, 2> pair = {},
                                  bool with_identity = false) const;
    [[nodiscard]] Download csv() const;

    /// With none, every eye.
    void follow(std::optional<EyeId> eye);
    void set_plan(const RatePlan& plan);
    /// While a number is being typed: results follow it, and the study is left alone until the
    /// next.
    void try_plan(const RatePlan& plan) { tried_plan_ = plan; }
    void keep_tried_plan();
    [[nodiscard]] bool has_tried_plan() const { return tried_plan_.has_value(); }
    void set_columns(const Columns& columns);
    /// As `Study`'s. Each does nothing for a scan that has gone.
    void set_left_out(ScanId visit, const std::optional<std::string>& reason);
    void toggle_baseline(ScanId visit);
    void regroup(ScanId visit, std::optional<PatientId> patient);
    /// On the baseline of `one_eye`.
    void nudge(ScanId visit, Point shift_mm, double degrees);
    void align_automatically(ScanId visit);

    /// Every visit of `one_eye` that is held back for want of an infrared image.
    void confirm_visits();

    /// Fetches an eye's numbers and fits its vessels. Returns whether `follow_eye` can now be
    /// called.
    bool prepare(EyeId eye, Budget& budget);
    void advance(Budget& budget);

private:
    /// All that a result rests on.
    struct Inputs {
        RatePlan plan;
        std::string eye_title;
        std::vector<std::pair<ScanId, std::uint64_t>> revisions;
        int table_revision = -1;
        Columns columns;
        bool hides_identities = false;

        friend bool operator==(const Inputs&, const Inputs&) = default;
    };

    [[nodiscard]] Inputs inputs() const;
    [[nodiscard]] Inputs inputs_of(EyeId eye) const;
    /// Each returns whether it came to an end.
    bool fit_vessels(ScanId baseline, ScanId visit, Budget& budget);
    bool follow_one(Budget& budget);
    bool follow_all(Budget& budget);
    std::optional<std::vector<FollowedEye>> follow_each(const std::vector<EyeId>& eyes,
                                                        const RatePlan& plan, Budget& budget);
    void follow_table();

    Workspace& workspace_;
    OpenTable& table_;
    bool shows_all_eyes_ = false;
    RatePlan table_plan_;
    std::optional<RatePlan> tried_plan_;
    Columns columns_;
    int table_serial_ = 0;

    std::optional<Inputs> made_from_;
    std::optional<OneEye> one_eye_;
    std::optional<ManyEyes> many_eyes_;
    std::optional<TableProblem> problem_;
    int serial_ = 0;

    std::optional<VesselAligner> aligner_;
    std::pair<ScanId, ScanId> aligning_;
    /// By eye and measure.
    std::map<std::pair<EyeId, std::string>, std::pair<Inputs, FollowedEye>> followed_;
};

}  // namespace ezmap
