#include "study/trial/protocol_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <set>
#include <vector>

#include "formats/common/text.hpp"
#include "formats/table/cell_text.hpp"
#include "scan/error.hpp"
#include "scan/json_fields.hpp"

namespace ezmap {
namespace {

using Json = nlohmann::ordered_json;
using P = Protocol;

constexpr auto numbers = std::to_array<ProtocolNumber>({
    {"Scans", "bscans", "B-scans", 1, 4096, &P::bscans},
    {"Scans", "ascans", "A-scans in a B-scan", 1, 16384, &P::ascans},
    {"Scans", "width_degrees", "Width (degrees)", 1, 200, &P::width_degrees},
    {"Scans", "least_quality_db", "Least quality (dB)", 0, 100, &P::least_quality_db},
    {"Scans", "least_frames_averaged", "Least frames averaged", 1, 1000, &P::least_frames_averaged},
    {"Scans", "most_fovea_offset_mm", "Fovea off centre, at most (mm)", 0.01, 10,
     &P::most_fovea_offset_mm},
    {"Eligible at baseline", "eligible_least_area_mm2", "Least EZ area (mm²)", 0, 500,
     &P::eligible_least_area_mm2},
    {"Eligible at baseline", "eligible_most_area_mm2", "Largest EZ area (mm²)", 0, 500,
     &P::eligible_most_area_mm2},
    {"Eligible at baseline", "eligible_least_width_um", "Least EZ width (µm)", 20, 30000,
     &P::eligible_least_width_um},
    {"Eligible at baseline", "eligible_most_width_um", "Largest EZ width (µm)", 20, 30000,
     &P::eligible_most_width_um},
    {"Reading", "tolerance_mm2", "Tolerance (mm²)", 0, 100, &P::tolerance_mm2},
    {"Reading", "tolerance_percent", "Tolerance (%)", 0, 100, &P::tolerance_percent},
    {"Reading", "least_dice", "Least Dice", 0, 1, &P::least_dice},
    {"Reading", "repeat_percent", "Scans read twice (%)", 0, 100, &P::repeat_percent},
});

// Each in its enum's order.
constexpr std::array eye_names{"as_at_baseline", "both", "OD", "OS"};
constexpr std::array pattern_names{"any", "raster", "line", "radial", "circle"};
constexpr std::array start_names{"blank", "model"};
constexpr std::array rule_names{"mean", "primary"};

constexpr std::size_t most_visits = 60;
constexpr int most_days = 36'500;

Json described(const Protocol& protocol) {
    Json out{{"name", protocol.name},
             {"visits", Json::array()},
             {"eyes", eye_names.at(static_cast<std::size_t>(protocol.eyes))},
             {"pattern", pattern_names.at(static_cast<std::size_t>(protocol.pattern))}};
    for (const auto& [name, day, window_days] : protocol.visits) {
        out["visits"].push_back({{"name", name}, {"day", day}, {"window_days", window_days}});
    }
    for (const ProtocolNumber& number : numbers) {
        out[std::string(number.key)] = protocol.*number.value;
    }
    out["start"] = start_names.at(static_cast<std::size_t>(protocol.start));
    out["rule"] = rule_names.at(static_cast<std::size_t>(protocol.rule));
    out["primary_reader"] = protocol.primary_reader;
    return out;
}

template <typename T>
void take(const nlohmann::json& in, std::string_view key, std::string_view kind, T& value) try {
    const auto found = in.find(key);
    if (found != in.end() && !found->is_null()) value = found->get<T>();
} catch (const nlohmann::json::exception&) {
    throw InputError(fmt::format(R"(In the protocol, "{}" must be {}.)", key, kind));
}

template <typename Enum>
void take_choice(const nlohmann::json& in, std::string_view key, std::span<const char* const> names,
                 Enum& value) {
    const std::string kind = fmt::format("one of {}", fmt::join(names, ", "));
    std::string given = names.front();
    take(in, key, kind, given);
    const auto found = std::ranges::find_if(
        names, [&](const char* name) { return equal_ignoring_case(name, given); });
    if (found == names.end()) {
        throw InputError(fmt::format(R"(In the protocol, "{}" must be {}.)", key, kind));
    }
    value = static_cast<Enum>(found - names.begin());
}

void require_known_keys(const nlohmann::json& in, const Json& example) {
    for (const auto& [key, value] : in.items()) {
        if (example.contains(key)) continue;
        std::vector<std::string> known;
        for (const auto& [each, unused] : example.items()) known.push_back(each);
        throw InputError(fmt::format(R"(The protocol has "{}" where it can have: {}.)",
                                     shortened(key, 60), fmt::join(known, ", ")));
    }
}

void require_sound_visits(const std::vector<PlannedVisit>& visits) {
    if (std::ranges::count(visits, 0, &PlannedVisit::day) != 1 || visits.size() > most_visits) {
        throw InputError(
            fmt::format("A protocol has up to {} visits, of which one, the baseline, is on day 0.",
                        most_visits));
    }
    std::set<std::string> names;
    const PlannedVisit* before = nullptr;
    for (const PlannedVisit& visit : visits) {
        if (name_key(visit.name).empty() || !names.insert(name_key(visit.name)).second) {
            throw InputError("Each visit of the protocol needs a name of its own.");
        }
        if (visit.day < -most_days || visit.day > most_days || visit.window_days < 0 ||
            visit.window_days > most_days) {
            throw InputError(fmt::format("{} has an impossible day or window.", visit.name));
        }
        if (before && before->day >= visit.day) {
            throw InputError(
                fmt::format("{} must be on a later day than {}.", visit.name, before->name));
        }
        before = &visit;
    }
}

}  // namespace

std::span<const ProtocolNumber> protocol_numbers() { return numbers; }

void require_sound(const Protocol& protocol) {
    require_sound_visits(protocol.visits);
    for (const ProtocolNumber& number : numbers) {
        const std::optional<double> value = protocol.*number.value;
        if (!value || (*value >= number.least && *value <= number.most)) continue;
        throw InputError(fmt::format("{} must be from {:g} to {:g}, not {:g} ({}).", number.label,
                                     number.least, number.most, *value, number.key));
    }
    const auto is_empty = [](std::optional<double> least, std::optional<double> most) {
        return least && most && *least > *most;
    };
    if (is_empty(protocol.eligible_least_area_mm2, protocol.eligible_most_area_mm2) ||
        is_empty(protocol.eligible_least_width_um, protocol.eligible_most_width_um)) {
        throw InputError("No eye could be eligible: the least is above the largest.");
    }
    if (!protocol.tolerance_mm2 && !protocol.tolerance_percent && !protocol.least_dice) {
        throw InputError(
            "State when two readings agree: a tolerance in mm² or percent, or a least Dice.");
    }
    if (protocol.rule == P::Rule::primary && trimmed(protocol.primary_reader).empty()) {
        throw InputError("Name the primary reader, whose reading becomes final.");
    }
}

void to_json(nlohmann::json& json, const Protocol& protocol) { json = described(protocol); }

void from_json(const nlohmann::json& json, Protocol& protocol) {
    protocol = {};
    take(json, "name", "text", protocol.name);
    std::vector<nlohmann::json> visits;
    take(json, "visits", "a list", visits);
    for (const nlohmann::json& entry : visits) {
        if (!entry.contains("name") || !entry.contains("day")) {
            throw InputError(R"(Each visit of the protocol needs a "name" and a "day".)");
        }
        PlannedVisit& visit = protocol.visits.emplace_back();
        take(entry, "name", "text", visit.name);
        take(entry, "day", "a whole number", visit.day);
        take(entry, "window_days", "a whole number", visit.window_days);
    }
    take_choice(json, "eyes", eye_names, protocol.eyes);
    take_choice(json, "pattern", pattern_names, protocol.pattern);
    take_choice(json, "start", start_names, protocol.start);
    take_choice(json, "rule", rule_names, protocol.rule);
    take(json, "primary_reader", "text", protocol.primary_reader);
    for (const ProtocolNumber& number : numbers) {
        take(json, number.key, "a number", protocol.*number.value);
    }
    require_sound(protocol);
}

Protocol read_protocol(std::string_view text) {
    nlohmann::json in;
    try {
        const auto not_too_deep = [](int depth, auto /*event*/, auto& /*value*/) {
            if (depth > 4) throw InputError("This is no protocol.");
            return true;
        };
        in = nlohmann::json::parse(to_utf8(text), not_too_deep, true, true);
    } catch (const nlohmann::json::exception& error) {
        const std::string_view cause = error.what();
        throw InputError(fmt::format("A protocol is JSON in UTF-8, and this is not: {}.",
                                     shortened(cause.substr(cause.find("] ") + 2), 160)));
    }
    if (!in.is_object()) throw InputError("This is no protocol.");
    const Json example = described({.visits = {{}}});
    require_known_keys(in, example);
    if (const auto visits = in.find("visits"); visits != in.end() && visits->is_array()) {
        for (const nlohmann::json& visit : *visits) {
            if (visit.is_object()) require_known_keys(visit, example.at("visits").at(0));
        }
    }
    return in.get<Protocol>();
}

std::string protocol_file_text(const Protocol& protocol) {
    return described(protocol).dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string tolerance_text(const Protocol& protocol) {
    std::vector<std::string> sizes;
    if (protocol.tolerance_mm2) sizes.push_back(fmt::format("{:g} mm²", *protocol.tolerance_mm2));
    if (protocol.tolerance_percent) {
        sizes.push_back(fmt::format("{:g} %", *protocol.tolerance_percent));
    }
    std::string text = sizes.empty() ? "" : fmt::format("within {}", fmt::join(sizes, " or "));
    if (!protocol.least_dice) return text;
    return fmt::format("{}{}Dice at least {:g}", text, text.empty() ? "" : ", and ",
                       *protocol.least_dice);
}

std::string rule_text(const Protocol& protocol) {
    return protocol.rule == P::Rule::mean ? "the mean of both"
                                          : "the reading of " + protocol.primary_reader;
}

}  // namespace ezmap
