#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace ezmap {

enum class Screen : std::uint8_t { scan, patient, cohort, follow_up, agreement, trial };

struct Notice {
    bool error = false;
    std::string source;  ///< A file's name, which may hold a patient's.
    std::string text;
};

/// What the Agreement or the Follow-up screen has found, for the page's real HTML.
struct ScreenText {
    bool working = false;
    std::vector<std::string> sentences;
    /// As the command prints it. The numbers of its first line become the page's `data-key`s.
    std::string json;
};

struct Findings;
ScreenText screen_text_of(const Findings& findings, std::string json);

}  // namespace ezmap
