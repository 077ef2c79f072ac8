#pragma once

#include <span>
#include <string>

#include "formats/byte_source.hpp"
#include "scan/scan.hpp"

namespace ezmap::dicom {

struct Document {
    std::span<const std::uint8_t> pdf;
    std::string title;
    Identity patient;    ///< Its name is "Surname, First names".
    std::string issuer;  ///< Of the patient's number, if that is not the clinic's own.
    std::optional<Date> date;
};

/// A DICOM file of the Encapsulated PDF class. The same document always gets the same UIDs, so an
/// archive keeps it once, and a patient's documents of one date make one study.
/// Throws InputError for a patient number that DICOM cannot hold unchanged.
Bytes encapsulated_pdf(const Document& document);

}  // namespace ezmap::dicom
