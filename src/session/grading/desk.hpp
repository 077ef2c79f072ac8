#pragma once

#include <optional>
#include <string>
#include <vector>

#include "study/review_order.hpp"
#include "study/tools.hpp"

namespace ezmap {

struct Workspace;

/// A reader's work on the selected scan: strokes, the walk through its B-scans, and what they do
/// with a whole grading.
class Desk {
public:
    struct Stroke {
        ScanId scan{};
        Pointer pointer;
        bool by_keyboard = false;
    };
    /// Through every B-scan of a scan.
    struct Walk {
        ScanId scan{};
        std::vector<int> order;
        int position = 0;

        [[nodiscard]] bool is_through() const { return position == std::ssize(order); }
    };

    explicit Desk(Workspace& workspace);

    Tools tools;

    [[nodiscard]] bool can_edit() const;
    [[nodiscard]] bool can_undo() const;
    [[nodiscard]] bool can_redo() const;
    /// Each is null unless one is under way on the selected scan.
    [[nodiscard]] const Stroke* stroke() const { return tools.is_dragging() ? &stroke_ : nullptr; }
    [[nodiscard]] const Walk* walk() const;
    /// Counts the times that a tool was taken up, at which the calipers are put away.
    [[nodiscard]] int tools_taken() const { return tools_taken_; }

    void take_up(Tool tool, const std::string& announcement = "");
    void press(const Pointer& pointer, bool by_keyboard = false);
    void drag(const Pointer& pointer);
    /// Starts a stroke that follows the cursor.
    void press_at_cursor();
    void follow_cursor();
    /// Returns whether such a stroke is on a B-scan, where up and down move the pen.
    bool raise_pen(int rows);
    /// Keeps a stroke whose scan is no longer on screen.
    void end_abandoned_stroke();
    void undo();
    void redo();

    void start_walk(ReviewOrder order);
    void step_walk(int steps);
    void stop_walk() { walk_ = {}; }

    // As `Study`'s, for a grading of the selected scan. Each refuses one that has gone.

    void begin_blank();
    void choose_record(GradingId id);
    void sign_off(GradingId id, bool even_without_ez = false);
    void review(GradingId id, bool approved, const std::string& comment);
    void rename(GradingId id, const std::string& name);
    void erase(GradingId id);

private:
    [[nodiscard]] ScanId scan_with(GradingId id) const;
    void go_to_bscan(std::optional<int> bscan);

    Workspace& workspace_;
    Stroke stroke_;
    Walk walk_;
    int tools_taken_ = 0;
};

}  // namespace ezmap
