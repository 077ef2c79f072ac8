#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "study/editor.hpp"

namespace ezmap {

/// The scans that the study's reader has yet to grade masked, or that were returned to them, in
/// shuffled order. While one is in use, the viewer shows nothing of a scan but its images and the
/// reader's own grading.
class Worklist {
public:
    enum class Start : std::uint8_t { automatic, blank };

    /// Takes the scans whose images are at hand and whose analysis has ended. Throws InputError if
    /// the reader has no name, or nothing is left to grade. A package is shuffled already.
    Worklist(const Study& study, Start start, std::uint64_t seed);

    [[nodiscard]] bool is_done() const { return position_ == scans_.size(); }
    [[nodiscard]] ScanId current() const { return scans_.at(position_); }
    [[nodiscard]] std::size_t position() const { return position_; }
    [[nodiscard]] std::size_t size() const { return scans_.size(); }
    /// The reader's grading of the current scan, once it is begun.
    [[nodiscard]] GradingId own() const { return own_; }

    /// Shows the reader's grading of the current scan, and starts one if there is none. False
    /// while what it needs is still being fetched: call it again.
    bool begin_current(Editor& editor, const ScanPixels* pixels);
    /// Both go on to the next scan. A skipped one comes again at the end.
    void sign_off_current(Editor& editor, bool even_without_ez = false);
    void skip_current(Editor& editor);
    /// Takes away the current scan's grading if the reader has not touched it. What they have not
    /// signed is masked no longer.
    void leave(Editor& editor);

private:
    void put_down(Study& study);

    Start start_;
    std::vector<ScanId> scans_;
    std::size_t position_ = 0;
    GradingId own_{};
};

/// The grading of this scan that was returned to the study's reader, if there is one.
const NamedGrading* returned_to_reader(const Study& study, const StudyScan& scan);

/// Whether a worklist has this scan for the study's reader, once its images are at hand.
bool awaits_reader(const Study& study, const StudyScan& scan);

}  // namespace ezmap
