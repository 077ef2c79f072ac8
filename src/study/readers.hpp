#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "study/study.hpp"

// Whose a grading is, and what the study's present reader may do with it.
namespace ezmap {

inline constexpr std::string_view locked_refusal =
    "The study is locked. To change it, unlock it with a reason.";

/// Letter case and outer spaces do not make another reader.
std::string reader_key(const std::string& name);

/// Whether edits go into this grading itself: it is the reader's own or nobody's, and not signed.
bool is_open_to_reader(const Study& study, const NamedGrading& grading);

/// Whether a person brought it in from another program.
bool is_imported(const NamedGrading& grading);

/// The scan's first result by a method. Null if it has none.
const NamedGrading* method_result(const StudyScan& scan);

/// By its latest review.
bool is_returned(const GradingRecord& record);
/// Whether it was begun in a worklist, masked or not.
bool is_from_worklist(const GradingRecord& record);

/// Everyone whose strokes are in it, each once. Someone who only signed it is not among them.
std::vector<Signature> authors_of(const GradingOrigin& origin, const GradingRecord& record);
std::vector<Signature> authors_of(const NamedGrading& grading);
/// To put in words: a method's result that was only signed is still the method's.
GradingOrigin origin_in_effect(GradingOrigin origin, const GradingRecord& record);
/// How it was masked, or why it was not, as a sentence; empty if it is from no worklist.
std::string masking_text(const GradingRecord& record);

/// Whether it was begun from blank and has no EZ, as when a key is pressed once too often. It needs
/// the grading's content.
bool is_empty_blank(const Study& study, ScanId scan, GradingId id);

/// Why the reader cannot do it now, as a sentence; empty if they can.
std::string obstacle_to_sign_off(const Study& study, const NamedGrading& grading);
std::string obstacle_to_review(const Study& study, const NamedGrading& grading);
std::string obstacle_to_record(const Study& study, const NamedGrading& grading);
std::string obstacle_to_close(const Study& study, const StudyScan& scan);

/// Only the reader's own unsigned work, and imported gradings, can go.
bool can_delete(const Study& study, const NamedGrading& grading);

/// As in "2026-03-14 09:26 UTC".
std::string time_text(std::int64_t time_s);

/// As in "Corrected by Reader A, 2026-03-14 09:26 UTC. Signed off by Reader A, …"; empty if no
/// reader had a hand in it.
std::string readers_text(const NamedGrading& grading);

}  // namespace ezmap
