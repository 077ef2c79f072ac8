#include "study/trial/readings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "measure/ez/overlap.hpp"
#include "measure/ez/runs.hpp"
#include "measure/quantities.hpp"
#include "study/readers.hpp"
#include "study/trial/protocol_file.hpp"

namespace ezmap {
namespace {

bool is_by(const NamedGrading& grading, const std::string& reader) {
    return reader_key(grading.record.made.reader) == reader_key(reader);
}

/// Empty if the sizes are within the tolerance, or none is stated.
std::string size_difference(const Protocol& protocol, const Measurements& a,
                            const Measurements& b) {
    const Quantity& quantity = main_quantity(a);
    const std::optional<double> x = quantity.of(a);
    const std::optional<double> y = quantity.of(b);
    if (!x || !y) return "A reading gives no size.";
    if (quantity.is_lower_bound(a) != quantity.is_lower_bound(b)) {
        return "In one reading the EZ runs past the scan's edge.";
    }
    if (!protocol.tolerance_mm2 && !protocol.tolerance_percent) return {};
    constexpr double rounding = 1e-9;
    const double apart = std::abs(*x - *y);
    const double percent = apart == 0 ? 0 : 200 * apart / (*x + *y);
    if (apart <= rounding ||
        (a.ez_area_mm2 && apart <= protocol.tolerance_mm2.value_or(-1) + rounding) ||
        percent <= protocol.tolerance_percent.value_or(-1) + rounding) {
        return {};
    }
    return fmt::format("The readings differ by {:.{}f} {}, or {:.1f} %.", apart, quantity.decimals,
                       quantity.unit, percent);
}

}  // namespace

std::vector<Reading> readings_of(const StudyScan& scan) {
    std::vector<const NamedGrading*> all;
    for (const NamedGrading& grading : scan.gradings) {
        if (grading.record.masked && grading.record.signed_off) all.push_back(&grading);
    }
    std::ranges::sort(all, {}, [](const NamedGrading* each) {
        return std::tuple(each->record.signed_off->time_s, each->kept.since, each->uid);
    });
    std::vector<Reading> readings;
    for (const NamedGrading* grading : all) {
        if (std::ranges::count(all, grading->parent, &NamedGrading::uid) > 0) continue;
        const auto own = std::ranges::find_if(
            readings, [&](const Reading& each) { return is_by(*grading, each.reader()); });
        if (own == readings.end()) {
            readings.push_back({grading, grading});
        } else {
            own->repeats.push_back(grading);
        }
    }
    for (Reading& reading : readings) {
        // Bounded, as a damaged file may have a ring of parents.
        for (std::size_t step = 0; step < all.size(); ++step) {
            const auto next = std::ranges::find(all, reading.latest->uid, &NamedGrading::parent);
            if (next != all.end()) reading.latest = *next;
        }
    }
    return readings;
}

std::vector<const NamedGrading*> standing_readings(const StudyScan& scan) {
    std::vector<const NamedGrading*> standing;
    for (const Reading& reading : readings_of(scan)) {
        if (!is_returned(reading.latest->record)) standing.push_back(reading.latest);
    }
    return standing;
}

std::vector<const NamedGrading*> readings_that_count(const StudyScan& scan) {
    std::vector<const NamedGrading*> readings = standing_readings(scan);
    std::erase_if(readings, [&](const NamedGrading* each) {
        return scan.decision && std::ranges::count(scan.decision->readings, each->uid) == 0;
    });
    if (readings.size() > 2) readings.resize(2);
    std::ranges::sort(readings, {}, [](const NamedGrading* each) {
        return reader_key(each->record.made.reader);
    });
    return readings;
}

const NamedGrading* final_grading(const StudyScan& scan) {
    return scan.decision ? scan.find(scan.decision->grading) : scan.grading_of_record();
}

Uid rule_uid(const Protocol& protocol) {
    return uid_from({tolerance_text(protocol), reader_key(rule_text(protocol))});
}

std::string why_adjudicated(const Study& study, ScanId scan, const NamedGrading& a,
                            const NamedGrading& b) {
    const Protocol& protocol = *study.protocol();
    if (study.scan(scan).record_disputed) return "Merged files have decided it differently.";
    if (a.record.signed_at_other_scale || b.record.signed_at_other_scale) {
        return "The scan's scale was changed after it was read.";
    }
    if (protocol.rule == Protocol::Rule::primary && !is_by(a, protocol.primary_reader) &&
        !is_by(b, protocol.primary_reader)) {
        return "Neither reading is the primary reader's.";
    }
    std::string text =
        size_difference(protocol, study.numbers(scan, a.id), study.numbers(scan, b.id));
    if (!protocol.least_dice) return text;
    const auto overlap =
        dice(study.measurements(scan, a.id).map, study.measurements(scan, b.id).map);
    if (overlap.value_or(1) >= *protocol.least_dice) return text;
    return fmt::format("{}{}Their Dice is {:.3f}.", text, text.empty() ? "" : " ", *overlap);
}

std::string obstacle_to_adjudicate(const Study& study, const StudyScan& scan) {
    if (study.is_locked()) return std::string(locked_refusal);
    if (study.protocol() == nullptr) return "The study has no protocol.";
    if (readings_that_count(scan).size() < 2) return "The scan has not been read twice yet.";
    if (reader_key(study.reader()).empty()) return "Enter your name as reader first.";
    for (const Reading& reading : readings_of(scan)) {
        if (is_by(*reading.first, study.reader())) {
            return fmt::format("{} has read this scan. A third person decides it.",
                               reading.reader());
        }
    }
    return {};
}

std::vector<ScanPoint> places_that_differ(const Study& study, ScanId scan, GradingId a,
                                          GradingId b) {
    EzMap differing = study.measurements(scan, a).map;
    std::ranges::transform(differing.values, study.measurements(scan, b).map.values,
                           differing.values.begin(), [](EzState x, EzState y) {
                               return (x == EzState::present) != (y == EzState::present)
                                          ? EzState::present
                                          : EzState::absent;
                           });
    const Runs runs(differing);
    std::vector<Run> stretches;
    std::ranges::copy_if(runs.all(), std::back_inserter(stretches), &Run::present);
    std::ranges::stable_sort(stretches, std::greater{}, &Run::columns);
    std::vector<ScanPoint> places;
    places.reserve(stretches.size());
    for (const Run& run : stretches) places.push_back({1. * run.bscan, (run.first + run.end) / 2.});
    return places;
}

}  // namespace ezmap
