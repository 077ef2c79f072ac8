#include "session/trial/protocol_form.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "formats/common/text.hpp"
#include "formats/table/cell_text.hpp"
#include "scan/calendar.hpp"
#include "scan/error.hpp"
#include "study/trial/protocol_file.hpp"

namespace ezmap {
namespace {

std::optional<int> day_named(const std::string& name) {
    const auto time = parse_visit_name(name);
    if (!time || std::abs(time->count) > 10'000) return std::nullopt;
    const double days = time->unit == "years"    ? days_per_year
                        : time->unit == "months" ? days_per_year / 12
                        : time->unit == "weeks"  ? 7
                                                 : 1;
    return static_cast<int>(std::lround(time->count * days));
}

}  // namespace

ProtocolForm::ProtocolForm(const Protocol& protocol) : choices(protocol) {
    for (const auto& [name, day, window_days] : protocol.visits) {
        visits.push_back({name, std::to_string(day), std::to_string(window_days)});
    }
    for (const ProtocolNumber& number : protocol_numbers()) {
        const std::optional<double> value = protocol.*number.value;
        numbers.push_back(value ? fmt::to_string(*value) : "");
    }
}

ProtocolForm ProtocolForm::proposed_for(const Study& study) {
    constexpr int usual_window_days = 30;
    Protocol protocol{.repeat_percent = 10, .tolerance_percent = 10};
    std::map<int, std::string> by_day;
    for (const StudyScan& scan : study.scans()) {
        if (const auto day = day_named(scan.visit.name)) by_day.try_emplace(*day, scan.visit.name);
    }
    by_day.try_emplace(0, "Baseline");
    for (const auto& [day, name] : by_day) {
        protocol.visits.push_back({name, day, day == 0 ? 0 : usual_window_days});
    }
    return ProtocolForm(protocol);
}

Protocol ProtocolForm::parsed() const {
    Protocol protocol = choices;
    protocol.name = trimmed(choices.name);
    protocol.primary_reader =
        choices.rule == Protocol::Rule::primary ? trimmed(choices.primary_reader) : "";
    protocol.visits.clear();
    for (const auto& [name, day, window_days] : visits) {
        if (trimmed(name).empty() && trimmed(day).empty()) continue;
        const auto on = parse_integer(trimmed(day));
        const auto within = trimmed(window_days).empty() ? 0 : parse_integer(trimmed(window_days));
        if (!on || !within) {
            throw InputError(fmt::format("Give the day and window of {} as whole numbers.",
                                         name.empty() ? "each visit" : name));
        }
        protocol.visits.push_back({std::string(trimmed(name)), *on, *within});
    }
    std::ranges::stable_sort(protocol.visits, {}, &PlannedVisit::day);
    for (std::size_t index = 0; index < numbers.size(); ++index) {
        const ProtocolNumber& number = protocol_numbers()[index];
        const std::string_view text = trimmed(numbers[index]);
        protocol.*number.value = parse_number(text);
        if (!text.empty() && !(protocol.*number.value)) {
            throw InputError(fmt::format("{} must be a number, or empty.", number.label));
        }
    }
    require_sound(protocol);
    return protocol;
}

}  // namespace ezmap
