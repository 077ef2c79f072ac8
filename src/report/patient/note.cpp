#include "report/patient/note.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "formats/table/cell_text.hpp"
#include "measure/quantities.hpp"
#include "report/follow_up/follow_up_plots.hpp"
#include "report/scan/scan_report.hpp"

namespace ezmap {
namespace {

std::string numbers_of(const EyeSummary& eye) {
    std::string text = fmt::format("{} {}", eye.main.label, eye.main.text);
    if (!eye.interval.empty()) text += fmt::format(" ({})", eye.interval);
    const auto add = [&](std::string_view name, std::string_view key) {
        const Quantity& quantity = *find_quantity(key);
        if (quantity.of(eye.measured))
            text += fmt::format(", {} {}", name, value_text(quantity, eye.measured));
    };
    if (!eye.measured.has(Flag::device_lines)) add("horizontal EZ width", "ez_horizontal_um");
    add("central thickness", "central_thickness_um");
    return text;
}

std::string change_of(const EyeSummary& eye) {
    if (!eye.has_trend()) return eye.verdict;
    const SeriesKind& kind = eye.follow_up->kind;
    const Progression& fit = eye.follow_up->series.fit;
    return fmt::format("{} ({}, {} visits, {} to {}): {}", eye.verdict, kind.quantity,
                       fit.visits.size(), time_text(kind, fit.visits.front().years),
                       time_text(kind, fit.visits.back().years),
                       rate_text(fit.slope_per_year(), fit.percent_per_year(), kind.unit));
}

std::string line_of(const EyeSummary& eye) {
    std::string line(eye.eye == Eye::unknown ? "Eye unknown" : name_of(eye.eye));
    if (eye.date) line += " " + iso_text(*eye.date);
    line += eye.may_be_another_eye ? " (may be another eye): " : ": ";
    if (eye.has_result()) line += numbers_of(eye) + ". ";
    line += change_of(eye) + ".";
    std::vector<std::string> checks;
    for (const Check& check : eye.checks) {
        if (!check.in_short.empty() && std::ranges::count(checks, check.in_short) == 0)
            checks.push_back(check.in_short);
    }
    return checks.empty() ? line : fmt::format("{} Check: {}.", line, fmt::join(checks, "; "));
}

}  // namespace

std::string note_text(const PatientPage& page, bool with_identity) {
    const std::string identity = with_identity ? identity_text(page.identity) : "";
    std::string text = fmt::format(
        "OCT ellipsoid zone (EZ) of {}{}, by EZMap {} (research software; 95 % intervals in "
        "brackets).\n",
        one_line(identity.empty() ? page.name : identity), page.simulated ? ", simulated" : "",
        EZMAP_VERSION);
    for (const EyeSummary& eye : page.eyes) text += line_of(eye) + "\n";
    return page.eyes.size() == 1 ? text + "Other eye: not shown.\n" : text;
}

}  // namespace ezmap
