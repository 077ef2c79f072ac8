#include "methods/ensemble.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <ranges>
#include <tuple>

#include "measure/measurements.hpp"
#include "scan/geometry.hpp"
#include "segment/tracing.hpp"

namespace ezmap {
namespace {

/// Runs the members' jobs side by side, and asks once what several of them ask alike.
class EnsembleJob final : public BlockJob {
public:
    explicit EnsembleJob(std::vector<std::unique_ptr<BlockJob>> jobs) : jobs_(std::move(jobs)) {}

    [[nodiscard]] const Inference* pending() const override {
        for (const auto& job : jobs_) {
            if (job->pending() != nullptr) return job->pending();
        }
        return nullptr;
    }

    void accept(std::vector<Tensor> outputs) override {
        const Inference answered = *pending();
        for (const auto& job : jobs_) {
            const Inference* asked = job->pending();
            if (asked != nullptr && asked->network == answered.network &&
                asked->input.shape == answered.input.shape &&
                asked->input.values == answered.input.values) {
                job->accept(outputs);
            }
        }
    }

    /// The first member's result stands for all until `finish`.
    std::vector<GradedBScan> take_result() override {
        std::vector<GradedBScan> result;
        for (const auto& job : jobs_) {
            std::vector<GradedBScan> own = job->take_result();
            if (result.empty()) result = own;
            for (std::size_t i = 0; i < own.size(); ++i) {
                result[i].members.push_back(std::move(own[i]));
            }
        }
        return result;
    }

private:
    std::vector<std::unique_ptr<BlockJob>> jobs_;
};

/// Of the members that have a value; NaN if none has.
float mean_of(std::span<const Grading> members, int bscan, const auto& value_in) {
    float sum = 0;
    float count = 0;
    for (const Grading& member : members) {
        const float value = value_in(member.bscans[bscan]);
        if (std::isnan(value)) continue;
        sum += value;
        ++count;
    }
    return count > 0 ? sum / count : std::numeric_limits<float>::quiet_NaN();
}

/// From BM upwards, so that a line which only some members have cannot cross the others.
void average_lines(std::span<const Grading> members, int bscan, GradedBScan& mean) {
    for (std::size_t x = 0; x < mean.ez.size(); ++x) {
        float lowest = std::numeric_limits<float>::quiet_NaN();
        for (const Line line : all_lines | std::views::reverse) {
            const bool is_ez = line == Line::ez;
            if (is_ez && mean.ez[x] == EzState::absent) continue;
            const float row =
                mean_of(members, bscan, [&](const GradedBScan& one) { return one.line(line)[x]; });
            if (std::isnan(row)) continue;
            lowest = std::fmin(row, lowest - (is_ez ? least_outer_segment_rows : 0));
            mean.line(line)[x] = lowest;
        }
    }
}

/// An A-scan in which some member measured EZ.
struct Candidate {
    int votes = 0;
    int support = 0;  ///< The probabilities around it, so that equal votes give way from the edge.
    int bscan = 0;
    int column = 0;
};

/// Sets each A-scan to what most members say of it if it is not EZ, and lists those that may be.
std::vector<Candidate> count_votes(std::span<const Grading> members, std::span<const EzMap> maps,
                                   Grading& mean) {
    constexpr int support_columns = 8;
    std::vector<Candidate> candidates;
    for (int bscan = 0; bscan < mean.bscan_count(); ++bscan) {
        GradedBScan& row = mean.bscans[bscan];
        for (int x = 0; x < mean.width(); ++x) {
            row.ez_probability.push_back(static_cast<std::uint8_t>(std::lround(mean_of(
                members, bscan, [x](const GradedBScan& one) { return one.ez_probability[x]; }))));
        }
        for (int x = 0; x < mean.width(); ++x) {
            const auto votes = [&](EzState state) {
                return static_cast<int>(std::ranges::count_if(
                    maps, [&](const EzMap& map) { return map.row(bscan)[x] == state; }));
            };
            for (const EzState state : {EzState::excluded, EzState::ungradable}) {
                if (votes(state) > 0 && votes(state) >= votes(row.ez[x])) row.ez[x] = state;
            }
            Candidate candidate{votes(EzState::present), 0, bscan, x};
            if (candidate.votes == 0) continue;
            for (int near = x - support_columns; near <= x + support_columns; ++near) {
                candidate.support += row.ez_probability[std::clamp(near, 0, mean.width() - 1)];
            }
            candidates.push_back(candidate);
        }
    }
    return candidates;
}

}  // namespace

std::vector<std::string> Ensemble::networks() const {
    std::vector<std::string> all;
    for (const auto& member : members_) {
        for (const std::string& network : member->networks()) {
            if (std::ranges::count(all, network) == 0) all.push_back(network);
        }
    }
    return all;
}

std::unique_ptr<BlockJob> Ensemble::prepare(const ScanInfo& info,
                                            std::span<const BScan> block) const {
    std::vector<std::unique_ptr<BlockJob>> jobs;
    jobs.reserve(members_.size());
    for (const auto& member : members_) jobs.push_back(member->prepare(info, block));
    return std::make_unique<EnsembleJob>(std::move(jobs));
}

void Ensemble::finish(const ScanInfo& info, Grading& grading) const {
    std::vector<Grading> gradings(members_.size());
    for (std::size_t i = 0; i < members_.size(); ++i) {
        gradings[i].origin = grading.origin;
        for (GradedBScan& bscan : grading.bscans) {
            gradings[i].bscans.push_back(std::move(bscan.members.at(i)));
        }
        members_[i]->finish(info, gradings[i]);
    }
    grading = mean_grading(info, gradings);
}

Grading mean_grading(const ScanInfo& info, std::span<const Grading> members) {
    const ScanGeometry geometry(info);
    const auto strip = [&](int bscan) {
        return geometry.has_area() ? geometry.strip_mm(bscan) : 1;
    };
    const auto count = static_cast<double>(members.size());
    std::vector<EzMap> maps;
    std::vector<double> amounts;
    double mean_amount = 0;
    for (const Grading& member : members) {
        const EzMap& map = maps.emplace_back(measure(info, member).map);
        double& amount = amounts.emplace_back();
        for (int bscan = 0; bscan < map.bscans; ++bscan) {
            amount += strip(bscan) *
                      static_cast<double>(std::ranges::count(map.row(bscan), EzState::present));
        }
        mean_amount += amount / count;
    }

    Grading mean(info.bscans, info.width, EzState::absent);
    std::vector<Candidate> candidates = count_votes(members, maps, mean);
    std::ranges::stable_sort(candidates, std::greater(), [](const Candidate& one) {
        return std::tuple(one.votes, one.support);
    });
    double taken = 0;
    for (const Candidate& candidate : candidates) {
        taken += strip(candidate.bscan);
        if (taken > mean_amount + strip(candidate.bscan) / 2) break;
        mean.bscans[candidate.bscan].ez[candidate.column] = EzState::present;
    }
    for (int bscan = 0; bscan < info.bscans; ++bscan) {
        average_lines(members, bscan, mean.bscans[bscan]);
        mean.bscans[bscan].signs = members.front().bscans[bscan].signs;
    }

    double squares = 0;
    for (const double amount : amounts) squares += (amount - mean_amount) * (amount - mean_amount);
    mean.origin = members.front().origin;
    mean.origin.clean_up = GradingOrigin::CleanUp::done;
    mean.origin.area_sd_share =
        mean_amount > 0 ? std::sqrt(squares / (count - 1)) / mean_amount : 0;
    return mean;
}

}  // namespace ezmap
