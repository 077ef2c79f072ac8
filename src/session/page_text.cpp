#include "session/page_text.hpp"

#include <fmt/format.h>

#include "measure/quantities.hpp"
#include "queue/simulated_file.hpp"
#include "scan/json_fields.hpp"
#include "simulate/teaching_cases.hpp"
#include "study/readers.hpp"

namespace ezmap {
namespace {

using nlohmann::json;

constexpr int most_notices = 400;

json line(std::string_view text, json data = json::object()) {
    return {{"text", text}, {"data", std::move(data)}};
}

const char* state_of(const Session& session, const std::optional<ScanView>& scan, bool working) {
    const Runtime& runtime = session.runtime;
    if (std::ssize(runtime.unusable) == runtime.workers) return "error";
    if (session.analysis() || session.is_reading_files()) return "working";
    if (runtime.loading()) return "loading";
    if (working || !session.list.is_complete() || (scan && scan->is_fetching)) return "working";
    const auto succeeded = session.opening_succeeded();
    if (succeeded && !*succeeded) return "error";
    return succeeded || scan || session.is_masked() ? "done" : "idle";
}

std::string status_of(const Session& session, std::string_view state) {
    if (state == "loading") return "Loading.";
    if (state == "idle") return "Ready. Open or drop a scan.";
    if (state == "error") return "Nothing could be analysed.";
    if (state == "working") {
        // In quarters, so that a screen reader is not always talking.
        const double fraction = session.analysis().value_or(Session::Progress{}).fraction;
        return fmt::format("Analysing, {} % done.", static_cast<int>(fraction * 4) * 25);
    }
    const ListedScan* row = session.list.find(session.selected());
    const StudyScan* scan = session.study().find(session.selected());
    if (!row || !scan) return "Done.";
    const std::string status = row->patient_title + ", " + row->title + ".";
    const auto visit = teaching_visit(scan->info);
    return visit ? fmt::format("{} {}: {}", status, visit->of->title, visit->of->description)
                 : status;
}

json number(std::string_view key, const json& value, std::string_view text) {
    return line(text, {{"key", key}, {"value", value.dump()}});
}

void add_results(json& values, const ScanView& scan) {
    const Measurements& measured = *scan.measured();
    for (const Quantity& quantity : all_quantities()) {
        const auto value = quantity.of(measured);
        if (!value) continue;
        values.push_back(
            number(quantity.key, *value,
                   fmt::format("{}: {}", quantity.label, value_text(quantity, measured))));
    }
    const bool counts = scan.shows_record();
    values.push_back(
        line(fmt::format("Grading: {}, {}of record", scan.shown->name, counts ? "" : "not "),
             {{"grading", scan.shown->name}, {"record", json(counts).dump()}}));
    const GradingOrigin& origin = scan.shown->content->origin;
    values.push_back(
        line(origin_text(origin_in_effect(origin, scan.whole->find(scan.shown->id)->record)),
             {{"method", origin.method}}));
    if (!origin.model_name.empty()) values.push_back(line("", {{"model", model_text(origin)}}));
    if (!origin.backend.empty()) {
        values.push_back(line("Computed with " + origin.backend, {{"backend", origin.backend}}));
    }
}

json values_of(const ScanView& scan) {
    json values = json::array();
    if (scan.measured()) add_results(values, scan);
    values.push_back(line("Scale: " + scale_text(scan.info)));
    // For scripts; the line above says it to people.
    for (const Field& field : scan_record(scan.info)) {
        if (const auto* real = std::get_if<double>(&field.value)) {
            values.push_back(number(field.key, *real, ""));
        } else if (const auto* whole = std::get_if<std::int64_t>(&field.value)) {
            values.push_back(number(field.key, *whole, ""));
        }
    }
    return values;
}

json flags_of(const ScanView& scan) {
    json flags = json::array();
    for (const Flag flag : scan.measured() ? scan.measured()->flags : std::vector<Flag>()) {
        flags.push_back(line(sentence_of(flag), {{"flag", name_of(flag)}}));
    }
    for (const std::string& warning : scan.info.warnings) flags.push_back(line(warning));
    return flags;
}

json findings_of(const ScreenText& screen) {
    json lines = json::array();
    for (const std::string& sentence : screen.sentences) lines.push_back(line(sentence));
    if (screen.json.empty()) return lines;
    const json result = json::parse(screen.json.substr(0, screen.json.find('\n')));
    for (const auto& [key, value] : result.items()) {
        if (value.is_number()) lines.push_back(number(key, value, ""));
        if (!value.is_object()) continue;
        for (const auto& [part, of_part] : value.items()) {
            if (of_part.is_number())
                lines.push_back(number(fmt::format("{}.{}", key, part), of_part, ""));
        }
    }
    return lines;
}

json line_of(const ListedScan& row) {
    json data = {{"source", row.source}};
    if (!row.numbers || !row.numbers->ez_area_mm2) return line(row.title, data);
    data["area"] = json(*row.numbers->ez_area_mm2).dump();
    data["grading"] = row.grading;
    return line(fmt::format("{}: {} ({})", row.title,
                            value_text(main_quantity(*row.numbers), *row.numbers), row.grading),
                data);
}

}  // namespace

std::string page_text(const Session& session) {
    const ScreenText screen = session.screen_text();
    const std::optional<ScanView> scan = session.scan();
    const std::string_view state = state_of(session, scan, screen.working);
    const Runtime& runtime = session.runtime;
    json page = {
        {"state", state},
        {"unsaved", session.has_unsaved_work()},
        {"status", line(status_of(session, state))},
        {"grading", {line(session.announcement()), line(session.autosaving.failure())}},
        {"privacy", line(runtime.privacy_text(), {{"locked", json(runtime.locked()).dump()}})},
        {"findings", findings_of(screen)}};
    for (const char* list : {"values", "flags", "notices", "scans"}) page[list] = json::array();
    for (const Offer& offer : session.autosaving.offers())
        page["grading"].push_back(line(offer.text));
    if (scan && scan->whole) {
        page["values"] = values_of(*scan);
        page["flags"] = flags_of(*scan);
    }
    if (state != "working") {
        for (const ListedScan& row : session.list.rows()) page["scans"].push_back(line_of(row));
    }
    for (const Notice& notice : session.notices(most_notices)) {
        page["notices"].push_back(line(notice.text, {{"kind", notice.error ? "error" : "note"}}));
    }
    return page.dump(-1, ' ', false, json::error_handler_t::replace);
}

}  // namespace ezmap
