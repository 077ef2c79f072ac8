#include "cli/scan_text.hpp"

#include <fmt/format.h>

#include "cli/console.hpp"

namespace ezmap {
namespace {

std::string line(std::string_view label, std::string_view text) {
    return fmt::format("  {:<24} {}\n", label, escaped_line(text));
}

std::string heading(const ScanInfo& info) {
    return line("Eye, date", visit_text(info)) + line("Scan", pattern_text(info)) +
           line("Scale", scale_text(info));
}

std::string cautions(const ScanInfo& info, const std::vector<Flag>& flags) {
    std::string text;
    for (const Flag flag : flags) text += fmt::format("  ! {}\n", sentence_of(flag));
    for (const std::string& warning : info.warnings) text += fmt::format("  ! {}\n", warning);
    return text;
}

}  // namespace

Record with_source(const ScanInfo& info, const Record& record) {
    Record result{{"source", info.source}, {"series", text_value(info.series)}};
    result.insert(result.end(), record.begin(), record.end());
    return result;
}

std::string info_text(const ScanInfo& info) {
    return heading(info) + line("Format", info.format) +
           line("Infrared image", info.fundus_size_mm ? "yes" : "no") +
           line("Stored lines", info.has_stored_lines ? "yes" : "no") +
           cautions(info, scan_flags(info));
}

std::string patient_line(const std::string& patient, const std::string& visit) {
    return visit.empty() ? line("Patient", patient)
                         : line("Patient, visit", patient + ", " + visit);
}

std::string result_text(const ScanInfo& info, const GradingOrigin& origin,
                        const Measurements& measurements) {
    std::string text = heading(info) + line("Grading", origin_text(origin));
    for (const ResultLine& result : result_lines(measurements)) {
        text += line(result.label, result.text);
    }
    return text + cautions(info, measurements.flags);
}

}  // namespace ezmap
