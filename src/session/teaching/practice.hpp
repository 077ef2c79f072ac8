#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "report/drawing/plot.hpp"
#include "session/download.hpp"
#include "session/grading/desk.hpp"
#include "session/teaching/scores.hpp"

namespace ezmap {

/// A student grades simulated eyes from blank, masked, and is then shown the truth. The name of a
/// set decides its eyes, and each reader has scores of their own.
class Practice {
public:
    enum class Stage : std::uint8_t { off, opening, grading, revealed };

    Practice(Workspace& workspace, Desk& desk) : workspace_(workspace), desk_(desk) {}

    /// `off` also while another scan is selected, or another reader is named.
    [[nodiscard]] Stage stage() const;
    /// The present reader's.
    [[nodiscard]] const Scores& scores() const;
    /// The one whose truth is on screen; null unless the stage is `revealed`.
    [[nodiscard]] const Score* shown() const;
    /// Whether its eye and the student's grading of it are still open.
    [[nodiscard]] bool can_revisit(int number) const;
    [[nodiscard]] Plot bland_altman() const;
    [[nodiscard]] Download file(std::string_view student) const;

    /// For every student who begins from now on. Without it each has a new one.
    void choose_set(std::string_view name);
    void open_next_case();
    /// Throws InputError while no EZ is marked.
    void reveal();
    void revisit(int number);
    /// With the first eye of the same set, and no scores.
    void start_over();
    /// A student without a name leaves no scores for the next.
    void end();

    /// Brings up the next case once it is ready.
    void advance();

private:
    struct Graded {
        ScanId scan{};
        GradingId grading{};
    };
    struct Attempt {
        Scores scores;
        std::vector<Graded> gradings;  ///< One for each score.
    };

    [[nodiscard]] const Attempt& attempt() const;
    [[nodiscard]] std::optional<ScanId> scan_of_next_case() const;
    void unmask();

    Workspace& workspace_;
    Desk& desk_;
    Stage stage_ = Stage::off;
    std::string set_;
    std::map<std::string, Attempt> attempts_;  ///< By the reader's name.
    ScanId scan_{};                            ///< Being graded.
};

/// As in "Case 2: Dice 0.91. You found 4.10 mm²; the truth is 4.52 mm²."
std::string score_text(const Score& score);

}  // namespace ezmap
