#include "segment/line_search.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace ezmap {
namespace {

constexpr float forbidden = -1e9F;
/// No row counts as worse than its column's best by more, so one column cannot drag the line.
constexpr float largest_deficit = 9;
constexpr int near_rows = 3;

struct Column {
    const float* scores;
    int first;  ///< The rows that the rules allow.
    int last;
};

std::vector<Column> allowed_columns(const LineScores& scores, const LineRules& rules) {
    const auto row_of = [&](const Curve* limit, int x, int otherwise) {
        return limit != nullptr ? std::clamp(static_cast<int>((*limit)[x]), 0, scores.rows - 1)
                                : otherwise;
    };
    std::vector<Column> columns(scores.columns);
    for (int x = 0; x < scores.columns; ++x) {
        const int last = row_of(rules.not_below, x, scores.rows - 1);
        columns[x] = {&scores.values[static_cast<std::size_t>(x) * scores.rows],
                      std::min(row_of(rules.not_above, x, 0), last), last};
    }
    return columns;
}

/// Turns the totals of paths that end in each row into the totals with which each row of the next
/// column can be reached.
void spread(const float* totals, float* reached, int rows, const LineRules& rules) {
    std::copy_n(totals, rows, reached);
    for (int step = 1; step <= rules.free_step_rows; ++step) {
        for (int y = step; y < rows; ++y) {
            reached[y] = std::max(reached[y], totals[y - step]);
        }
        for (int y = step; y < rows; ++y) {
            reached[y - step] = std::max(reached[y - step], totals[y]);
        }
    }
    for (int y = 1; y < rows; ++y) {
        reached[y] = std::max(reached[y], reached[y - 1] - rules.cost_per_row);
    }
    for (int y = rows - 2; y >= 0; --y) {
        reached[y] = std::max(reached[y], reached[y + 1] - rules.cost_per_row);
    }
}

/// `path` comes in as each column's best row.
void make_continuous(std::vector<int>& path, const std::vector<Column>& columns, int rows,
                     const LineRules& rules) {
    const int count = static_cast<int>(columns.size());
    std::vector<float> totals(static_cast<std::size_t>(count) * rows, 0);
    for (int x = 0; x < count; ++x) {
        float* here = &totals[static_cast<std::size_t>(x) * rows];
        if (x > 0) {
            spread(here - rows, here, rows, rules);
        }
        const Column& column = columns[x];
        const float best = column.scores[path[x]];
        std::fill(here, here + column.first, forbidden);
        std::fill(here + column.last + 1, here + rows, forbidden);
        for (int y = column.first; y <= column.last; ++y) {
            here[y] += std::max(column.scores[y] - best, -largest_deficit);
        }
    }
    for (int x = count - 1; x >= 0; --x) {
        float best = std::numeric_limits<float>::lowest();
        for (int y = columns[x].first; y <= columns[x].last; ++y) {
            const int excess = x + 1 < count ? std::abs(y - path[x + 1]) - rules.free_step_rows : 0;
            const float total = totals[static_cast<std::size_t>(x) * rows + y] -
                                rules.cost_per_row * static_cast<float>(std::max(excess, 0));
            if (total > best) {
                best = total;
                path[x] = y;
            }
        }
    }
}

struct Peak {
    float log_mass;
    float centre;
};

/// Of the softmax over the rows from `first` up to `end`.
Peak peak_of(const float* scores, int first, int end) {
    const float best = *std::max_element(scores + first, scores + end);
    float mass = 0;
    float moment = 0;
    for (int y = first; y < end; ++y) {
        if (scores[y] < best - largest_deficit) continue;
        const float weight = std::exp(scores[y] - best);
        mass += weight;
        moment += weight * (static_cast<float>(y) + 0.5F);
    }
    return {best + std::log(mass), moment / mass};
}

}  // namespace

FoundLine find_line(const LineScores& scores, const LineRules& rules) {
    const std::vector<Column> columns = allowed_columns(scores, rules);
    std::vector<int> path(scores.columns);
    bool jumps = false;
    for (int x = 0; x < scores.columns; ++x) {
        const Column& column = columns[x];
        const float* best =
            std::max_element(column.scores + column.first, column.scores + column.last + 1);
        path[x] = static_cast<int>(best - column.scores);
        jumps = jumps || (x > 0 && std::abs(path[x] - path[x - 1]) > rules.free_step_rows);
    }
    // Where the best rows already form a path that costs nothing, no search can improve on it.
    if (jumps) {
        make_continuous(path, columns, scores.rows, rules);
    }

    FoundLine line{Curve(scores.columns), Curve(scores.columns)};
    for (int x = 0; x < scores.columns; ++x) {
        const Peak whole = peak_of(columns[x].scores, 0, scores.rows);
        const Peak near = peak_of(columns[x].scores, std::max(path[x] - near_rows, 0),
                                  std::min(path[x] + near_rows + 1, scores.rows));
        float row = near.centre;
        row = rules.not_above != nullptr ? std::max(row, (*rules.not_above)[x]) : row;
        line.rows[x] = rules.not_below != nullptr ? std::min(row, (*rules.not_below)[x]) : row;
        line.confidence[x] = std::exp(near.log_mass - whole.log_mass);
    }
    return line;
}

Curve probability_above(const LineScores& scores, const Curve& limit) {
    Curve probability(scores.columns);
    for (int x = 0; x < scores.columns; ++x) {
        const float* column = &scores.values[static_cast<std::size_t>(x) * scores.rows];
        const int end = std::min(static_cast<int>(std::lround(limit[x])), scores.rows);
        if (end < 1) continue;
        probability[x] =
            std::exp(peak_of(column, 0, end).log_mass - peak_of(column, 0, scores.rows).log_mass);
    }
    return probability;
}

}  // namespace ezmap
