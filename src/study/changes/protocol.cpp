// Stating a trial's protocol, and accepting a scan despite it.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/trim.hpp>

#include "formats/common/text.hpp"
#include "scan/error.hpp"
#include "study/changes/changes.hpp"
#include "study/readers.hpp"
#include "study/trial/protocol_file.hpp"

namespace ezmap {
namespace {

using Topic = AuditEntry::Topic;

/// The lines of its file that the other's lacks, on one line.
std::string lines_only_in(const std::optional<Protocol>& protocol,
                          const std::optional<Protocol>& other) {
    if (!protocol) return "none";
    const auto settings = [](const Protocol& of) {
        std::vector<std::string> all;
        all.reserve(of.visits.size());
        for (const auto& [name, day, window_days] : of.visits) {
            all.push_back(fmt::format("{} on day {} ± {}", name, day, window_days));
        }
        Protocol rest = of;
        rest.visits.clear();
        const std::string text = protocol_file_text(rest);
        for (const std::string_view line : split(text, "\n")) {
            std::string setting = boost::trim_copy_if(
                std::string(line), [](char letter) { return letter == ' ' || letter == ','; });
            std::erase(setting, '"');
            if (contains(setting, ": ") && !setting.ends_with("null") && !setting.ends_with(": ") &&
                !setting.ends_with("[]")) {
                all.push_back(std::move(setting));
            }
        }
        return all;
    };
    std::vector<std::string> own = settings(*protocol);
    const std::vector<std::string> others = other ? settings(*other) : std::vector<std::string>();
    std::erase_if(own, [&](const auto& each) { return std::ranges::count(others, each) > 0; });
    return fmt::to_string(fmt::join(own, "; "));
}

}  // namespace

void StudyChanges::settle_all() {
    for (StudyScan& each : data_.scans) settle(each);
}

void Study::set_protocol(const std::optional<Protocol>& protocol) {
    StudyChanges changes(*this);
    changes.require_unlocked();
    if (package()) throw InputError("A package has no protocol. Open the trial's study.");
    if (protocol) require_sound(*protocol);
    const auto is_decided = [](const StudyScan& scan) { return !scan.kept.decision.empty(); };
    if (!protocol && std::ranges::any_of(scans(), is_decided)) {
        throw InputError("Scans have become final under this protocol, so it can only be changed.");
    }
    const std::optional<Protocol> before = value_of(data_.protocol);
    changes.set(data_.protocol, protocol,
                {.what = !protocol ? "Dropped the protocol"
                         : before  ? "Changed the protocol"
                                   : "Stated the protocol",
                 .old_value = lines_only_in(before, protocol),
                 .new_value = lines_only_in(protocol, before),
                 .topic = Topic::plan});
    changes.settle_all();
    for (const StudyScan& scan : scans()) {
        if (protocol || scan.kept.has_had_record || !method_result(scan)) continue;
        changes.set_record(scan.id, method_result(scan)->id,
                           {.what = "Became the grading of record", .automatic = true});
    }
}

void Study::set_waiver(ScanId id, const Waiver& waiver) {
    StudyChanges changes(*this);
    StudyScan& changed = changes.scan(id);
    changes.set(
        changed.kept.waiver, waiver,
        {.scan = id,
         .what = fmt::format("Accepted despite its checks ({})", fmt::join(waiver.checks, " ")),
         .old_value = value_of(changed.kept.waiver).reason,
         .new_value = waiver.reason});
    changes.settle(changed);
}

}  // namespace ezmap
