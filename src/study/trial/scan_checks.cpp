#include "study/trial/scan_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "measure/quantities.hpp"
#include "scan/geometry.hpp"
#include "study/changes/changes.hpp"
#include "study/readers.hpp"
#include "study/trial/readings.hpp"

namespace ezmap {
namespace {

using Checks = std::vector<ScanCheck>;
using Effect = ScanCheck::Effect;

void check_pattern(const Protocol& protocol, const ScanInfo& info, Checks& checks) {
    const auto add = [&](const auto& found, const auto& wanted) {
        checks.push_back(
            {"pattern", fmt::format("It has {}, where the protocol has {}.", found, wanted)});
    };
    if (protocol.pattern != Pattern::unknown && info.pattern != protocol.pattern) {
        add(info.pattern == Pattern::unknown ? "no known pattern"
                                             : fmt::format("a {} pattern", name_of(info.pattern)),
            fmt::format("a {}", name_of(protocol.pattern)));
    }
    if (protocol.bscans && info.bscans != *protocol.bscans) {
        add(fmt::format("{} B-scans", info.bscans), *protocol.bscans);
    }
    if (protocol.ascans && info.width != *protocol.ascans) {
        add(fmt::format("{} A-scans", info.width), *protocol.ascans);
    }
    if (protocol.width_degrees && info.width_degrees &&
        std::abs(*info.width_degrees / *protocol.width_degrees - 1) > 0.05) {
        add(fmt::format("a width of {:.0f}°", *info.width_degrees),
            fmt::format("{:g}°", *protocol.width_degrees));
    } else if (protocol.width_degrees && !info.width_degrees) {
        checks.push_back({"pattern", "Its file does not give its angle.", Effect::noted});
    }
    if (!info.macular) checks.push_back({"macula", "It is no scan of the macula."});
    if (!info.um_across || (info.pattern == Pattern::unknown && info.bscans > 1)) {
        checks.push_back({"scale", "Its scale is unknown: enter it.", Effect::bars});
    }
}

void check_least(const char* key, const char* what, const char* unit, std::optional<double> value,
                 std::optional<double> least, Checks& checks) {
    if (least && !value) {
        checks.push_back({key, fmt::format("Its file does not give its {}.", what), Effect::noted});
    } else if (least && *value < *least) {
        checks.push_back(
            {key, fmt::format("Its {} is {:.4g} {}, below {:g}.", what, *value, unit, *least)});
    }
}

/// By the method's result, so that a reading cannot fail the scan that it is of.
void check_centring(const Study& study, const StudyScan& scan, double most_mm, Checks& checks) {
    const NamedGrading* grading = method_result(scan);
    for (const NamedGrading& each : scan.gradings) {
        if (grading == nullptr && each.is_kept() && !is_by_person(each)) grading = &each;
    }
    const Measurements* numbers = grading ? &study.numbers(scan.id, grading->id) : nullptr;
    const ScanGeometry geometry(scan.info);
    if (!numbers || !numbers->fovea || numbers->has(Flag::fovea_not_found) ||
        !geometry.has_length()) {
        checks.push_back(
            {"centring", "Its fovea was not found, so its centring is unknown.", Effect::noted});
        return;
    }
    const double middle = geometry.has_map() ? (scan.info.bscans - 1) / 2. : numbers->fovea->bscan;
    const double off_mm = length(geometry.position_mm(*numbers->fovea) -
                                 geometry.position_mm({middle, scan.info.width / 2.}));
    if (off_mm <= most_mm) return;
    checks.push_back({"centring", fmt::format("Its fovea is {:.2f} mm off centre, beyond {:g}.",
                                              off_mm, most_mm)});
}

bool is_filed_twice(const Study& study, const StudyScan& scan) {
    return disagree(scan.kept.moved_to) &&
           std::ranges::any_of(study.data().people, [&](const Person& person) {
               return person.patient != scan.patient &&
                      std::ranges::count(scan.kept.moved_to, person.uid, &Version<Uid>::value) > 0;
           });
}

}  // namespace

Checks check_scan(const Study& study, const StudyScan& scan) {
    Checks checks;
    if (is_filed_twice(study, scan) || disagree(scan.kept.visit)) {
        checks.push_back(
            {"duplicate", "The same images are filed under two patients or visits.", Effect::bars});
    }
    if (scan.entered_disputed) {
        checks.push_back(
            {"disputed", "Merged files disagree on its scale, eye or date.", Effect::bars});
    }
    const Protocol* protocol = study.protocol();
    if (protocol == nullptr) return checks;
    const ScanInfo& info = scan.info;
    if (info.eye == Eye::unknown) {
        checks.push_back({"eye", "Its eye is unknown: enter it.", Effect::bars});
    } else if (scan.as_read.eye != Eye::unknown && scan.as_read.eye != info.eye) {
        checks.push_back({"eye", fmt::format("It is filed as {}, but its file says {}.",
                                             name_of(info.eye), name_of(scan.as_read.eye))});
    }
    check_pattern(*protocol, info, checks);
    check_least("quality", "quality", "dB", info.quality_db, protocol->least_quality_db, checks);
    check_least("averaging", "averaging", "frames", info.frames_averaged,
                protocol->least_frames_averaged, checks);
    if (protocol->most_fovea_offset_mm) {
        check_centring(study, scan, *protocol->most_fovea_offset_mm, checks);
    }
    return checks;
}

void check_vessels(const StudyScan& scan, const StudyScan& baseline, Checks& checks) {
    const auto fit = std::ranges::find(scan.vessel_fits, baseline.uid, &Alignment::baseline);
    if (fit == scan.vessel_fits.end()) {
        checks.push_back(
            {"vessels", "No vessels show it to be the baseline's eye.", Effect::noted});
    } else if (fit->basis == Alignment::Basis::fovea) {
        checks.push_back(
            {"vessels", "Its vessels do not match the baseline's: it may be of another eye."});
    }
}

std::optional<bool> check_eligibility(const Study& study, const StudyScan& scan, Checks& checks) {
    const Protocol& protocol = *study.protocol();
    const NamedGrading* grading = scan.decision ? final_grading(scan) : method_result(scan);
    if (grading == nullptr) return std::nullopt;
    const Measurements& numbers = study.numbers(scan.id, grading->id);
    std::vector<std::optional<bool>> verdicts;
    const auto check = [&](std::string_view key, std::optional<double> least,
                           std::optional<double> most) {
        if (!least && !most) return;
        const Quantity& quantity = *find_quantity(key);
        const std::optional<double> value = quantity.of(numbers);
        const bool is_cut = quantity.is_lower_bound(numbers);
        const bool is_above = value && most && *value > *most;
        const bool is_below = value && least && *value < *least;
        if (is_above || (is_below && !is_cut)) {
            verdicts.emplace_back(false);
            checks.push_back(
                {"eligibility",
                 fmt::format("{}{} is {}, {} the eligible {:g}.", quantity.label,
                             scan.decision ? "" : ", by the method,", value_text(quantity, numbers),
                             is_above ? "above" : "below", is_above ? *most : *least),
                 Effect::noted});
        } else if (!value || (is_cut && (most || is_below))) {
            verdicts.emplace_back();
        } else {
            verdicts.emplace_back(true);
        }
    };
    check("ez_area_mm2", protocol.eligible_least_area_mm2, protocol.eligible_most_area_mm2);
    check("ez_max_width_um", protocol.eligible_least_width_um, protocol.eligible_most_width_um);
    if (std::ranges::count(verdicts, std::optional(false)) > 0) return false;
    if (verdicts.empty() || std::ranges::count(verdicts, std::optional<bool>()) > 0) return {};
    return true;
}

void apply_waiver(const StudyScan& scan, Checks& checks) {
    const Waiver waiver = value_of(scan.kept.waiver);
    for (ScanCheck& check : checks) {
        if (check.effect != Effect::fails || std::ranges::count(waiver.checks, check.sentence) == 0)
            continue;
        check.effect = Effect::accepted;
        check.sentence += " Accepted: " + waiver.reason;
    }
}

}  // namespace ezmap
