#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "study/study.hpp"

namespace ezmap {

/// Knows which grading one person is shown of each scan, and applies their edits to it, with undo.
/// A grading that is automatic, signed off or another reader's is never changed: the first edit
/// makes a copy.
class Editor {
public:
    using Edit = std::function<void(Grading&)>;

    explicit Editor(Study& study) : study_(&study) {}

    [[nodiscard]] Study& study() const { return *study_; }

    /// The one last shown, or else the one of record, or else any by a method or a reader. Null if
    /// there is none: a file's own lines never stand in unasked.
    [[nodiscard]] const NamedGrading* shown(ScanId scan) const;
    /// Changes nothing in the study. With no id, what is shown follows the record again.
    void show(ScanId scan, GradingId id) { shown_[scan] = id; }

    /// Whether a finished grading is shown, and its content is at hand.
    [[nodiscard]] bool can_edit(ScanId scan) const;

    /// What the shown grading is a correction of, as that was then. Null if it is none.
    [[nodiscard]] std::shared_ptr<const Grading> starting_point(ScanId scan) const;

    /// Shows the stroke so far: `edit` is applied to the grading as it was before the stroke.
    void preview(ScanId scan, const Edit& edit);
    /// Makes the stroke one undo step. One that changed nothing leaves no trace, and gives false.
    bool commit(const std::string& what);
    void cancel();
    [[nodiscard]] bool in_stroke() const { return stroke_.has_value(); }

    bool apply(ScanId scan, const std::string& what, const Edit& edit);

    [[nodiscard]] bool can_undo(ScanId scan) const;
    [[nodiscard]] bool can_redo(ScanId scan) const;
    /// Each returns a B-scan that changed, if one did, so that it can be shown.
    std::optional<int> undo(ScanId scan);
    std::optional<int> redo(ScanId scan);

private:
    /// A stretch of one B-scan as it is on the other side of a step.
    struct Patch {
        int bscan = 0;
        int first = 0;
        GradedBScan content;
    };
    struct Step {
        std::string what;
        std::vector<Patch> patches;
        std::optional<ScanPoint> fovea;
    };
    struct History {
        Uid change{};  ///< The grading's after the last step. Merging may bring another.
        std::vector<Step> done;
        std::vector<Step> undone;
    };
    struct Stroke {
        ScanId scan{};
        GradingId grading{};
        bool is_copy = false;
        GradingId shown_before{};
        Uid change{};
        Grading before;
        std::string value_before;
    };

    [[nodiscard]] const History* history_of(ScanId scan) const;
    [[nodiscard]] bool stroke_is_alive() const;
    void record(ScanId scan, GradingId id, const std::string& what, const std::string& before);
    std::optional<int> take_step(ScanId scan, bool forward);

    Study* study_;
    std::map<ScanId, GradingId> shown_;
    std::optional<Stroke> stroke_;
    std::map<GradingId, History> histories_;
};

}  // namespace ezmap
