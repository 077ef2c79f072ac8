#pragma once

#include <optional>
#include <string>
#include <vector>

#include "study/study.hpp"

// A reading is a grading that its reader made masked, and signed.
namespace ezmap {

/// One reader's of one scan.
struct Reading {
    const NamedGrading* first = nullptr;
    /// `first`, or its last revision after it was returned.
    const NamedGrading* latest = nullptr;
    /// Made from the start again, and signed later. They never count.
    std::vector<const NamedGrading*> repeats;

    [[nodiscard]] const std::string& reader() const { return first->record.made.reader; }
};

/// In the order in which they were first signed.
std::vector<Reading> readings_of(const StudyScan& scan);

/// Each reader's latest, unless it is returned.
std::vector<const NamedGrading*> standing_readings(const StudyScan& scan);

/// Those that the scan's decision rests on, or else the first two that stand; by their readers'
/// names. Fewer until it has been read twice.
std::vector<const NamedGrading*> readings_that_count(const StudyScan& scan);

/// What was decided, even if it is withheld; without a decision, the grading of record.
const NamedGrading* final_grading(const StudyScan& scan);

/// Changes with whatever the protocol's rule depends on.
Uid rule_uid(const Protocol& protocol);

/// Why the rule cannot make the two final, as a sentence; empty if it can. It needs their numbers.
std::string why_adjudicated(const Study& study, ScanId scan, const NamedGrading& a,
                            const NamedGrading& b);

/// Why the study's reader cannot decide this scan, as a sentence; empty if they can.
std::string obstacle_to_adjudicate(const Study& study, const StudyScan& scan);

/// The middle of each stretch in which the two's maps differ, the largest first.
std::vector<ScanPoint> places_that_differ(const Study& study, ScanId scan, GradingId a,
                                          GradingId b);

}  // namespace ezmap
