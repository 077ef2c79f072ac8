#pragma once

#include <string>

#include "study/study.hpp"

// Whose a grading is, and what the study's present reader may do with it.
namespace ezmap {

/// Letter case and outer spaces do not make another reader.
std::string reader_key(const std::string& name);

/// Whether edits go into this grading itself: it is the reader's own or nobody's, and not signed.
bool is_open_to_reader(const Study& study, const NamedGrading& grading);

/// Whether a person brought it in from another program.
bool is_imported(const NamedGrading& grading);

/// Why the reader cannot do it now, as a sentence; empty if they can.
std::string obstacle_to_sign_off(const Study& study, const NamedGrading& grading);
std::string obstacle_to_review(const Study& study, const NamedGrading& grading);

/// Only the reader's own unsigned work, and imported gradings, can go.
bool can_delete(const Study& study, const NamedGrading& grading);

/// As in "2026-03-14 09:26 UTC".
std::string time_text(std::int64_t time_s);

/// As in "Corrected by Reader A, 2026-03-14 09:26 UTC. Signed off by Reader A, …"; empty if no
/// reader had a hand in it.
std::string readers_text(const NamedGrading& grading);

}  // namespace ezmap
