#include "report/patient/checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "measure/retina/oedema.hpp"
#include "report/scan/scan_report.hpp"
#include "scan/doubt.hpp"

namespace ezmap {
namespace {

/// The B-scan in which most A-scans count, if any does.
std::optional<int> bscan_with_most(const EzMap& map,
                                   const std::function<bool(int bscan, int column)>& counts) {
    std::optional<int> best;
    int most = 0;
    for (int bscan = 0; bscan < map.bscans; ++bscan) {
        int count = 0;
        for (int column = 0; column < map.width; ++column) count += counts(bscan, column) ? 1 : 0;
        if (count > most) best = bscan;
        most = std::max(most, count);
    }
    return best;
}

std::optional<int> bscan_showing(Flag flag, const Measurements& measured) {
    using enum EzState;
    const EzMap& map = measured.map;
    const auto is = [&](EzState state, int bscan, int column) {
        return bscan >= 0 && bscan < map.bscans && column >= 0 && column < map.width &&
               map.row(bscan)[column] == state;
    };
    const auto most_of = [&](EzState state) {
        return bscan_with_most(map, std::bind_front(is, state));
    };
    const auto borders_on_ez = [&](int bscan, int column) {
        return is(ungradable, bscan, column) &&
               (is(present, bscan - 1, column) || is(present, bscan + 1, column) ||
                is(present, bscan, column - 1) || is(present, bscan, column + 1));
    };
    const auto is_ez_at_edge = [&](int bscan, int column) {
        return is(present, bscan, column) &&
               (bscan == 0 || bscan == map.bscans - 1 || column == 0 || column == map.width - 1);
    };
    switch (flag) {
        case Flag::ez_reaches_edge:
            if (const auto bscan = bscan_with_most(map, is_ez_at_edge)) return bscan;
            return bscan_with_most(map, borders_on_ez);
        case Flag::ungradable_touches_ez:
            return bscan_with_most(map, borders_on_ez);
        case Flag::much_ungradable:
            return most_of(ungradable);
        case Flag::much_excluded:
            return most_of(excluded);
        case Flag::scale_unknown:
        case Flag::spacing_unknown:
        case Flag::scale_implausible:
        case Flag::scale_preset:
        case Flag::date_impossible:
            return std::nullopt;
        default:
            return report_bscan(measured);
    }
}

std::string words_of(Flag flag) {
    if (flag == Flag::oedema_cysts) return "cysts as in oedema";
    if (flag == Flag::oedema_thickening) return "thickening as in oedema";
    std::string words(name_of(flag));
    std::ranges::replace(words, '_', ' ');
    if (const auto at = words.find("ez"); at != std::string::npos) words.replace(at, 2, "EZ");
    return words;
}

}  // namespace

std::vector<Check> checks_of_scan(const Study& study, ScanId scan) {
    const StudyScan& whole = study.scan(scan);
    const Grading& grading = study.content(scan, whole.of_record);
    const Measurements& measured = study.measurements(scan, whole.of_record);
    std::vector<Check> checks;
    for (const Flag flag : measured.flags) {
        if (flag == Flag::simulated) continue;
        const auto cysts =
            flag == Flag::oedema_cysts && measured.fovea
                ? bscan_with_cysts(ScanGeometry(whole.info), grading, *measured.fovea)
                : std::nullopt;
        checks.push_back({std::string(sentence_of(flag)), words_of(flag), scan,
                          cysts ? cysts : bscan_showing(flag, measured)});
    }
    const auto doubtful = bscan_with_most(measured.map, [&](int bscan, int column) {
        return is_doubtful(grading.bscans[bscan], column);
    });
    if (doubtful) {
        checks.push_back({"In places the layers can be read in two ways, with EZ and without.",
                          "layers in doubt", scan, doubtful});
    }
    for (const std::string& warning : whole.info.warnings)
        checks.push_back({warning, "warnings about the file", scan});
    return checks;
}

std::vector<Check> checks_of_visits(const FollowUp& follow_up, const std::vector<Check>& said) {
    struct Shared {
        std::string text;
        std::vector<const Visit*> visits;
    };
    std::vector<Shared> all;
    const auto add = [&](const std::string& text, const Visit& visit) {
        const auto is_said = [&](const Check& check) {
            return check.scan == visit.scan && check.text == text;
        };
        if (std::ranges::any_of(said, is_said)) return;
        const auto known = std::ranges::find(all, text, &Shared::text);
        (known == all.end() ? all.emplace_back(text) : *known).visits.push_back(&visit);
    };
    for (const Visit& visit : follow_up.visits) {
        if (!visit.left_out.empty()) add("Left out, as " + visit.left_out + ".", visit);
    }
    const std::size_t left_out = all.size();
    for (const Visit* visit : follow_up.compared_visits()) {
        for (const std::string& flag : visit->flags) add(flag, *visit);
    }

    constexpr const char* warned = "warnings about the comparison";
    std::vector<Check> checks;
    checks.reserve(all.size() + follow_up.notes.size());
    for (const auto& [text, visits] : all) {
        const std::string& first = visits.front()->title;
        const std::string which =
            visits.size() == 1
                ? first
                : fmt::format("{} scans, {} to {}", visits.size(), first, visits.back()->title);
        checks.push_back({fmt::format("{}: {}", which, text),
                          checks.size() < left_out ? "visits left out" : warned,
                          visits.back()->scan});
    }
    for (const std::string& note : follow_up.notes) checks.push_back({note, warned});
    return checks;
}

}  // namespace ezmap
