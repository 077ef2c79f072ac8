#pragma once

#include <optional>
#include <string>
#include <vector>

#include "queue/messages.hpp"
#include "report/drawing/findings.hpp"
#include "session/download.hpp"
#include "session/teaching/scores.hpp"

namespace ezmap {

class OpenTable;
struct Workspace;

/// The files that a class has handed in. While there are any, they have the Agreement screen.
class Classroom {
public:
    Classroom(Workspace& workspace, const OpenTable& table)
        : workspace_(workspace), table_(table) {}

    /// Null without any, and while a later table is being analysed.
    [[nodiscard]] const Findings* findings() const;
    /// Changes with the findings.
    [[nodiscard]] int serial() const { return serial_; }
    /// A point of the Bland-Altman plot.
    [[nodiscard]] const std::string& describe(int item) const { return points_.at(item); }
    [[nodiscard]] Download report() const;
    [[nodiscard]] Download csv() const;

    /// Reads those that are files of scores, and leaves the others in the list.
    void take_scores_from(std::vector<FileRef>& files);
    void close();

private:
    void add(Scores scores, const std::string& path);
    void sum_up();

    Workspace& workspace_;
    const OpenTable& table_;
    std::vector<Scores> students_;
    std::optional<Findings> findings_;
    std::vector<std::string> points_;
    int unread_ = 0;
    int serial_ = 0;
    int table_serial_ = 0;
};

}  // namespace ezmap
