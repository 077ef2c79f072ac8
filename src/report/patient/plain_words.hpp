#pragma once

#include <string>
#include <vector>

#include "report/drawing/drawing.hpp"
#include "report/patient/patient_page.hpp"

// The page for the patient: short sentences in large, black print, in one column without figures.
namespace ezmap {

struct Passage {
    std::string heading;
    std::vector<std::string> paragraphs;
};

/// The first has the title as its heading.
std::vector<Passage> plain_words(const PatientPage& page, bool with_identity);

/// A4 pages, in points, at 20 points or more.
std::vector<Drawing> large_print_pages(const std::vector<Passage>& passages);

/// For a screen reader or a magnifier.
std::string large_print_html(const std::vector<Passage>& passages);

}  // namespace ezmap
