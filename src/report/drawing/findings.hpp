#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/drawing/plot.hpp"
#include "stats/estimate.hpp"

namespace ezmap {

struct TextTable {
    std::string title;
    std::vector<std::string> header;
    std::vector<std::vector<std::string>> rows;
};

/// For a paper. Only the report shows it.
struct MethodsText {
    std::string paragraph;
    std::string r_lines;  ///< They give the same numbers from the saved CSV.
};

/// An analysis as people read it: the same in the terminal, on screen and in the report.
struct Findings {
    std::string title;
    std::string lead;  ///< The answer, in a sentence or two.
    std::vector<TextTable> tables;
    std::vector<std::string> notes;      ///< What was left out, and what to beware of.
    std::vector<std::string> footnotes;  ///< How it was worked out.
    std::vector<Plot> plots;
    std::string reading;  ///< How a table was read.
    MethodsText methods;
};

/// A note that all the named lists have is said once, and any other after its list's name.
std::vector<std::string> merged_notes(const std::vector<std::string>& names,
                                      const std::vector<std::vector<std::string>>& lists);

/// Without the plots.
std::string findings_text(const Findings& findings);

/// The lead and the notes on one line, for when there is no result.
std::string findings_sentences(const Findings& findings);

/// A self-contained report.
std::string findings_html(const Findings& findings);

/// As in "−0.89 (−0.99 to −0.79)"; like the next, "–" if it is unknown.
std::string estimate_text(const std::optional<Estimate>& estimate, int decimals);
std::string optional_text(std::optional<double> value, int decimals);

/// As in "0.032" or "< 0.0001".
std::string probability_text(double p);

/// With a space between them, if there is a unit.
std::string before_unit(const std::string& number, const std::string& unit);

}  // namespace ezmap
