#pragma once

#include <cstdint>
#include <vector>

#include "report/drawing/plot.hpp"
#include "session/grading/desk.hpp"
#include "study/agreement/comparison.hpp"

namespace ezmap {

/// A student grades simulated eyes from blank, masked, and is then shown the truth.
class Practice {
public:
    enum class Stage : std::uint8_t { off, opening, grading, revealed };

    Practice(Workspace& workspace, Desk& desk) : workspace_(workspace), desk_(desk) {}

    /// `off` also while another scan is selected.
    [[nodiscard]] Stage stage() const;
    /// As each case stood when its truth was shown.
    [[nodiscard]] const std::vector<ComparedItem>& results() const { return results_; }
    [[nodiscard]] Plot bland_altman() const;

    void open_next_case();
    void reveal();
    void end();

    /// Brings up the next case once it is ready.
    void advance();

private:
    Workspace& workspace_;
    Desk& desk_;
    Stage stage_ = Stage::off;
    int number_ = 0;
    ScanId scan_{};
    std::vector<ComparedItem> results_;
};

}  // namespace ezmap
