#include "formats/dicom/encapsulated_pdf.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/hash2/sha1.hpp>
#include <boost/nowide/utf/convert.hpp>

#include "formats/common/text.hpp"
#include "scan/error.hpp"

// PS3.3 A.45.1, in explicit little-endian.
namespace ezmap::dicom {
namespace {

constexpr std::string_view encapsulated_pdf_class = "1.2.840.10008.5.1.4.1.1.104.1";
constexpr std::size_t most_letters = 64;

/// From a name-based UUID, which needs no registered root (PS3.5 B.2).
std::string uid_of(std::initializer_list<std::string_view> parts) {
    boost::hash2::sha1_160 hash;
    for (const std::string_view part : parts) {
        hash.update(part.data(), part.size());
        hash.update("", 1);
    }
    auto digest = hash.result();
    digest[6] = (digest[6] & 0x0FU) | 0x50U;
    digest[8] = (digest[8] & 0x3FU) | 0x80U;
    __uint128_t number = 0;
    for (std::size_t i = 0; i < sizeof number; ++i) number = number << 8U | digest[i];
    return fmt::format("2.25.{}", number);
}

std::string number_bytes(std::size_t number, int count) {
    std::string bytes;
    for (int i = 0; i < count; ++i) bytes += static_cast<char>(number >> (8 * i));
    return bytes;
}

std::string element(std::uint32_t tag, std::string_view kind, std::string_view value = "") {
    const std::string padding(value.size() % 2, kind == "UI" || kind == "OB" ? '\0' : ' ');
    const std::size_t length = value.size() + padding.size();
    std::string bytes = number_bytes(tag >> 16U, 2) + number_bytes(tag, 2) + std::string(kind);
    bytes += kind == "OB" || kind == "SQ" ? number_bytes(0, 2) + number_bytes(length, 4)
                                          : number_bytes(length, 2);
    return bytes.append(value).append(padding);
}

/// Without the letters that DICOM takes for separators, and no longer than it allows.
std::string fitted(std::string_view text, std::u32string_view separators = U"\\") {
    using boost::nowide::utf::convert_string;
    std::u32string letters = convert_string<char32_t>(std::string(trimmed(text)));
    std::ranges::replace_if(
        letters,
        [&](char32_t letter) { return letter < ' ' || separators.find(letter) != separators.npos; },
        U' ');
    return convert_string<char>(letters.substr(0, most_letters));
}

std::string name_text(std::string_view name) {
    std::string text = fitted(name, U"\\^=");
    if (const auto comma = text.find(", "); comma != std::string::npos)
        return text.replace(comma, 2, "^");
    // A name of one part says so by a separator at its end.
    return text.empty() ? text : fitted(text + '^');
}

std::string date_text(std::optional<Date> date) {
    return date ? fmt::format("{:04}{:02}{:02}", date->year, date->month, date->day) : "";
}

std::string file_header(const std::string& instance_uid) {
    const std::string group = element(0x0002'0001, "OB", number_bytes(0x100, 2)) +
                              element(0x0002'0002, "UI", encapsulated_pdf_class) +
                              element(0x0002'0003, "UI", instance_uid) +
                              element(0x0002'0010, "UI", "1.2.840.10008.1.2.1") +
                              element(0x0002'0012, "UI", uid_of({"EZMap"}));
    return std::string(128, '\0') + "DICM" +
           element(0x0002'0000, "UL", number_bytes(group.size(), 4)) + group;
}

}  // namespace

Bytes encapsulated_pdf(const Document& document) {
    const auto& [pdf, title, patient, issuer, day] = document;
    const std::string number = fitted(patient.patient_number);
    if (issuer.empty() && number != trimmed(patient.patient_number)) {
        throw InputError(
            "DICOM cannot hold this patient's number: it has a backslash, or over 64 letters.");
    }
    const std::string name = name_text(patient.name);
    const std::string birth = date_text(patient.birth_date);
    const std::string date = date_text(day);
    const std::string study = uid_of({"EZMap study", issuer, number, name, birth, date});
    const std::string instance = uid_of({study, as_text(pdf)});

    std::string file = file_header(instance);
    const auto add = [&](std::uint32_t tag, std::string_view kind, std::string_view value = "") {
        file += element(tag, kind, value);
    };
    add(0x0008'0005, "CS", "ISO_IR 192");  // UTF-8
    add(0x0008'0016, "UI", encapsulated_pdf_class);
    add(0x0008'0018, "UI", instance);
    add(0x0008'0020, "DA", date);  // Of the study
    add(0x0008'0023, "DA");        // Content date
    add(0x0008'002A, "DT", date);  // Of the acquisition
    add(0x0008'0030, "TM");        // Study time
    add(0x0008'0033, "TM");        // Content time
    add(0x0008'0050, "SH");        // Accession number
    add(0x0008'0060, "CS", "DOC");
    add(0x0008'0064, "CS", "WSD");  // Made on a workstation
    add(0x0008'0070, "LO", "EZMap");
    add(0x0008'0090, "PN");                 // Referring physician
    add(0x0008'1030, "LO", fitted(title));  // Study description
    add(0x0008'103E, "LO", fitted(title));  // Series description
    add(0x0010'0010, "PN", name);
    add(0x0010'0020, "LO", number);
    if (!issuer.empty()) add(0x0010'0021, "LO", issuer);
    add(0x0010'0030, "DA", birth);
    add(0x0010'0040, "CS");  // Sex
    add(0x0018'1020, "LO", EZMAP_VERSION);
    add(0x0020'000D, "UI", study);
    add(0x0020'000E, "UI", uid_of({instance}));             // Series
    add(0x0020'0010, "SH", "EZMap");                        // Study ID
    add(0x0020'0011, "IS", "1");                            // Series number
    add(0x0020'0013, "IS", "1");                            // Instance number
    add(0x0028'0301, "CS", issuer.empty() ? "YES" : "NO");  // Whether the PDF identifies
    add(0x0040'A043, "SQ");                                 // The title, coded
    add(0x0042'0010, "ST", title);
    add(0x0042'0011, "OB", as_text(pdf));
    add(0x0042'0012, "LO", "application/pdf");
    add(0x0042'0015, "UL", number_bytes(pdf.size(), 4));
    return {file.begin(), file.end()};
}

}  // namespace ezmap::dicom
