#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/catalog.hpp"
#include "intake/manifest.hpp"
#include "study/study.hpp"

// How scans enter a study, in the page and in the command: which count, whose they are, and
// whether they are there already.
namespace ezmap {

/// What `analyze --out` writes for each scan, and what a run leaves so that it can resume.
inline constexpr std::array<std::string_view, 4> result_endings{".ez.npy", ".lines.npy", ".map.png",
                                                                ".report.html"};
inline constexpr std::array<std::string_view, 5> page_endings{
    ".report.pdf", ".report.dcm", ".note.txt", ".large-print.pdf", ".large-print.html"};
inline constexpr std::string_view journal_ending = ".ezmap-finished";

/// Such files may lie among the scans, and a map is no B-scan.
bool is_result_file(std::string_view path);

struct FoundScan {
    ScanInfo info;
    std::vector<std::string> paths;  ///< The files that it is read from.
};

struct IntakeOptions {
    /// When a scan that is no macular volume, such as one of the optic disc, is analysed.
    enum class Others : std::uint8_t { if_alone, if_file_has_no_macula, always };

    EnteredValues entered;  ///< For every scan, unless its row says otherwise.
    std::optional<Manifest> manifest;
    Others others = Others::if_alone;
};

struct Arrival {
    std::size_t index = 0;  ///< Among the scans found.
    EnteredValues entered;
    std::string patient;  ///< Empty if the scan's own identity decides.
    TrialVisit visit;
    bool unasked = false;  ///< It is no macular volume, and is analysed only on request.
};

struct Intake {
    std::vector<Arrival> arrivals;
    std::vector<FileNote> failures;
    std::vector<FileNote> notes;
};

/// Whether an axial length could be that of them all.
bool are_of_one_eye(std::span<const FoundScan> scans);

/// A scan that cannot take its values fails alone. `failures` are the catalogue's, and come first.
Intake plan_intake(std::span<const FoundScan> found, std::vector<FileNote> failures,
                   const IntakeOptions& options);

ScanId admit(Study& study, ScanInfo as_read, const Arrival& arrival);

struct Recognition {
    ScanId scan{};  ///< That has this content now.
    /// The study held it already, and the new scan has gone.
    bool duplicate = false;
    std::string error;  ///< For a duplicate that was said to be another patient's or visit's.
                        ///< A scan that is new to a locked study goes likewise, and `scan` is none.
};

/// Call it once all of a scan's B-scans are read.
Recognition recognise(Study& study, ScanId id, const std::string& fingerprint);

}  // namespace ezmap
