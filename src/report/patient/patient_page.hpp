#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "measure/measurements.hpp"
#include "report/drawing/plot.hpp"
#include "study/follow_up/follow_up.hpp"

// What is said of a patient's two eyes: on screen, on paper, in a note and to the patient.
namespace ezmap {

/// Something to look at before the numbers are used.
struct Check {
    std::string text;
    std::string in_short;  ///< For a note.
    ScanId scan{};         ///< None if it is about the visits together.
    std::optional<int> bscan;
};

/// One eye at one visit, by its grading of record, and over all its visits.
struct EyeSummary {
    struct Number {
        std::string label;
        std::string text;
    };

    Eye eye = Eye::unknown;
    std::string heading;  ///< As in "Left eye (OS), 2009-07-20".
    ScanId scan{};        ///< None if the eye has no scan with a result; the rest is then empty.
    bool may_be_another_eye = false;
    std::optional<Date> date;  ///< Empty too if it cannot be right.
    Measurements measured;     ///< Without the map.
    int bscan = 0;
    std::string bscan_caption;

    Number main;
    std::string interval;
    std::vector<Number> numbers;
    std::string verdict;  ///< In a few words.
    std::string change;   ///< In sentences.
    std::string method;
    std::vector<Check> checks;  ///< Also of an eye without a result.
    std::shared_ptr<const FollowUp> follow_up;

    [[nodiscard]] bool has_result() const { return scan != ScanId{}; }
    [[nodiscard]] bool has_trend() const;
};

struct PatientPage {
    std::string name;  ///< The pseudonym or the label.
    std::string file_stem;
    Identity identity;  ///< To be shown only on request.
    bool identities_differ = false;
    bool simulated = false;
    /// One or two. The right eye comes first, as it does for someone who faces the patient.
    std::vector<EyeSummary> eyes;

    [[nodiscard]] bool has_result() const;
    /// Of the later eye.
    [[nodiscard]] std::optional<Date> date() const;
};

/// Those that the page of this patient has. Scans of no known eye fill a place that is free.
std::vector<EyeId> eyes_on_page(const Study& study, PatientId patient);

using FollowUpOf = std::function<std::shared_ptr<const FollowUp>(EyeId)>;

/// Each eye at its latest visit. With `around`, that scan instead, and the other eye's that is
/// nearest to it in time. Their gradings of record must have been fetched.
PatientPage patient_page(const Study& study, PatientId patient, const FollowUpOf& follow_up_of,
                         ScanId around = {});

/// The scan that the page shows of that eye, if any has a result. One that may be of another eye,
/// or whose date cannot be right, comes last.
ScanId scan_on_page(const Study& study, const FollowUp& follow_up, ScanId around = {});

/// From the first visit that counts to the last. Empty where there is no such map.
std::optional<Plot> loss_plot(const FollowUp& follow_up, const PlacedImage& baseline_fundus);

}  // namespace ezmap
