#pragma once

#include <cstdint>
#include <vector>

#include "study/editor.hpp"

namespace ezmap {

/// The scans that the study's reader has yet to grade masked, in shuffled order. While one is in
/// use, the viewer shows nothing of a scan but its images and the reader's own grading.
class Worklist {
public:
    enum class Start : std::uint8_t { automatic, blank };

    /// Takes the scans whose images are at hand and whose analysis has ended. Throws InputError if
    /// the reader has no name, or nothing is left to grade.
    Worklist(const Study& study, Start start, std::uint64_t seed);

    [[nodiscard]] bool is_done() const { return position_ == scans_.size(); }
    [[nodiscard]] ScanId current() const { return scans_.at(position_); }
    [[nodiscard]] std::size_t position() const { return position_; }
    [[nodiscard]] std::size_t size() const { return scans_.size(); }

    /// Shows the reader's masked grading of the current scan, and starts one if there is none.
    /// False while what it needs is still being fetched: call it again.
    bool begin_current(Editor& editor, const ScanPixels* pixels);
    /// Both go on to the next scan. A skipped one comes again at the end.
    void sign_off_current(Editor& editor);
    void skip_current(Editor& editor);
    /// Takes away the current scan's masked grading if the reader has not touched it.
    void leave_current(Editor& editor);

private:
    Start start_;
    std::vector<ScanId> scans_;
    std::size_t position_ = 0;
    GradingId own_{};
};

}  // namespace ezmap
