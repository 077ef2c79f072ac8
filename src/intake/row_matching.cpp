#include "intake/row_matching.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "formats/common/text.hpp"

namespace ezmap {
namespace {

using Outcome = RowMatch::Outcome;
using Place = ManifestRow::Place;

/// The rows that have one path, and the scans that go by it.
struct Group {
    std::vector<const ManifestRow*> rows;
    std::vector<std::size_t> scans;
};
using Groups = std::map<std::string, Group>;

Groups::iterator group_of(const FoundScan& scan, Groups& groups) {
    auto best = groups.end();
    const auto consider = [&](std::string path) {
        for (path = plain_path(path); !path.empty();
             path.resize(std::max<std::size_t>(folder_of(path).size(), 1) - 1)) {
            const auto group = groups.find(path);
            if (group == groups.end()) continue;
            if (best == groups.end() || path.size() > best->first.size()) best = group;
        }
    };
    consider(scan.info.source);
    for (const std::string& path : scan.paths) consider(path);
    return best;
}

auto content_of(const ManifestRow* row) { return std::tie(row->patient, row->visit, row->entered); }

/// What tells a group's scans, or its rows, apart.
struct Variety {
    bool eyes = false;
    bool dates = false;

    Variety(const Group& group, std::span<const FoundScan> scans) {
        std::array<std::set<Eye>, 2> eyes_in;
        std::array<std::set<Date>, 2> dates_in;
        for (const std::size_t index : group.scans) {
            const ScanInfo& info = scans[index].info;
            if (info.eye != Eye::unknown) eyes_in[0].insert(info.eye);
            if (info.date) dates_in[0].insert(*info.date);
        }
        for (const ManifestRow* row : group.rows) {
            if (row->entered.eye) eyes_in[1].insert(*row->entered.eye);
            if (row->entered.date) dates_in[1].insert(*row->entered.date);
        }
        eyes = eyes_in[0].size() > 1 || eyes_in[1].size() > 1;
        dates = dates_in[0].size() > 1 || dates_in[1].size() > 1;
    }

    [[nodiscard]] bool fits(const ManifestRow& row, const ScanInfo& info) const {
        if (!row.series.empty()) return equal_ignoring_case(row.series, info.series);
        return (!eyes || !row.entered.eye || row.entered.eye == info.eye) &&
               (!dates || !row.entered.date || row.entered.date == info.date);
    }
};

RowMatch match_of(const std::vector<const ManifestRow*>& fitting) {
    if (fitting.empty()) {
        return {nullptr, Outcome::left_out,
                "It is left out, as the manifest's rows for it have another eye, date or series."};
    }
    for (const ManifestRow* other : fitting) {
        if (content_of(other) == content_of(fitting.front())) continue;
        return {nullptr, Outcome::fails,
                fmt::format("Rows {} and {} of the manifest both name it, and differ.",
                            fitting.front()->number, other->number)};
    }
    return {fitting.front()};
}

/// An axial length would silently rescale another eye's scans.
void refuse_shared_length(const ManifestRow& row, const Group& group,
                          std::span<const FoundScan> scans, std::vector<RowMatch>& matches) {
    std::vector<FoundScan> covered;
    for (const std::size_t index : group.scans) {
        if (matches[index].row != &row) continue;
        covered.push_back({scans[index].info});
        // Anonymisers may give each visit another name, which is why the row has its own.
        if (!row.patient.empty()) covered.back().info.identity = {};
    }
    if (are_of_one_eye(covered)) return;
    for (const std::size_t index : group.scans) {
        if (matches[index].row != &row) continue;
        matches[index] = {nullptr, Outcome::fails,
                          fmt::format("Row {} of the manifest gives one axial length for several "
                                      "eyes. Give each eye a row.",
                                      row.number)};
    }
}

}  // namespace

RowMatches match_rows(const Manifest& manifest, std::span<const FoundScan> scans) {
    Groups groups;
    for (const ManifestRow& row : manifest.rows) {
        if (row.place == Place::found) groups[row.path].rows.push_back(&row);
    }
    RowMatches matches{.of_scans = std::vector<RowMatch>(scans.size())};
    for (std::size_t index = 0; index < scans.size(); ++index) {
        if (const auto group = group_of(scans[index], groups); group != groups.end()) {
            group->second.scans.push_back(index);
        } else {
            matches.of_scans[index].text = "It is not in the manifest.";
        }
    }
    std::set<const ManifestRow*> used;
    for (const auto& [path, group] : groups) {
        const Variety variety(group, scans);
        for (const std::size_t index : group.scans) {
            std::vector<const ManifestRow*> fitting = group.rows;
            std::erase_if(fitting,
                          [&](auto* row) { return !variety.fits(*row, scans[index].info); });
            used.insert(fitting.begin(), fitting.end());
            matches.of_scans[index] = match_of(fitting);
        }
        for (const ManifestRow* row : group.rows) {
            if (row->entered.axial_length_mm)
                refuse_shared_length(*row, group, scans, matches.of_scans);
        }
    }
    for (const ManifestRow& row : manifest.rows) {
        if (used.contains(&row) || row.place == Place::absent) continue;
        const std::string cause =
            row.place == Place::ambiguous       ? "several folders have one of that name"
            : groups.at(row.path).scans.empty() ? "no scan was found there"
                                                : "no scan there has its eye, date or series";
        matches.unmatched_rows.push_back(
            {row.path, fmt::format("Row {} of the manifest names it, but {}.", row.number, cause)});
    }
    return matches;
}

}  // namespace ezmap
