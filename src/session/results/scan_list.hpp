#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "measure/measurements.hpp"
#include "study/ids.hpp"

namespace ezmap {

class Budget;
struct StudyScan;
struct Workspace;

struct ListedScan {
    enum class Tone : std::uint8_t { plain, warning, error };

    ScanId id{};
    PatientId patient{};
    std::string patient_name;   ///< As in every message and export.
    std::string identity;       ///< The patient's number or name in their files, unless hidden.
    std::string patient_title;  ///< Both.
    std::string title;
    std::string source;

    std::string grading;                  ///< The name of the one of record,
    std::optional<Measurements> numbers;  ///< and its results, without the map.
    std::string summary;                  ///< The main number, or why there is none.
    std::string error;
    Tone tone = Tone::plain;
};

/// The scans that may be seen, by patient as people count, then by eye and date.
class ScanList {
public:
    explicit ScanList(Workspace& workspace) : workspace_(workspace) {}

    [[nodiscard]] std::span<const ListedScan> rows() const;
    /// Null unless it is listed.
    [[nodiscard]] const ListedScan* find(ScanId id) const;
    [[nodiscard]] std::string patient_title(PatientId id) const;
    /// Whether every grading of record has been measured.
    [[nodiscard]] bool is_complete() const { return complete_; }
    /// Changes with the rows.
    [[nodiscard]] int serial() const { return serial_; }

    void advance(Budget& budget);

private:
    /// Whether its numbers can be had now.
    bool measure(const StudyScan& scan, Budget& budget);
    void add_result(ListedScan& row, Budget& budget);

    Workspace& workspace_;
    std::vector<ListedScan> rows_;
    std::map<ScanId, std::uint64_t> measured_revisions_;
    std::tuple<std::uint64_t, int, bool> made_from_;
    bool complete_ = true;
    int awaited_scans_ = 0;
    int serial_ = 0;
};

}  // namespace ezmap
