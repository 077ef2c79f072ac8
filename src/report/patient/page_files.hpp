#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "report/drawing/drawing_pdf.hpp"
#include "report/patient/page_drawing.hpp"

namespace ezmap {

enum class PageForm : std::uint8_t { pdf, dicom, note, large_print, large_print_html };

struct PageFormat {
    PageForm form;
    std::string_view name;  ///< As the command takes it.
    std::string_view ending;
    std::string_view media_type;
};

/// In the enum's order.
inline constexpr std::array<PageFormat, 5> page_formats{
    {{PageForm::pdf, "pdf", ".report.pdf", "application/pdf"},
     {PageForm::dicom, "dicom", ".report.dcm", "application/dicom"},
     {PageForm::note, "note", ".note.txt", "text/plain"},
     {PageForm::large_print, "large-print", ".large-print.pdf", "application/pdf"},
     {PageForm::large_print_html, "large-print-html", ".large-print.html", "text/html"}}};

struct PageSource {
    const Study& study;
    const PatientPage& page;
    PageImages images;
    Lettering lettering;
    bool with_identity = false;
};

/// Throws InputError for a DICOM file with identities that an archive could misfile.
Bytes page_file(const PageSource& source, PageForm form);

}  // namespace ezmap
