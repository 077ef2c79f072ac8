#include "report/patient/page_files.hpp"

#include "formats/dicom/encapsulated_pdf.hpp"
#include "report/patient/note.hpp"
#include "report/patient/plain_words.hpp"
#include "scan/error.hpp"

namespace ezmap {
namespace {

Bytes as_bytes(const std::string& text) { return {text.begin(), text.end()}; }

/// A label such as "1042" must not pass for some other patient's number.
void name_patient(dicom::Document& document, const PatientPage& page, bool with_identity) {
    if (!with_identity) {
        document.patient = {page.name, "EZMap-" + page.name};
        document.issuer = "EZMap";
        return;
    }
    if (page.identities_differ) {
        throw InputError(
            "This patient's files carry different patient numbers, so an archive could file the "
            "report under the wrong one. Save it as a PDF, or without identities.");
    }
    if (page.identity.patient_number.empty()) {
        throw InputError(
            "No patient number is known, which an archive needs to file the report. Open the "
            "scans' own files, or save it without identities.");
    }
    document.patient = page.identity;
}

}  // namespace

Bytes page_file(const PageSource& source, PageForm form) {
    const auto& [study, page, images, lettering, with_identity] = source;
    if (form == PageForm::note) return as_bytes(note_text(page, with_identity));
    if (form == PageForm::large_print_html)
        return as_bytes(large_print_html(plain_words(page, with_identity)));
    if (form == PageForm::large_print)
        return pdf_of(large_print_pages(plain_words(page, with_identity)), lettering);

    const Drawing paper = page_drawing(study, page, images, with_identity);
    Bytes pdf = pdf_of({&paper, 1}, lettering);
    if (form == PageForm::pdf) return pdf;
    dicom::Document document{.pdf = pdf, .title = paper.title, .date = page.date()};
    name_patient(document, page, with_identity);
    return dicom::encapsulated_pdf(document);
}

}  // namespace ezmap
