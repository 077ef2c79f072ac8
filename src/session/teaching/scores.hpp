#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "measure/ascan_map.hpp"

// What a student hands in. docs/teaching.md describes the file.
namespace ezmap {

/// One practice eye, as it stood when its truth was shown.
struct Score {
    int number = 0;  ///< In its set, from 1.
    double area_mm2 = 0;
    double true_area_mm2 = 0;
    int bscans = 0;
    int width = 0;
    /// Where stretches of EZ begin and end in turn, counting A-scans B-scan after B-scan.
    std::vector<int> marked;
    std::vector<int> truth;

    [[nodiscard]] EzMap map_of(const std::vector<int>& edges) const;
    [[nodiscard]] double dice() const;
};

std::vector<int> edges_of(const EzMap& map);

/// One student's way through one set.
struct Scores {
    std::string student;
    std::string set;
    std::string attempt;  ///< Random, and new on starting over.
    std::vector<Score> cases;
};

inline constexpr std::string_view scores_extension = "ezpractice";
inline constexpr int most_practice_cases = 200;

std::string scores_file(const Scores& scores);
/// Throws InputError.
Scores read_scores_file(std::string_view text);

}  // namespace ezmap
