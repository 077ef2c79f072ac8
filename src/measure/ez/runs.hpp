#pragma once

#include <span>
#include <vector>

#include "measure/ascan_map.hpp"
#include "scan/geometry.hpp"

namespace ezmap {

/// A-scans in one state, from `first` up to, but without, `end`.
struct Run {
    int bscan = 0;
    int first = 0;
    int end = 0;
    EzState state = EzState::absent;

    [[nodiscard]] int columns() const { return end - first; }
    [[nodiscard]] bool present() const { return state == EzState::present; }
    [[nodiscard]] bool ungradable() const { return state == EzState::ungradable; }
};

/// A map as runs. There are far fewer of them than A-scans, so region logic works on these.
class Runs {
public:
    explicit Runs(const EzMap& map);

    [[nodiscard]] int bscans() const { return static_cast<int>(row_starts_.size()) - 1; }
    [[nodiscard]] std::span<const Run> all() const { return runs_; }
    [[nodiscard]] std::span<const Run> row(int bscan) const {
        return all().subspan(row_starts_[bscan], row_starts_[bscan + 1] - row_starts_[bscan]);
    }
    /// The place in `all()` of one of its elements.
    [[nodiscard]] int index_of(const Run& run) const {
        return static_cast<int>(&run - runs_.data());
    }

    /// Calls `visit(a, b)` for every two runs that share a border within a B-scan.
    template <typename Visit>
    void for_each_pair_along(Visit visit) const {
        for (std::size_t i = 1; i < runs_.size(); ++i) {
            if (runs_[i].first > 0) visit(runs_[i - 1], runs_[i]);
        }
    }

    /// The same between neighbouring B-scans.
    template <typename Visit>
    void for_each_pair_across(Visit visit) const {
        for (int bscan = 1; bscan < bscans(); ++bscan) {
            for_each_overlap(row(bscan - 1), row(bscan), visit);
        }
    }

    /// Calls `visit(a, b)` for the intervals of two sorted lists that share a column.
    template <typename A, typename B, typename Visit>
    static void for_each_overlap(const A& above, const B& below, Visit visit) {
        auto a = above.begin();
        auto b = below.begin();
        while (a != above.end() && b != below.end()) {
            if (a->first < b->end && b->first < a->end) visit(*a, *b);
            if (a->end < b->end) {
                ++a;
            } else {
                ++b;
            }
        }
    }

private:
    std::vector<Run> runs_;
    std::vector<int> row_starts_;
};

/// Runs joined into regions. A region is named by the index of one of its runs.
class Regions {
public:
    explicit Regions(const Runs& runs);

    void join(const Run& a, const Run& b);
    int of(const Run& run);

private:
    const Runs& runs_;
    std::vector<int> parents_;
};

/// Needs `geometry.has_map()`.
double area_mm2(const Run& run, const ScanGeometry& geometry);

void paint(EzMap& map, const Run& run, EzState state);

}  // namespace ezmap
