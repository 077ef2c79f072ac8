#include "session/screen.hpp"

#include "report/drawing/findings.hpp"

namespace ezmap {

ScreenText screen_text_of(const Findings& findings, std::string json) {
    ScreenText text{.sentences = {findings.lead}, .json = std::move(json)};
    if (!findings.reading.empty()) text.sentences.push_back(findings.reading);
    text.sentences.insert(text.sentences.end(), findings.notes.begin(), findings.notes.end());
    return text;
}

}  // namespace ezmap
